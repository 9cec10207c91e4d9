"""What the cells of each column have been so far. Surveys of blocks merge, in order, into the table's."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wilks.tables.numbers import Numbers
from wilks.tables.spelling import Kind
from wilks.tables.spread import Spread
from wilks.tables.table import Codes, Mask

_SKETCH = 4096
_MOST_UNITS = 50


@dataclass(frozen=True)
class Survey:
    """Of k columns. `kinds` (k, len(Kind)) counts cells.

    `spread` is of all the rows, and `labelled` of those with a label, since one without may hold totals.
    `words` keeps the least hashes of a column's distinct words, from which their number follows.
    """

    kinds: Codes
    spread: Spread
    labelled: Spread
    units: dict[int, Counter[str]]
    words: dict[int, Codes]
    dressed: frozenset[int]

    @classmethod
    def of(cls, numbers: Numbers, labelled: Mask | None) -> "Survey":
        values, has_gaps = numbers.values, numbers.kinds is not None
        spread = Spread.of(values, has_gaps)
        return cls(
            count_kinds(numbers),
            spread,
            spread if labelled is None or labelled.all() else Spread.of(values[labelled], has_gaps),
            count_units(numbers),
            {j: _least(hashes) for j, hashes in numbers.words.items()},
            frozenset(numbers.dressed),
        )

    def merge(self, later: "Survey") -> "Survey":
        words = self.words | later.words
        for j in self.words.keys() & later.words.keys():
            words[j] = _least(np.concatenate([self.words[j], later.words[j]]))
        return Survey(
            self.kinds + later.kinds,
            self.spread.merge(later.spread),
            self.labelled.merge(later.labelled),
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
