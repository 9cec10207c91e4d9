"""A fitted model, as the service describes it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from wilks.schemas.accuracy import Validation
from wilks.schemas.base import Notice, Schema
from wilks.schemas.options import FitOptions, MethodName, Priors

Reason = Literal["identifier", "excluded", "empty", "unnamed", "constant", "collinear", "not_selected"]


class FTest(Schema):
    f: float
    df1: float
    df2: float
    f_critical: float
    p_value: float
    log10_p_value: float
    """Holds its digits where `p_value` is too small for a double."""
    reject: bool


class GlobalTest(FTest):
    """That all group centres are equal, by Rao's approximation."""

    wilks_lambda: float
    log_wilks_lambda: float
    a: float
    b: float
    c: float


class VariableTest(FTest):
    variable: str
    scatter_ratio: float
    wilks_lambda: float


class Ignored(Schema):
    column: str
    """A column, or one variable `column=level` of a text column."""
    reason: Reason
    detail: str
    tests: list[VariableTest] = Field(default_factory=list)
    """The F test of each variable of a collinear or unselected column."""


class ReadAs(Schema):
    """How the table was read. What does not apply to its format is null."""

    format: Literal["csv", "json", "jsonl", "xlsx", "parquet", "sav"]
    gzip: bool = False
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool = True
    header_line: int | None = None
    sheet: str | None = None
    missing_values: list[str] = Field(default_factory=list)
    label_case: str | None = None
    units: dict[str, str] = Field(default_factory=dict)
    """The currency sign, percent sign or unit that a column's numbers share."""


class Group(Schema):
    label: str
    count: int
    prior: float


class Sample(Schema):
    rows_read: int
    rows_used: int
    """n. With `frequency`, the sum of the frequencies."""
    rows_unlabelled: int
    rows_incomplete: int
    target: str
    id_column: str | None
    predictors: list[str]
    """The columns that the model needs to classify."""
    variables: list[str]
    groups: list[Group]
    ignored: list[Ignored]
    read_as: ReadAs


class RuleInUse(Schema):
    method: MethodName
    pooling: float | None
    shrinkage: float | None
    tuned: bool


class Model(Schema):
    id: str
    created_at: datetime
    options: FitOptions
    links: dict[str, str]
    sample: Sample
    rule: RuleInUse
    global_test: GlobalTest | None
    variable_tests: list[VariableTest]
    validation: Validation
    warnings: list[Notice]


class ModelBrief(Schema):
    id: str
    created_at: datetime
    target: str
    method: MethodName
    rows_used: int
    group_count: int
    predictor_count: int
    accuracy: float | None
    """By leave-one-out, else by cross-validation."""


class ModelPage(Schema):
    items: list[ModelBrief]
    """Newest first."""
    next: str | None
    """The address of the next page."""


class Merge(Schema, extra="forbid"):
    ids: list[str] = Field(min_length=2, max_length=1000)
    """Ids or aliases. The new model has the first one's options."""
    priors: Priors | None = None
    """Replace the first model's, as when another model brings a new group."""


class AliasTarget(Schema, extra="forbid"):
    id: str


class Alias(Schema):
    name: str
    id: str


class Aliases(Schema):
    items: list[Alias]
