import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.stats.samples import probabilities, proportional, sample, samples, seeded, singles
from wilks.stats.decision import Stakes
from wilks.stats.leave_one_out import leave_one_out
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.training import Recipe, choose_variables

NAMES = ["linear", "quadratic", "naive_bayes"]


def assert_equals_refitting(x, groups, name, stakes=None):
    stakes = stakes or proportional(groups)
    q, expected = len(stakes.priors), []
    for i in range(len(x)):
        moments = Moments.of(np.delete(x, i, axis=0), np.delete(groups, i), q)
        kept = choose_variables(Scatter.of(moments), Recipe(singles(x.shape[1]), name), strict=False).kept
        rule = fit_rule(moments.take(kept), Method(name), strict=False)
        expected.append(probabilities(rule, stakes, x[[i]][:, kept])[0])
    moments = Moments.of(x, groups, q)
    rule = fit_rule(moments, Method(name), strict=False)
    left_out = leave_one_out(rule, moments.counts, x, groups, rule.distances(x).total)
    assert_allclose(stakes.posterior(*left_out).probabilities, expected, 0, 1e-8)


@pytest.mark.parametrize("name", NAMES)
@seeded
@given(samples())
def test_the_closed_form_equals_refitting(name, rows):
    assert_equals_refitting(*rows, name)


@pytest.mark.parametrize("name", NAMES)
@seeded
@given(samples(), st.integers(1, 5))
def test_a_small_group(name, rows, size):
    x, groups = rows
    x = np.r_[x, sample(size, [size], x.shape[1])[0]]
    assert_equals_refitting(x, np.r_[groups, [groups.max() + 1] * size], name)


@seeded
@given(samples(least=2), st.data())
def test_the_only_row_of_a_level(rows, data):
    x, groups = rows
    level = np.arange(len(x)) == data.draw(st.integers(0, len(x) - 1))
    x = np.insert(x, data.draw(st.integers(0, x.shape[1])), level, axis=1)
    assert_equals_refitting(x, groups, "linear")


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_only_row_of_the_level_without_an_indicator(unit):
    x, groups = sample(0, [10, 12, 9], 2)
    levels = np.r_[0, 1 + np.arange(30) % 3]
    assert_equals_refitting(np.c_[x[:, 0] * unit, np.eye(4)[levels, 1:], x[:, 1]], groups, "linear")


@pytest.mark.parametrize("name", NAMES)
def test_the_only_row_of_a_level_within_its_group(name):
    x, groups = sample(0, [10, 12], 2)
    level = (groups == 1) & (np.arange(22) % 2 == 0)
    level[np.argmin(groups)] = True
    assert_equals_refitting(np.c_[x, level], groups, name)


@pytest.mark.parametrize("name", NAMES)
def test_a_group_without_rows(name):
    x, groups = sample(0, [8, 9], 2)
    assert_equals_refitting(x, 2 * groups, name, Stakes(np.full(3, 1 / 3)))


@pytest.mark.parametrize(("sizes", "m"), [([1, 1], 0), ([2, 1, 1], 1), ([3, 3], 4), ([3, 4], 0)])
def test_the_fewest_rows_that_the_variables_allow(sizes, m):
    x, groups = sample(0, sizes, m)
    assert_equals_refitting(x, groups, "linear")
