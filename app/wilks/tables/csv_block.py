"""Parsing whole records of delimited text with polars, and guarding what polars lets pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from wilks.errors import WilksError
from wilks.tables.dialect import SPACES
from wilks.tables.frames import FrameBlock
from wilks.tables.masks import as_mask, nulls
from wilks.tables.quoting import record_ends, single_spaced, unquoted
from wilks.tables.table import Block, Codes, Hint


@dataclass(frozen=True)
class CsvShape:
    """If `slack`, a record may have empty cells after its `width`."""

    delimiter: str
    width: int
    slack: bool

    @cached_property
    def names(self) -> list[str]:
        return [f"c{j}" for j in range(self.width)]

    @cached_property
    def header(self) -> bytes:
        """Starts each block: polars takes the width from the first line, and a compression from byte 0."""
        return self.delimiter.join(self.names).encode() + b"\n"


def parse_block(data: bytes, first_line: int, shape: CsvShape, hint: Hint) -> Block:
    """`data` is the shape's header and whole records, the first of them on `first_line` of the file."""
    if shape.delimiter == SPACES:
        data = single_spaced(data)

    def line_of(record: int) -> int:
        return first_line + data.count(b"\n", 0, int(record_ends(data)[record]))

    # In a table of one column, programs write "" to tell a missing cell from a blank line.
    has_lone_gaps = shape.width == 1 and b'\n""\n' in data
    frame = _typed(data, shape, hint) if hint.numeric and not has_lone_gaps else None
    ragged = shape.slack
    if frame is None:
        try:
            frame = _read(data, shape, Hint(), ragged)
        except pl.exceptions.PolarsError:
            frame = _read(data, shape, Hint(), ragged := True)
    frame, records = _without_blank_rows(frame, has_lone_gaps)
    # polars pads a short record with nulls, so only a null in the last column calls for counting.
    if (ragged or frame.to_series(shape.width - 1).has_nulls()) and (
        odd := _first_misfit(data, shape, records)
    ):
        record, cells = odd
        line = line_of(record)
        remedy = "Add the missing cells" if cells < shape.width else "Quote any cell that holds the delimiter"
        raise WilksError(
            "malformed_table",
            f"Line {line} has {cells} cell{'s' * (cells != 1)}, but the table has {shape.width} columns, "
            f"read with the delimiter {shape.delimiter!r}. {remedy}, or remove the line.",
            line=line,
        )
    return FrameBlock(frame, lambda row: line_of(int(records[row])))


def _read(data: bytes, shape: CsvShape, hint: Hint, ragged: bool) -> pl.DataFrame:
    return pl.read_csv(
        data,
        separator=shape.delimiter,
        schema={name: pl.Float64 if j in hint.numeric else pl.String for j, name in enumerate(shape.names)},
        quote_char='"' if b'"' in data else None,
        decimal_comma=hint.mark == ",",
        truncate_ragged_lines=ragged,
    )


def _typed(data: bytes, shape: CsvShape, hint: Hint) -> pl.DataFrame | None:
    """The block with the hinted columns as numbers, if they hold nothing but plain ones."""
    if hint.mark == shape.delimiter:
        return None
    try:
        frame = _read(data, shape, hint, shape.slack)
    except pl.exceptions.PolarsError:
        return None
    # polars takes a point as a decimal whatever the mark. Unless that is known to be right, every point
    # must be in a text column.
    return None if hint.mark != "." and b"." in data and _has_point_in_number(data, frame) else frame


def _has_point_in_number(data: bytes, frame: pl.DataFrame) -> bool:
    codes = np.frombuffer(data, np.uint8)
    points = np.flatnonzero(codes == ord("."))
    beside = np.concatenate([codes[points - 1], codes[points + 1]])
    if not ((beside >= ord("0")) & (beside <= ord("9"))).any():  # As in "St. Gallen".
        return False
    texts = [series for series in frame.get_columns() if series.dtype == pl.String]
    return not texts or bool(pl.concat(texts).str.join().item().count(".") != len(points))


def _without_blank_rows(frame: pl.DataFrame, keep_quoted: bool) -> tuple[pl.DataFrame, Codes]:
    """The rows that have something in them, and their places among the records."""
    blank = np.ones(frame.height, bool)
    for series in frame.iter_columns():
        if series.dtype == pl.String:
            blank &= ~as_mask(series.str.contains(r"\S|^$" if keep_quoted else r"\S"))
        else:
            blank &= nulls(series)
        if not blank.any():
            return frame, np.arange(frame.height)
    return frame.filter(~blank), np.flatnonzero(~blank)


def _first_misfit(data: bytes, shape: CsvShape, filled: Codes) -> tuple[int, int] | None:
    """The first record that is too short or too long, and its number of cells. Blank ones may be either."""
    ends = record_ends(data)
    delimiters = np.flatnonzero(unquoted(data, ord(shape.delimiter)))
    before = np.searchsorted(delimiters, ends)
    cells = np.diff(before) + 1
    misfit = np.zeros(len(cells), bool)
    misfit[filled] = cells[filled] < shape.width if shape.slack else cells[filled] != shape.width
    if len(long := np.flatnonzero(cells > shape.width)):
        content = np.ones(256, bool)
        content[list(f' \t"{shape.delimiter}'.encode())] = False
        tails = np.column_stack([delimiters[before[long] + shape.width - 1], ends[long + 1]])
        misfit[long] |= np.logical_or.reduceat(content[np.frombuffer(data, np.uint8)], tails.ravel())[::2]
    record = int(misfit.argmax()) if misfit.any() else None
    return None if record is None else (record, int(cells[record]))
