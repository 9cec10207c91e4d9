"""What all the schemas share."""

from pydantic import BaseModel, ConfigDict

Vector = list[float]
Matrix = list[list[float]]


class Schema(BaseModel):
    """A NaN is an error here, where pydantic would otherwise write it as null."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True, use_attribute_docstrings=True)


class Notice(Schema):
    """Something to know about a result, such as why a figure is null."""

    code: str
    message: str


class Problem(Schema):
    """A refusal (RFC 9457)."""

    type: str
    title: str
    status: int
    detail: str
    """The cause, and what to do about it."""
    code: str
    """Stable, for programs."""
    line: int | None = None
    """The line of the file or sheet, or the place of the JSON record, from 1."""
    column: str | None = None
    option: str | None = None
    """The option that settles the matter."""
