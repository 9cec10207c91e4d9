"""The sweep operator, in its symmetric form."""

import numpy as np

from wilks.stats.arrays import Floats, Indices

_PENDING = 32


class Sweep:
    """A symmetric matrix, swept on some of its variables.

    Among the variables not swept it holds their residual scatter given the swept ones; among the swept
    ones, minus the inverse of their scatter. A pivot is an update of rank one. Updates wait and are applied
    several at a time, since a step reads only the diagonal and a few rows.
    """

    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix
        self.diagonal = np.diag(matrix).copy()
        self._left, self._right = np.zeros((2, _PENDING, len(matrix)))
        self._waiting = 0

    def block(self, variables: Indices) -> Floats:
        if len(variables) == 1:
            return self.diagonal[variables, None]
        left, right = self._left[: self._waiting, variables], self._right[: self._waiting, variables]
        block: Floats = self._matrix[np.ix_(variables, variables)] - left.T @ right
        return block

    def pivot(self, k: int, sign: int) -> None:
        """Sweeps variable `k` in (sign 1) or out (sign −1)."""
        if self._waiting == _PENDING:
            self._matrix -= self._left.T @ self._right
            self._waiting = 0
        waiting = self._waiting
        row = self._matrix[k] - self._left[:waiting, k] @ self._right[:waiting]
        scaled = row / row[k]
        self._left[waiting], self._right[waiting] = row, scaled
        self.diagonal -= row * scaled
        # Row and column k are replaced, not updated.
        self._left[: waiting + 1, k] = self._right[: waiting + 1, k] = 0
        self._matrix[k] = self._matrix[:, k] = sign * scaled
        self._matrix[k, k] = self.diagonal[k] = -1 / row[k]
        self._waiting += 1
