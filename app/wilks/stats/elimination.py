"""Cholesky factorization that passes over variables which the earlier ones explain."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from wilks.stats.arrays import Floats, Mask

TOLERANCE = 1e-8
"""The share of a variable's scatter under which its residual counts as none."""

_PANEL = 64


@dataclass(frozen=True)
class Elimination:
    """`factor` is the lower Cholesky factor of the rows and columns that were `kept`."""

    kept: Mask
    factor: Floats

    @property
    def residuals(self) -> Floats:
        """The scatter that each kept variable has left, given those kept before it."""
        return self.factor.diagonal() ** 2

    @property
    def log_determinant(self) -> float:
        return 2 * float(np.log(self.factor.diagonal()).sum())

    def whitening(self) -> Floats:
        """L⁻¹, which takes a vector with this covariance to one with the identity."""
        if not len(self.factor):
            return self.factor
        inverse: Floats = lapack.dtrtri(self.factor, lower=1)[0]
        return inverse


def eliminate(matrix: Floats, floors: Floats) -> Elimination:
    """Factors `matrix` (m, m) in column order, leaving out each variable whose residual is under its floor.

    Cholesky's rounding errors do not depend on the variables' scales, so units do not matter as long as the
    floors are in the same units.
    """
    m = len(matrix)
    with suppress(np.linalg.LinAlgError):
        whole = Elimination(np.ones(m, bool), np.linalg.cholesky(matrix))
        if (whole.residuals > floors).all():
            return whole
    kept, factor = np.zeros(m, bool), np.zeros((m, m))
    for start in range(0, m, _PANEL):
        stop = min(start + _PANEL, m)
        panel = matrix[start:, start:stop] - factor[start:, :start] @ factor[start:stop, :start].T
        for j in range(start, stop):
            column = panel[j - start :, j - start] - factor[j:, start:j] @ factor[j, start:j]
            if column[0] > floors[j]:
                kept[j] = True
                factor[j:, j] = column / np.sqrt(column[0])
    return Elimination(kept, factor[np.ix_(kept, kept)])
