"""A look at a table's first rows, and the role that a fit would give each column."""

from wilks.schemas.options import FitOptions
from wilks.schemas.preview import Preview, PreviewColumn
from wilks.services.base_sample import read_as, survey_head
from wilks.tables.labels import read_labels
from wilks.tables.roles import assign, find_roles
from wilks.tables.table import Table

_ROWS = 10


def preview(table: Table, options: FitOptions) -> Preview:
    assigned = assign(table, options)
    head, style, survey = survey_head(table, assigned, options)
    roles = find_roles(assigned, survey)
    found: dict[str | None, tuple[str, str | None]] = {c.column: (c.reason, c.detail) for c in roles.ignored}
    for role, names in (("numeric", roles.numeric), ("categorical", roles.text)):
        found.update(dict.fromkeys(names, (role, None)))
    found |= {assigned.target: ("target", None), assigned.frequency: ("frequency", None)}
    if roles.doubt:
        found[roles.doubt.column] = "numeric", roles.doubt.detail
    columns = [
        PreviewColumn.model_validate(
            {
                "name": name,
                "role": found[name][0],
                "detail": found[name][1],
                "missing": int((read_labels(head.factor(j), style).codes < 0).sum()),
            }
        )
        for j, name in enumerate(table.columns)
    ]
    cells = [head.text(j)[:_ROWS] for j in range(len(columns))]
    return Preview(
        columns=columns,
        rows=[list(row) for row in zip(*cells, strict=True)],
        rows_examined=head.height,
        id_column=roles.id_column,
        read_as=read_as(table, style, options, roles.units),
    )
