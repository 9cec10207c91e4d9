import io

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from tests.calls import IRIS, NEW, problem
from tests.comparing import assert_agrees
from tests.services.samples import csv, gaussian, with_text

EXTRAS = "scores,distances,typicality,contributions"
ROW = {"Sepal.Length": 6.1, "Sepal.Width": 2.9, "Petal.Length": 4.9, "Petal.Width": 1.7}


@pytest.fixture(scope="module")
def iris(api):
    return api.fit(IRIS, target="Species")


@pytest.mark.parametrize("method", ["linear", "quadratic", "naive_bayes"])
def test_probabilities_are_those_of_gaussian_densities(api, method):
    table = gaussian(100, 3)
    x, groups = table.drop(columns="y"), table.groupby("y")
    pooled = (x - groups.transform("mean")).cov() * 99 / 97
    logs = []
    for _, rows in groups:
        own = rows.drop(columns="y")
        covariance = {"linear": pooled, "quadratic": own.cov(), "naive_bayes": np.diag(own.var())}[method]
        logs.append(stats.multivariate_normal(own.mean(), covariance).logpdf(x) + np.log(len(own)))
    found = api.classify(api.fit(csv(table), target="y", method=method), csv(x))
    assert_agrees(found["probabilities"], special.softmax(logs, axis=0).T.tolist())


@pytest.mark.parametrize(("pooling", "same"), [(1, "linear"), (0, "quadratic")])
def test_the_regularized_rule_ends_in_the_other_two(api, pooling, same):
    regularized = api.fit(IRIS, target="Species", method="regularized", pooling=pooling, shrinkage=0)
    want = api.classify(api.fit(IRIS, target="Species", method=same), IRIS)["probabilities"]
    assert_agrees(api.classify(regularized, IRIS)["probabilities"], want)


def test_every_shape_of_json_gives_the_same(api, iris):
    values, backwards = list(ROW.values()), dict(reversed(ROW.items()))
    shapes = [
        [ROW],
        {"rows": [backwards | {"note": "extra"}]},
        {"rows": [values]},
        {"columns": list(backwards), "rows": [values[::-1]]},
    ]
    want = api.classify(iris, NEW)["probabilities"][2:3]
    for shape in shapes:
        assert_agrees(api.classify(iris, shape)["probabilities"], want)


def test_priors_and_costs_at_classify_equal_those_at_the_fit(api, iris):
    stakes = {
        "priors": {"setosa": 1, "versicolor": 8, "virginica": 1},
        "costs": {"virginica": {"versicolor": 50}},
    }
    late, early = (
        api.classify(iris, IRIS, **stakes),
        api.classify(api.fit(IRIS, target="Species", **stakes), IRIS),
    )
    assert_agrees(late, {name: early[name] for name in ("labels", "probabilities")})
    costs = np.array([[0, 1, 1], [1, 0, 1], [1, 50, 0]])
    assert late["labels"] == [late["groups"][k] for k in (late["probabilities"] @ costs).argmin(axis=1)]
    assert late["labels"] != api.classify(iris, IRIS)["labels"]


def test_an_unsure_row_is_undecided_and_keeps_its_probabilities(api, iris):
    found = api.classify(iris, NEW, min_probability=0.9)
    assert found["labels"] == ["setosa", "versicolor", None, "virginica"]
    assert [(p["row"], p["code"]) for p in found["problems"]] == [(2, "undecided")]
    assert found["probabilities"] == api.classify(iris, NEW)["probabilities"]


def test_scores_distances_and_typicality_follow_from_the_parts(api, iris):
    found = api.classify(iris, NEW, include=EXTRAS)
    x = pd.read_csv(io.BytesIO(NEW)).to_numpy()
    axes, scatter = api.part(iris, "canonical")["axes"], api.part(iris, "scatter")
    deviations = x[:, None] - np.array(scatter["group_means"])
    distances = np.einsum("nki,ij,nkj->nk", deviations, np.linalg.inv(scatter["msw"]), deviations)
    want = {
        "scores": np.transpose([x @ axis["raw"] + axis["constant"] for axis in axes]).tolist(),
        "distances": distances.tolist(),
        "typicality": stats.chi2.sf(distances.min(axis=1), 4).tolist(),
    }
    assert_agrees(found, want)


def test_contributions_add_up_by_column_to_the_lead_over_the_runner_up(api):
    table = with_text(gaussian(90, 2))
    found = api.classify(api.fit(csv(table), target="y"), csv(table), include="contributions")
    probabilities = np.sort(found["probabilities"])
    assert found["predictors"] == ["x0", "x1", "kind"]
    assert np.sum(found["contributions"], axis=1) == pytest.approx(
        np.log(probabilities[:, 2] / probabilities[:, 1])
    )


def test_one_axis_classifies_by_the_nearest_centroid_on_it(api, iris):
    found = api.classify(iris, IRIS, axes=1, include="scores")
    centroids = api.part(iris, "canonical")["axes"][0]["centroids"]
    want = special.softmax(-((np.array(found["scores"])[:, :1] - centroids) ** 2) / 2, axis=1)
    assert_agrees(found["probabilities"], want.tolist())
    assert problem(api.post(iris["links"]["classify"], NEW, axes=3))["option"] == "axes"


def test_a_row_far_from_every_group_is_flagged_by_default(api, iris):
    found = api.classify(iris, [ROW, ROW | {"Petal.Length": 49}])
    assert found["labels"] == ["virginica", "virginica"]
    assert [(w["row"], w["code"]) for w in found["warnings"]] == [(1, "far_from_every_group")]


def test_a_bad_row_has_nulls_and_the_rest_are_served(api, iris):
    rows = [ROW | {"Sepal.Width": None}, ROW, ROW | {"Petal.Width": "wide"}, ROW | {"Petal.Width": 1e300}]
    found = api.classify(iris, rows, include=EXTRAS)
    for name in ("labels", "probabilities", "runner_up", *EXTRAS.split(",")):
        assert [entry is None for entry in found[name]] == [True, False, True, True], name
    assert [p["code"] for p in found["problems"]] == ["missing_value", "invalid_value", "invalid_value"]


def test_no_rows_give_an_empty_reply(api, iris):
    assert api.classify(iris, {"rows": []})["labels"] == []


def test_a_long_reply_is_the_same_as_csv_and_as_json(api):
    table = gaussian(120_000, 3).round(6).rename_axis("id").reset_index()
    model = api.fit(csv(table[:500]), target="y")
    table.loc[[7, 110_000], "x1"] = np.nan
    body = csv(table)
    found = api.classify(model, body, include="typicality")
    reply = api.client.post(
        model["links"]["classify"],
        params={"include": "typicality"},
        content=body,
        headers={"Accept": "text/csv"},
    )
    assert int(reply.headers["content-length"]) == len(reply.content)
    written = pd.read_csv(io.BytesIO(reply.content), dtype={"problem": str})
    assert list(written) == ["id", "label", "p_g0", "p_g1", "p_g2", "typicality", "problem"]
    assert written.id.astype(str).tolist() == found["ids"] == list(map(str, range(120_000)))
    assert (
        [p["row"] for p in found["problems"]] == written.index[written.label.isna()].tolist() == [7, 110_000]
    )
    assert written.iloc[:, 2:5].dropna().to_numpy().tolist() == list(filter(None, found["probabilities"]))
