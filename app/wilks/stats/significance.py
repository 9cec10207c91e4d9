"""F tests: of all the variables together, and of each alone."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks.stats.arrays import Floats
from wilks.stats.scatter import Scatter

_SMALLEST_TAIL = 1e-250


@dataclass(frozen=True)
class FTest:
    f: float
    df1: float
    df2: float

    @property
    def p_value(self) -> float:
        return float(special.fdtrc(self.df1, self.df2, self.f))

    def critical(self, alpha: float) -> float:
        # The upper quantile of F(a, b) is one over the lower one of F(b, a), which needs no 1 − alpha.
        return 1 / float(special.fdtri(self.df2, self.df1, alpha))


@dataclass(frozen=True)
class RaoTest(FTest):
    log_lambda: float
    a: float
    b: float
    c: float


def rao(log_lambda: float, m: int, between: int, within: int) -> RaoTest:
    """Rao's F for a Λ of `m` variables, on `between` (q − 1) and `within` (n − q) degrees of freedom."""
    df1 = m * between
    spread = m**2 + between**2 - 5
    a = within - (m - between + 1) / 2
    b = math.sqrt((df1**2 - 4) / spread) if spread > 0 else 1.0
    c = (df1 - 2) / 2
    df2 = a * b - c
    f = max(0.0, math.expm1(-log_lambda / b)) * df2 / df1
    return RaoTest(f, df1, df2, log_lambda, a, b, c)


def scatter_ratios(scatter: Scatter) -> Floats:
    """SSB_jj/SSW_jj of each variable; NaN where nothing but rounding varies within the groups."""
    within, between = np.diag(scatter.ssw), np.diag(scatter.ssb)
    ratios: Floats = np.divide(
        between, within, out=np.full(scatter.m, np.nan), where=within > 1e-24 * between
    )
    return ratios


def variable_test(scatter: Scatter, ratio: float) -> FTest:
    """The one-way analysis of variance of the variable with this scatter ratio."""
    between, within = scatter.q - 1, scatter.n - scatter.q
    return FTest(ratio * within / between, between, within)


def log_p_values(tests: list[FTest]) -> Floats:
    """ln p of each test, also where p is too small for a double."""
    f, df1, df2 = np.array([(test.f, test.df1, test.df2) for test in tests], float).reshape(-1, 3).T
    tails = special.fdtrc(df1, df2, f)
    logs: Floats = np.log(np.maximum(tails, _SMALLEST_TAIL))
    for i in np.flatnonzero(tails < _SMALLEST_TAIL).tolist():
        logs[i] = _log_far_tail(float(f[i]), float(df2[i]) / 2, float(df1[i]) / 2)
    return logs


def _log_far_tail(f: float, a: float, b: float) -> float:
    """ln P(F > f) on 2b and 2a degrees of freedom, where that is very small.

    The tail is the incomplete beta function at x = a/(a + bf), which by DLMF 8.17.8 and 15.8.1 is
    x^a·(1 − x)^(b − 1)/(a·B(a, b)) times the hypergeometric series ₂F₁(1, 1 − b; a + 1; −a/(bf)).
    """
    if math.isinf(f):
        return -math.inf
    odds = a / b / f
    # The series may diverge in the end, but in a far tail its terms fall under the rounding long before.
    series, term, j = 1.0, 1.0, 1
    while abs(term) > 1e-17 * series:
        term *= (b - j) / (a + j) * odds
        series += term
        j += 1
    # ln(x^a·(1 − x)^b/B(a, b)) by Stirling's formula, whose large terms then cancel on paper.
    kernel = b * math.log(f) - (a + b) * math.log1p(b / (a + b) * (f - 1))
    kernel += math.log(a * b / (a + b) / math.tau) / 2
    kernel += _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)
    return kernel + math.log((1 + odds) * series / a)


def _stirling_error(z: float) -> float:
    """ln Γ(z) less Stirling's approximation of it."""
    if z > 100:
        return 1 / (12 * z) - 1 / (360 * z**3)
    return math.lgamma(z) - (z - 0.5) * math.log(z) + z - math.log(math.tau) / 2


def chi_square_p(chi_square: float, df: float) -> float:
    return float(special.chdtrc(df, max(chi_square, 0.0)))
