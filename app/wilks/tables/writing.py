"""Tables out: CSV that is safe to open in a spreadsheet."""

import io
import re
from collections.abc import Mapping, Sequence

import polars as pl

from wilks.tables.table import Factor, Floats

Cells = Floats | Factor | Sequence[str | None]

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # Without it, Excel reads UTF-8 as the local code page.
_NUMBER = r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?"
_FORMULA = re.compile(rf"[\t\r]|(?=\s*[=+\-@＝＋－＠])(?!{_NUMBER}\Z)")


def csv_header(names: Sequence[str]) -> bytes:
    return _BYTE_ORDER_MARK + csv_rows([[name] for name in names])


def csv_rows(columns: Sequence[Cells]) -> bytes:
    """NaN, None and a factor's −1 become empty cells."""
    frame: Mapping[str, pl.Series] = {str(j): _series(cells) for j, cells in enumerate(columns)}
    buffer = io.BytesIO()
    pl.DataFrame(frame).write_csv(buffer, include_header=False)
    return buffer.getvalue()


def _series(cells: Cells) -> pl.Series:
    if isinstance(cells, Factor):
        return _inert([*cells.levels, None])[cells.codes]
    return _inert(cells) if isinstance(cells, Sequence) else pl.Series(cells, nan_to_null=True)


def _inert(cells: Sequence[str | None]) -> pl.Series:
    """Text that a spreadsheet would run gets an apostrophe before it. A signed number needs none."""
    runs = _FORMULA.match
    return pl.Series([f"'{cell}" if cell and runs(cell) else cell for cell in cells], dtype=pl.String)
