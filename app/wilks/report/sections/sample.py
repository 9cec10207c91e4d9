"""The rows, the groups and the columns."""

from collections.abc import Iterator

from wilks.report.findings import Details, Outline
from wilks.report.notation import alike, fixed, percent
from wilks.report.table import MOST_ROWS, Table, first_of


def sample(outline: Outline, details: Details) -> Iterator[Table | str]:
    found, shown = outline.model.sample, outline.shown_groups
    yield Table(
        "Groups",
        ["Group", "Rows", "Share", "Prior"],
        [
            [group.label, f"{group.count:,}", percent(group.count / found.rows_used), fixed(group.prior)]
            for group in (found.groups[k] for k in shown)
        ],
        outline.group_cut,
    )
    if found.ignored:
        yield Table(
            "Columns left out",
            ["Column", "Reason", "Detail"],
            [[left.column, left.reason.replace("_", " "), left.detail] for left in found.ignored[:MOST_ROWS]],
            first_of(len(found.ignored), MOST_ROWS, "columns"),
            prose=True,
        )
    if variables := outline.strongest(MOST_ROWS):
        yield Table.matrix(
            "Group means",
            "Variable",
            [found.variables[j] for j in variables],
            outline.shown_labels,
            (alike(details.group_means[shown, j].tolist()) for j in variables),
            outline.variable_cut(MOST_ROWS) + outline.group_cut,
        )
    yield "distributions"
