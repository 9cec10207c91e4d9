"""Finding the delimiter from the first lines of a file."""

import csv
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from wilks.schemas.options import ReadOptions
from wilks.tables.header import Row, first_row, no_table

SPACES = " "
_CANDIDATES = "\t;|,"
_SEP_LINE = re.compile(r'"?sep=(.)"?[\t;|,]*\s*', re.IGNORECASE)
_PADDED = re.compile(r"[;|,] | [;|,]")
_ROWS = 60

csv.field_size_limit(2**31 - 1)  # Our own limit on a line's length stands in for it.


def find_delimiter(
    lines: Sequence[str], wanted: Collection[str], options: ReadOptions
) -> tuple[str, list[Row]]:
    """The delimiter, and the first non-blank rows as it splits them."""
    skip = (options.header_line or 1) - 1
    declared = _SEP_LINE.fullmatch(lines[0]) if lines else None
    if declared:
        skip = max(skip, 1)
    text = "".join(lines[skip:])
    signs = [mark for mark in _CANDIDATES if mark in text]
    if delimiter := options.delimiter or (declared and declared[1] in _CANDIDATES + SPACES and declared[1]):
        candidates = [delimiter]
    else:
        # A table of one column has a delimiter that it never uses.
        candidates = signs + [mark for mark in ",;" if mark not in text][:1]
        if SPACES in text and len(_PADDED.findall(text)) < (len(lines) - skip) / 2:
            candidates.append(SPACES)
    splits, ranks = {}, {}
    for mark in candidates:
        if rows := _split(lines, skip, mark):
            splits[mark], ranks[mark] = rows, _rank(rows, wanted, options)
            # The only sign in the text splits every row alike and shows the names, so nothing can beat it.
            if signs == [mark] and ranks[mark] == (len(wanted), True, len(rows)):
                return mark, rows
    if not splits:
        raise no_table()
    best = [mark for mark, rank in ranks.items() if rank == max(ranks.values())]
    tied = [mark for mark in best if mark != SPACES and len(splits[mark][-1].cells) > 1]
    chosen = (
        _by_cell_types(lines[splits[tied[0]][0].line - 1 : splits[tied[0]][-1].last_line], tied)
        if len(tied) > 1
        else best[0]
    )
    return chosen, splits[chosen]


def _split(lines: Sequence[str], skip: int, delimiter: str) -> list[Row]:
    lines = lines[skip:]
    if delimiter == SPACES:
        lines = [line.replace("\t", " ").strip(" \n") + "\n" for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, last_line = [], skip
    with suppress(csv.Error):
        for cells in reader:
            first, last_line = last_line, skip + reader.line_num
            start = lines[first - skip]
            bare = list(map(_bare if "=" in start or last_line > first + 1 else str.strip, cells))
            if any(bare):
                rows.append(Row(bare, first + 1, last_line, start.startswith('"')))
            if len(rows) == _ROWS:
                break
    return rows


def _bare(cell: str) -> str:
    """Without padding, and without the formula of `="001"`."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _rank(rows: list[Row], wanted: Collection[str], options: ReadOptions) -> tuple[int, bool, int]:
    """A delimiter is good if it shows the wanted names, and splits many rows as it splits the header."""
    start = first_row(rows, wanted, options)
    header = rows[start]
    alike = sum(len(row.cells) >= header.reach and row.reach <= len(header.cells) for row in rows[start:])
    matches = header.matches(wanted) if options.header is not False else 0
    return matches, header.reach > 1 and (matches > 0 or 2 * alike > len(rows)), alike


def _by_cell_types(lines: Sequence[str], tied: list[str]) -> str:
    """Among delimiters that all give a regular table, the one that leaves the most plausible cells."""
    from clevercsv.detect_type import type_score
    from clevercsv.dialect import SimpleDialect

    sample = "".join(lines)[:20_000]
    return max(tied, key=lambda mark: type_score(sample, SimpleDialect(mark, '"', "")))
