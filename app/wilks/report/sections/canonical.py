"""The canonical axes."""

from collections.abc import Iterator

from wilks.report.findings import Details, Outline
from wilks.report.notation import alike, degrees, fixed, p_value, percent, wilks_lambda
from wilks.report.sections.significance import F_HEADER, f_cells
from wilks.report.table import MOST_ROWS, Table, first_of

_MOST_AXES = 30
_MOST_COLUMNS = 6


def canonical(outline: Outline, details: Details) -> Iterator[Table | str]:
    if outline.axes:
        yield from _axes(outline)
        yield from _coefficients(outline, details)
        yield "structure"


def _axes(outline: Outline) -> Iterator[Table]:
    axes = {str(place): axis for place, axis in enumerate(outline.axes[:_MOST_AXES], 1)}
    cut = first_of(len(outline.axes), _MOST_AXES, "axes")
    yield Table(
        "Eigenvalues",
        ["Axis", "Of W⁻¹B", "Of T⁻¹B", "Share", "Cumulative", "Canonical correlation"],
        [
            [
                name,
                fixed(axis.eigenvalue),
                fixed(axis.total_eigenvalue),
                percent(axis.proportion),
                percent(axis.cumulative_proportion),
                fixed(axis.correlation),
            ]
            for name, axis in axes.items()
        ],
        cut,
    )
    yield Table(
        "How many axes are needed",
        ["From axis", "Wilks' Λ", "χ²", "df", "p of χ²", *F_HEADER],
        [
            [
                name,
                wilks_lambda(axis.wilks_lambda),
                fixed(axis.chi_square, 2),
                degrees(axis.df),
                p_value(axis.chi_square_p_value),
                *f_cells(axis),
            ]
            for name, axis in axes.items()
        ],
        "Each line tests that this axis and those after it separate nothing, by Bartlett's χ² and "
        f"Rao's F.{cut}",
    )


def _coefficients(outline: Outline, details: Details) -> Iterator[Table]:
    axes, variables = outline.axes[:_MOST_COLUMNS], outline.strongest(MOST_ROWS)
    names = [outline.model.sample.variables[j] for j in variables]
    columns = [f"Axis {place + 1}" for place in range(len(axes))]
    axis_cut = first_of(len(outline.axes), _MOST_COLUMNS, "axes")
    cut = outline.variable_cut(MOST_ROWS) + axis_cut
    sizes = abs(details.group_means).max(axis=0)
    raw = [alike([axis.raw[j] for axis in axes], sizes[j]) for j in variables]
    yield Table.matrix(
        "Raw coefficients",
        "Variable",
        [*names, "(constant)"],
        columns,
        [*raw, alike([axis.constant for axis in axes], 1)],
        f"The scores have mean 0 and pooled within-group variance 1.{cut}",
    )
    for title, vectors, note in (
        ("Standardized coefficients", [a.standardized for a in axes], "Per pooled within-group deviation."),
        ("Structure", [a.structure for a in axes], "Pooled within-group correlations with the axes."),
    ):
        cells = ([fixed(vector[j]) for vector in vectors] for j in variables)
        yield Table.matrix(title, "Variable", names, columns, cells, note + cut)
    cells = ([fixed(axis.centroids[k]) for axis in axes] for k in outline.shown_groups)
    yield Table.matrix(
        "Centroids", "Group", outline.shown_labels, columns, cells, outline.group_cut + axis_cut
    )
