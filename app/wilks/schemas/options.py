"""The options of the routes that take rows. They come from the query, form fields, or JSON beside `rows`."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar

import orjson
from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.base import Schema

_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}
_MOST_ERRORS = 5


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not true or false")
    return value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_words(value: Any) -> Any:
    value = _as_list(value)
    return (
        [word.strip() for item in value for word in str(item).split(",")]
        if isinstance(value, list)
        else value
    )


def _as_mapping(value: Any) -> Any:
    return orjson.loads(value) if isinstance(value, str) and value.lstrip().startswith("{") else value


def _named(names: Mapping[str, str]) -> BeforeValidator:
    return BeforeValidator(lambda value: names.get(value.lower(), value) if isinstance(value, str) else value)


_Number = BeforeValidator(_no_boolean)
Share = Annotated[float, Field(ge=0, le=1), _Number]
Threshold = Annotated[float, Field(ge=0, le=1e100), _Number]
Count = Annotated[int, Field(ge=1, le=1_000_000), _Number]
Names = Annotated[list[str], BeforeValidator(_as_list)]
Weight = Annotated[float, Field(ge=1e-100, le=1e100), _Number]
Priors = Annotated[Literal["proportional", "equal"] | dict[str, Weight], BeforeValidator(_as_mapping)]
Costs = Annotated[dict[str, dict[str, Threshold]], BeforeValidator(_as_mapping)]
MethodName = Literal["linear", "quadratic", "naive_bayes", "regularized"]
Extra = Literal["scores", "distances", "typicality", "contributions"]


class ReadOptions(Schema):
    """How to read the table. What is not given is found from the file."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    encoding: str | None = None
    """Of text without a byte-order mark, such as `cp1252`. Default: the `charset`, else UTF-8."""
    delimiter: Annotated[str, Field(pattern=r"^[\t !#-,/:-@\\^|~]$"), _named(_DELIMITER_NAMES)] | None = None
    """One sign, or `comma`, `semicolon`, `tab`, `bar`, or `space` for runs of spaces."""
    decimal: Annotated[Literal[".", ","], _named({"point": ".", "comma": ","})] | None = None
    """The decimal mark: `.` or `,`, or `point` or `comma`."""
    header: bool | None = None
    """`false` if the table has no header: its columns are V1, V2, … `true` if the header looks like data."""
    header_line: Count | None = None
    """The line where the table starts, from 1."""
    sheet: str | None = None
    """A workbook's sheet, by name or by number from 1."""
    missing_values: Names | None = None
    """Replaces the words that mean a missing cell. An empty cell is always missing."""
    label_case: Literal["keep", "fold"] | None = None
    """Whether labels that differ only in letter case are different (`keep`) or the same (`fold`)."""


class DecisionOptions(ReadOptions):
    """How probabilities become a class. Given at the fit, these are the model's defaults."""

    priors: Priors | None = None
    """`proportional` (the default), `equal`, or a weight for each label."""
    costs: Costs | None = None
    """`{true label: {assigned label: cost}}`. An error that is not named costs 1."""
    min_probability: Share | None = None
    """A row whose class has a lower probability is left undecided."""


class FitOptions(DecisionOptions):
    target: str | None = None
    """The column that holds the groups. Required."""
    predictors: Names | None = None
    """Use only these columns."""
    exclude: Names = Field(default_factory=list)
    """Leave these columns out."""
    categorical: Names = Field(default_factory=list)
    """Columns whose numbers are codes."""
    id_column: str | None = None
    """The column that names the rows."""
    frequency: str | None = None
    """A column of whole numbers: how many rows each row stands for."""
    missing: Literal["drop", "mean", "error"] = "drop"
    """What a missing predictor does: drop the row, take the variable's mean, or refuse the table."""
    alpha: Annotated[float, Field(ge=1e-15, le=0.999), _Number] = 0.05
    """The level of the tests."""
    method: MethodName = "linear"
    """The classification rule."""
    pooling: Share | None = None
    """For `regularized`: 0 keeps each group's covariance, 1 pools them. Tuned when not given."""
    shrinkage: Share | None = None
    """For `regularized`: 0 keeps the correlations, 1 drops them. Tuned when not given."""
    selection: Literal["none", "stepwise", "forward", "backward"] = "none"
    """How to select columns."""
    p_enter: Share | None = None
    """The largest p with which a column enters. Default 0.15."""
    p_stay: Share | None = None
    """The largest p with which a column stays. Default 0.15."""
    f_enter: Threshold | None = None
    """Instead of p: the least F with which a column enters. 3.84 when only `f_remove` is given."""
    f_remove: Threshold | None = None
    """Instead of p: the F under which a column leaves. 2.71 when only `f_enter` is given."""
    force: Names = Field(default_factory=list)
    """Columns that the selection must keep."""
    max_predictors: Count | None = None
    """The most columns that the selection may keep."""
    validation: Literal["sample", "all"] = "sample"
    """Validate on a sample of at most 50,000 rows, or on all of them."""
    cross_validation: bool = False
    """Add 10-fold cross-validation to a fit that would not need it."""
    compare: bool = False
    """Cross-validate all four rules on the same folds."""
    positive: str | None = None
    """Of two groups, the one that the cut-offs detect. Default: the second."""
    seed: Annotated[int, Field(ge=0, lt=2**32), _Number] = 0
    """Of the folds and the sample."""

    @property
    def tuned(self) -> bool:
        return self.method == "regularized" and None in (self.pooling, self.shrinkage)

    @property
    def by_f(self) -> bool:
        return self.f_enter is not None or self.f_remove is not None

    @property
    def thresholds(self) -> tuple[float, float]:
        """To enter and to stay: F values if `by_f`, else p values."""
        if self.by_f:
            return _or(self.f_enter, 3.84), _or(self.f_remove, 2.71)
        return _or(self.p_enter, 0.15), _or(self.p_stay, 0.15)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if (
            self.method != "regularized"
            and not self.compare
            and (self.pooling, self.shrinkage) != (None, None)
        ):
            raise ValueError("pooling and shrinkage need method=regularized")
        by_p = (self.p_enter, self.p_stay) != (None, None)
        if self.selection == "none" and (by_p or self.by_f or self.force or self.max_predictors):
            raise ValueError(
                "thresholds, force and max_predictors need selection=stepwise, forward or backward"
            )
        if by_p and self.by_f:
            raise ValueError("give p_enter and p_stay, or f_enter and f_remove, not both kinds")
        enter, stay = self.thresholds
        if self.selection == "stepwise" and (enter < stay if self.by_f else enter > stay):
            low, high = ("f_remove", "f_enter") if self.by_f else ("p_enter", "p_stay")
            raise ValueError(
                f"{low} ({max(enter, stay)}) may not exceed {high} ({min(enter, stay)}); give both"
            )
        if self.max_predictors and len(self.force) > self.max_predictors:
            raise ValueError("force names more columns than max_predictors allows")
        return self


class ScoringOptions(DecisionOptions):
    """What classifying and evaluating share."""

    axes: Count | None = None
    """Classify on the first canonical axes only. For the linear rule."""
    id_column: str | None = None
    """The column to return as the rows' ids. Default: the model's."""


class ClassifyOptions(ScoringOptions):
    include: Annotated[list[Extra], BeforeValidator(_as_words)] = Field(default_factory=list)
    """More figures for each row."""
    min_typicality: Share = 1e-6
    """A row with a lower chi-square probability under every group is flagged. 0 flags none."""
    format: Literal["json", "csv"] | None = None
    """Of the reply. Default: by the Accept header, else JSON."""


class EvaluateOptions(ScoringOptions):
    target: str | None = None
    """The column that holds the true groups. Default: the model's."""
    positive: str | None = None
    """Of two groups, the one that the cut-offs detect. Default: the model's."""


def _or(value: float | None, default: float) -> float:
    return default if value is None else value


S = TypeVar("S", bound=Schema)


def gather(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Options by name. A name that comes with several values has the list of them."""
    options: dict[str, Any] = {}
    for name, value in pairs:
        if name in options and options[name] != value:
            value = [
                item
                for part in (options[name], value)
                for item in (part if isinstance(part, list) else [part])
            ]
        options[name] = value
    return options


def parse(kind: type[S], values: Any) -> S:
    """Validates options, and refuses in words that do not echo the input."""
    try:
        parsed: S = _defaults(kind) if values == {} else kind.model_validate(values)
        return parsed
    except ValidationError as error:
        errors = error.errors(include_url=False, include_input=False)
    first = str(errors[0]["loc"][0]) if errors[0]["loc"] else None
    if unknown := [str(e["loc"][0]) for e in errors if e["type"] == "extra_forbidden"]:
        known = ", ".join(sorted(kind.model_fields))
        raise WilksError(
            "invalid_option", f"No such option here: {listed(unknown)}. The options are {known}."
        )
    raise WilksError("invalid_option", explain(errors), option=first)


@cache
def _defaults(kind: type[Schema]) -> Any:
    return kind.model_validate({})


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's errors as one sentence."""
    said = []
    for error in list(errors)[:_MOST_ERRORS]:
        place = ".".join(str(part) for part in error["loc"] if "[" not in str(part))
        message = error["msg"].removeprefix("Value error, ")
        said.append(f"{quoted(place)}: {message}" if place else message)
    return "; ".join(said) + "."
