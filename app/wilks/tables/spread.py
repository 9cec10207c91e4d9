"""How the numbers of each column run from row to row, which tells counters and dates from measurements."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wilks.tables.table import Codes, Floats, Mask

_FIRST_ROWS = 8


@dataclass(frozen=True)
class Spread:
    """Arrays run over the k columns, and `whole` is false for one that has a fraction.

    For a column of whole numbers, `counts` has how many there are, `ends` (2, k) the first and the last,
    `steps` (2, k) the least and the greatest step between neighbours, and `dates` whether all read as
    yyyymmdd.
    """

    low: Floats
    high: Floats
    whole: Mask
    counts: Codes
    ends: Floats
    steps: Floats
    dates: Mask

    @classmethod
    def of(cls, values: Floats, has_gaps: bool) -> Self:
        k = values.shape[1]
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        whole = np.count_nonzero(np.floor(values[:_FIRST_ROWS]) < values[:_FIRST_ROWS], axis=0) == 0
        counts, ends, steps = np.zeros(k, int), np.full((2, k), np.nan), np.full((2, k), np.nan)
        dates = (low >= 1900_01_01) & (high <= 2100_12_31)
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
        return cls(low, high, whole, counts, ends, steps, dates)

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
        )
