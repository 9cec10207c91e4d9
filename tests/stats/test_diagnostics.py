import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist

from tests.stats.samples import canonical_of, iris, moments_of, pooled_covariance, sample, scatter_of
from wilks.stats import diagnostics
from wilks.stats.rules import SingularGroupError

STATISTICS = (diagnostics.pillai, diagnostics.hotelling_lawley, diagnostics.roy)


@pytest.mark.parametrize(
    ("statistic", "value", "f", "df"),
    [
        (diagnostics.pillai, 1.1919, 53.466, (8, 290)),
        (diagnostics.hotelling_lawley, 32.4773, 580.532, (8, 286)),
        (diagnostics.roy, 32.1919, 1166.957, (4, 145)),
    ],
)
def test_the_published_statistics_of_iris(statistic, value, f, df):
    found, test = statistic(canonical_of(*iris()))
    assert found == pytest.approx(value, abs=5e-5)
    assert test.f == pytest.approx(f, abs=5e-4)
    assert (test.df1, test.df2) == df


@pytest.mark.parametrize(("sizes", "m"), [([8, 12], 3), ([5, 6, 7, 8], 1)])
def test_with_one_axis_all_the_tests_agree(sizes, m):
    canonical = canonical_of(*sample(0, sizes, m))
    wilks = canonical.test()
    for statistic in STATISTICS:
        test = statistic(canonical)[1]
        assert (test.f, test.df1, test.df2) == pytest.approx((wilks.f, wilks.df1, wilks.df2))


def test_the_published_box_m_of_iris():
    box = diagnostics.box_m(moments_of(*iris()))
    assert (box.m, box.chi_square, box.df) == pytest.approx((146.663, 140.943, 20), abs=5e-4)


def test_box_m_names_a_group_too_small():
    with pytest.raises(SingularGroupError) as refusal:
        diagnostics.box_m(moments_of(*sample(0, [9, 2], 3)))
    assert refusal.value.group == 1


def test_distances_between_centres_are_mahalanobis():
    x, groups = sample(0, [5, 6, 7, 8], 5)
    centres = [x[groups == k].mean(axis=0) for k in range(4)]
    expected = cdist(centres, centres, "mahalanobis", VI=np.linalg.inv(pooled_covariance(x, groups))) ** 2
    assert_allclose(diagnostics.squared_distances(canonical_of(x, groups)), expected)


def test_pairwise_tests():
    canonical = canonical_of(*iris())
    test = diagnostics.pairwise_test(canonical.scatter, 1, 2, diagnostics.squared_distances(canonical)[1, 2])
    assert (test.f, test.df1, test.df2) == pytest.approx((105.313, 4, 144), abs=5e-4)
    x, groups = sample(0, [5, 11], 1)
    canonical = canonical_of(x, groups)
    test = diagnostics.pairwise_test(canonical.scatter, 0, 1, diagnostics.squared_distances(canonical)[0, 1])
    assert test.p_value == pytest.approx(stats.ttest_ind(x[groups == 0, 0], x[groups == 1, 0]).pvalue)


def test_correlations_and_tolerances_are_those_of_the_residuals():
    x, groups = iris()
    residuals = x - np.array([x[groups == k].mean(axis=0) for k in range(3)])[groups]
    scatter = scatter_of(x, groups)
    assert_allclose(diagnostics.pooled_correlations(scatter), np.corrcoef(residuals.T))
    left = [np.linalg.lstsq(np.delete(residuals, j, axis=1), residuals[:, j])[1][0] for j in range(4)]
    assert_allclose(diagnostics.tolerances(scatter), left / (residuals**2).sum(axis=0))
