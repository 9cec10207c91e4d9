import numpy as np
import pytest
from scipy import stats

from tests.calls import IRIS
from tests.comparing import assert_agrees, assert_same_analysis
from tests.services.samples import codes, csv, gaussian, with_text

PARTS = ("scatter", "canonical", "functions", "diagnostics", "selection")


def test_a_stored_model_reads_as_it_was_made(api):
    model = api.fit(IRIS, target="Species")
    assert api.part(model, "self") == model


def test_alpha_moves_the_critical_value(api):
    test = api.fit(IRIS, target="Species", alpha=0.001)["global_test"]
    assert test["f_critical"] == pytest.approx(stats.f.isf(0.001, 8, 288), rel=1e-10)


def test_both_kinds_of_eigenvalue_are_those_of_the_matrices(api):
    model = api.fit(IRIS, target="Species")
    t, w, b = (np.array(api.part(model, "scatter")[name]) for name in "twb")
    axes = api.part(model, "canonical")["axes"]
    for name, matrix in (("eigenvalue", w), ("total_eigenvalue", t)):
        want = np.sort(np.linalg.eigvals(np.linalg.solve(matrix, b)).real)[::-1][:2]
        assert [axis[name] for axis in axes] == pytest.approx(want, rel=1e-10)


def test_group_figures_are_those_of_pandas(api):
    table = gaussian(90, 3)
    found = api.part(api.fit(csv(table), target="y"), "diagnostics")
    groups = [rows.drop(columns="y") for _, rows in table.groupby("y")]
    pooled = (table.drop(columns="y") - table.groupby("y").transform("mean")).corr().to_numpy()
    want = {
        "group_covariances": [rows.cov().to_numpy().tolist() for rows in groups],
        "group_standard_deviations": [rows.std().tolist() for rows in groups],
        "pooled_correlations": pooled.tolist(),
        "tolerances": (1 / np.diag(np.linalg.inv(pooled))).tolist(),
    }
    assert_agrees(found, want)


def test_for_two_groups_the_pairwise_test_is_the_global_one(api):
    model = api.fit(csv(gaussian(50, 4, q=2)), target="y")
    (pair,) = api.part(model, "diagnostics")["pairwise_tests"]
    assert_agrees(pair, {name: model["global_test"][name] for name in ("f", "df1", "df2", "p_value")})


def test_box_m_is_null_with_a_two_row_group_and_the_rest_is_served(api):
    table = gaussian(40, 3)
    table.loc[:1, "y"] = "rare"
    found = api.part(api.fit(csv(table), target="y"), "diagnostics")
    assert (found["box_m"], codes(found)) == (None, ["no_box_m"])
    assert len(found["pairwise_tests"]) == 6


def test_a_determinant_out_of_range_is_null_and_keeps_its_logarithm(api):
    table = gaussian(200, 30)
    large = table.drop(columns="y").mul(1e9).assign(y=table.y)
    plain, scaled = (api.part(api.fit(csv(rows), target="y"), "scatter") for rows in (table, large))
    assert scaled["generalized_variance"]["scatter"] == {"total": None, "within": None, "between": 0}
    assert "determinant_out_of_range" in codes(scaled)
    logs = [part["log_generalized_variance"]["scatter"]["within"] for part in (plain, scaled)]
    assert logs[1] == pytest.approx(logs[0] + 60 * np.log(1e9), rel=1e-12)


@pytest.mark.parametrize("method", ["regularized", "naive_bayes"])
def test_more_variables_than_rows_give_a_rule_and_no_global_test(api, method):
    table = gaussian(24, 40, apart=2)
    model = api.fit(csv(table), target="y", method=method)
    assert model["global_test"] is None
    assert len(model["variable_tests"]) == 40
    assert api.classify(model, csv(table))["labels"] == table.y.tolist()
    assert all("wide_sample" in codes(api.part(model, name)) for name in PARTS)


@pytest.mark.parametrize("selection", ["stepwise", "forward", "backward"])
def test_a_selected_model_is_the_fit_on_its_columns_and_needs_no_others(api, selection):
    table = with_text(gaussian(120, 2, apart=2).join(gaussian(120, 5, apart=0, seed=3).add_prefix("noise_")))
    table = table.drop(columns="noise_y")
    model = api.fit(csv(table), target="y", selection=selection, p_enter=0.001, p_stay=0.001)
    assert model["sample"]["predictors"] == api.part(model, "selection")["selected"] == ["x0", "x1"]
    assert_same_analysis(model, api.fit(csv(table[["x0", "x1", "y"]]), target="y"))
    assert "optimistic_tests" in codes(model)
    assert len(api.classify(model, csv(table[["x1", "x0"]]))["labels"]) == 120
    left_out = model["sample"]["ignored"][0]
    own = stats.f_oneway(*(rows for _, rows in table.groupby("y").noise_x0)).statistic
    assert (left_out["reason"], left_out["tests"][0]["f"]) == ("not_selected", pytest.approx(own))


def test_forced_columns_enter_whole_and_the_largest_count_holds(api):
    table = with_text(gaussian(120, 5))
    model = api.fit(csv(table), target="y", selection="forward", force="KIND", max_predictors=2, f_enter=1)
    steps = api.part(model, "selection")["steps"]
    assert [(step["forced"], step["df1"]) for step in steps] == [(True, 4), (False, 2)]
    assert model["sample"]["variables"][1:] == ["kind=b", "kind=c"]


def test_when_nothing_is_selected_the_model_answers_with_the_priors(api):
    table = csv(gaussian(40, 3, apart=0))
    model = api.fit(table, target="y", selection="stepwise", f_enter=1000)
    assert {"nothing_selected", "no_better_than_baseline"} <= set(codes(model))
    found = api.classify(model, table, include="distances,typicality,contributions")
    assert_agrees(found["probabilities"], [[14 / 40, 13 / 40, 13 / 40]] * 40)
    assert all("nothing_selected" in codes(api.part(model, name)) for name in PARTS)
