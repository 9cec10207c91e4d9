"""A block's columns as numbers, with what each cell turned out to be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from wilks.tables.masks import as_mask, nulls
from wilks.tables.spelling import EITHER_POINT, Kind, read_spelled, unit_key, with_zeros
from wilks.tables.style import Style
from wilks.tables.table import Block, Codes, Factor, Floats, Mask

LARGEST = 1e100
"""Past this, products of numbers leave the range of a double."""

_LONGEST = 64


@dataclass
class Numbers:
    """`values` (n, k) is NaN where a cell is no number; `kinds` is None when all are plain numbers.

    The rest is by place among the k columns: `units` of the cells that have one, hashes of the `words` (cells
    that may not be numbers), and the columns with a cell that is more than `plain` digits.
    """

    values: Floats
    kinds: Codes | None = None
    units: dict[int, Factor] = field(default_factory=dict)
    words: dict[int, Codes] = field(default_factory=dict)
    dressed: set[int] = field(default_factory=set)

    def missing(self, places: Sequence[int]) -> Mask | None:
        """Which cells of these columns are missing (n, len(places)); None if none is."""
        if self.kinds is None or not (found := self.kinds[:, places] == Kind.MISSING).any():
            return None
        mask: Mask = found
        return mask

    def unreadable(self, places: Sequence[int], units: Mapping[int, str]) -> Mask | None:
        """Likewise for cells that are neither missing nor a number, or not in their place's unit."""
        if self.kinds is None:
            return None
        if (kinds := self.kinds[:, places]).max(initial=0) <= Kind.MISSING and not self.units:
            return None
        found: Mask = np.isnan(self.values[:, places]) & (kinds != Kind.MISSING)
        for j, place in enumerate(places):
            if (own := self.units.get(place)) and place in units:
                found[:, j] |= (
                    own.recode([unit_key(unit) != unit_key(units[place]) for unit in own.levels]) == 1
                )
        return found if found.any() else None


def read_numbers(
    block: Block, columns: Sequence[int], style: Style, factors: Mapping[int, Factor] | None = None
) -> Numbers:
    """`factors` are some of the columns, by place, where the caller has them already. They save time."""
    values, texts = block.cells(columns)
    numbers = Numbers(values)
    if not values.size or (not texts and not style.missing_numbers and _in_range(values)):
        return numbers
    numbers.kinds = np.isnan(values).view(np.uint8)  # NUMBER or MISSING
    if factors and (own := {j: f for j, f in factors.items() if j in texts and numbers.kinds[:, j].all()}):
        _read_levels(numbers, own, style)
        texts = {place: cells for place, cells in texts.items() if place not in own}
    if texts:
        _read_texts(numbers, texts, style)
    if style.missing_numbers:
        coded = np.isin(values, style.missing_numbers)
        values[coded], numbers.kinds[coded] = np.nan, Kind.MISSING
    if np.fmax.reduce(values, axis=None) > LARGEST or np.fmin.reduce(values, axis=None) < -LARGEST:
        huge = np.abs(values) > LARGEST
        values[huge], numbers.kinds[huge] = np.nan, Kind.HUGE
    return numbers


def _in_range(values: Floats) -> bool:
    """One pass, which a NaN fails too. It may fail for several values that are only near the limit."""
    flat = values.ravel("K")
    return bool(np.vdot(flat, flat) <= LARGEST**2)


def _read_levels(numbers: Numbers, factors: Mapping[int, Factor], style: Style) -> None:
    """Reads a small table of the columns' levels, whose last row is empty, and gives each row its level's."""
    assert numbers.kinds is not None
    shape = 1 + max(len(factor.levels) for factor in factors.values()), len(factors)
    kinds = np.full(shape, Kind.MISSING, np.uint8, order="F")
    levels = Numbers(np.full(shape, np.nan, order="F"), kinds)
    padded = (f.levels + [None] * (shape[0] - len(f.levels)) for f in factors.values())
    _read_texts(levels, {j: pl.Series(cells, dtype=pl.String) for j, cells in enumerate(padded)}, style)
    for j, (place, factor) in enumerate(factors.items()):
        numbers.kinds[:, place] = kinds[:, j].take(factor.codes)
        if not np.isnan(levels.values[:, j]).all():
            numbers.values[:, place] = levels.values[:, j].take(factor.codes)
        if units := levels.units.get(j):
            numbers.units[place] = Factor(units.levels, units.codes[factor.codes])
        if j in levels.words:
            numbers.words[place] = levels.words[j]
        if j in levels.dressed:
            numbers.dressed.add(place)


def _read_texts(numbers: Numbers, texts: dict[int, pl.Series], style: Style) -> None:
    """Reads all the text cells as one long series, so that the work does not grow with the columns."""
    assert numbers.kinds is not None
    n, places = len(numbers.values), list(texts)
    cells = pl.concat(texts.values())
    values, kinds = _read_plain(cells, style)
    rest = np.flatnonzero(np.isnan(values) & (kinds != Kind.MISSING))
    if len(rest):
        numbers.dressed |= {places[j] for j in np.flatnonzero(np.bincount(rest // n)).tolist()}
        # Text repeats itself, so each distinct cell is read once.
        trimmed = cells.gather(rest).str.strip_chars()
        distinct, index = _distinct(trimmed)
        alike = (distinct.str.to_lowercase() if style.fold_case else distinct).str.normalize("NFC")
        hashes = alike.hash().to_numpy()[index]
        found, found_kinds, units = _read_written(distinct, style)
        values[rest], kinds[rest] = found[index], found_kinds[index]
        unit_codes = units.codes[index]
        is_word = (kinds[rest] >= Kind.DATE) | (unit_codes >= 0)
        bounds = np.searchsorted(rest, np.arange(len(places) + 1) * n)
        for j, place in enumerate(places):
            own = slice(bounds[j], bounds[j + 1])
            if is_word[own].any():
                numbers.words[place] = hashes[own][is_word[own]]
            if (unit_codes[own] >= 0).any():
                codes = np.full(n, -1, np.int32)
                codes[rest[own] - j * n] = unit_codes[own]
                numbers.units[place] = Factor(units.levels, codes)
    for j, place in enumerate(places):
        own = slice(j * n, (j + 1) * n)
        written = kinds[own] != Kind.MISSING
        np.copyto(numbers.values[:, place], values[own], where=written)
        np.copyto(numbers.kinds[:, place], kinds[own], where=written)


def _read_plain(cells: pl.Series, style: Style) -> tuple[Floats, Codes]:
    """The cells that are numbers as they stand. Others that are not null get NaN and NUMBER, for now."""
    plain = cells.str.replace(",", ".", literal=True) if style.mark == "," else cells
    values = plain.cast(pl.Float64, strict=False).to_numpy(writable=True)
    kinds = nulls(cells).astype(np.uint8)
    if style.mark != ".":
        pointed = as_mask(cells.str.contains(r"\.[^ ]"))  # Not an ordinal, as 1. is.
        if style.mark:
            values[pointed] = np.nan
        elif (pointed := pointed & ~np.isnan(values)).any():
            either = as_mask(cells.str.contains(EITHER_POINT))
            kinds[pointed] = np.where(either[pointed], Kind.EITHER_POINT, Kind.POINT)
    return values, kinds


def _distinct(cells: pl.Series) -> tuple[pl.Series, Codes]:
    distinct = cells.unique()
    if 2 * len(distinct) > len(cells):
        return cells, np.arange(len(cells))
    return distinct, cells.cast(pl.Enum(distinct)).to_physical().to_numpy()


def _read_written(cells: pl.Series, style: Style) -> tuple[Floats, Codes, Factor]:
    """Values, kinds and units of trimmed cells that are not plain numbers."""
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), Kind.TEXT, np.uint8)
    units = Factor([], np.full(len(cells), -1, np.int32))
    missing = cells.is_in(list(style.missing)).to_numpy()
    if style.missing_values is None:
        missing = missing | cells.str.contains(r"^[-+]?(?i:nan)$").to_numpy()
    kinds[missing] = Kind.MISSING
    cells = with_zeros(cells)
    short = cells.str.len_bytes().to_numpy() <= _LONGEST
    if len(rows := np.flatnonzero(cells.str.contains(r"\d").to_numpy() & short & ~missing)):
        spelled = read_spelled(cells.gather(rows), style.mark)
        values[rows], kinds[rows] = spelled.values, spelled.kinds
        if spelled.units is not None and len(levels := spelled.units.unique().drop_nulls().sort()):
            units.levels.extend(levels.to_list())
            codes = spelled.units.cast(pl.Enum(levels)).to_physical().cast(pl.Int32)
            units.codes[rows] = codes.fill_null(-1).to_numpy()
    return values, kinds, units
