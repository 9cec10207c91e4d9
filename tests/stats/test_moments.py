import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from tests.stats.samples import moments_of, sample, samples, seeded, seeds, total_scatter
from wilks.stats.moments import Moments, merge


def assert_describes(moments, x, groups):
    assert_array_equal(moments.counts, np.bincount(groups, minlength=len(moments.counts)))
    for k in np.unique(groups):
        assert_allclose(moments.origin + moments.means[k], x[groups == k].mean(axis=0), 0, 1e-12)
        assert_allclose(moments.scatter[k], total_scatter(x[groups == k]), 0, 1e-10)


@pytest.mark.parametrize("layout", ["C", "F"])
@pytest.mark.parametrize("q", [2, 300])
def test_moments_are_those_of_each_groups_rows(layout, q):
    x, groups = sample(0, [4] * q, 3)
    assert_describes(moments_of(np.array(x, order=layout), groups), x, groups)


def test_the_rows_are_left_as_they_were():
    x, groups = sample(0, [5], 1)
    before = x.copy()
    Moments.of(x, groups, 1, np.full(5, 2.0))
    assert_array_equal(x, before)


@seeded
@given(samples(least=1), st.lists(st.integers(0, 30), max_size=5))
def test_merged_equals_sequential(rows, cuts):
    x, groups = rows
    blocks = np.split(np.arange(len(x)), sorted(cuts))
    parts = [Moments.of(x[block], groups[block], groups.max() + 1) for block in blocks]
    assert_describes(merge(parts), x, groups)
    assert_describes(merge([parts[-1], merge(parts[:-1])] if cuts else parts), x, groups)


@seeded
@given(samples(least=1), seeds)
def test_weights_equal_repeated_rows(rows, seed):
    x, groups = rows
    weights = np.random.default_rng(seed).integers(4, size=len(x))
    moments = Moments.of(x, groups, groups.max() + 1, weights.astype(float))
    assert_describes(moments, x.repeat(weights, axis=0), groups.repeat(weights))


def test_a_group_of_no_weight_is_empty():
    x, groups = sample(0, [4, 4], 2)
    assert_describes(Moments.of(x, groups, 2, groups * 1.0), x[groups == 1], groups[groups == 1])


def test_a_constant_has_no_scatter_at_all():
    x, groups = sample(0, [7, 13], 2)
    x[:, 1] = 0.1
    merged = merge([Moments.of(x[i : i + 3], groups[i : i + 3], 2).centred() for i in range(0, 20, 3)])
    assert not merged.scatter[:, 1].any()
    assert not merged.means[:, 1].any()


def test_centring_moves_only_the_origin():
    x, groups = sample(0, [5, 9], 3)
    centred = moments_of(x, groups).centred()
    assert_allclose(centred.origin, x.mean(axis=0))
    assert_describes(centred, x, groups)


def test_taking_variables_equals_taking_columns():
    x, groups = sample(0, [5, 9], 4)
    assert_describes(moments_of(x, groups).take(np.array([3, 1])), x[:, [3, 1]], groups)


@pytest.mark.parametrize(("variables", "m"), [([0, 1], 2), ([2, 0], 4)])
def test_embedding_adds_empty_groups_and_zero_variables(variables, m):
    x, groups = sample(0, [5, 9], 2)
    wider, places = np.zeros((14, m)), np.array([2, 0])
    wider[:, variables] = x
    assert_describes(moments_of(x, groups).embed(places, 3, np.array(variables), m), wider, places[groups])
