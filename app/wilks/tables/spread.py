"""How the numbers of each column run from row to row, which tells counters and dates from measurements."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wilks.tables.table import Codes, Floats, Mask

_FIRST_ROWS = 8
_EXACT = 2**53


@dataclass(frozen=True)
class Spread:
    """Arrays run over the k columns, and `whole` is false for one that has a fraction.

    For a column of whole numbers, `counts` has how many there are, `ends` (2, k) the first and the last,
    `steps` (2, k) the least and the greatest step between neighbours, and `dates` whether all read as
    yyyymmdd. `powers` (3, k) sums them, their squares and their cubes, modulo 2⁶⁴.
    """

    low: Floats
    high: Floats
    whole: Mask
    counts: Codes
    ends: Floats
    steps: Floats
    dates: Mask
    powers: Codes

    @classmethod
    def of(cls, values: Floats, has_gaps: bool) -> Self:
        k = values.shape[1]
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        whole = np.count_nonzero(np.floor(values[:_FIRST_ROWS]) < values[:_FIRST_ROWS], axis=0) == 0
        counts, ends, steps = np.zeros(k, int), np.full((2, k), np.nan), np.full((2, k), np.nan)
        dates = (low >= 1900_01_01) & (high <= 2100_12_31)
        powers = np.zeros((3, k), np.uint64)
        for j in np.flatnonzero(whole & (low <= high)).tolist():
            column = values[~np.isnan(values[:, j]), j] if has_gaps else values[:, j]
            whole[j] = (np.floor(column) == column).all()
            counts[j], ends[:, j] = len(column), (column[0], column[-1])
            if len(column) > 1:
                differences = column[1:] - column[:-1]
                steps[:, j] = differences.min(), differences.max()
            if dates[j]:
                month, day = np.divmod(column % 10_000, 100)
                dates[j] = ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all()
            if whole[j] and len(column) <= high[j] - low[j] + 1 and max(high[j], -low[j]) < _EXACT:
                x = column.astype(np.int64).view(np.uint64)
                powers[:, j] = x.sum(), x @ x, (x * x) @ x
        return cls(low, high, whole, counts, ends, steps, dates, powers)

    def is_count(self, j: int) -> bool:
        """Whether a column has each whole number of its range once, in any order."""
        if not self.whole[j] or self.counts[j] != self.high[j] - self.low[j] + 1:
            return False
        sums = zip(_power_sums(int(self.high[j])), _power_sums(int(self.low[j]) - 1), strict=True)
        return bool([(upper - lower) % 2**64 for upper, lower in sums] == self.powers[:, j].tolist())

    def merge(self, later: "Spread") -> "Spread":
        steps = np.array([*self.steps, *later.steps, later.ends[0] - self.ends[1]])
        first = np.where(np.isnan(self.ends[0]), later.ends[0], self.ends[0])
        last = np.where(np.isnan(later.ends[1]), self.ends[1], later.ends[1])
        return Spread(
            np.minimum(self.low, later.low),
            np.maximum(self.high, later.high),
            self.whole & later.whole,
            self.counts + later.counts,
            np.array([first, last]),
            np.array([np.fmin.reduce(steps), np.fmax.reduce(steps)]),
            self.dates & later.dates,
            self.powers + later.powers,
        )


def _power_sums(n: int) -> tuple[int, int, int]:
    """Of 1 to n, of their squares and of their cubes. Differences of these hold for negative n too."""
    triangle = n * (n + 1) // 2
    return triangle, triangle * (2 * n + 1) // 3, triangle**2
