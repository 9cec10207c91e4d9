import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg

from tests.stats.samples import (
    canonical_of,
    iris,
    log_lambda,
    pooled_covariance,
    samples,
    seeded,
    total_scatter,
    within_scatter,
)


@seeded
@given(samples(least=1))
def test_axes_solve_the_eigenproblem(rows):
    x, groups = rows
    canonical, ssw = canonical_of(x, groups), within_scatter(x, groups)
    ssb, r = total_scatter(x) - ssw, min(x.shape[1], groups.max())
    assert_allclose(canonical.eigenvalues, linalg.eigvalsh(ssb, ssw)[::-1][:r], 0, 1e-10)
    assert_allclose(ssb @ canonical.raw, ssw @ canonical.raw * canonical.eigenvalues, 0, 1e-9)
    assert canonical.test().log_lambda == pytest.approx(log_lambda(x, groups), abs=1e-10)


@seeded
@given(samples(least=1))
def test_scores_are_centred_and_white_within_groups(rows):
    x, groups = rows
    canonical = canonical_of(x, groups)
    scores, m = canonical.scores(x), x.shape[1]
    assert_allclose(scores.mean(axis=0), 0, 0, 1e-12)
    assert_allclose(pooled_covariance(scores, groups), np.eye(scores.shape[1]), 0, 1e-10)
    assert_allclose(x @ canonical.raw + canonical.constants, scores, 0, 1e-10)
    centres = [scores[groups == k].mean(axis=0) for k in np.unique(groups)]
    assert_allclose(canonical.centroids, centres, 0, 1e-10)
    joint = pooled_covariance(np.c_[x, scores], groups)
    assert_allclose(canonical.structure, joint[:m, m:] / np.sqrt(np.diag(joint))[:m, None], 0, 1e-10)
    assert_array_equal(canonical.standardized.max(axis=0), np.abs(canonical.standardized).max(axis=0))


def test_the_published_axes_of_iris():
    canonical = canonical_of(*iris())
    assert_allclose(canonical.eigenvalues, [32.1919, 0.2854], 0, 5e-5)
    assert_allclose(canonical.raw[:, 0], [-0.8294, -1.5345, 2.2012, 2.8105], 0, 5e-5)
    assert_allclose(canonical.standardized[:, 0], [-0.427, -0.521, 0.947, 0.575], 0, 5e-4)
    assert_allclose([canonical.bartlett(0), canonical.bartlett(1)], [546.115, 36.530], 0, 5e-4)
    second = canonical.test(1)
    assert_allclose([second.f, second.df1, second.df2], [13.79, 3, 145], 0, 5e-3)


def test_equal_centres_give_a_lambda_of_one():
    x = iris()[0][:20]
    test = canonical_of(np.r_[x, x[::-1]], np.repeat([0, 1], 20)).test()
    assert (np.exp(test.log_lambda), test.p_value) == (1, 1)
