import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from tests.stats.samples import (
    iris,
    pooled_covariance,
    sample,
    samples,
    scatter_of,
    seeded,
    total_scatter,
    within_scatter,
)
from wilks.stats.moments import Moments
from wilks.stats.scatter import Scatter, log_determinant


@seeded
@given(samples(least=1))
def test_total_scatter_is_within_plus_between(rows):
    x, groups = rows
    scatter = scatter_of(x, groups)
    assert_allclose(scatter.ssw, within_scatter(x, groups), 0, 1e-10)
    assert_allclose(scatter.ssw + scatter.ssb, total_scatter(x), 0, 1e-10)
    assert_allclose(scatter.overall_mean, x.mean(axis=0), 0, 1e-12)


def test_mean_squares_of_iris():
    x, groups = iris()
    scatter = scatter_of(x, groups)
    assert_allclose(scatter.mst, np.cov(x.T))
    assert_allclose(scatter.msw, pooled_covariance(x, groups))
    assert_allclose(np.diag(scatter.msb), [31.606, 5.672, 218.551, 40.207], 0, 5e-4)


def test_a_group_without_rows_does_not_count():
    x, groups = sample(0, [5, 6], 2)
    scatter = Scatter.of(Moments.of(x, 2 * groups, 3))
    assert scatter.q == 2
    assert_allclose(scatter.mst, np.cov(x.T))


def test_a_determinant_beyond_a_double_has_its_logarithm():
    matrix = total_scatter(sample(0, [60], 40)[0])
    expected = np.linalg.slogdet(matrix)[1] + 40 * np.log(1e18)
    assert log_determinant(matrix * 1e18, 59) == pytest.approx(expected, rel=1e-12)


def test_a_singular_matrix_has_no_logarithm():
    x, groups = iris()
    assert log_determinant(scatter_of(x, groups).ssb, 2) is None
    assert log_determinant(total_scatter(x[:, [0, 1, 0]]), 149) is None
