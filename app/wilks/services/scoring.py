"""New rows under a model: reading its predictors from any table, and the verdict on each row."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from wilks.errors import WilksError, quoted
from wilks.schemas.options import ScoringOptions
from wilks.services.design import Cells
from wilks.services.fitted import Fitted
from wilks.services.reading import read_finding_mark, settle_mark
from wilks.services.stakes import stakes_of
from wilks.services.work import in_parallel
from wilks.settings import Settings
from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.decision import Posterior
from wilks.stats.rules import Distances, Rule
from wilks.tables.labels import Known, read_labels
from wilks.tables.names import Names
from wilks.tables.notation import shared_unit, why_unreadable
from wilks.tables.numbers import Numbers, read_numbers
from wilks.tables.spelling import Kind, are_known_units
from wilks.tables.style import Style
from wilks.tables.survey import add_units, count_kinds, count_units
from wilks.tables.table import Block, Codes, Factor, Hint, Table

A = TypeVar("A")
T = TypeVar("T")

_CHUNK_CELLS = 2_000_000


@dataclass
class Notes:
    """At most one note for each of `size` rows. `index` is −1 for a row without, or None if all are."""

    size: int
    index: Indices | None = None
    notes: list[tuple[str, str]] = field(default_factory=list)

    def add(self, rows: Mask, code: str, message: str | Callable[[int], str]) -> None:
        """A row keeps its first note."""
        found = np.flatnonzero(rows if self.index is None else rows & (self.index < 0))
        if not len(found):
            return
        if self.index is None:
            self.index = np.full(self.size, -1)
        shared = isinstance(message, str)
        self.index[found] = len(self.notes) + (0 if shared else np.arange(len(found)))
        self.notes += (
            [(code, message)] if isinstance(message, str) else [(code, message(i)) for i in found.tolist()]
        )

    def entries(self, rows: slice | None = None) -> Iterator[tuple[int, str, str]]:
        """Row, code and message."""
        if self.index is not None:
            found = np.flatnonzero(self.index >= 0)[rows or slice(None)]
            for row, note in zip(found.tolist(), self.index[found].tolist(), strict=True):
                yield row, *self.notes[note]


@dataclass(frozen=True)
class Verdicts:
    """Of consecutive rows, those of `block` from `start`. Where `usable` is false the figures mean nothing.

    `chosen` is the group of least cost; `assigned` is that, or −1 for a row with a problem.
    """

    block: Block
    start: int
    x: Floats
    distances: Distances
    posterior: Posterior
    chosen: Indices
    assigned: Indices
    usable: Mask | None
    problems: Notes


@dataclass(frozen=True)
class _Notation:
    style: Style
    units: dict[int, str]


class Scorer:
    """Applies a model to one table."""

    def __init__(self, model: Fitted, table: Table, options: ScoringOptions, settings: Settings) -> None:
        self.model, self.table, self._settings = model, table, settings
        defaults, self.names = model.document.options, Names(table.columns)
        overridden = options.priors is not None or options.costs is not None
        self.stakes = stakes_of(model.summary, defaults, options) if overridden else model.stakes
        self.rule = _rule(model, options.axes)
        self._least = defaults.min_probability if options.min_probability is None else options.min_probability
        missing = defaults.missing_values if options.missing_values is None else options.missing_values
        self.style = Style(options.decimal, missing, (options.label_case or defaults.label_case) == "fold")
        self._numeric = model.analysis.design.numeric
        self._position = dict(zip(model.predictors, self.names.require(model.predictors), strict=True))
        self._columns = [self._position[name] for name in self._numeric]
        own = options.id_column and self.names.named(options.id_column, "id_column")
        name = own or model.document.source.id_column
        self.id_column = None if name is None else self.names.get(name)

    def run(
        self, each: Callable[[Verdicts], A], collect: Callable[[Iterator[A]], T], as_text: int | None = None
    ) -> T:
        """`collect` gets `each` of all the verdicts, in order. Late evidence makes it run again."""
        notation, typed = _Notation(self.style, self._own_units), set()
        if self.table.head:
            head, style = read_finding_mark(self.table.head(), self._columns, self.style, count_kinds)
            notation = _Notation(style, self._units(count_units(head), count_kinds(head)))
            if style.missing_values is None:
                typed = {j for place, j in enumerate(self._columns) if place not in head.dressed}
        hint = Hint(typed - {self.id_column, as_text}, notation.style.mark)
        seen = _Seen()
        try:
            result = collect(self._pass(each, notation, hint, seen))
        except WilksError:  # `collect` may refuse what the first notation made of the rows.
            if not (seen.complete and (final := self._overturned(notation, seen))):
                raise
        else:
            if not (final := self._overturned(notation, seen)):
                return result
            del result
        return collect(self._pass(each, final, replace(hint, mark=final.style.mark), _Seen()))

    def _overturned(self, notation: _Notation, seen: "_Seen") -> _Notation | None:
        """The notation that all the rows show, if it reads them otherwise."""
        if seen.kinds is None:
            return None
        seen.kinds[:, Kind.NUMBER] += seen.plain
        codes = [self.table.columns[self._position[name]] for name in self.model.levels]
        mark = settle_mark(
            self.table, notation.style, seen.kinds, [self.table.columns[j] for j in self._columns], codes
        )
        final = _Notation(replace(notation.style, mark=mark), self._units(seen.units, seen.kinds))
        same = final.units == notation.units and (mark == ",") == (notation.style.mark == ",")
        return None if same else final

    @cached_property
    def _own_units(self) -> dict[int, str]:
        units = self.model.document.source.read_as.units
        return (
            {place: units[name] for place, name in enumerate(self._numeric) if name in units} if units else {}
        )

    def _units(self, counts: dict[int, Counter[str]], kinds: Codes) -> dict[int, str]:
        """The model's units, and for other columns a familiar one that this table's cells share."""
        shared = {place: shared_unit(own, kinds[place]) for place, own in counts.items()}
        return {
            place: unit for place, unit in shared.items() if unit and are_known_units([unit])
        } | self._own_units

    def _pass(
        self, each: Callable[[Verdicts], A], notation: _Notation, hint: Hint, seen: "_Seen"
    ) -> Iterator[A]:
        def work(piece: Callable[[], Block]) -> tuple[list[A], _Seen]:
            block = piece()
            numbers = read_numbers(block, self._columns, notation.style)
            plain = numbers.kinds is None
            own = _Seen(plain=block.height) if plain else _Seen(count_kinds(numbers), count_units(numbers))
            return list(map(each, self._verdicts(block, numbers, notation))), own

        for results, own in in_parallel(work, self.table.pieces(hint), self._settings.threads):
            if own.kinds is None:
                seen.plain += own.plain
            else:
                seen.kinds = own.kinds if seen.kinds is None else seen.kinds + own.kinds
                seen.units = add_units(seen.units, own.units)
            yield from results
        seen.complete = True

    def _verdicts(self, block: Block, numbers: Numbers, notation: _Notation) -> Iterator[Verdicts]:
        problems = Notes(block.height)
        values = self._numbers(block, numbers, notation, problems)
        factors = {
            name: known_labels(block.factor(self._position[name]), name, *levels, notation.style, problems)
            for name, levels in self.model.levels.items()
        }
        cells, design = Cells(self._numeric, values, factors), self.model.analysis.design
        step = max(_CHUNK_CELLS // (len(design) + 4 * len(self.stakes.priors)), 1)
        for start in range(0, block.height, step):
            rows = slice(start, start + step)
            x = design.matrix(cells[rows] if block.height > step else cells)
            index = None if problems.index is None else problems.index[rows]
            yield self._decide(block, start, x, Notes(len(x), index, list(problems.notes)))

    def _numbers(self, block: Block, numbers: Numbers, notation: _Notation, problems: Notes) -> Floats:
        """With a stand-in for each cell that is no number."""
        if numbers.kinds is None:
            return numbers.values
        places = list(range(len(self._numeric)))
        units = {place: notation.units.get(place, "") for place in numbers.units}
        unreadable = numbers.unreadable(places, units)
        for place in () if unreadable is None else np.flatnonzero(unreadable.any(axis=0)).tolist():
            assert unreadable is not None
            problems.add(
                unreadable[:, place], "invalid_value", self._why(block, numbers, place, units.get(place))
            )
        if self.model.document.options.missing != "mean":
            missing = numbers.kinds == Kind.MISSING
            for place in np.flatnonzero(missing.any(axis=0)).tolist():
                problems.add(missing[:, place], "missing_value", _missing(self._numeric[place]))
        design = self.model.analysis.design
        means = self.rule.centre[[design.by_column[name][0] for name in self._numeric]]
        np.copyto(numbers.values, means, where=np.isnan(numbers.values))
        return numbers.values

    def _why(self, block: Block, numbers: Numbers, place: int, unit: str | None) -> Callable[[int], str]:
        name, cells = quoted(self._numeric[place]), block.text(self._columns[place])
        return lambda row: (
            f"Column {name}: {why_unreadable(numbers, row, place, (cells[row] or '').strip(), unit)}"
        )

    def _decide(self, block: Block, start: int, x: Floats, problems: Notes) -> Verdicts:
        with np.errstate(over="ignore", invalid="ignore"):
            distances = self.rule.distances(x)
            if not np.isfinite(distances.differs.sum() + distances.common.sum()):
                wild = ~(np.abs(distances.differs).max(axis=1) + distances.common < 1e300)
                problems.add(
                    wild, "invalid_value", "The values are too far from the base sample's to compute with."
                )
                x = np.where(wild[:, None], self.rule.centre, x)
                distances = self.rule.distances(x)
        posterior = self.stakes.posterior(distances.differs, self.rule.log_determinants)
        chosen = self.stakes.choose(posterior)
        usable = None if problems.index is None else problems.index < 0
        if self._least:
            unsure = posterior.probabilities[np.arange(len(x)), chosen] < self._least
            problems.add(
                unsure, "undecided", f"The class has a probability under min_probability, {self._least:g}."
            )
        assigned = chosen if problems.index is None else np.where(problems.index < 0, chosen, -1)
        return Verdicts(block, start, x, distances, posterior, chosen, assigned, usable, problems)

    def ids(self, verdicts: Verdicts) -> list[str | None] | None:
        if self.id_column is None:
            return None
        cells = verdicts.block.text(self.id_column)[verdicts.start : verdicts.start + len(verdicts.x)]
        return [(cell and cell.strip()) or None for cell in cells]


@dataclass
class _Seen:
    """Counts of the numeric cells by kind, and of their units, beside the rows of all-`plain` blocks."""

    kinds: Codes | None = None
    units: dict[int, Counter[str]] = field(default_factory=dict)
    plain: int = 0
    complete: bool = False


def known_labels(
    written: Factor, column: str, levels: list[str], known: Known, style: Style, problems: Notes
) -> Factor:
    """A column in terms of the model's `levels`. Any other cell is its row's problem."""
    labels = read_labels(written, replace(style, fold_case=False))
    found = [known.find(label, style.fold_case) for label in labels.levels]
    codes = labels.recode([-1 if level is None else level for level in found])
    if (codes < 0).any():
        problems.add(labels.codes < 0, "missing_value", _missing(column))

        def unseen(row: int) -> str:
            label = labels.levels[labels.codes[row]]
            return f"Column {quoted(column)}: the base sample has no {quoted(label)}.{known.case_hint(label)}"

        problems.add(codes < 0, "unseen_level", unseen)
    return Factor(levels, codes)


def _missing(column: str) -> str:
    return f"Column {quoted(column)}: the value is missing."


def _rule(model: Fitted, axes: int | None) -> Rule:
    analysis = model.analysis
    if axes is None:
        return analysis.rule
    if analysis.method.name != "linear" or analysis.canonical is None:
        raise WilksError(
            "invalid_option", "axes needs a linear model with at least one variable.", option="axes"
        )
    if axes > (most := len(analysis.canonical.eigenvalues)):
        raise WilksError("invalid_option", f"axes is at most {most} for this model.", option="axes")
    return analysis.rule.on_axes(analysis.canonical.raw[:, :axes])
