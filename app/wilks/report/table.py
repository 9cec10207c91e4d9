"""A table of the report, and how it is fitted to the width of a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wilks.report.text import distinct

MOST_ROWS = 60

_PAGE_LETTERS = 84
_HEADING_LETTERS = 36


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
        lines = [[name, *line] for name, line in zip(rows, cells, strict=True)]
        return cls(title, [corner, *distinct(columns, _HEADING_LETTERS)], lines, note)

    @property
    def blocks(self) -> list[list[int]]:
        """The columns of each piece that fits across a page. Every piece repeats the rows' headings."""
        columns = range(1, len(self.header))
        if self.prose:
            return [list(columns)]
        letters = sum(
            3 + max(min(len(self.header[c]), 8), *(len(row[c]) for row in self.rows)) for c in columns
        )
        size = math.ceil(len(columns) / math.ceil(letters / _PAGE_LETTERS))
        return [list(columns[start : start + size]) for start in range(0, len(columns), size)]


def first_of(count: int, most: int, things: str) -> str:
    """A sentence, after a space, if there are more than `most`."""
    return f" Shown: the first {most} of {count:,} {things}." if count > most else ""
