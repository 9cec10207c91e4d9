"""What the cells of each column have been so far. Surveys of blocks merge, in order, into the table's."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wilks.tables.numbers import Numbers
from wilks.tables.spelling import Kind
from wilks.tables.table import Codes, Floats, Mask

_SKETCH = 4096
_MOST_UNITS = 50
_FIRST_ROWS = 8


@dataclass(frozen=True)
class Survey:
    """Arrays run over the k columns.

    `kinds` (k, len(Kind)) counts cells. For a column of `whole` numbers, `ends` (2, k) has the first and the
    last, `steps` (2, k) the least and the greatest step between neighbours, and `dates` whether all read as
    yyyymmdd. `words` keeps the least hashes of its distinct words, from which their number follows.
    """

    kinds: Codes
    low: Floats
    high: Floats
    whole: Mask
    ends: Floats
    steps: Floats
    dates: Mask
    units: dict[int, Counter[str]]
    words: dict[int, Codes]
    dressed: frozenset[int]

    @classmethod
    def of(cls, numbers: Numbers) -> "Survey":
        values = numbers.values
        k = values.shape[1]
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        whole = np.count_nonzero(np.floor(values[:_FIRST_ROWS]) < values[:_FIRST_ROWS], axis=0) == 0
        ends, steps = np.full((2, k), np.nan), np.full((2, k), np.nan)
        dates = (low >= 1900_01_01) & (high <= 2100_12_31)
        for j in np.flatnonzero(whole & (low <= high)).tolist():
            column = values[:, j] if numbers.kinds is None else values[~np.isnan(values[:, j]), j]
            whole[j] = (np.floor(column) == column).all()
            ends[:, j] = column[0], column[-1]
            if len(column) > 1:
                differences = column[1:] - column[:-1]
                steps[:, j] = differences.min(), differences.max()
            if dates[j]:
                month, day = np.divmod(column % 10_000, 100)
                dates[j] = ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all()
        words = {j: _least(hashes) for j, hashes in numbers.words.items()}
        units = count_units(numbers)
        return cls(
            count_kinds(numbers),
            low,
            high,
            whole,
            ends,
            steps,
            dates,
            units,
            words,
            frozenset(numbers.dressed),
        )

    def merge(self, later: "Survey") -> "Survey":
        across = later.ends[0] - self.ends[1]
        steps = np.array([self.steps[0], self.steps[1], later.steps[0], later.steps[1], across])
        first = np.where(np.isnan(self.ends[0]), later.ends[0], self.ends[0])
        last = np.where(np.isnan(later.ends[1]), self.ends[1], later.ends[1])
        words = self.words | later.words
        for j in self.words.keys() & later.words.keys():
            words[j] = _least(np.concatenate([self.words[j], later.words[j]]))
        return Survey(
            self.kinds + later.kinds,
            np.minimum(self.low, later.low),
            np.maximum(self.high, later.high),
            self.whole & later.whole,
            np.array([first, last]),
            np.array([np.fmin.reduce(steps), np.fmax.reduce(steps)]),
            self.dates & later.dates,
            add_units(self.units, later.units),
            words,
            self.dressed | later.dressed,
        )

    def distinct_words(self, j: int) -> float:
        """Exact up to 4,096, and within about 2% above (the k minimum values estimate)."""
        hashes = self.words.get(j, np.empty(0))
        return len(hashes) if len(hashes) < _SKETCH else (_SKETCH - 1) * 2.0**64 / float(hashes[-1])


def _least(hashes: Codes) -> Codes:
    ordered = np.sort(hashes)  # Several times faster than np.unique, which hashes again.
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1]))[:_SKETCH].copy()


def count_kinds(numbers: Numbers) -> Codes:
    n, k = numbers.values.shape
    counts = np.zeros((k, len(Kind)), int)
    counts[:, Kind.NUMBER] = n
    if numbers.kinds is not None:
        for j in np.flatnonzero(numbers.kinds.any(axis=0)).tolist():
            counts[j] = np.bincount(numbers.kinds[:, j], minlength=len(Kind))
    return counts


def count_units(numbers: Numbers) -> dict[int, Counter[str]]:
    return {
        j: +Counter(dict(zip(own.levels, np.bincount(own.codes + 1)[1:].tolist(), strict=False)))
        for j, own in numbers.units.items()
    }


def add_units(first: dict[int, Counter[str]], second: dict[int, Counter[str]]) -> dict[int, Counter[str]]:
    """Only the commonest are kept: a column with more has words, not units."""
    sums = {j: first.get(j, Counter()) + second.get(j, Counter()) for j in first.keys() | second.keys()}
    return {j: Counter(dict(counts.most_common(_MOST_UNITS))) for j, counts in sums.items()}
