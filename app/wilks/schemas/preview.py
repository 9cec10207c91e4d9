"""A look at a table before fitting on it."""

from typing import Literal

from wilks.schemas.base import Schema
from wilks.schemas.model import ReadAs, Reason


class PreviewColumn(Schema):
    name: str
    role: Literal["target", "frequency", "numeric", "categorical"] | Reason
    detail: str | None
    missing: int
    """Missing cells among the rows examined."""


class Preview(Schema):
    columns: list[PreviewColumn]
    rows: list[list[str | None]]
    """The first ten, as they are written."""
    rows_examined: int
    """The roles come from these first rows. A fit judges by all."""
    id_column: str | None
    read_as: ReadAs
