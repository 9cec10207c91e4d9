"""What one pass over a base sample finds, block by block, under a plan of how to read it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wilks.errors import WilksError, quoted
from wilks.services.design import Cells
from wilks.services.summary import Rows, Summary, check_groups, combine, summarize
from wilks.settings import Settings
from wilks.stats.arrays import Floats, Mask
from wilks.tables.labels import read_labels
from wilks.tables.names import name_key
from wilks.tables.notation import why_unreadable
from wilks.tables.numbers import Numbers, read_numbers
from wilks.tables.percents import PERCENT, forget_signs, lacking_sign
from wilks.tables.style import Style
from wilks.tables.survey import Survey
from wilks.tables.table import Block, Factor, Table

_LARGEST_FREQUENCY = 10**9


@dataclass(frozen=True)
class Plan:
    """Columns go by name, so one plan serves several files. `typed` ones are parsed straight to numbers.

    `missing` is the option of that name, and `means` fill the gaps in `numeric` once they are known.
    `constant` columns are left out for having one value beside gaps, unless those prove to be the code NA.
    """

    target: str
    frequency: str | None
    surveyed: tuple[str, ...]
    numeric: list[str]
    text: list[str]
    units: Mapping[str, str]
    style: Style
    missing: str
    seed: int
    typed: frozenset[str] = field(default=frozenset(), compare=False)
    means: tuple[float, ...] | None = None
    constant: tuple[str, ...] = ()

    @cached_property
    def predictors(self) -> list[str]:
        used = {*self.numeric, *self.text}
        return [name for name in self.surveyed if name in used]


@dataclass
class Tally:
    """`fault` is the first bad cell and `overflow` a limit passed. They hold only if the plan proves right.

    `gaps` counts missing cells that cost a row, and `filled` those that took a mean. `has_na` holds the text
    columns where NA stands, and `na_is_missing` those where it does so in a row without numbers.
    `constants` has the one level of each of the plan's constant columns.
    """

    survey: Survey
    summary: Summary | None = None
    rows_read: int = 0
    rows_unlabelled: int = 0
    rows_incomplete: int = 0
    gaps: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)
    has_na: set[str] = field(default_factory=set)
    na_is_missing: set[str] = field(default_factory=set)
    constants: dict[str, list[str]] = field(default_factory=dict)
    fault: WilksError | None = None
    overflow: WilksError | None = None

    @property
    def sound(self) -> bool:
        return not (self.fault or self.overflow)

    def merge(self, later: "Tally", target: str, settings: Settings) -> "Tally":
        both = Tally(
            self.survey.merge(later.survey),
            self.summary or later.summary,
            self.rows_read + later.rows_read,
            self.rows_unlabelled + later.rows_unlabelled,
            self.rows_incomplete + later.rows_incomplete,
            self.gaps + later.gaps,
            self.filled + later.filled,
            self.has_na | later.has_na,
            self.na_is_missing | later.na_is_missing,
            self.constants | later.constants,
            self.fault or later.fault,
            self.overflow or later.overflow,
        )
        if both.sound and self.summary and later.summary:
            check_groups(len({*self.summary.groups, *later.summary.groups}), target, settings)
            try:
                both.summary = combine(self.summary, later.summary, settings)
            except WilksError as error:
                both.overflow = error
        return both


class BlockReader:
    """Reads the blocks of one table under a plan, in any thread."""

    def __init__(self, table: Table, plan: Plan, settings: Settings) -> None:
        self._plan, self._settings, self._row_word = plan, settings, table.row_word
        self.position = {name: j for j, name in enumerate(table.columns)}
        self._surveyed = [self.position[name] for name in plan.surveyed]
        self._place = {name: j for j, name in enumerate(plan.surveyed)}
        self._numeric = [self._place[name] for name in plan.numeric]
        self._counted = [*plan.numeric, *filter(None, [plan.frequency])]

    def tally(self, block: Block, with_moments: bool) -> tuple[Tally, Rows | None]:
        tally, rows = self._read(block)
        check_groups(len(rows.labels.levels), self._plan.target, self._settings)
        if not (with_moments and tally.sound and len(rows)):
            return tally, None
        try:
            return replace(tally, summary=summarize(rows, self._plan.predictors, self._settings)), rows
        except WilksError as error:
            return replace(tally, overflow=error), None

    def rows(self, block: Block) -> Rows:
        return self._read(block)[1]

    def _read(self, block: Block) -> tuple[Tally, Rows]:
        plan = self._plan
        written = {name: block.factor(self.position[name]) for name in (*plan.text, *plan.constant)}
        by_place = {self._place[name]: factor for name, factor in written.items()}
        numbers = read_numbers(block, self._surveyed, plan.style, by_place)
        written[plan.target] = block.factor(self.position[plan.target])
        labelled = read_labels(written[plan.target], plan.style).codes >= 0
        forget_signs(numbers, ~labelled)
        tally = Tally(Survey.of(numbers, labelled), rows_read=block.height)
        return tally, self._rows(block, numbers, written, tally)

    def _rows(self, block: Block, numbers: Numbers, written: Mapping[str, Factor], tally: Tally) -> Rows:
        """The rows to use. What becomes of the others goes into `tally`."""
        plan = self._plan
        values = numbers.values
        x = values if len(self._numeric) == values.shape[1] else values[:, self._numeric]
        read = {name: self._labels(factor, name, x, tally) for name, factor in written.items()}
        labels, factors = read[plan.target], {name: read[name] for name in plan.text}
        tally.constants = {name: read[name].levels[:1] for name in plan.constant if read[name].levels}
        weights = values[:, self._place[plan.frequency]] if plan.frequency else None
        labelled = labels.codes >= 0
        holes = numbers.missing(self._numeric)
        gaps = {name: factor.codes < 0 for name, factor in factors.items()}
        if holes is not None and plan.missing != "mean":
            gaps |= {plan.numeric[j]: holes[:, j] for j in np.flatnonzero(holes.any(axis=0)).tolist()}
        if plan.frequency and weights is not None:
            gaps[plan.frequency] = np.isnan(weights)
        gaps = {name: lost for name, gap in gaps.items() if (lost := gap & labelled).any()}
        incomplete = np.logical_or.reduce([np.zeros(block.height, bool), *gaps.values()])
        tally.rows_unlabelled = block.height - int(np.count_nonzero(labelled))
        tally.rows_incomplete = int(np.count_nonzero(incomplete))
        tally.gaps.update({name: int(np.count_nonzero(gap)) for name, gap in gaps.items()})
        tally.fault = self._first_fault(
            block, numbers, labelled, weights, gaps if plan.missing == "error" else {}
        )
        used = labelled & ~incomplete if weights is None else labelled & (weights > 0) & ~incomplete
        if holes is not None and plan.missing == "mean" and not tally.fault:
            counts = np.where(used, 1 if weights is None else weights, 0) @ holes
            tally.filled = +Counter(dict(zip(plan.numeric, counts.astype(int).tolist(), strict=True)))
            x = np.where(holes, plan.means or 0.0, x)
        cells = Cells(plan.numeric, x, factors)
        if used.all():
            return Rows(cells, labels, weights)
        return Rows(cells.take(used), labels.take(used), None if weights is None else weights[used])

    def _labels(self, written: Factor, name: str, x: Floats, tally: Tally) -> Factor:
        is_na = [level.strip() == "NA" for level in written.levels]
        if self._plan.style.missing_values is None and any(is_na):
            tally.has_na.add(name)
            if x.shape[1] and np.isnan(x[written.recode(is_na) == 1]).all(axis=1).any():
                tally.na_is_missing.add(name)
        return read_labels(written, self._plan.style)

    def _first_fault(
        self, block: Block, numbers: Numbers, labelled: Mask, weights: Floats | None, gaps: Mapping[str, Mask]
    ) -> WilksError | None:
        plan, faults = self._plan, []

        def found(
            row: int, name: str, why: str, code: str = "invalid_value", option: str | None = None
        ) -> None:
            line = block.line(row)
            faults.append(
                WilksError(code, f"{self._row_word} {line}, column {quoted(name)}: {why}", line, name, option)
            )

        places = [self._place[name] for name in self._counted]
        units = {place: plan.units.get(plan.surveyed[place], "") for place in numbers.units}
        if (unreadable := numbers.unreadable(places, units)) is not None:
            row = int(unreadable.any(axis=1).argmax())
            name = self._counted[int(unreadable[row].argmax())]
            cell = block.cell(row, self.position[name]).strip()
            why = why_unreadable(numbers, row, self._place[name], cell, plan.units.get(name))
            if name_key(cell) == name_key(name):
                found(row, name, "the header comes again here. Remove this line.", "malformed_table")
            else:
                why += (
                    " If the column holds categories, name it in categorical; if the line holds units, "
                    "totals or a note, remove it."
                )
                found(row, name, why, option="categorical")
        for name in (name for name in plan.numeric if plan.units.get(name) == PERCENT):
            if (bare := labelled & lacking_sign(numbers, self._place[name])).any():
                cell = quoted(block.cell(row := int(bare.argmax()), self.position[name]).strip())
                why = f"{cell} has no % sign, and other cells there have one. Write them alike."
                found(row, name, why, "ambiguous_input")
        if plan.frequency and weights is not None:
            odd = (weights < 0) | (weights > _LARGEST_FREQUENCY) | (np.floor(weights) < weights)
            if odd.any():
                why = f"a frequency is a whole number from 0 to {_LARGEST_FREQUENCY:,}. Correct it."
                found(int(odd.argmax()), plan.frequency, why, option="frequency")
        if gaps:
            name = min(gaps, key=lambda name: (gaps[name].argmax(), self.position[name]))
            why = "the value is missing. Fill it in, or say missing=drop or missing=mean."
            found(int(gaps[name].argmax()), name, why, option="missing")
        return min(faults, key=lambda fault: fault.line or 0, default=None)
