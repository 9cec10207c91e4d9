"""Reading a model's predictors from any table. A cell that cannot be read costs only its own row."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np

from wilks.errors import WilksError, quoted
from wilks.schemas.options import ReadOptions
from wilks.services.design import Cells
from wilks.services.fitted import Fitted
from wilks.services.notes import Notes
from wilks.services.reading import read_finding_mark, settle_mark
from wilks.services.work import in_parallel
from wilks.tables.labels import Known, read_labels
from wilks.tables.names import Names
from wilks.tables.notation import shared_unit, why_unreadable
from wilks.tables.numbers import Numbers, read_numbers
from wilks.tables.percents import PERCENT, on_other_scale, with_sign
from wilks.tables.spelling import Kind, are_known_units
from wilks.tables.style import Style
from wilks.tables.survey import add_units, count_kinds, count_units
from wilks.tables.table import Block, Codes, Factor, Hint, Table

A = TypeVar("A")
T = TypeVar("T")

Each = Callable[[Block, Cells, Notes], Iterable[A]]
"""Makes something of a block, its predictors and its rows' problems. A bad cell has a stand-in."""


class _Notation(NamedTuple):
    style: Style
    units: dict[str, str]


@dataclass
class _Seen:
    """Counts of the numeric cells by kind, and of their units, beside the rows of all-`plain` blocks."""

    kinds: Codes | None = None
    units: dict[int, Counter[str]] = field(default_factory=dict)
    plain: int = 0
    complete: bool = False


class NewRows:
    def __init__(self, model: Fitted, table: Table, options: ReadOptions, threads: int) -> None:
        self._model, self._table, self._threads = model, table, threads
        defaults = model.document.options
        missing = defaults.missing_values if options.missing_values is None else options.missing_values
        self.style = Style(options.decimal, missing, (options.label_case or defaults.label_case) == "fold")
        self._numeric = model.analysis.design.numeric
        positions = Names(table.columns).require(model.numeric_first)
        self._columns, self._text = positions[: len(self._numeric)], positions[len(self._numeric) :]

    def read(self, each: Each[A], collect: Callable[[Iterator[A]], T], as_text: Collection[int | None]) -> T:
        """`collect` gets what `each` makes, in order. Late evidence on the notation makes it run again.

        The columns `as_text` are wanted as they are written too.
        """
        notation, typed = _Notation(self.style, self._model.document.source.read_as.units), set()
        if self._table.head:
            head, style = read_finding_mark(self._table.head(), self._columns, self.style, count_kinds)
            notation = _Notation(style, self._units(count_units(head), count_kinds(head)))
            if style.missing_values is None:
                typed = {j for k, j in enumerate(self._columns) if k not in head.dressed and j not in as_text}
        seen = _Seen()
        try:
            result = collect(self._pass(each, notation, typed, seen))
        except WilksError:  # `collect` may refuse what the first notation made of the rows.
            if not (seen.complete and (final := self._overturned(notation, seen))):
                raise
        else:
            if not (final := self._overturned(notation, seen)):
                return result
            del result
        return collect(self._pass(each, final, typed, _Seen()))

    def _overturned(self, notation: _Notation, seen: _Seen) -> _Notation | None:
        """The notation that all the rows show, if it reads them otherwise."""
        if seen.kinds is None:
            return None
        seen.kinds[:, Kind.NUMBER] += seen.plain
        numeric, text = ([self._table.columns[j] for j in part] for part in (self._columns, self._text))
        mark = settle_mark(self._table, notation.style, seen.kinds, numeric, text)
        final = _Notation(replace(notation.style, mark=mark), self._units(seen.units, seen.kinds))
        same = final.units == notation.units and (mark == ",") == (notation.style.mark == ",")
        return None if same else final

    def _units(self, counts: dict[int, Counter[str]], kinds: Codes) -> dict[str, str]:
        """The model's units, and for other columns a familiar one that this table's cells share."""
        shared = {self._numeric[place]: shared_unit(own, kinds[place]) for place, own in counts.items()}
        familiar = {name: unit for name, unit in shared.items() if unit and are_known_units([unit])}
        return familiar | self._model.document.source.read_as.units

    def _pass(self, each: Each[A], notation: _Notation, typed: set[int], seen: _Seen) -> Iterator[A]:
        def work(piece: Callable[[], Block]) -> tuple[list[A], int | _Seen]:
            block = piece()
            numbers, problems = read_numbers(block, self._columns, notation.style), Notes(block.height)
            own: int | _Seen = block.height
            if numbers.units or notation.units:
                self._check_percentages(numbers, problems)
            if numbers.kinds is not None:
                own = _Seen(count_kinds(numbers), count_units(numbers))
                self._mend(block, numbers, notation, problems)
            factors = {
                name: known_labels(block.factor(j), name, *levels, notation.style, problems)
                for j, (name, levels) in zip(self._text, self._model.levels.items(), strict=True)
            }
            return list(each(block, Cells(self._numeric, numbers.values, factors), problems)), own

        pieces = self._table.pieces(Hint(typed, notation.style.mark))
        for results, own in in_parallel(work, pieces, self._threads):
            if isinstance(own, int):
                seen.plain += own
            elif own.kinds is not None:
                seen.kinds = own.kinds if seen.kinds is None else seen.kinds + own.kinds
                seen.units = add_units(seen.units, own.units)
            yield from results
        seen.complete = True

    def _check_percentages(self, numbers: Numbers, problems: Notes) -> None:
        """Notes each cell that is a hundred times off for having a % sign, or for lacking one."""
        units = self._model.document.source.read_as.units
        for place, name in enumerate(self._numeric):
            if (base_has_sign := units.get(name) == PERCENT) or place in numbers.units:
                values, signed = numbers.values[:, place], with_sign(numbers, place)
                usual = self._model.summary.size(name)
                if base_has_sign:
                    odd, why = ~signed & on_other_scale(usual, values), "Add it"
                else:
                    odd, why = signed & on_other_scale(values, usual), "Leave it out"
                has = "has a % sign, which divides by 100" if base_has_sign else "has no % sign"
                problems.add(odd, "invalid_value", f"Column {quoted(name)}: the base sample {has}. {why}.")

    def _mend(self, block: Block, numbers: Numbers, notation: _Notation, problems: Notes) -> None:
        """Notes each cell that is no number, and puts the base sample's mean in its place."""
        assert numbers.kinds is not None
        places = list(range(len(self._numeric)))
        units = {place: notation.units.get(self._numeric[place], "") for place in numbers.units}
        if (unreadable := numbers.unreadable(places, units)) is not None:
            for place in np.flatnonzero(unreadable.any(axis=0)).tolist():
                why = self._why(block, numbers, place, units.get(place))
                problems.add(unreadable[:, place], "invalid_value", why)
        if self._model.document.options.missing != "mean":
            missing = numbers.kinds == Kind.MISSING
            for place in np.flatnonzero(missing.any(axis=0)).tolist():
                problems.add(missing[:, place], "missing_value", _missing(self._numeric[place]))
        analysis = self._model.analysis
        means = analysis.scatter.overall_mean[[analysis.design.by_column[name][0] for name in self._numeric]]
        np.copyto(numbers.values, means, where=np.isnan(numbers.values))

    def _why(self, block: Block, numbers: Numbers, place: int, unit: str | None) -> Callable[[int], str]:
        name, cells = quoted(self._numeric[place]), block.text(self._columns[place])

        def why(row: int) -> str:
            return f"Column {name}: {why_unreadable(numbers, row, place, (cells[row] or '').strip(), unit)}"

        return why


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
