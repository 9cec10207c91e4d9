"""A table of the report, and how it is fitted to the width of a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from wilks.report.text import distinct, letters

MOST_ROWS = 60

_PAGE_LETTERS = 102
_HEADING_LETTERS = 36
_ROW_LETTERS = 60


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. Cells are figures, unless the table is `prose`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    prose: bool = False

    @classmethod
    def matrix(
        cls,
        title: str,
        corner: str,
        rows: Sequence[str],
        columns: Sequence[str],
        cells: Iterable[Iterable[str]],
        note: str = "",
    ) -> "Table":
        """With users' names along both sides."""
        lines = [[name, *line] for name, line in zip(distinct(rows, _ROW_LETTERS), cells, strict=True)]
        return cls(title, [corner, *distinct(columns, _HEADING_LETTERS)], lines, note)

    @cached_property
    def blocks(self) -> list[list[int]]:
        """The columns of each piece that fits across a page. Every piece repeats the rows' headings."""
        columns = list(range(1, len(self.header)))
        if self.prose:
            return [columns]
        room = _PAGE_LETTERS - min(max(letters(row[0]) for row in self.rows), _HEADING_LETTERS)
        widths = {c: self._width(c) for c in columns}
        for count in columns:
            size = math.ceil(len(columns) / count)
            pieces = [columns[start : start + size] for start in range(0, len(columns), size)]
            if all(sum(widths[c] for c in piece) <= room for piece in pieces):
                break
        return pieces

    def _width(self, column: int) -> int:
        """In letters, with its margins. A heading may break between words."""
        unbroken = [*self.header[column].split(), *(row[column] for row in self.rows)]
        return 2 + max(map(letters, unbroken))


def first_of(count: int, most: int, things: str) -> str:
    """A sentence, after a space, if there are more than `most`."""
    return f" Shown: the first {most} of {count:,} {things}." if count > most else ""
