"""The other multivariate tests, and the checks of the analysis's assumptions."""

from dataclasses import dataclass

import numpy as np

from wilks.stats.arrays import Floats, squared_gaps
from wilks.stats.canonical import Canonical
from wilks.stats.elimination import eliminate
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.significance import FTest


def pillai(canonical: Canonical) -> tuple[float, FTest]:
    s, wide, spare = _shape(canonical)
    trace = float((canonical.eigenvalues / (1 + canonical.eigenvalues)).sum())
    rest = float((1 / (1 + canonical.eigenvalues)).sum())  # s − trace, without the cancellation
    df1, df2 = s * wide, s * (spare + s)
    return trace, FTest(trace / rest * df2 / df1, df1, df2)


def hotelling_lawley(canonical: Canonical) -> tuple[float, FTest]:
    s, wide, spare = _shape(canonical)
    trace = float(canonical.eigenvalues.sum())
    df1, df2 = s * wide, s * (spare - 1) + 2
    return trace, FTest(trace / s * df2 / df1, df1, df2)


def roy(canonical: Canonical) -> tuple[float, FTest]:
    """The largest root. Its F is an upper bound."""
    s, wide, spare = _shape(canonical)
    root = float(canonical.eigenvalues[0])
    return root, FTest(root * (spare + s) / wide, wide, spare + s)


def _shape(canonical: Canonical) -> tuple[int, int, int]:
    """min(m, q − 1), max(m, q − 1) and n − q − m."""
    n, m, q = canonical.scatter.n, canonical.scatter.m, canonical.scatter.q
    return min(m, q - 1), max(m, q - 1), n - q - m


@dataclass(frozen=True)
class BoxM:
    m: float
    chi_square: float
    df: int


def box_m(moments: Moments) -> BoxM:
    """Box's test of equal covariances. Raises SingularGroupError where a group's has no inverse."""
    q, m = moments.means.shape
    own = fit_rule(moments, Method("quadratic")).log_determinants
    pooled = fit_rule(moments, Method("linear")).log_determinants
    df = moments.counts - 1
    statistic = max(0.0, float(df @ (pooled - own)))
    correction = float((1 / df).sum() - 1 / df.sum()) * (2 * m**2 + 3 * m - 1) / (6 * (m + 1) * (q - 1))
    return BoxM(statistic, statistic * (1 - correction), m * (m + 1) * (q - 1) // 2)


def squared_distances(canonical: Canonical) -> Floats:
    """Mahalanobis D² between the centres (q, q). The canonical axes span them, so it is Euclidean there."""
    return squared_gaps(canonical.centroids, canonical.centroids)


def pairwise_test(scatter: Scatter, first: int, second: int, squared_distance: float) -> FTest:
    """Hotelling's test that two centres are equal, with the covariance pooled over all groups."""
    within = scatter.n - scatter.q
    df2 = within - scatter.m + 1
    size = 1 / float(1 / scatter.counts[first] + 1 / scatter.counts[second])
    return FTest(size * squared_distance * df2 / (scatter.m * within), scatter.m, df2)


def pooled_correlations(scatter: Scatter) -> Floats:
    return scatter.msw / np.outer(scatter.pooled_deviations, scatter.pooled_deviations)


def tolerances(scatter: Scatter) -> Floats:
    """1 − R² of each variable on all the others, within the groups."""
    whitening = eliminate(pooled_correlations(scatter), np.zeros(scatter.m)).whitening()
    inverse_diagonal: Floats = (whitening**2).sum(axis=0)
    return 1 / inverse_diagonal
