from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.stats.samples import batches_of, moments_of, proportional, sample, scatter_of, singles
from wilks.stats import tuning
from wilks.stats.decision import Stakes
from wilks.stats.folds import FOLDS, Folds
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, fit_rule
from wilks.stats.training import Recipe
from wilks.stats.tuning import POOLINGS, SHRINKAGES, regularized_path, tune


@pytest.mark.parametrize(
    ("sizes", "m"),
    [([12, 15, 9], 4), ([20, 3, 1], 5), ([6, 7], 30), ([5, 1, 4], 12), ([9, 0, 9], 3), ([4, 5], 1)],
)
def test_the_path_equals_a_rule_fitted_at_each_point(sizes, m):
    x, groups = sample(0, sizes, m)
    units = np.geomspace(1e-9, 1e9, m)
    x, new = x * units, sample(1, [10], m)[0] * units
    moments, scale = moments_of(x, groups), scatter_of(x, groups).pooled_deviations
    path = regularized_path(moments, new, POOLINGS, SHRINKAGES)
    for point, (distances, logs) in zip(product(POOLINGS, SHRINKAGES), path, strict=True):
        rule = fit_rule(moments, Method("regularized", *point), strict=False)
        assert_allclose(logs, rule.log_determinants - 2 * np.log(scale).sum(), 0, 1e-9)
        regular = np.isfinite(logs)
        assert_allclose(distances[:, regular], rule.distances(new).total[:, regular], 1e-9)


def refitted_losses(x, groups, dealt, method, stakes):
    """The cost and the log loss of a method, by plain cross-validation."""
    cost = loss = 0
    for fold in np.unique(dealt):
        held, rows = dealt == fold, np.arange((dealt == fold).sum())
        rule = fit_rule(Moments.of(x[~held], groups[~held], 3), method, strict=False)
        posterior = stakes.posterior(rule.distances(x[held]).differs, rule.log_determinants)
        costs = 1 - np.eye(3) if stakes.costs is None else stakes.costs
        cost += costs[groups[held], stakes.choose(posterior)].sum()
        loss -= np.log(np.maximum(posterior.probabilities[rows, groups[held]], np.exp(-30))).sum()
    return cost, loss


@pytest.mark.parametrize(
    ("fixed", "costs"),
    [
        ({}, None),
        ({"pooling": 0.3}, np.array([[0, 5, 1], [1, 0, 1], [2, 3, 0.0]])),
        ({"shrinkage": 0.2}, None),
    ],
)
def test_tuning_equals_nested_cross_validation(fixed, costs):
    x, groups = sample(0, [20, 25, 15], 3, apart=0.7)
    stakes, folds = Stakes(proportional(groups).priors, costs), Folds(batches_of(x, groups, 17), 3, 3, 0)
    dealt = np.concatenate([fold for _, _, fold in folds])
    poolings = [fixed["pooling"]] if "pooling" in fixed else POOLINGS
    shrinkages = [fixed["shrinkage"]] if "shrinkage" in fixed else SHRINKAGES
    grid = [Method("regularized", *point) for point in product(poolings, shrinkages)]
    ranked = tune(folds, Recipe(singles(3), "regularized", **fixed), stakes)
    for fold in (4, FOLDS):
        rows = x[dealt != fold], groups[dealt != fold], dealt[dealt != fold]
        assert ranked[fold] == sorted(grid, key=lambda method: refitted_losses(*rows, method, stakes))


def test_held_rows_are_evenly_spaced_and_take_two_passes(monkeypatch):
    monkeypatch.setattr(tuning, "_ROWS_PER_FOLD", 7)
    x, groups = sample(0, [100, 100], 2)
    passes = []

    def batches():
        passes.append(1)
        return batches_of(x, groups, 13)()

    folds = Folds(batches, 2, 2, 0)
    dealt = np.concatenate([fold for _, _, fold in folds])
    passes.clear()
    held = tuning._held_rows(folds)
    assert len(passes) == 2
    for fold in range(FOLDS):
        assert_array_equal(held[fold][0], x[dealt == fold][::3])
        assert_array_equal(held[fold][1], groups[dealt == fold][::3])


def test_a_wide_sample_is_given_shrinkage():
    x, groups = sample(0, [10, 10], 50)
    ranked = tune(
        Folds(batches_of(x, groups), 2, 50, 0), Recipe(singles(50), "regularized"), proportional(groups)
    )
    assert all(methods[0].shrinkage > 0 for methods in ranked)
