"""What every format is read into: a table with named columns, in blocks of rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Mark = Literal[".", ","]


@dataclass(frozen=True)
class Factor:
    """A column of text, as its distinct values and each row's index among them. −1 is a missing cell."""

    levels: list[str]
    codes: Codes

    def recode(self, new_codes: Sequence[int]) -> Codes:
        """Each row's entry of `new_codes`, which has one for each level."""
        return np.array([*new_codes, -1], np.int32)[self.codes]

    def take(self, rows: Mask) -> "Factor":
        """Some of the rows, and only the levels that they have."""
        codes = self.codes[rows]
        present = np.bincount(codes + 1, minlength=len(self.levels) + 1)[1:] > 0
        levels = [level for level, there in zip(self.levels, present.tolist(), strict=True) if there]
        return Factor(levels, Factor(self.levels, codes).recode((present.cumsum() - 1).tolist()))


class Block(ABC):
    """Consecutive rows of a table. Columns are given by position."""

    height: int

    @abstractmethod
    def cells(self, columns: Sequence[int]) -> tuple[Floats, dict[int, pl.Series]]:
        """The cells that are numbers already, NaN elsewhere; and by place in `columns`, the text cells."""

    @abstractmethod
    def text(self, column: int) -> list[str | None]:
        """A column as it is written."""

    def factor(self, column: int) -> Factor:
        """A column as it is written, by distinct value."""
        seen: dict[str, int] = {}
        codes = [-1 if cell is None else seen.setdefault(cell, len(seen)) for cell in self.text(column)]
        return Factor(list(seen), np.array(codes, np.int32))

    @abstractmethod
    def line(self, row: int) -> int:
        """Where the user finds a row: the line of the file or sheet, or the place of the record, from 1."""

    def cell(self, row: int, column: int) -> str:
        return self.text(column)[row] or ""


@dataclass(frozen=True)
class Hint:
    """Columns that will be wanted as numbers only, and have looked plain so far. It affects speed alone."""

    numeric: Collection[int] = ()
    mark: Mark | None = None


@dataclass(frozen=True)
class Expected:
    """What the reader is after. `names` help to find the header, and `layouts` stand in for one.

    `labels` has those of each of a model's columns, and none for a numeric one.
    """

    names: Sequence[str] = ()
    layouts: Sequence[Sequence[str]] = ()
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass
class Table:
    """`pieces` cuts the table in order, cheaply; each piece is parsed by calling it, in any thread.

    `head` is the first rows, the same however the bytes arrived. `facts` are fields of `ReadAs`.
    `assumes_point` holds the marks in `1.234` and `1,234` that need no other cell to be read the English way.
    """

    columns: list[str]
    pieces: Callable[[Hint], Iterator[Callable[[], Block]]]
    head: Callable[[], Block] | None
    facts: dict[str, Any]
    assumes_point: str = "."
    unnamed: frozenset[int] = field(default_factory=frozenset)
    row_word: str = "Line"

    def first_rows(self) -> Block | None:
        """The head, else the first piece; None if there is neither."""
        piece = self.head or next(self.pieces(Hint()), None)
        return piece() if piece else None
