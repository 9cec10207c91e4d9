"""Blocks held by column."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
import polars as pl

from wilks.tables.table import Block, Factor, Floats

_LIKELY_ROWS = 2000
"""So many rows mostly show every level, which saves hashing all the rows twice."""


class FrameBlock(Block):
    def __init__(self, frame: pl.DataFrame, line: Callable[[int], int]) -> None:
        self._columns = frame.get_columns()
        self._line = line
        self.height = frame.height

    def cells(self, columns: Sequence[int]) -> tuple[Floats, dict[int, pl.Series]]:
        is_number = [self._columns[column].dtype.is_numeric() for column in columns]
        texts = {j: self._strings(column) for j, column in enumerate(columns) if not is_number[j]}
        numeric = pl.DataFrame([self._columns[c].cast(pl.Float64) for c in compress(columns, is_number)])
        numbers = (
            numeric.to_numpy(order="fortran", writable=True) if numeric.width else np.empty((self.height, 0))
        )
        if not texts:
            return numbers, texts
        values = np.full((self.height, len(columns)), np.nan, order="F")
        values[:, is_number] = numbers
        return values, texts

    def text(self, column: int) -> list[str | None]:
        return self._strings(column).to_list()

    def cell(self, row: int, column: int) -> str:
        return self._strings(column)[row] or ""

    def factor(self, column: int) -> Factor:
        if self.height <= _LIKELY_ROWS:  # Setting polars to work would take longer.
            return super().factor(column)
        strings = self._strings(column)
        for rows in (strings.head(_LIKELY_ROWS), strings):
            levels = rows.unique().drop_nulls().sort()
            codes = strings.cast(pl.Enum(levels), strict=False).to_physical().cast(pl.Int32)
            if codes.null_count() == strings.null_count():
                break
        return Factor(levels.to_list(), (codes.fill_null(-1) if codes.has_nulls() else codes).to_numpy())

    def line(self, row: int) -> int:
        return self._line(row)

    def _strings(self, column: int) -> pl.Series:
        series = self._columns[column]
        if series.dtype == pl.String:
            return series
        if series.dtype.is_float():
            return series.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return series.cast(pl.String)
