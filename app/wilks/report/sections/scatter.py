"""The decomposition of the scatter."""

from collections.abc import Iterator

from wilks.report.findings import Details, Outline
from wilks.report.notation import alike, from_log, number
from wilks.report.table import Table
from wilks.schemas.parts import ScatterPart, Split

_MOST_VARIABLES = 10


def scatter(outline: Outline, details: Details) -> Iterator[Table | str]:
    if (part := details.scatter) is None:
        rows = [["SST, SSW, SSB and their determinants", "/scatter"]]
        yield Table("Too large to print", ["Matrices", "Where they are"], rows, prose=True)
        return
    if not (shown := outline.strongest(_MOST_VARIABLES)):
        return
    yield _variances(part)
    names = [part.variables[j] for j in shown]
    for title, matrix, note in (
        ("Total scatter, SST", part.sst, "MST = SST/(n − 1) and T = SST/n."),
        ("Scatter within the groups, SSW", part.ssw, "MSW = SSW/(n − q) and W = SSW/n."),
        ("Scatter between the groups, SSB", part.ssb, "MSB = SSB/(q − 1) and B = SSB/n."),
    ):
        cells = alike(matrix[i][j] for i in shown for j in shown)
        rows_of_cells = (cells[start : start + len(shown)] for start in range(0, len(cells), len(shown)))
        cut = outline.variable_cut(_MOST_VARIABLES)
        yield Table.matrix(title, "Variable", names, names, rows_of_cells, note + cut)


def _variances(part: ScatterPart) -> Table:
    def three(split: Split) -> tuple[float | None, ...]:
        return split.total, split.within, split.between

    def determinants(logs: Split) -> list[str]:
        return ["0" if log is None else from_log(log) for log in three(logs)]

    traces, logs = part.total_variance, part.log_generalized_variance
    return Table(
        "Total and generalized variance",
        ["Figure", "Total", "Within", "Between"],
        [
            ["Trace of the scatter", *map(number, three(traces.scatter))],
            ["Trace of the covariance", *map(number, three(traces.covariance))],
            ["Determinant of the scatter", *determinants(logs.scatter)],
            ["Determinant of the covariance", *determinants(logs.covariance)],
        ],
        "With n rows, m variables and q groups, the determinant between the groups is 0 whenever m > q − 1.",
    )
