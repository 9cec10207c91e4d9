"""The role of each column of a base sample: what the options say, then what its cells show."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.model import Ignored, Reason
from wilks.schemas.options import FitOptions
from wilks.tables.names import Names
from wilks.tables.notation import mostly_numbers, shared_unit
from wilks.tables.spelling import Kind, are_known_units, unit_key
from wilks.tables.survey import Survey
from wilks.tables.table import Codes, Table

_ENOUGH_ROWS = 20
_ALL_DIFFERENT = 3
"""The last rank as the row id."""
_ID_NAME = re.compile(
    r"id|no|nr|nrcrt|index|idx|rownames?|row|rowid|(?:row|case|id)(?:no|nr|num|number)|obs|s[lr]?no|uuid|"
    r"unnamed\d+|indexlevel\d+|#|№|n[°º]"
)
_EXACT_ID_NAMES = ("_N_", "...1", "level_0", "Lp.")
_ENDS_IN_ID = re.compile(r".*(?:[\W_](?i:id)|[a-z0-9](?:ID|Id))\W*", re.DOTALL)
_DATE_NAME = re.compile(
    r"(?i:(?<![a-z])(?<!to.)(?:(?:birth)?date|datetime|timestamp|datum|fecha|dob))(?![a-z])|[a-z](?<!To)Date\b"
)
_TIME_RANGES = ((1e4, 6e4), (5e8, 4e9), (5e11, 4e12))


def has_id_name(name: str) -> bool:
    bare = re.sub(r"[\s._:\-/]", "", name).casefold()
    return bool(name in _EXACT_ID_NAMES or _ID_NAME.fullmatch(bare) or _ENDS_IN_ID.fullmatch(name))


@dataclass(frozen=True)
class Assigned:
    """The roles that options give, under the table's own names. `surveyed` columns must be looked at."""

    header: list[str]
    unnamed: frozenset[str]
    target: str | None
    frequency: str | None
    id_column: str | None
    predictors: frozenset[str] | None
    excluded: frozenset[str]
    categorical: frozenset[str]
    forced: list[str]
    surveyed: tuple[str, ...]


def assign(table: Table, options: FitOptions) -> Assigned:
    names, header = Names(table.columns), table.columns
    target, frequency, id_column = (
        None if (name := getattr(options, option)) is None else names.named(name, option)
        for option in ("target", "frequency", "id_column")
    )
    predictors = (
        None if options.predictors is None else frozenset(names.all_named(options.predictors, "predictors"))
    )
    excluded = frozenset(names.all_named(options.exclude, "exclude"))
    single = {"target": target, "frequency": frequency, "id_column": id_column}
    for option, name in single.items():
        others = [other for other, same in single.items() if same == name and other != option]
        if name is not None and (others or (option != "id_column" and name in (predictors or ()))):
            detail = (
                f"{quoted(name)} is named both in {option} and in {(*others, 'predictors')[0]}. Give it one "
                "role."
            )
            raise WilksError("invalid_option", detail, column=name, option=option)
    left_out = excluded if predictors is None else excluded | (set(header) - predictors)
    surveyed = tuple(
        name
        for name in header
        if name != target and (name not in left_out or name in (header[0], frequency) or has_id_name(name))
    )
    return Assigned(
        header,
        frozenset(header[j] for j in table.unnamed),
        target,
        frequency,
        id_column,
        predictors,
        frozenset(left_out),
        frozenset(names.all_named(options.categorical, "categorical")),
        names.all_named(options.force, "force"),
        surveyed,
    )


@dataclass
class Roles:
    """Predictors in the file's order, and the rest. `doubt` is a refusal, if the survey is whole."""

    numeric: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)
    ignored: list[Ignored] = field(default_factory=list)
    id_column: str | None = None
    doubt: WilksError | None = None


class _Column:
    """One column of a survey."""

    def __init__(self, survey: Survey, j: int) -> None:
        kinds = survey.kinds[j].tolist()
        self.gaps = kinds[Kind.MISSING]
        self.filled = sum(kinds) - self.gaps
        units = survey.units.get(j)
        self.unit = shared_unit(units, survey.kinds[j]) if units else ""
        span = survey.spread.high[j] - survey.spread.low[j] if survey.spread.whole[j] else math.inf
        self.words = sum(kinds[Kind.DATE :]) + (units.total() if units and not _are_units(units, span) else 0)
        self.garbled = 2 * kinds[Kind.GARBLED] > self.words
        self.numeric = 2 * self.words < self.filled
        self.only_unlabelled = self.numeric and survey.spread.low[j] < survey.labelled.low[j] == math.inf
        spread = survey.spread if self.only_unlabelled else survey.labelled
        self.low, self.high = float(spread.low[j]), float(spread.high[j])
        self.whole = self.numeric and bool(spread.whole[j]) and self.low <= self.high
        self.dates = 2 * kinds[Kind.DATE] > self.filled or (self.whole and bool(spread.dates[j]))
        self.distinct = survey.distinct_words(j)
        self.least_step, self.greatest_step = spread.steps[:, j].tolist()
        self.counts_rows = self.whole and any(
            own.counts[j] >= _ENOUGH_ROWS and own.is_count(j) for own in (survey.spread, spread)
        )
        one_number = self.words == 0 and self.low == self.high
        self.constant = one_number or (self.words == self.filled and self.distinct == 1)

    @property
    def rises(self) -> bool:
        """With gaps. Past 2⁵³, neighbours that differ may be the same double."""
        steady = self.least_step >= (0 if self.low > 2**53 else 1)
        return self.whole and not self.unit and steady and self.greatest_step > 1


def _are_units(counts: Counter[str], span: float) -> bool:
    """Whether the words after a column's numbers are units, unlike those of `1 Low` and `2 High`."""
    by_key = Counter[str]()
    for unit, count in counts.items():
        by_key[unit_key(unit)] += count
    one_each = len(by_key) > max(span, 1)
    return (max(by_key.values()) > 0.8 * counts.total() and not one_each) or are_known_units(counts)


def numeric_places(assigned: Assigned, kinds: Codes) -> list[int]:
    """The surveyed columns whose cells, counted by `kinds`, may show the decimal mark."""
    silent = assigned.categorical | assigned.excluded | {assigned.id_column}
    numeric = mostly_numbers(kinds).tolist()
    return [j for j, name in enumerate(assigned.surveyed) if numeric[j] and name not in silent]


def find_roles(assigned: Assigned, survey: Survey) -> Roles:
    columns = {name: _Column(survey, j) for j, name in enumerate(assigned.surveyed)}
    first = next((name for name in assigned.header if name not in columns or columns[name].filled), None)
    roles = Roles()
    ids: list[tuple[int, int, str]] = []
    for name in assigned.header:
        if name in (assigned.target, assigned.frequency):
            continue
        column = columns.get(name)
        identifier = _identifier(name, column, name == first, assigned) if column else None
        if identifier and identifier[0] is not None:
            ids.append((identifier[0], len(ids), name))
        if why := _why_ignored(name, column, identifier and identifier[1], assigned):
            roles.ignored.append(Ignored(column=name, reason=why[0], detail=why[1]))
        elif column and column.numeric and name not in assigned.categorical:
            roles.numeric.append(name)
            if column.unit:
                roles.units[name] = column.unit
        else:
            roles.text.append(name)
    roles.id_column = assigned.id_column or (min(ids)[2] if ids else None)
    roles.doubt = _rising_first(first, columns, roles, assigned) or _garbled(ids, columns, roles, assigned)
    return roles


def _rising_first(
    first: str | None, columns: dict[str, _Column], roles: Roles, assigned: Assigned
) -> WilksError | None:
    """In a long table, the first predictor is in doubt too, where only ids or the target come before it."""
    used = {*roles.numeric, *roles.text}
    name, *others = [name for name in assigned.header if name in used] or [""]
    undeclared = assigned.predictors is None and assigned.id_column is None
    if not (undeclared and name in roles.numeric and others and columns[name].rises):
        return None
    if name != first and columns[name].filled < _ENOUGH_ROWS:
        return None
    return WilksError(
        "ambiguous_input",
        f"Column {quoted(name)} rises from row to row, so it may be a row id or a sorted "
        f"variable. If it is an id, name it in id_column; if not, list it in predictors with "
        f"{listed(others, 3)}.",
        column=name,
        option="id_column",
    )


def _garbled(
    ids: list[tuple[int, int, str]], columns: dict[str, _Column], roles: Roles, assigned: Assigned
) -> WilksError | None:
    """A measurement whose numbers cannot be read must not pass for a column of names."""
    settled = {*assigned.excluded, *roles.text, assigned.id_column}
    for rank, _, name in ids:
        if rank == _ALL_DIFFERENT and columns[name].garbled and name not in settled:
            return WilksError(
                "invalid_value",
                f"Column {quoted(name)} seems to hold numbers, in a form that cannot be read, such as $1.5K "
                "or 1.5-. Write them in plain digits, or name the column in exclude.",
                column=name,
                option="exclude",
            )
    return None


def _identifier(name: str, column: _Column, first: bool, assigned: Assigned) -> tuple[int | None, str] | None:
    """Why a column is an identifier, and its rank as the row id (least first), if it can be one."""
    if not column.filled or (column.numeric and not column.whole):
        return None
    if first and name in assigned.unnamed:
        return 1, "It is the first column and has no name."
    # In capitals, NO is nitric oxide unless it runs like a row number.
    if name not in assigned.unnamed and has_id_name(name) and (name != "NO" or column.least_step > 0):
        return 0, "Its name is that of a row id."
    if column.counts_rows:
        return 2, "It counts the rows in steps of 1."
    if column.dates or _counts_time(name, column):
        return None, "It holds dates."
    if not column.numeric and column.filled >= _ENOUGH_ROWS and column.distinct > 0.9 * column.words:
        return _ALL_DIFFERENT, "Nearly all its values differ, as names and notes do."
    return None


def _counts_time(name: str, column: _Column) -> bool:
    """Dates that lost their format: a spreadsheet's day numbers, or Unix seconds or milliseconds."""
    in_range = any(low <= column.low and column.high <= high for low, high in _TIME_RANGES)
    return column.whole and in_range and bool(_DATE_NAME.search(name))


def _why_ignored(
    name: str, column: _Column | None, identifier: str | None, assigned: Assigned
) -> tuple[Reason, str] | None:
    wanted = name in (assigned.predictors or ()) or name in assigned.categorical or name in assigned.forced
    if name == assigned.id_column and name not in (assigned.predictors or ()):
        return "identifier", "id_column names it."
    if identifier and not wanted:
        return "identifier", f"{identifier} To use it all the same, list it in predictors."
    if column is None or name in assigned.excluded:
        return "excluded", "The options leave it out."
    if not column.filled:
        return "empty", "It has no values."
    if column.only_unlabelled and name not in assigned.categorical:
        return "empty", "It has no number in any row with a label."
    if name in assigned.unnamed and not wanted:
        return "unnamed", "It has no name in the header. To use it, give it one."
    # A constant column without gaps stays in the moments, since more rows may make it vary.
    if column.constant and column.gaps:
        return "constant", "All its values are equal."
    return None
