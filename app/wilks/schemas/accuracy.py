"""Accuracy figures."""

from pydantic import NonNegativeInt

from wilks.schemas.base import Matrix, Notice, Schema
from wilks.schemas.classification import RowNotice
from wilks.schemas.options import MethodName


class Cutoff(Schema):
    """What happens when a row is called positive from this probability up."""

    probability: float
    sensitivity: float
    specificity: float
    precision: float | None
    """Null when no row is called positive."""
    accuracy: float


class Score(Schema):
    rows: int
    accuracy: float
    baseline_accuracy: float
    """Of always answering the largest group."""
    kappa: float | None
    confusion: list[list[NonNegativeInt]]
    """True group by row, assigned group by column."""
    group_accuracy: list[float | None]
    mean_group_accuracy: float
    prior_weighted_accuracy: float
    mean_cost: float | None = None
    """Per row, when `costs` are given."""
    positive: str | None = None
    """This and the figures below are for two groups."""
    auc: float | None = None
    gini: float | None = None
    ks: float | None = None
    cutoffs: list[Cutoff] | None = None
    roc: Matrix | None = None
    """Points of the curve, as [1 − specificity, sensitivity]."""


class Comparison(Schema):
    method: MethodName
    cross_validation: Score | None
    reason: str | None = None
    """Why the rule cannot be fitted on this sample."""


class Validation(Schema):
    sampled: bool = False
    """Whether the figures come from a uniform sample of the rows."""
    resubstitution: Score | None = None
    leave_one_out: Score | None = None
    cross_validation: Score | None = None
    comparison: list[Comparison] | None = None

    @property
    def held_out(self) -> Score | None:
        """The estimate to trust for new rows."""
        return self.leave_one_out or self.cross_validation


class Misclassified(Schema):
    row: int
    id: str | None
    label: str
    assigned: str
    probability: float
    """Of the assigned group."""


class Evaluation(Score):
    model_id: str
    groups: list[str]
    rows_read: int
    rows_unlabelled: int
    rows_undecided: int
    rows_unusable: int
    """Rows with a problem: a missing or unreadable value, an unseen level or label."""
    misclassified: list[Misclassified]
    """The first 1,000."""
    problems: list[RowNotice]
    """The first 1,000."""
    warnings: list[Notice]
