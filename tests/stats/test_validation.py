import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.stats.samples import (
    batches_of,
    iris,
    moments_of,
    probabilities,
    proportional,
    sample,
    scatter_of,
    singles,
)
from wilks.stats.folds import FOLDS, Folds
from wilks.stats.rules import Method, fit_rule
from wilks.stats.selection import Search
from wilks.stats.training import Recipe, choose_variables
from wilks.stats.tuning import tune
from wilks.stats.validation import cross_validate, reclassify

STEPWISE = Search("stepwise", 0.15, 0.15)


def reclassified(x, groups, name, size=None):
    moments = moments_of(x, groups)
    rule = fit_rule(moments, Method(name))
    return reclassify(rule, moments.counts, batches_of(x, groups, size), proportional(groups), True)


def accuracy(outcomes):
    return np.trace(outcomes.confusion) / outcomes.confusion.sum()


@pytest.mark.parametrize("size", [None, 7])
@pytest.mark.parametrize(
    ("name", "errors"), [("linear", [3, 3]), ("quadratic", [3, 4]), ("naive_bayes", [6, 7])]
)
def test_the_published_errors_on_iris(name, errors, size):
    assert [150 - np.trace(outcomes.confusion) for outcomes in reclassified(*iris(), name, size)] == errors


@pytest.mark.parametrize("search", [None, STEPWISE])
@pytest.mark.parametrize("name", ["linear", "quadratic", "naive_bayes", "regularized"])
def test_cross_validation_equals_refitting_without_each_fold(name, search):
    x, groups = sample(0, [25, 30, 20], 6, apart=0.3)
    stakes, recipe = proportional(groups), Recipe(singles(6), name, search)
    methods = [Method(name, fold / FOLDS, 0.1) for fold in range(FOLDS)]
    folds = Folds(batches_of(x, groups, 16), 3, 6, 0)
    dealt, expected = np.concatenate([fold for _, _, fold in folds]), np.zeros((3, 3))
    for fold in range(FOLDS):
        held = dealt == fold
        kept = choose_variables(scatter_of(x[~held], groups[~held]), recipe).kept
        rule = fit_rule(moments_of(x[~held][:, kept], groups[~held]), methods[fold])
        np.add.at(expected, (groups[held], probabilities(rule, stakes, x[held][:, kept]).argmax(axis=1)), 1)
    assert_array_equal(cross_validate(folds, recipe, methods, stakes).confusion, expected)


def accuracies_on_noise(seed):
    """After selection: by leave-one-out, and by cross-validation."""
    x, groups = sample(seed, [30, 30], 40, apart=0)
    recipe, folds = Recipe(singles(40), "linear", STEPWISE), Folds(batches_of(x, groups), 2, 40, seed)
    kept = choose_variables(scatter_of(x, groups), recipe).kept
    crossed = cross_validate(folds, recipe, [Method("linear")] * FOLDS, proportional(groups))
    return accuracy(reclassified(x[:, kept], groups, "linear")[1]), accuracy(crossed)


def test_selection_among_noise_does_not_flatter_cross_validation():
    flattered, honest = np.mean([accuracies_on_noise(seed) for seed in range(25)], axis=0)
    assert flattered > 0.65
    assert honest == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("search", [None, STEPWISE, Search("backward", 0.15, 0.15)])
@pytest.mark.parametrize("name", ["linear", "quadratic", "naive_bayes", "regularized"])
@pytest.mark.parametrize("sizes", [[1, 1], [2, 1], [2, 2], [6, 1], [3, 2, 1]], ids=str)
def test_every_row_of_a_tiny_sample_is_classified(sizes, name, search):
    x, groups = sample(0, sizes, 3)
    x[:, 1] = np.arange(len(x)) == 0
    stakes, recipe = proportional(groups), Recipe(singles(3), name, search)
    folds = Folds(batches_of(x, groups), len(sizes), 3, 0)
    methods = (
        [ranked[0] for ranked in tune(folds, recipe, stakes)] if recipe.tuned else [Method(name)] * FOLDS
    )
    assert cross_validate(folds, recipe, methods, stakes).confusion.sum(axis=1).tolist() == sizes
