"""The conventions under which one file's cells are read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks.tables.table import Mark

MISSING = ("NA", "N/A", "NaN", "null", "?", ".", "#N/A", "na", "n/a", "nan", "NAN", "NULL", "Null", "<NA>")


@dataclass(frozen=True)
class Style:
    """`mark` is None until a cell shows it. `missing_values` of None stands for the usual words."""

    mark: Mark | None = None
    missing_values: Sequence[str] | None = None
    fold_case: bool = False

    @cached_property
    def missing(self) -> frozenset[str]:
        return frozenset(
            {"", *(MISSING if self.missing_values is None else map(str.strip, self.missing_values))}
        )

    @cached_property
    def missing_numbers(self) -> list[float]:
        """Codes such as −999, which mean a missing cell however it is written, in single precision too."""
        numbers = []
        for word in self.missing_values or ():
            try:
                numbers.append(float(word.replace(",", ".")))
            except ValueError:
                continue
        singles = [float(np.float32(number)) for number in numbers if abs(number) < 1e6]
        return [number for number in numbers + singles if not math.isnan(number)]
