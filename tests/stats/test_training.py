"""The rules of rank, as `choose_variables` applies them."""

import numpy as np
import pytest

from tests.stats.samples import sample, scatter_of, singles, total_scatter
from wilks.stats.rank import PerfectSeparatorError, TooManyVariablesError, dependencies
from wilks.stats.selection import Search
from wilks.stats.training import Recipe, choose_variables

FORWARD, BACKWARD = Search("forward", 1, 1), Search("backward", 1, 1)


def choose(x, groups, method="linear", search=None, strict=True):
    return choose_variables(scatter_of(x, groups), Recipe(singles(x.shape[1]), method, search), strict)


@pytest.mark.parametrize("search", [None, BACKWARD])
@pytest.mark.parametrize("units", [1, [1e9, 1, 1e-9, 1e-9, 1e9]])
def test_constant_and_collinear_variables_are_dropped(units, search):
    x, groups = sample(0, [9, 11], 5)
    x[:, 1], x[:, 3] = 0.1, x[:, 0] - 2 * x[:, 2]
    choice = choose(x * units, groups, search=search)
    assert (choice.kept.tolist(), choice.collinear.tolist()) == ([0, 2, 4], [3])
    assert dependencies(total_scatter(x * units), choice.kept, choice.collinear)[0].tolist() == [0, 2]


@pytest.mark.parametrize(("noise", "kept"), [(1e-3, [0, 1]), (1e-5, [0])])
def test_the_tolerance_is_one_in_a_hundred_million(noise, kept):
    x, groups = sample(0, [9, 11], 2)
    assert choose(np.c_[x[:, 0], x[:, 0] + noise * x[:, 1]], groups).kept.tolist() == kept


@pytest.mark.parametrize("search", [None, FORWARD, BACKWARD])
def test_a_perfect_separator_is_refused_or_left_out(search):
    x, groups = sample(0, [9, 11], 3)
    x[:, 1] = 0.1 * groups
    with pytest.raises(PerfectSeparatorError) as refusal:
        choose(x, groups, search=search)
    assert refusal.value.variable == 1
    assert choose(x, groups, search=search, strict=False).kept.tolist() == [0, 2]


def test_a_combination_that_separates_is_refused():
    x, groups = sample(0, [9, 11], 3)
    x[:, 2] = x[:, 0] + groups
    with pytest.raises(PerfectSeparatorError) as refusal:
        choose(x, groups)
    assert (refusal.value.variable, refusal.value.given.tolist()) == (2, [0, 1])


@pytest.mark.parametrize(
    ("method", "search"), [("linear", None), ("quadratic", None), ("regularized", BACKWARD)]
)
def test_more_variables_than_the_rows_allow_are_refused(method, search):
    x, groups = sample(0, [4, 4], 7)
    assert len(choose(x[:, :6], groups, method, search).kept) == 6
    with pytest.raises(TooManyVariablesError):
        choose(x, groups, method, search)
    assert choose(x, groups, method, search, strict=False).kept.tolist() == list(range(6))


@pytest.mark.parametrize("method", ["regularized", "naive_bayes"])
def test_two_rules_keep_every_variable_of_a_wide_sample(method):
    x, groups = sample(0, [4, 4], 20)
    choice = choose(x, groups, method)
    assert (choice.wide, len(choice.kept)) == (True, 20)
    with pytest.raises(PerfectSeparatorError):
        choose(np.c_[x, groups], groups, method)


def test_a_selected_columns_redundant_variable_is_collinear():
    x, groups = sample(0, [9, 11], 5)
    x[:, 2] = x[:, 0] + x[:, 1]
    recipe = Recipe([np.arange(3), np.arange(3, 5)], "linear", Search("forward", 1, 1, forced=(0,), most=1))
    choice = choose_variables(scatter_of(x, groups), recipe)
    assert (choice.kept.tolist(), choice.collinear.tolist()) == ([0, 1], [2])
