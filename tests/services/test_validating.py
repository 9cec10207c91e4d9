import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from tests.calls import IRIS, problem
from tests.comparing import assert_agrees, assert_same_analysis
from tests.services.samples import codes, csv, gaussian, with_text


def test_selection_on_noise_is_not_flattered(api):
    models = [
        api.fit(csv(gaussian(60, 40, q=2, apart=0, seed=seed)), target="y", selection="stepwise")
        for seed in range(8)
    ]
    validations = [model["validation"] for model in models]
    assert all(validation["leave_one_out"] is None for validation in validations)
    assert np.mean([v["resubstitution"]["accuracy"] for v in validations]) > 0.75
    assert np.mean([v["cross_validation"]["accuracy"] for v in validations]) == pytest.approx(0.5, abs=0.07)


def test_cross_validation_comes_on_request_and_is_seeded(api):
    table = csv(gaussian(90, 6, q=2, apart=0.3))
    assert api.fit(table, target="y")["validation"]["cross_validation"] is None
    first, again, other = (
        api.fit(table, target="y", cross_validation=True, seed=seed)["validation"]["cross_validation"]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_comparison_scores_each_rule_as_its_own_fit_would(api):
    for entry in api.fit(IRIS, target="Species", compare=True)["validation"]["comparison"]:
        own = api.fit(IRIS, target="Species", method=entry["method"], cross_validation=True)
        assert entry["cross_validation"] == own["validation"]["cross_validation"]


def test_a_comparison_says_why_a_rule_cannot_be_fitted(api):
    table = gaussian(40, 3)
    table.loc[:1, "y"] = "rare"
    quadratic = api.fit(csv(table), target="y", compare=True)["validation"]["comparison"][1]
    assert quadratic["cross_validation"] is None
    assert "'rare'" in quadratic["reason"]


def test_tuning_finds_that_groups_differ_in_spread(api):
    table = gaussian(300, 3, q=2, apart=0)
    table.loc[table.y == "g1", ["x0", "x1", "x2"]] *= 5
    model = api.fit(csv(table), target="y", method="regularized")
    assert model["rule"]["tuned"]
    assert model["rule"]["pooling"] <= 0.1
    assert model["validation"]["cross_validation"]["accuracy"] > 0.9


@pytest.mark.parametrize("options", [{}, {"method": "quadratic"}, {"selection": "stepwise"}])
def test_frequencies_equal_repeated_rows(api, options):
    table = with_text(gaussian(80, 3, q=2, apart=0.5)).assign(n=np.random.default_rng(2).integers(0, 5, 80))
    repeated = csv(table.loc[table.index.repeat(table.n)].drop(columns="n"))
    weighted, plain = (
        api.fit(csv(table), target="y", frequency="n", **options),
        api.fit(repeated, target="y", **options),
    )
    assert_same_analysis(weighted, plain)
    assert_agrees(weighted["validation"], plain["validation"])
    assert api.evaluate(weighted, csv(table))["confusion"] == api.evaluate(plain, repeated)["confusion"]


def test_a_large_sample_is_validated_on_part_of_its_rows_unless_all_are_asked_for(api):
    table = csv(gaussian(130_000, 2).round(5).sort_values("y"))
    sampled, whole = api.fit(table, target="y"), api.fit(table, target="y", validation="all")
    part = sampled["validation"]["leave_one_out"]
    assert (part["rows"], codes(sampled)) == (50_000, ["sampled_validation"])
    assert np.sum(part["confusion"], axis=1) == pytest.approx([50_000 / 3] * 3, abs=400)
    assert whole["validation"]["resubstitution"]["confusion"] == api.evaluate(whole, table)["confusion"]
    assert part["accuracy"] == pytest.approx(whole["validation"]["leave_one_out"]["accuracy"], abs=0.007)


def test_huge_frequencies_cost_no_more_than_their_rows(api):
    model = api.fit(csv(gaussian(30, 2).assign(n=10**9)), target="y", frequency="n")
    assert (model["sample"]["rows_used"], model["validation"]["leave_one_out"]["rows"]) == (
        30 * 10**9,
        50_000,
    )


def test_an_evaluation_has_the_figures_of_scikit_learn(api):
    table = gaussian(400, 2, q=2, apart=0.7).rename_axis("id").reset_index()
    model, test = api.fit(csv(table[:200]), target="y", priors="equal"), table[200:]
    classes, found = api.classify(model, csv(test)), api.evaluate(model, csv(test))
    labels, positive, true = classes["labels"], np.array(classes["probabilities"])[:, 1], test.y.to_numpy(str)
    fallout, sensitivity, _ = metrics.roc_curve(true == "g1", positive)
    auc, balanced = (
        metrics.roc_auc_score(true == "g1", positive),
        metrics.balanced_accuracy_score(true, labels),
    )
    want = {
        "confusion": metrics.confusion_matrix(true, labels).tolist(),
        "kappa": metrics.cohen_kappa_score(true, labels),
        "mean_group_accuracy": balanced,
        "prior_weighted_accuracy": balanced,
        "auc": auc,
        "gini": 2 * auc - 1,
        "ks": (sensitivity - fallout).max(),
    }
    assert_agrees(found, want)
    for cutoff in found["cutoffs"]:
        assert cutoff["sensitivity"] == pytest.approx(
            np.mean(positive[true == "g1"] >= cutoff["probability"])
        )
    assert [row["id"] for row in found["misclassified"]] == test.id[true != labels].astype(str).tolist()


def test_an_evaluation_counts_the_rows_that_it_cannot_score(api):
    table = gaussian(30, 2, apart=9)
    model = api.fit(csv(table), target="y")
    table.loc[0, "y"], table.loc[1, "y"], table.loc[2, "x0"] = None, "new", None
    found = api.evaluate(model, csv(table))
    assert (found["rows"], found["rows_unlabelled"], found["rows_unusable"]) == (27, 1, 2)
    assert [(p["row"], p["code"]) for p in found["problems"]] == [(1, "unseen_level"), (2, "missing_value")]
    assert problem(api.post(model["links"]["evaluate"], csv(table[:3])))["code"] == "nothing_to_evaluate"


def test_tuning_heeds_the_priors(api):
    rare = np.arange(600) < 30
    x = np.random.default_rng(0).normal(size=(600, 15)) + 0.5 * rare[:, None]
    table = csv(pd.DataFrame(x).add_prefix("x").assign(y=np.where(rare, "b", "a")))
    tuned, linear = (
        api.fit(table, target="y", priors="equal", method=method, cross_validation=True)["validation"]
        for method in ("regularized", "linear")
    )
    weighted = [own["cross_validation"]["prior_weighted_accuracy"] for own in (tuned, linear)]
    assert weighted[0] > weighted[1] - 0.05


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_sample_of_a_long_table_follows_the_frequencies(api, seed):
    table = csv(gaussian(120_000, 1, q=2).assign(w=[900_000] + [1] * 119_999))
    some, every = (
        api.fit(table, target="y", frequency="w", seed=seed, validation=extent)["validation"][
            "resubstitution"
        ]
        for extent in ("sample", "all")
    )
    assert some["rows"] == 50_000
    assert some["accuracy"] == pytest.approx(every["accuracy"], abs=0.005)


def test_a_group_too_rare_for_the_sample_is_validated_on_all_the_rows(api):
    frame = gaussian(60_000, 2).assign(y=["rare"] * 6 + ["usual"] * 59_994)
    validation = api.fit(csv(frame), target="y")["validation"]
    assert not validation["sampled"]
    assert list(map(sum, validation["leave_one_out"]["confusion"])) == [6, 59_994]


@pytest.mark.parametrize("method", ["quadratic", "naive_bayes"])
def test_a_rare_level_does_not_cost_a_fold_its_group(api, method):
    frame = gaussian(200, 2, q=2).sort_values("y").assign(kind=(["rare"] + ["usual"] * 99) * 2)
    frame.x0 += 20 * (frame.y == "g1")
    found = api.fit(csv(frame), target="y", method=method, cross_validation=True)["validation"]
    assert found["cross_validation"]["accuracy"] >= 0.99


def test_a_row_is_not_assigned_to_the_group_that_left_with_it(api):
    table = "x,y\n" + "".join(f"{i}.0,{'ab'[i > 4]}\n" for i in range(1, 9)) + "4.5,c\n"
    model = api.fit(table, target="y", costs={"a": {"b": 10}, "b": {"a": 10}})
    assert model["validation"]["leave_one_out"]["confusion"][2][2] == 0


def test_an_evaluation_says_why_figures_are_missing(api):
    frame = gaussian(60, 2, q=2, apart=0)
    model = api.fit(csv(frame), target="y")
    found = api.evaluate(model, csv(frame[frame.y == "g0"]))
    assert (found["auc"], codes(found)) == (None, ["absent_groups"])
    refused = api.post(model["links"]["evaluate"], csv(frame), min_probability=0.99)
    assert refused.json()["option"] == "min_probability"
