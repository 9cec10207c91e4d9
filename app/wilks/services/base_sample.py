"""Reading a base sample: plan from the first rows, read all, and read again if they overturn the plan."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from wilks.errors import WilksError, listed
from wilks.schemas.document import Source
from wilks.schemas.model import ReadAs
from wilks.schemas.options import FitOptions, ReadOptions
from wilks.services.reading import read_finding_mark, settle_mark
from wilks.services.reservoir import Reservoir
from wilks.services.summary import Rows, Summary
from wilks.services.tally import BlockReader, Plan, Tally
from wilks.services.work import in_parallel
from wilks.settings import Settings
from wilks.tables.extra_rows import check_no_totals, check_one_header
from wilks.tables.labels import check_distinct, check_na, check_no_errors, read_labels
from wilks.tables.numbers import Numbers
from wilks.tables.roles import Assigned, Roles, find_roles, numeric_places
from wilks.tables.style import MISSING, Style
from wilks.tables.survey import Survey, count_kinds
from wilks.tables.table import Block, Codes, Hint, Table


class Passes:
    """Passes over a table. A subclass may pass over more files, of which `table` is the first."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self.table, self.settings = table, settings

    def tally(self, plan: Plan) -> tuple[Tally | None, Reservoir]:
        """The tally is None if there is no block."""
        reservoir = Reservoir(plan.numeric, plan.text, plan.frequency is not None, plan.seed)
        total: Tally | None = None
        reader, pieces = self._start(plan)

        def work(piece: Callable[[], Block]) -> tuple[Tally, Rows | None]:
            return reader.tally(piece(), with_moments=total is None or total.sound)

        for tally, rows in in_parallel(work, pieces, self.settings.threads):
            total = total.merge(tally, plan.target, self.settings) if total else tally
            if rows and total.sound:
                reservoir.add(rows)
        return total, reservoir

    def rows(self, plan: Plan) -> Iterator[Rows]:
        """All the rows that the fit uses."""
        reader, pieces = self._start(plan)
        return in_parallel(lambda piece: reader.rows(piece()), pieces, self.settings.threads)

    def _start(self, plan: Plan) -> tuple[BlockReader, Iterator[Callable[[], Block]]]:
        reader = BlockReader(self.table, plan, self.settings)
        return reader, self.table.pieces(
            Hint({reader.position[name] for name in plan.typed}, plan.style.mark)
        )


@dataclass(frozen=True)
class BaseSample:
    """`summary` is None if no row could be used. `sample` holds the rows for validation."""

    source: Source
    summary: Summary | None
    sample: Reservoir
    all_rows: Callable[[], Iterator[Rows]]


def read_base_sample(
    passes: Passes,
    assigned: Assigned,
    options: FitOptions,
    roles_of: Callable[[Assigned, Survey], Roles] = find_roles,
) -> BaseSample:
    table, target = passes.table, assigned.target
    if target is None:
        raise WilksError(
            "invalid_option",
            "Name the column that holds the groups, as target=NAME. The columns are "
            f"{listed(table.columns, 100)}.",
            option="target",
        )

    def plan_for(survey: Survey, style: Style) -> tuple[Plan, Roles]:
        roles = roles_of(assigned, survey)
        places = numeric_places(assigned, survey.kinds)
        numeric = {assigned.surveyed[j] for j in places if j not in survey.dressed}
        typed = frozenset(numeric - set(roles.text) if options.missing_values is None else ())
        fields = (roles.numeric, roles.text, roles.units, style, options.missing, options.seed, typed)
        constant = tuple(left.column for left in roles.ignored if left.reason == "constant")
        return Plan(target, assigned.frequency, assigned.surveyed, *fields, constant=constant), roles

    def read(plan: Plan) -> tuple[Tally, Reservoir]:
        tally, reservoir = passes.tally(plan)
        if tally is None or not tally.rows_read:
            raise _no_rows()
        return tally, reservoir

    _, style, survey = survey_head(table, assigned, options)
    plan, _ = plan_for(survey, style)
    tally, reservoir = read(plan)
    places = numeric_places(assigned, tally.survey.kinds)
    codes = {target, *assigned.categorical}
    mark = settle_mark(
        table, style, tally.survey.kinds[places], [assigned.surveyed[j] for j in places], codes
    )
    if mark == "," and not style.mark:
        plan, _ = plan_for(tally.survey, style := replace(style, mark=mark))
        tally, reservoir = read(plan)
    final, roles = plan_for(tally.survey, style)
    if final != plan:
        tally, reservoir = read(plan := final)
    _check(tally, roles, target, options)
    if tally.filled and tally.summary:
        tally, reservoir = read(plan := replace(plan, means=_observed_means(tally, tally.summary, plan)))
    source = Source(
        header=table.columns,
        target=target,
        frequency=assigned.frequency,
        id_column=roles.id_column,
        ignored=roles.ignored,
        read_as=read_as(table, replace(style, mark=mark), options, roles.units),
        rows_read=tally.rows_read,
        rows_unlabelled=tally.rows_unlabelled,
        rows_incomplete=tally.rows_incomplete,
        gaps={name: tally.gaps[name] for name in table.columns if name in tally.gaps},
        cells_filled=tally.filled.total(),
        constants=_constants(tally, plan),
    )
    return BaseSample(source, tally.summary, reservoir, lambda: passes.rows(plan))


def survey_head(table: Table, assigned: Assigned, options: ReadOptions) -> tuple[Block, Style, Survey]:
    """The first rows, the style as far as they and the options show it, and their survey."""
    if (head := table.first_rows()) is None:
        raise _no_rows()
    style = Style(options.decimal, options.missing_values, options.label_case == "fold")
    position = {name: j for j, name in enumerate(table.columns)}
    columns = [position[name] for name in assigned.surveyed]

    def witnesses(numbers: Numbers) -> Codes:
        kinds = count_kinds(numbers)
        return kinds[numeric_places(assigned, kinds)]

    numbers, style = read_finding_mark(head, columns, style, witnesses)
    labelled = None
    if assigned.target is not None:
        labelled = read_labels(head.factor(position[assigned.target]), style).codes >= 0
    return head, style, Survey.of(numbers, labelled if labelled is not None and labelled.any() else None)


def read_as(table: Table, style: Style, options: ReadOptions, units: dict[str, str]) -> ReadAs:
    return ReadAs(
        **table.facts,
        decimal=style.mark or ("." if table.facts["format"] == "csv" else None),
        missing_values=list(MISSING if options.missing_values is None else options.missing_values),
        label_case=options.label_case,
        units=units,
    )


def check_labels(summary: Summary, target: str, options: ReadOptions) -> None:
    for name, labels in _labels(summary, target).items():
        check_no_errors(name, labels)
        if options.label_case != "keep":
            check_distinct(name, labels, options.label_case == "fold")


def _labels(summary: Summary, target: str) -> dict[str, list[str]]:
    return {target: summary.groups} | {
        column.name: column.levels for column in summary.columns if column.levels
    }


def _check(tally: Tally, roles: Roles, target: str, options: ReadOptions) -> None:
    if refusal := tally.fault or roles.doubt or tally.overflow:
        raise refusal
    if not (summary := tally.summary):
        return
    labels = _labels(summary, target)
    for name, levels in (labels | tally.constants).items():
        if name in tally.has_na - tally.na_is_missing:
            check_na(name, levels)
    check_labels(summary, target, options)
    if not roles.numeric:
        check_one_header(labels)
    moments, places = summary.moments, [summary.design.by_column[name][0] for name in roles.numeric]
    lost = tally.rows_unlabelled + tally.rows_incomplete
    check_no_totals(target, summary.groups, moments.counts, (moments.origin + moments.means)[:, places], lost)


def _constants(tally: Tally, plan: Plan) -> dict[str, str]:
    """A number by its value, since files spell it differently."""
    lows = dict(zip(plan.surveyed, tally.survey.labelled.low.tolist(), strict=True))
    return {name: str(lows[name]) if lows[name] < np.inf else own[0] for name, own in tally.constants.items()}


def _observed_means(tally: Tally, summary: Summary, plan: Plan) -> tuple[float, ...]:
    """From a pass in which the gaps counted as 0."""
    moments = summary.moments
    n = moments.counts.sum()
    sums = n * moments.origin + moments.counts @ moments.means
    places = [summary.design.by_column[name][0] for name in plan.numeric]
    observed = n - np.array([tally.filled[name] for name in plan.numeric])
    return tuple((sums[places] / np.maximum(observed, 1)).tolist())


def _no_rows() -> WilksError:
    return WilksError(
        "malformed_table", "The table has no rows. Send the column names and a row for each case."
    )
