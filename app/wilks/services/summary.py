"""Moments that know their groups and levels, so that those of different rows can be merged."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain

import numpy as np

from wilks.errors import WilksError, over_limit, quoted
from wilks.schemas.document import Column
from wilks.services.design import Cells, Design
from wilks.settings import Settings
from wilks.stats.arrays import Floats, Indices
from wilks.stats.moments import Moments, merge
from wilks.tables.labels import in_order
from wilks.tables.table import Factor

_CHUNK_CELLS = 4_000_000


@dataclass(frozen=True)
class Rows:
    """Labelled rows with no gaps. Each stands for `weights` rows, or for one."""

    cells: Cells
    labels: Factor
    weights: Floats | None

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice | Indices) -> "Rows":
        labels = Factor(self.labels.levels, self.labels.codes[rows])
        return Rows(self.cells[rows], labels, None if self.weights is None else self.weights[rows])

    def chunks(self, width: int, cells: int = _CHUNK_CELLS) -> Iterator["Rows"]:
        """In parts whose matrix of `width` columns stays small, however many levels there are."""
        step = max(cells // max(width, 1), min(width, 2000), 1)
        return (self[start : start + step] for start in range(0, len(self), step))

    def group_codes(self, groups: Sequence[str]) -> Indices:
        index = {label: k for k, label in enumerate(groups)}
        return self.labels.recode([index[label] for label in self.labels.levels])


@dataclass(frozen=True)
class Summary:
    """`groups` and levels are sorted. `moments` are of `design`, which has every level."""

    groups: list[str]
    columns: list[Column]
    moments: Moments

    @cached_property
    def design(self) -> Design:
        return Design.of(self.columns, first_levels=True)

    def size(self, numeric: str) -> float:
        """The root mean square of a column."""
        (j,), moments = self.design.by_column[numeric], self.moments
        squares = (
            moments.counts @ (moments.origin[j] + moments.means[:, j]) ** 2 + moments.scatter[:, j, j].sum()
        )
        return float(np.sqrt(squares / moments.counts.sum()))


def summarize(rows: Rows, names: Sequence[str], settings: Settings) -> Summary:
    """Of at least one row, with the columns `names` in that order."""
    factors = rows.cells.factors
    groups = in_order(rows.labels.levels)
    columns = [
        Column.model_construct(name=name, levels=in_order(factors[name].levels) if name in factors else None)
        for name in names
    ]
    design = within_limits(groups, columns, settings)
    parts = (
        Moments.of(design.matrix(part.cells), part.group_codes(groups), len(groups), part.weights)
        for part in rows.chunks(len(design))
    )
    return Summary(groups, columns, reduce(lambda *pair: merge(pair), parts))


def combine(first: Summary, second: Summary, settings: Settings) -> Summary:
    """Of the rows of both, whose columns have the same names and kinds."""
    groups = first.groups if first.groups == second.groups else in_order({*first.groups, *second.groups})
    others = {column.name: column.levels for column in second.columns}
    columns = [
        column
        if column.levels == (levels := others[column.name])
        else Column(name=column.name, levels=in_order(set(chain(column.levels or (), levels or ()))))
        for column in first.columns
    ]
    design = within_limits(groups, columns, settings)
    index = {label: k for k, label in enumerate(groups)}

    def widened(part: Summary) -> Moments:
        if part.groups == groups and part.design == design:
            return part.moments
        own = np.array([index[label] for label in part.groups])
        return part.moments.embed(own, len(groups), design.places(part.design), len(design))

    return Summary(groups, columns, merge([widened(first), widened(second)]))


def check_groups(count: int, target: str | None, settings: Settings) -> None:
    if count > settings.max_groups:
        what = f"The number of groups in {quoted(target) if target else 'the target'}"
        remedy = "It looks like an id or a measurement; name the column that holds the groups."
        detail = over_limit(what, "max_groups", settings.max_groups, remedy).detail
        raise WilksError("too_many_groups", detail, column=target, option=target and "target")


def within_limits(groups: list[str], columns: list[Column], settings: Settings) -> Design:
    check_groups(len(groups), None, settings)
    for column in columns:
        if column.levels and len(column.levels) > settings.max_levels:
            what = f"The number of levels of {quoted(column.name)}"
            raise over_limit(
                what, "max_levels", settings.max_levels, "Join rare levels, or name it in exclude."
            )
    design = Design.of(columns, first_levels=True)
    if 8 * len(groups) * len(design) ** 2 > settings.max_moments_bytes:
        what = f"The memory in bytes for the moments of {len(design):,} variables in {len(groups):,} groups"
        remedy = "Leave out columns with predictors or exclude, text columns with many levels first."
        raise over_limit(what, "max_moments_bytes", settings.max_moments_bytes, remedy)
    return design
