"""The parts of a model's analysis. Matrices are lists of rows, in the order of `variables` and `groups`."""

from typing import Literal

from wilks.schemas.base import Matrix, Notice, Schema, Vector
from wilks.schemas.model import FTest


class Part(Schema):
    variables: list[str]
    groups: list[str]
    warnings: list[Notice]


class Split(Schema):
    total: float | None
    within: float | None
    between: float | None


class Variances(Schema):
    scatter: Split
    covariance: Split


class ScatterPart(Part):
    frequencies: list[int]
    group_means: Matrix
    overall_mean: Vector
    sst: Matrix
    ssw: Matrix
    ssb: Matrix
    mst: Matrix
    msw: Matrix
    msb: Matrix
    t: Matrix
    w: Matrix
    b: Matrix
    total_variance: Variances
    """Traces."""
    generalized_variance: Variances
    """Determinants; null outside the range of a double."""
    log_generalized_variance: Variances
    """Their natural logarithms; null where the determinant is 0."""


class Axis(FTest):
    """A canonical axis. The tests are of this axis and those after it."""

    eigenvalue: float
    """Of W⁻¹B."""
    total_eigenvalue: float
    """Of T⁻¹B: the squared canonical correlation."""
    proportion: float | None
    cumulative_proportion: float | None
    correlation: float
    wilks_lambda: float
    chi_square: float
    df: int
    chi_square_p_value: float
    constant: float
    raw: Vector
    standardized: Vector
    structure: Vector
    centroids: Vector


class CanonicalPart(Part):
    axes: list[Axis]


class FunctionsPart(Part):
    coefficients: Matrix | None
    """Group by row."""
    constants: Vector | None


class MultivariateTest(Schema):
    statistic: float
    f: float | None
    df1: float
    df2: float | None
    p_value: float | None


class BoxM(Schema):
    m: float
    chi_square: float
    df: int
    p_value: float


class PairTest(FTest):
    groups: list[str]
    squared_distance: float


class DiagnosticsPart(Part):
    pillai: MultivariateTest | None = None
    hotelling_lawley: MultivariateTest | None = None
    roy: MultivariateTest | None = None
    box_m: BoxM | None = None
    squared_distances: Matrix | None = None
    """Between the group centres."""
    pairwise_tests: list[PairTest] | None = None
    group_covariances: list[Matrix | None]
    group_standard_deviations: list[Vector | None]
    pooled_standard_deviations: Vector
    pooled_correlations: Matrix
    tolerances: Vector | None = None
    """1 − R² of each variable on the others, within the groups."""


class Step(Schema):
    action: Literal["enter", "remove"]
    column: str
    forced: bool
    partial_lambda: float
    f: float
    df1: float
    df2: float
    p_value: float
    log10_p_value: float
    wilks_lambda: float
    """Of the model after this step."""


class SelectionPart(Schema):
    method: Literal["none", "stepwise", "forward", "backward"]
    steps: list[Step]
    selected: list[str]
    warnings: list[Notice]
