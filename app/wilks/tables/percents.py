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


def on_other_scale(shares: Floats | float, usual: float) -> Mask:
    """Whether percentages would be nearer to a column's `usual` bare number if they lost their sign."""
    found: Mask = (abs(usual) > 1) & (np.abs(100 * shares - usual) < np.abs(shares - usual))
    return found
