"""F tests: of all the variables together, and of each alone."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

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
    """Rao's F for a Wilks' Λ of `m` variables, on `between` (q − 1) and `within` (n − q) degrees of freedom."""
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
    if (far := tails < _SMALLEST_TAIL).any():
        with np.errstate(all="ignore"):
            logs[far] = _f_distribution()(dfn=df1[far], dfd=df2[far]).logccdf(f[far], method="quadrature")
    return logs


@cache
def _f_distribution() -> Any:
    from scipy import stats  # Half a second to import, and only far tails need it.

    return stats.make_distribution(stats.f)


def chi_square_p(chi_square: float, df: float) -> float:
    return float(special.chdtrc(df, max(chi_square, 0.0)))
