"""From an upload to a table and its options, for every job that takes rows."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

import numpy as np

from wilks.errors import WilksError
from wilks.schemas.options import ReadOptions, gather, parse
from wilks.services.work import checkpoint
from wilks.settings import Settings
from wilks.tables.formats import recognize
from wilks.tables.notation import check_unambiguous, mostly_numbers, shown_mark
from wilks.tables.numbers import Numbers, read_numbers
from wilks.tables.spelling import Kind
from wilks.tables.style import Style
from wilks.tables.survey import count_kinds
from wilks.tables.table import Block, Codes, Expected, Hint, Mark, Table
from wilks.tables.upload import Upload

Options = TypeVar("Options", bound=ReadOptions)
T = TypeVar("T")


def with_table(
    upload: Upload,
    kind: type[Options],
    expected: Callable[[Options], Expected],
    job: Callable[[Table, Options], T],
    settings: Settings,
) -> T:
    """Runs `job` while the table arrives, and again if an option came after it. It must store nothing."""

    def attempt() -> T:
        sent = list(upload.options)
        encoding = next((str(value) for name, value in sent if name == "encoding"), None)
        content = recognize(upload, encoding, settings)
        options = parse(kind, gather([*sent, *content.options.items()]))
        return job(content.open(options, expected(options)), options)

    if upload.late_options:
        upload.start(1)
        known = len(upload.options)
        try:
            result = attempt()
        except WilksError as error:
            if error.code == "too_large" or not _came_late(upload, known):
                raise
        else:
            if not _came_late(upload, known):
                return result
            del result
    return attempt()


def _came_late(upload: Upload, known: int) -> bool:
    upload.finish()
    return len(upload.options) > known


def read_finding_mark(
    block: Block, columns: list[int], style: Style, witnesses: Callable[[Numbers], Codes]
) -> tuple[Numbers, Style]:
    """A block's numbers under the mark that it shows. `witnesses` counts the cells that have a say."""
    numbers = read_numbers(block, columns, style)
    found = replace(style, mark=style.mark or shown_mark(witnesses(numbers)))
    if found.mark == "," and not style.mark:  # An undecided mark was read as a point.
        numbers = read_numbers(block, columns, found)
    return numbers, found


def settle_mark(
    table: Table, style: Style, kinds: Codes, names: list[str], codes: Collection[str]
) -> Mark | None:
    """The decimal mark of a table, all of whose cells in the numeric columns `names` counted as `kinds`.

    Where those leave a doubt, the other columns may settle it, except those that hold `codes`.
    """
    if mark := style.mark or shown_mark(kinds):
        return mark
    try:
        check_unambiguous(kinds, names, table.assumes_point)
    except WilksError:
        skipped = {*names, *codes}
        if mark := _mark_in(table, [j for j, name in enumerate(table.columns) if name not in skipped], style):
            return mark
        raise
    return None


def _mark_in(table: Table, columns: list[int], style: Style) -> Mark | None:
    kinds = np.zeros((len(columns), len(Kind)), int)
    for piece in table.pieces(Hint()) if columns else ():
        checkpoint()
        kinds += count_kinds(read_numbers(piece(), columns, style))
    return shown_mark(kinds[mostly_numbers(kinds)])
