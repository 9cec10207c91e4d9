"""Delimited text as a table: cutting it into blocks of whole records."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from wilks.errors import WilksError
from wilks.schemas.options import ReadOptions
from wilks.settings import Settings
from wilks.tables.csv_block import CsvShape, parse_block
from wilks.tables.dialect import find_delimiter
from wilks.tables.header import find_header
from wilks.tables.names import name_key
from wilks.tables.quoting import StrayQuoteError, whole_records
from wilks.tables.table import Block, Expected, Hint, Table
from wilks.tables.text import Text, line_blocks

_HEAD_LINES = 250
_HEAD_BYTES = 200_000
_FEWEST_HEAD_LINES = 40
_LONE_NUMBER = re.compile(r"\s*+(?:[-+]?\d++(?:\.\d{3})*+(?:,\d++)?)?\s*+")


def open_delimited(text: Text, options: ReadOptions, expected: Expected, settings: Settings) -> Table:
    lines, is_whole = _first_lines(text, (options.header_line or 1) - 1, settings)
    if nul := next((i for i, line in enumerate(lines[:_FEWEST_HEAD_LINES], 1) if "\0" in line), None):
        raise WilksError(
            "undecodable_text",
            f"Line {nul} has a NUL byte, so the file is not plain text, nor xlsx, Parquet, SPSS or gzip. "
            "Send one of those; if it is UTF-16 without a byte-order mark, say encoding=utf-16le.",
            line=nul,
            option="encoding",
        )
    if _has_one_column(lines, options, expected):
        options = options.model_copy(update={"delimiter": ";"})
    delimiter, rows = find_delimiter(lines, set(map(name_key, expected.names)), options)
    header = find_header(rows, options, expected, settings)
    shape = CsvShape(delimiter, len(header.columns), header.slack)
    # Merging moments takes time in width² for each block, so a wide table gets larger blocks.
    size = settings.block_bytes * min(1 + shape.width**2 // 400_000, 8)

    def parsers(blocks: Iterable[list[bytes]], hint: Hint) -> Iterator[Callable[[], Block]]:
        for data, line in _records(blocks, shape, header.skip + 1, settings.max_line_bytes):
            yield partial(parse_block, data, line, shape, hint)

    first_lines = [["".join(lines[header.skip :]).encode()]]
    head = cache(lambda: next(parsers(first_lines, Hint()))())

    def pieces(hint: Hint) -> Iterator[Callable[[], Block]]:
        if is_whole and len(first_lines[0][0]) <= size:  # The head is the one block, and is parsed once.
            return (head for _ in parsers(first_lines, hint))
        return parsers(line_blocks(text, size, settings.max_line_bytes, header.skip), hint)

    facts = {
        "format": "csv",
        "encoding": text.encoding,
        "delimiter": delimiter,
        "header": options.header is not False,
        "header_line": header.line,
    }
    return Table(header.columns, pieces, head, facts, ".," if delimiter == "," else "", header.unnamed)


def _has_one_column(lines: list[str], options: ReadOptions, expected: Expected) -> bool:
    """Without a header, 5,9 is two cells or, for a model of one predictor, a number with a decimal comma."""
    fits = options.header is False and any(len(layout) == 1 for layout in expected.layouts)
    if not fits or options.delimiter or options.decimal == ".":
        return False
    if not (all(map(_LONE_NUMBER.fullmatch, lines)) and any("," in line for line in lines)):
        return False
    if options.decimal is None:
        raise WilksError(
            "ambiguous_input",
            "Each line is either one number with a decimal comma, or two cells. Say decimal=comma for the "
            "first, or decimal=point for the second.",
            option="decimal",
        )
    return True


def _first_lines(text: Text, skip: int, settings: Settings) -> tuple[list[str], bool]:
    """The first lines with their ends, and whether they are all. Those before `skip` are left empty."""
    lines: list[str] = []
    size = 0
    for parts in line_blocks(text, _HEAD_BYTES, settings.max_line_bytes, skip):
        for line in b"".join(parts).decode().split("\n", _HEAD_LINES)[:-1]:
            lines.append(line + "\n")
            size += len(line)
            if len(lines) == _HEAD_LINES or (size > _HEAD_BYTES and len(lines) >= _FEWEST_HEAD_LINES):
                return ["\n"] * skip + lines, False
    return ["\n"] * skip + lines, True


def _records(
    blocks: Iterable[list[bytes]], shape: CsvShape, line: int, longest: int
) -> Iterator[tuple[bytes, int]]:
    """Whole records under the shape's own header line, and the line of the file where they start."""
    unfinished = b""
    for parts in blocks:
        try:
            data, unfinished = whole_records(b"".join([shape.header, unfinished, *parts]), shape.delimiter)
        except StrayQuoteError as error:
            raise _open_quote(line + error.lines_before - 1) from None
        yield data, line
        line += int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) - 1
        if len(unfinished) > longest:
            break
    if unfinished:
        raise _open_quote(line)


def _open_quote(line: int) -> WilksError:
    return WilksError(
        "malformed_table",
        f'Line {line} has a quote (") that opens a cell and does not close at its end. Close it or '
        "remove it; a quote inside a quoted cell is written twice.",
        line=line,
    )
