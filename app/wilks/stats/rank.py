"""Which variables carry information of their own."""

import numpy as np

from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.elimination import TOLERANCE, eliminate
from wilks.stats.scatter import Scatter

_LEAST_SCATTER = 1e-200  # Under this, products of deviations underflow.


class TooManyVariablesError(Exception):
    def __init__(self, m: int) -> None:
        self.m = m


class PerfectSeparatorError(Exception):
    """`variable`, alone or with those `given`, is constant within every group."""

    def __init__(self, variable: int, given: Indices) -> None:
        self.variable = variable
        self.given = given


def varying(scatter: Scatter) -> Mask:
    return np.diag(scatter.sst) > _LEAST_SCATTER


def independent(scatter: Scatter, variables: Indices, strict: bool) -> Indices:
    """`variables` less the collinear ones. A perfect separator is refused if `strict`, else left out."""
    total = scatter.sst[np.ix_(variables, variables)]
    in_total = eliminate(total, TOLERANCE * np.diag(total))
    variables = variables[in_total.kept]
    in_groups = eliminate(scatter.ssw[np.ix_(variables, variables)], TOLERANCE * in_total.residuals)
    if strict and not in_groups.kept.all():
        first = int(np.argmin(in_groups.kept))
        raise PerfectSeparatorError(int(variables[first]), variables[:first])
    return variables[in_groups.kept]


def varying_within(scatter: Scatter, variables: Indices, strict: bool) -> Indices:
    """The check for perfect separators, one variable at a time: all that a wide sample allows."""
    varies = np.diag(scatter.ssw)[variables] > TOLERANCE * np.diag(scatter.sst)[variables]
    if strict and not varies.all():
        raise PerfectSeparatorError(int(variables[np.argmin(varies)]), variables[:0])
    return variables[varies]


def dependencies(matrix: Floats, given: Indices, dependent: Indices) -> list[Indices]:
    """For each `dependent` variable, those of `given` that have a part in its regression on them."""
    scale = np.sqrt(np.diag(matrix))
    whitening = eliminate(matrix[np.ix_(given, given)], np.zeros(len(given))).whitening()
    slopes = whitening.T @ (whitening @ matrix[np.ix_(given, dependent)])
    matters = np.abs(slopes) * scale[given, None] > np.sqrt(TOLERANCE) * scale[dependent]
    return [given[column] for column in matters.T]
