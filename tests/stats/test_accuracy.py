import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn import metrics

from wilks.stats.accuracy import Outcomes, group_accuracy, kappa
from wilks.stats.decision import Stakes


def recorded(true, odds, weights=None):
    """The outcomes, in three blocks, of rows with these log odds of the second group."""
    outcomes, stakes = Outcomes(2), Stakes(np.array([0.5, 0.5]))
    for rows in np.array_split(np.arange(len(true)), 3):
        distances = 2 * np.maximum(np.c_[odds[rows], -odds[rows]], 0)
        posterior = stakes.posterior(distances, np.zeros(2))
        outcomes.add(
            true[rows], stakes.choose(posterior), posterior, None if weights is None else weights[rows]
        )
    return outcomes


def tied_sample():
    generator = np.random.default_rng(0)
    true = generator.integers(2, size=300)
    return true, (generator.normal(size=300) + true).round(1), generator.integers(1, 5, 300) * 1.0


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_ranking_is_scikit_learns(positive, weighted):
    true, odds, weights = tied_sample()
    weights = weights if weighted else None
    roc = recorded(true, odds, weights).roc(positive)
    signed = odds if positive else -odds
    fallout, sensitivity, _ = metrics.roc_curve(
        true == positive, signed, sample_weight=weights, drop_intermediate=False
    )
    assert_allclose(roc.curve(1000), np.c_[fallout, sensitivity])
    assert roc.auc == pytest.approx(metrics.roc_auc_score(true == positive, signed, sample_weight=weights))
    assert roc.ks == pytest.approx((sensitivity - fallout).max())


def test_ks_is_the_two_sample_statistic():
    true, odds, _ = tied_sample()
    expected = stats.ks_2samp(odds[true == 0], odds[true == 1]).statistic
    assert recorded(true, odds).roc(1).ks == pytest.approx(expected)


@pytest.mark.parametrize("probability", [0.0, 0.2, 0.5, 0.9, 1.0])
def test_a_cut_off_counts_the_rows_from_its_probability_up(probability):
    true, odds, _ = tied_sample()
    called = special.expit(odds) >= probability
    assert recorded(true, odds).roc(1).at(probability) == (called[true == 1].sum(), called[true == 0].sum())


def test_a_thinned_curve_keeps_its_ends():
    curve = recorded(*tied_sample()).roc(1).curve(10)
    assert 8 <= len(curve) <= 10
    assert curve[[0, -1]].tolist() == [[0, 0], [1, 1]]


def test_certain_rows_are_still_ranked():
    odds = np.array([-np.inf, -2000, -1000, 1000, 2000, np.inf])
    assert recorded(np.array([0, 0, 1, 0, 1, 1]), odds).roc(1).auc == pytest.approx(8 / 9)


def test_there_is_no_ranking_without_rows_of_two_groups():
    assert recorded(np.ones(6, int), np.arange(6.0)).roc(1) is None
    assert Outcomes(3).roc(1) is None


def test_the_confusion_matrix_and_its_figures_are_scikit_learns():
    generator = np.random.default_rng(0)
    true, weights = generator.integers(3, size=200), generator.integers(1, 5, 200) * 1.0
    assigned = np.where(generator.random(200) < 0.5, true, generator.integers(-1, 3, 200))
    outcomes = Outcomes(3)
    outcomes.add(true, assigned, Stakes(np.ones(3)).posterior(np.zeros((200, 3)), np.zeros(3)), weights)
    pair, weights = (true[assigned >= 0], assigned[assigned >= 0]), weights[assigned >= 0]
    assert_array_equal(outcomes.confusion, metrics.confusion_matrix(*pair, sample_weight=weights))
    assert kappa(outcomes.confusion) == pytest.approx(metrics.cohen_kappa_score(*pair, sample_weight=weights))
    recall = metrics.recall_score(*pair, average=None, sample_weight=weights)
    assert_allclose(group_accuracy(outcomes.confusion), recall)


def test_figures_that_do_not_exist():
    assert kappa(np.array([[5.0, 0], [0, 0]])) is None
    assert kappa(np.zeros((2, 2))) is None
    assert_array_equal(group_accuracy(np.array([[3.0, 1], [0, 0]])), [0.75, np.nan])
