"""Columns as variables: a numeric column is one, and a text column has an indicator for each level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks.schemas.document import Column
from wilks.stats.arrays import Floats, Indices, Mask
from wilks.tables.table import Factor

Variable = tuple[str, str | None]
"""A column, and for an indicator its level."""


@dataclass(frozen=True)
class Cells:
    """Rows' predictors: `numbers` (n, k) of the columns `numeric`, and the `factors` of text columns."""

    numeric: Sequence[str]
    numbers: Floats
    factors: Mapping[str, Factor]

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: Mask) -> "Cells":
        """Some of the rows, and only the levels that they have."""
        factors = {name: factor.take(rows) for name, factor in self.factors.items()}
        return Cells(self.numeric, self.numbers.T.compress(rows, axis=1).T, factors)

    def __getitem__(self, rows: slice | Indices) -> "Cells":
        factors = {name: Factor(factor.levels, factor.codes[rows]) for name, factor in self.factors.items()}
        return Cells(self.numeric, self.numbers[rows], factors)


@dataclass(frozen=True)
class Design:
    """An ordered list of variables."""

    variables: Sequence[Variable]

    @classmethod
    def of(cls, columns: Sequence[Column], first_levels: bool) -> "Design":
        """With `first_levels`, as moments are kept; without, as they are analysed."""
        start = 0 if first_levels else 1
        return cls([(c.name, level) for c in columns for level in (c.levels[start:] if c.levels else [None])])

    def __len__(self) -> int:
        return len(self.variables)

    @cached_property
    def names(self) -> list[str]:
        return [name if level is None else f"{name}={level}" for name, level in self.variables]

    @cached_property
    def by_column(self) -> dict[str, list[int]]:
        """The places of each column's variables."""
        places: dict[str, list[int]] = {}
        for j, (name, _) in enumerate(self.variables):
            places.setdefault(name, []).append(j)
        return places

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name, level in self.variables if level is None]

    @cached_property
    def _places(self) -> dict[Variable, int]:
        return {variable: j for j, variable in enumerate(self.variables)}

    def take(self, variables: Indices) -> "Design":
        return Design([self.variables[j] for j in variables.tolist()])

    def places(self, part: "Design") -> Indices:
        """Where the variables of `part` are among these."""
        return np.array([self._places[variable] for variable in part.variables], int)

    def matrix(self, cells: Cells) -> Floats:
        """The rows' variables (n, m)."""
        numbers = cells.numbers
        if self.numeric != cells.numeric:
            index = {name: j for j, name in enumerate(cells.numeric)}
            numbers = numbers[:, [index[name] for name in self.numeric]]
        if len(self.numeric) == len(self.variables):
            return numbers
        x = np.zeros((len(cells), len(self)), order="F")
        x[:, [self._places[name, None] for name in self.numeric]] = numbers
        for name, factor in cells.factors.items():
            if name in self.by_column:
                places = factor.recode([self._places.get((name, level), -1) for level in factor.levels])
                rows = np.flatnonzero(places >= 0)
                x[rows, places[rows]] = 1
        return x
