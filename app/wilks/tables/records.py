"""Blocks held by row, as Python values: what JSON and workbooks give."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
import orjson
import polars as pl

from wilks.tables.table import Block, Floats

_NUMBERS = frozenset({float, int, type(None)})
_BLOCK_CELLS = 100_000


class RecordBlock(Block):
    """Rows are all lists or all dicts; `keys` holds each column's index or key."""

    def __init__(self, rows: Sequence[Any], keys: Sequence[Any], lines: Sequence[int]) -> None:
        self._rows, self._keys, self._lines = rows, keys, lines
        self.height = len(rows)

    def cells(self, columns: Sequence[int]) -> tuple[Floats, dict[int, pl.Series]]:
        flat = self._flat([self._keys[column] for column in columns])
        width, texts = len(columns), {}
        if not _NUMBERS.issuperset(map(type, flat)):
            for place in range(width):
                column = flat[place::width]
                if not _NUMBERS.issuperset(map(type, column)):
                    words = [None if type(cell) in _NUMBERS else written(cell) for cell in column]
                    texts[place] = pl.Series(words, dtype=pl.String)
                    flat[place::width] = [cell if type(cell) in _NUMBERS else None for cell in column]
        return np.array(flat, float).reshape(self.height, width), texts

    def text(self, column: int) -> list[str | None]:
        return [None if cell is None else written(cell) for cell in self._flat([self._keys[column]])]

    def cell(self, row: int, column: int) -> str:
        return RecordBlock([self._rows[row]], self._keys, ()).text(column)[0] or ""

    def line(self, row: int) -> int:
        return self._lines[row]

    def _flat(self, keys: list[Any]) -> list[Any]:
        """The cells under `keys`, row after row."""
        if not keys:
            return []
        try:
            picked = map(itemgetter(*keys), self._rows)
            return list(chain.from_iterable(picked) if len(keys) > 1 else picked)
        except KeyError:
            return [row.get(key) for row in self._rows for key in keys]


def written(cell: Any) -> str:
    """A value as a CSV file would have it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return orjson.dumps(cell, default=str).decode().strip('"')


def record_pieces(
    rows: Sequence[Any], keys: Sequence[Any], lines: Sequence[int]
) -> Iterator[Callable[[], Block]]:
    step = max(_BLOCK_CELLS // max(len(keys), 1), 500)
    for start in range(0, len(rows), step):
        yield partial(RecordBlock, rows[start : start + step], keys, lines[start : start + step])
