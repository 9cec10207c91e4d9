"""Tables that leave the statistics little to work with."""

import numpy as np
import pytest

from tests.tables.samples import PROBABILITIES, ROWS, groups_of, text, with_column


@pytest.mark.parametrize(
    ("cells", "reason", "said"),
    [
        ([7.5], "constant", ""),
        (["same"], "constant", ""),
        ([2 * x - y for x, y, _ in ROWS], "collinear", "'x', 'y'"),
    ],
)
def test_a_redundant_variable_is_dropped_by_name(api, clean, cells, reason, said):
    model = api.fit(with_column("z", cells), target="group")
    (left,) = model["sample"]["ignored"]
    assert (left["column"], left["reason"]) == ("z", reason)
    assert said in left["detail"]
    assert model["global_test"] == pytest.approx(clean["global_test"])


@pytest.mark.parametrize("cells", [[0, 1], ["yes", "no"], [x + i % 2 for i, (x, _, _) in enumerate(ROWS)]])
def test_a_perfect_separator_is_refused_by_name(api, cells):
    found = api.refusal(with_column("leak", cells), target="group")
    assert (found["code"], found["column"]) == ("perfect_separator", "leak")


def test_more_variables_than_the_rows_allow(api):
    values = np.random.default_rng(0).normal(size=(6, 5)).round(2).tolist()
    table = text([[*row, "ab"[i % 2]] for i, row in enumerate(values)], [*"pqrst", "group"])
    assert api.refusal(table, target="group")["code"] == "too_many_variables"


def test_one_group_is_too_few(api):
    assert api.refusal(text(ROWS[::2]), target="group")["code"] == "too_few_groups"


def test_groups_of_one_or_two_rows_fit(api):
    model = api.fit(text([*ROWS, [3.5, 4000.5, "c"], [2.5, 7000.5, "d"], [2.0, 6500.5, "d"]]), target="group")
    assert groups_of(model) == {"a": 12, "b": 12, "c": 1, "d": 2}


def test_equal_centres_give_the_priors(api):
    table = text([[x, y, group] for x, y, _ in ROWS for group in "abb"])
    model = api.fit(table, target="group")
    assert [model["global_test"][name] for name in ("wilks_lambda", "p_value")] == pytest.approx([1, 1])
    assert api.classify(model, [{"x": 3, "y": 4000}])["probabilities"][0] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_change_nothing(api, clean, unit):
    table = text([[x * unit, y / unit, group] for x, y, group in ROWS])
    model = api.fit(table, target="group")
    assert model["global_test"] == pytest.approx(clean["global_test"])
    assert np.array(api.classify(model, table)["probabilities"]) == pytest.approx(PROBABILITIES)
