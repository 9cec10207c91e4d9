"""Finding the header among the first rows of a file or sheet, under any titles."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wilks.errors import WilksError, listed
from wilks.schemas.options import ReadOptions
from wilks.settings import Settings
from wilks.tables.names import check_width, column_names, name_key, names_by_position
from wilks.tables.style import MISSING
from wilks.tables.table import Expected

NUMBER_LIKE = re.compile(r"[-+$€£]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?")


class Row:
    """Trimmed cells, and the lines where the row starts and ends. `quoted` is of its first cell.

    `filled` counts the cells that are not empty, and `reach` is the width without the empty ones at the end.
    """

    def __init__(self, cells: list[str], line: int, last_line: int, quoted: bool = False) -> None:
        self.cells, self.line, self.last_line, self.quoted = cells, line, last_line, quoted
        self.filled, self.reach = len(cells) - cells.count(""), len(cells)
        while self.reach and not cells[self.reach - 1]:
            self.reach -= 1

    def matches(self, wanted: Collection[str]) -> int:
        return len({name_key(cell) for cell in self.cells}.intersection(wanted)) if wanted else 0


@dataclass(frozen=True)
class Header:
    """`skip` lines come before the data. If `slack`, rows may have empty cells past the last column."""

    columns: list[str]
    unnamed: frozenset[int]
    line: int
    skip: int
    slack: bool


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells; among equals, that of the later rows, since titles come first."""
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def first_row(rows: Sequence[Row], wanted: Collection[str], options: ReadOptions) -> int:
    """Which of the non-blank `rows` starts the table."""
    if options.header_line:
        return 0
    full = sorted(row.filled for row in rows)[len(rows) // 2]
    if options.header is False:
        return next((i for i, row in enumerate(rows) if full == 1 or not _is_title(row, rows[-1])), 0)
    width, enough = usual_width(rows), min(full, max(2, full * 3 // 4))
    best, best_rank = 0, (-1, False, 0)
    for i, row in enumerate(rows):
        # R leaves the column of row names without a header cell.
        rank = (row.matches(wanted), len(row.cells) >= min(width - 1, full), min(row.filled, enough))
        if rank > best_rank:
            best, best_rank = i, rank
        if rank == (len(wanted), True, enough) and not _under_a_caption(rows[i : i + 2], wanted, full):
            return i
    return best


def _is_title(row: Row, last: Row) -> bool:
    """Above a table without a header: a lone phrase that could not be a row with gaps."""
    cell = row.cells[0]
    out_of_place = len(row.cells) < len(last.cells) or not (cell in MISSING or _is_phrase(last.cells[0]))
    return row.filled == 1 and _is_phrase(cell) and out_of_place


def _is_phrase(cell: str) -> bool:
    return bool(cell) and not NUMBER_LIKE.fullmatch(cell)


def _under_a_caption(pair: Sequence[Row], wanted: Collection[str], full: int) -> bool:
    """Whether the second row is a fuller header than the first, which is then like `Date:, 2026`."""
    if len(pair) < 2 or not pair[0].filled < min(pair[1].filled, full):
        return False
    return pair[1].matches(wanted) == len(wanted) and not any(map(NUMBER_LIKE.fullmatch, pair[1].cells))


def find_header(rows: Sequence[Row], options: ReadOptions, expected: Expected, settings: Settings) -> Header:
    """The header of a table whose first non-blank rows are `rows`."""
    wanted = set(map(name_key, expected.names))
    start = first_row(rows, wanted, options)
    first, body = rows[start], rows[start + 1 :]
    if options.header is False:
        usual = usual_width(rows[start:])
        width = max(row.reach for row in rows[start:] if len(row.cells) == usual)
        width = usual if any(len(layout) == usual for layout in expected.layouts) else width
        names = names_by_position(width, expected, settings)
        return Header(names, frozenset(), first.line, first.line - 1, usual > width)
    cells = ["", *first.cells] if _has_row_names(first, body) else first.cells
    width = max(
        [len(cells) - len(first.cells) + first.reach, *(r.reach for r in body if len(r.cells) == len(cells))]
    )
    check_width(width, settings)
    if options.header is None and _is_data(first, body, wanted):
        raise WilksError(
            "malformed_table",
            f"Line {first.line} looks like data, not column names: {listed(first.cells, 6)}. If the table "
            "has no header, say header=false, and its columns are V1, V2, …; if these are the names, say "
            "header=true.",
            line=first.line,
            option="header",
        )
    slack = max(len(cells), usual_width(body) if body else 0) > width
    return Header(*column_names(cells[:width], settings), first.line, first.last_line, slack)


def _has_row_names(header: Row, body: Sequence[Row]) -> bool:
    """R's write.table: each row has one cell more than the header, its name or its number."""
    if len(body) < 3 or any(len(row.cells) != len(header.cells) + 1 for row in body):
        return False
    names = [row.cells[0] for row in body]
    if len(set(names)) < len(names) or not any(row.cells[-1] for row in body):
        return False
    if all(name.isdecimal() and len(name) < 19 for name in names):
        return all(row.quoted for row in body) or names == sorted(names, key=int)
    return all(map(_is_phrase, names))


def _is_data(first: Row, body: Sequence[Row], wanted: Collection[str]) -> bool:
    others = [row for row in body if row.cells != first.cells]  # Joined files repeat their header.

    def recurs(j: int) -> bool:
        return any(row.cells[j : j + 1] == [first.cells[j]] for row in others)

    # Years and wavelengths make good names, so a wanted name that no row repeats settles it.
    if any(name_key(cell) in wanted and not recurs(j) for j, cell in enumerate(first.cells)):
        return False
    like_data = sum(
        bool(NUMBER_LIKE.fullmatch(cell)) or recurs(j) for j, cell in enumerate(first.cells) if cell
    )
    return 2 * like_data > first.filled


def no_table() -> WilksError:
    return WilksError(
        "malformed_table",
        "There is no table in the request. Send a file with a header and rows, as the body or the form "
        "part 'file'.",
    )
