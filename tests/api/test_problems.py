import pytest

from tests.calls import IRIS, NEW, problem
from tests.services.samples import csv, gaussian

SPECIES = {"target": "Species"}
SMALL = gaussian(30, 2)


@pytest.mark.parametrize(
    ("table", "options", "code", "words"),
    [
        (IRIS, {}, "invalid_option", ["target=", "'Species'"]),
        (IRIS, {"target": "kind"}, "unknown_column", ["'kind'", "'Species'"]),
        (IRIS, SPECIES | {"alfa": 0.1}, "invalid_option", ["'alfa'", "alpha"]),
        (IRIS, SPECIES | {"alpha": "nan"}, "invalid_option", ["'alpha'"]),
        (IRIS, SPECIES | {"priors": {"setosa": 1}}, "invalid_option", ["'versicolor'"]),
        (IRIS, SPECIES | {"priors": "{broken"}, "invalid_option", ["priors"]),
        (IRIS, SPECIES | {"costs": {"rose": {"setosa": 2}}}, "invalid_option", ["'rose'"]),
        (IRIS, SPECIES | {"pooling": 0.5}, "invalid_option", ["regularized"]),
        (IRIS, SPECIES | {"selection": "stepwise", "p_enter": 0.2}, "invalid_option", ["p_stay"]),
        (b"", SPECIES, "malformed_table", ["no table"]),
        (b'{"rows": [{"x": 1', SPECIES, "malformed_table", ["broken"]),
        (b'{"rows": [{"x": NaN, "Species": "a"}]}', SPECIES, "invalid_value", ["NaN", "null"]),
        (IRIS.replace(b"4.6,3.1", b"4.6,x"), SPECIES, "invalid_value", ["Line 5", "'Sepal.Width'", "'x'"]),
        (csv(SMALL.assign(y="one")), {"target": "y"}, "too_few_groups", ["'one'"]),
        (csv(SMALL), {"target": "x0"}, "too_many_groups", ["an id"]),
        (csv(SMALL.assign(x0=1.5, x1=2.5)), {"target": "y"}, "no_predictors", ["varies"]),
        (csv(gaussian(9, 7)), {"target": "y"}, "too_many_variables", ["selection", "regularized"]),
        (csv(SMALL.assign(leak=SMALL.y.str[1])), {"target": "y"}, "perfect_separator", ["'leak'", "exclude"]),
        (
            csv(SMALL.assign(x1=SMALL.x1.where(SMALL.y != "g1", 0.1))),
            {"target": "y", "method": "quadratic"},
            "singular_group",
            ["'g1'", "'x1'", "regularized"],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_refused_fit_names_the_cause(api, table, options, code, words):
    found = api.refusal(table, **options)
    assert found["code"] == code
    assert [word for word in words if word not in found["detail"]] == []


def test_rows_without_a_predictor_are_refused(api):
    found = problem(
        api.post(api.fit(IRIS, **SPECIES)["links"]["classify"], NEW.replace(b"Petal.Width", b"W"))
    )
    assert (found["code"], found["column"]) == ("missing_columns", "Petal.Width")


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "/v1/models/nothing", 404, "model_not_found"),
        ("DELETE", "/v1/models/%00", 404, "model_not_found"),
        ("POST", "/v1/models/nothing/classify", 404, "model_not_found"),
        ("GET", "/v1/nothing", 404, "not_found"),
        ("PUT", "/v1/models", 405, "method_not_allowed"),
        ("GET", "/v1/models?limit=nan", 422, "invalid_option"),
    ],
)
def test_every_other_refusal_is_a_problem_too(api, method, path, status, code):
    assert problem(api.client.request(method, path), status)["code"] == code
