import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from tests.stats.samples import batches_of, sample, seeded, seeds, total_scatter
from wilks.stats import folds as module
from wilks.stats.folds import FOLDS, Folds


def dealt(folds):
    return np.concatenate([fold for _, _, fold in folds])


@seeded
@given(st.lists(st.integers(1, 45), min_size=2, max_size=4), seeds, st.integers(1, 60))
def test_folds_are_stratified_wherever_batches_are_cut(sizes, seed, size):
    x, groups = sample(seed, sizes, 1)
    folds = dealt(Folds(batches_of(x, groups), len(sizes), 1, seed))
    assert_array_equal(dealt(Folds(batches_of(x, groups, size), len(sizes), 1, seed)), folds)
    for k in range(len(sizes)):
        assert np.ptp(np.bincount(folds[groups == k], minlength=FOLDS)) <= 1


def test_the_seed_changes_the_folds():
    batches = batches_of(*sample(0, [50, 50], 1))
    assert np.mean(dealt(Folds(batches, 2, 1, 0)) == dealt(Folds(batches, 2, 1, 1))) < 0.3


@pytest.fixture(params=[None, "_CACHE_BYTES", "_POOLED_CELLS"])
def _memory(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(module, request.param, 0)


@pytest.mark.usefixtures("_memory")
@pytest.mark.parametrize("held_out", [(3,), (0, 7)])
def test_training_moments_are_those_of_the_other_rows(held_out):
    x, groups = sample(0, [31, 44], 3)
    folds = Folds(batches_of(x, groups, 16), 2, 3, 0)
    moments, inside = folds.training(*held_out), ~np.isin(dealt(folds), held_out)
    for k in range(2):
        rows = x[inside & (groups == k)]
        assert moments.counts[k] == len(rows)
        assert_allclose(moments.origin + moments.means[k], rows.mean(axis=0))
        assert_allclose(moments.scatter[k], total_scatter(rows))


@pytest.mark.usefixtures("_memory")
def test_a_variable_that_varies_only_in_the_held_out_fold_is_exactly_constant():
    x, groups = np.full((75, 1), 0.1), sample(0, [31, 44], 1)[1]
    x[0] = 0.7
    folds = Folds(batches_of(x, groups, 16), 2, 1, 0)
    moments = folds.training(dealt(folds)[0])
    assert not moments.scatter.any()
    assert not moments.means.any()
