"""Columns in which 4.5 may mean 4.5%, a hundred times less."""

import numpy as np

from wilks.tables.numbers import Numbers
from wilks.tables.table import Floats, Mask

PERCENT = "%"


def with_sign(numbers: Numbers, place: int) -> Mask:
    """The cells of a column that are written as percentages."""
    if (units := numbers.units.get(place)) is None:
        return np.zeros(len(numbers.values), bool)
    signed: Mask = units.recode([unit == PERCENT for unit in units.levels]) == 1
    return signed


def lacking_sign(numbers: Numbers, place: int) -> Mask:
    """Among percentages, a bare number up to 1 is a share. A greater one may have lost its sign."""
    found: Mask = (np.abs(numbers.values[:, place]) > 1) & ~with_sign(numbers, place)
    return found


def forget_signs(numbers: Numbers, rows: Mask) -> None:
    """For rows that may hold totals, where 100% says nothing of how the column is written."""
    for place, units in numbers.units.items():
        units.codes[rows & with_sign(numbers, place)] = -1


def on_other_scale(share: Floats | float, bare: Floats | float) -> Mask:
    """Whether a bare number is too large to be a share beside this one, and so is probably in percent."""
    found: Mask = np.abs(bare) > np.maximum(10 * np.abs(share), 2)
    return found
