import pandas as pd
import pytest

from tests.calls import expect, problem
from tests.comparing import assert_agrees, assert_same_analysis
from tests.services.samples import codes, csv, gaussian, with_text

OLD = with_text(gaussian(90, 4), "bc")
# A new group and a new level, and both sort first.
MORE = with_text(gaussian(90, 4, seed=5), "abc").replace({"y": {"g2": "a new one"}})
BOTH = csv(pd.concat([OLD, MORE]))


def merged(api, *models):
    return api.post("/v1/models/merge", {"ids": [model["id"] for model in models]})


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"selection": "stepwise"},
        {"method": "regularized", "pooling": 0.3, "shrinkage": 0.2, "priors": "equal"},
    ],
)
def test_adding_rows_and_merging_equal_a_fit_on_all_the_rows(api, options):
    shuffled = csv(MORE[MORE.columns[::-1]])
    old, more, want = (api.fit(table, target="y", **options) for table in (csv(OLD), shuffled, BOTH))
    for reply in (api.post(old["links"]["rows"], shuffled), merged(api, old, more)):
        grown = expect(reply, 201)
        assert_same_analysis(grown, want)
        assert_agrees(api.classify(grown, BOTH)["probabilities"], api.classify(want, BOTH)["probabilities"])
        assert grown["validation"]["resubstitution"] is None
        assert "rows_not_kept" in codes(grown)
    assert api.part(old, "self") == old


def test_true_and_false_may_come_in_another_case(api):
    old, more = (rows.assign(y=rows.y == "g0", owner=rows.x3 > 0) for rows in (OLD, MORE))
    shouted = more.astype({"y": str, "owner": str}).replace({"True": "TRUE", "False": "FALSE"})
    first, want = (api.fit(csv(table), target="y") for table in (old, pd.concat([old, more])))
    second = api.fit(csv(shouted), target="y")
    for reply in (api.post(first["links"]["rows"], csv(shouted)), merged(api, first, second)):
        assert_same_analysis(expect(reply, 201), want)


@pytest.mark.parametrize("spellings", [("TRUE", "True"), ("50%", "0.5")])
def test_a_constant_may_come_in_another_spelling(api, spellings):
    old, more = (
        rows.assign(flag=[None] + [own] * 89) for rows, own in zip((OLD, MORE), spellings, strict=True)
    )
    grown = expect(api.post(api.fit(csv(old), target="y")["links"]["rows"], csv(more)), 201)
    assert_same_analysis(grown, api.fit(BOTH, target="y"))


def test_one_row_can_be_added(api):
    grown = expect(api.post(api.fit(csv(OLD), target="y")["links"]["rows"], MORE[:1].to_dict("records")), 201)
    assert_same_analysis(grown, api.fit(csv(pd.concat([OLD, MORE[:1]])), target="y"))


def test_a_constant_column_comes_back_when_new_rows_vary(api):
    old = OLD.assign(x3=1.5)
    grown = expect(api.post(api.fit(csv(old), target="y")["links"]["rows"], csv(MORE)), 201)
    assert_same_analysis(grown, api.fit(csv(pd.concat([old, MORE])), target="y"))


@pytest.mark.parametrize(
    ("old", "more", "options", "cause"),
    [
        (OLD, MORE, {"method": "regularized"}, "Tuning"),
        (OLD.assign(x0=OLD.x0.where(OLD.index > 3)), MORE, {"missing": "mean"}, "mean"),
        (OLD, MORE.assign(x0=MORE.x0.where(MORE.index > 3)), {"missing": "mean"}, "mean"),
        (OLD.assign(x3=[None] + [1] * 89), MORE.assign(x3=[None] + [2] * 89), {}, "'x3'"),
        (OLD.assign(x3=1), MORE.assign(x3=[None] + [1] * 89), {}, "'x3'"),
        (OLD.assign(x3=None), MORE, {}, "'x3'"),
    ],
)
def test_what_cannot_be_exact_is_refused(api, old, more, options, cause):
    first, second = (api.fit(csv(table), target="y", **options) for table in (old, more))
    for reply in (api.post(first["links"]["rows"], csv(more)), merged(api, first, second)):
        assert problem(reply)["code"] == "cannot_merge"
        assert cause in reply.json()["detail"]


def test_a_model_is_not_merged_with_itself(api):
    model = api.fit(csv(OLD), target="y")
    assert "twice" in problem(merged(api, model, model))["detail"]


def test_a_new_group_needs_a_prior(api):
    model = api.fit(csv(OLD), target="y", priors={"g0": 1, "g1": 1, "g2": 2})
    assert "'a new one'" in problem(api.post(model["links"]["rows"], csv(MORE)))["detail"]
    both = {"ids": [model["id"], api.fit(csv(MORE), target="y")["id"]], "priors": "equal"}
    for reply in (
        api.post(model["links"]["rows"], csv(MORE), priors="equal"),
        api.post("/v1/models/merge", both),
    ):
        assert [group["prior"] for group in expect(reply, 201)["sample"]["groups"]] == [0.25] * 4
