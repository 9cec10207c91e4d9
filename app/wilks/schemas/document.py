"""A model as it is stored and exported. A change here needs a new format number and a migration."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, NonNegativeInt

from wilks.schemas.accuracy import Validation
from wilks.schemas.base import Schema
from wilks.schemas.model import Ignored, ReadAs
from wilks.schemas.options import FitOptions, Share
from wilks.schemas.parts import Step

FORMAT = 1

Packed = Annotated[str, Field(description="Little-endian doubles in row order, as base64.")]


class Stored(Schema):
    model_config = ConfigDict(extra="forbid")


class Column(Stored):
    name: str
    levels: list[str] | None = None
    """Of a text column, sorted. Each has an indicator in the moments, the first too."""


class Source(Stored):
    """What the reading of the base sample found."""

    header: list[str]
    target: str
    frequency: str | None
    id_column: str | None
    ignored: list[Ignored]
    read_as: ReadAs
    rows_read: NonNegativeInt
    rows_unlabelled: NonNegativeInt
    rows_incomplete: NonNegativeInt
    gaps: dict[str, NonNegativeInt]
    """Labelled rows left out for a missing cell, by column."""
    cells_filled: NonNegativeInt
    constants: dict[str, str]
    """The one value of each column that was left out for having no other beside its gaps."""


class StoredMoments(Stored):
    """Of q groups and m variables: one for each numeric column and each level."""

    counts: list[Annotated[int, Field(ge=1, le=2**53)]]
    origin: Packed
    means: Packed
    """q × m, relative to the origin."""
    scatter: Packed
    """The upper triangle of each group's centred cross-products."""


class Decisions(Stored):
    """What the fit chose. Variables are counted without each text column's first level."""

    kept: list[NonNegativeInt]
    collinear: list[NonNegativeInt]
    wide: bool
    steps: list[Step]
    pooling: Share | None
    shrinkage: Share | None


class Sketch(Stored):
    """What the plots need of the rows."""

    bins: Annotated[int, Field(ge=1)]
    ranges: Packed
    """The least and greatest value of each kept variable."""
    histograms: Packed
    """Kept variable × group × bin."""
    score_groups: list[NonNegativeInt]
    scores: Packed
    """At most 2,000 rows in random order, on at most two canonical axes."""


class Document(Stored):
    format: Literal[1]
    id: str
    created_at: datetime
    options: FitOptions
    source: Source
    columns: list[Column]
    groups: list[str]
    moments: StoredMoments
    decisions: Decisions
    validation: Validation
    sketch: Sketch | None
