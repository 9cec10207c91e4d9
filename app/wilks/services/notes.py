"""What there is to say about single rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from wilks.stats.arrays import Indices, Mask


@dataclass
class Notes:
    """At most one code and message for each of `size` rows.

    `index` has each row's place in `notes`, or −1. It is None while no row has one.
    """

    size: int
    index: Indices | None = None
    notes: list[tuple[str, str]] = field(default_factory=list)

    def add(self, rows: Mask, code: str, message: str | Callable[[int], str]) -> None:
        """A row keeps its first note."""
        found = np.flatnonzero(rows if self.index is None else rows & (self.index < 0))
        if not len(found):
            return
        if self.index is None:
            self.index = np.full(self.size, -1)
        if isinstance(message, str):
            self.index[found] = len(self.notes)
            self.notes.append((code, message))
        else:
            self.index[found] = len(self.notes) + np.arange(len(found))
            self.notes += [(code, message(row)) for row in found.tolist()]

    def part(self, start: int, size: int) -> "Notes":
        return Notes(size, None if self.index is None else self.index[start : start + size], list(self.notes))

    def entries(self, most: int | None = None) -> Iterator[tuple[int, str, str]]:
        """Row, code and message."""
        if self.index is not None:
            found = np.flatnonzero(self.index >= 0)[:most]
            for row, note in zip(found.tolist(), self.index[found].tolist(), strict=True):
                yield row, *self.notes[note]
