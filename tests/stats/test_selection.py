import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.stats.samples import (
    iris,
    sample,
    scatter_of,
    seeded,
    seeds,
    singles,
    total_scatter,
    within_scatter,
)
from wilks.stats.selection import Search, select
from wilks.stats.significance import rao


def by_determinants(x, groups, columns, search):
    """The variables and steps of a search that works out every candidate model afresh."""
    ssw, sst, q = within_scatter(x, groups), total_scatter(x), groups.max() + 1
    within, steps = len(x) - q, []

    def variables(model):
        return sorted(j for c in model for j in columns[c])

    def log_lambda(model):
        block = np.ix_(variables(model), variables(model))
        return np.linalg.slogdet(ssw[block])[1] - np.linalg.slogdet(sst[block])[1]

    def partial(c):
        others = inside - {c}
        change = log_lambda(others | {c}) - log_lambda(others)
        return rao(change, len(columns[c]), q - 1, within - len(variables(others)))

    def passes(c, threshold):
        return partial(c).f >= threshold if search.by_f else partial(c).p_value <= threshold

    def move(c):
        steps.append(("remove" if c in inside else "enter", c, partial(c).f, log_lambda(inside ^ {c})))
        inside.symmetric_difference_update({c})

    backward, everything = search.direction == "backward", set(range(len(columns)))
    inside = set(everything) if backward else set()
    for c in () if backward else search.forced:
        move(c)
    most = len(columns) if search.most is None else search.most
    largest = within // 2 if search.most is None else within - 1
    visited = []
    while inside not in visited:
        visited.append(set(inside))
        removable = [] if search.direction == "forward" else sorted(inside - set(search.forced))
        weakest = max(removable, key=lambda c: partial(c).p_value, default=None)
        fitting = [c for c in sorted(everything - inside) if len(variables(inside | {c})) <= largest]
        strongest = min(fitting, key=lambda c: partial(c).p_value, default=None)
        if removable and (not passes(weakest, search.stay) or (backward and len(inside) > most)):
            move(weakest)
        elif not backward and fitting and len(inside) < most and passes(strongest, search.enter):
            move(strongest)
    return variables(inside), steps


def assert_equals_brute_force(x, groups, columns, search):
    kept, steps = select(scatter_of(x, groups), columns, search, strict=True)
    variables, expected = by_determinants(x, groups, columns, search)
    assert kept.tolist() == variables
    assert [(step.action, step.column) for step in steps] == [step[:2] for step in expected]
    assert_allclose(
        [(step.test.f, step.log_lambda) for step in steps], [step[2:] for step in expected], 1e-8, 1e-10
    )
    return steps


@pytest.mark.parametrize("direction", ["stepwise", "forward", "backward"])
@settings(seeded, max_examples=50)
@given(
    seed=seeds,
    q=st.integers(2, 4),
    widths=st.lists(st.sampled_from([1, 1, 2, 3]), min_size=3, max_size=6),
    thresholds=st.sampled_from([(0.15, 0.15, False), (0.5, 0.6, False), (3.84, 2.71, True)]),
    forced=st.sampled_from([(), (), (1,), (0, 2)]),
    most=st.sampled_from([None, None, 2, 3]),
)
def test_a_search_equals_one_by_determinants(direction, seed, q, widths, thresholds, forced, most):
    x, groups = sample(seed, [12] * q, sum(widths), apart=0.5)
    columns = np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])
    assert_equals_brute_force(x, groups, columns, Search(direction, *thresholds, forced, most))


@pytest.mark.parametrize("first", [[0], [0, 3]])
def test_a_column_leaves_once_others_replace_it(first):
    generator, groups = np.random.default_rng(0), np.repeat([0, 1], 100)
    x = generator.normal(size=(200, 4)) + np.outer(groups, [0, 2, 2, 0])
    x[:, 0] = x[:, 1] + x[:, 2] + 0.7 * x[:, 0]
    columns = [np.array(first), np.array([1]), np.array([2])]
    steps = assert_equals_brute_force(x, groups, columns, Search("stepwise", 0.15, 0.15))
    assert (steps[-1].action, steps[-1].column) == ("remove", 0)


def test_the_published_steps_of_iris():
    _, steps = select(scatter_of(*iris()), singles(4), Search("stepwise", 0.15, 0.15), strict=True)
    assert [step.column for step in steps] == [2, 1, 3, 0]
    assert_allclose([step.test.f for step in steps], [1180.16, 43.04, 34.57, 4.72], 0, 5e-3)


def test_a_wide_sample_fills_half_its_degrees_of_freedom():
    x, groups = sample(0, [8, 8], 40)
    assert len(assert_equals_brute_force(x, groups, singles(40), Search("forward", 1, 1))) == 7


def test_a_tie_goes_to_the_earlier_column_and_its_copy_stays_out():
    x, groups = sample(0, [9, 9], 1)
    kept, _ = select(scatter_of(x * [3, 1, 0.7], groups), singles(3), Search("stepwise", 1, 1), strict=True)
    assert kept.tolist() == [0]


def test_columns_are_ranked_where_their_p_values_underflow():
    generator, groups = np.random.default_rng(0), np.repeat([0, 1], 2000)
    x = generator.normal(size=(4000, 3)) + np.outer(groups, [3, 3, 3])
    search = Search("forward", 0.15, 0.15)
    _, steps = select(scatter_of(x, groups), [np.array([0]), np.array([1, 2])], search, strict=True)
    assert (steps[0].column, steps[0].test.p_value) == (1, 0)
