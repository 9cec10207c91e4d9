"""A seeded uniform sample of a table's rows, for validation and plots."""

from collections.abc import Sequence

import numpy as np

from wilks.services.design import Cells
from wilks.services.summary import Rows
from wilks.stats.arrays import Indices
from wilks.tables.table import Factor

SAMPLE_ROWS = 50_000


class Reservoir:
    """Vitter's algorithm R. Each row takes one random number, so the blocks' size makes no difference."""

    def __init__(self, numeric: Sequence[str], text: Sequence[str], weighted: bool, seed: int) -> None:
        self.seen = 0
        self._numeric, self._text = numeric, text
        self._generator = np.random.default_rng(seed)
        self._numbers = np.empty((0, len(numeric)))
        self._weights = np.empty(0) if weighted else None
        # The labels come last.
        self._codes = np.empty((0, len(text) + 1), np.int32)
        self._levels: list[dict[str, int]] = [{} for _ in range(len(text) + 1)]

    def add(self, rows: Rows) -> None:
        free = max(min(SAMPLE_ROWS - self.seen, len(rows)), 0)
        if free:
            self._put(slice(self.seen, self.seen + free), rows[:free], self.seen + free)
        if free < len(rows):
            counts = np.arange(self.seen + free, self.seen + len(rows)) + 1
            slots = (self._generator.random(len(counts)) * counts).astype(int)
            lucky = np.flatnonzero(slots < SAMPLE_ROWS)
            self._put(slots[lucky], rows[free + lucky], SAMPLE_ROWS)
        self.seen += len(rows)

    def absorb(self, other: "Reservoir") -> None:
        """Becomes a uniform sample of the rows that both have seen."""
        if other.seen <= SAMPLE_ROWS:
            return self.add(other.rows())
        total = self.seen + other.seen
        own = int((self._generator.choice(total, SAMPLE_ROWS, replace=False) < self.seen).sum())
        held = min(self.seen, SAMPLE_ROWS)
        slots = np.r_[self._generator.permutation(held)[own:], held:SAMPLE_ROWS]
        self._put(slots, other.rows()[self._generator.permutation(SAMPLE_ROWS)[: len(slots)]], SAMPLE_ROWS)
        self.seen = total
        return None

    def emptied(self) -> "Reservoir":
        """Another for the same columns, without the frequencies."""
        return Reservoir(self._numeric, self._text, False, 0)

    def rows(self) -> Rows:
        *factors, labels = (Factor(list(levels), self._codes[:, j]) for j, levels in enumerate(self._levels))
        cells = Cells(self._numeric, self._numbers, dict(zip(self._text, factors, strict=True)))
        return Rows(cells, labels, self._weights)[: min(self.seen, SAMPLE_ROWS)]

    def _put(self, slots: slice | Indices, rows: Rows, size: int) -> None:
        if size > (held := len(self._numbers)):
            self._grow(SAMPLE_ROWS if held else size)
        self._numbers[slots] = rows.cells.numbers
        if self._weights is not None and rows.weights is not None:
            self._weights[slots] = rows.weights
        for j, factor in enumerate([*(rows.cells.factors[name] for name in self._text), rows.labels]):
            levels = self._levels[j]
            self._codes[slots, j] = factor.recode(
                [levels.setdefault(level, len(levels)) for level in factor.levels]
            )

    def _grow(self, size: int) -> None:
        """Pages that are never written cost no memory, so the second block may as well get all the room."""
        numbers, codes, weights = self._numbers, self._codes, self._weights
        self._numbers = np.empty((size, numbers.shape[1]))
        self._codes = np.empty((size, codes.shape[1]), np.int32)
        self._numbers[: len(numbers)], self._codes[: len(codes)] = numbers, codes
        if weights is not None:
            self._weights = np.resize(weights, size)
