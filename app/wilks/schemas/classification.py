"""The reply to a classification."""

from wilks.schemas.base import Notice, Schema, Vector


class RowNotice(Notice):
    row: int
    """From 0."""


class Classification(Schema):
    """One entry for each input row, in input order. A row that cannot be classified has nulls."""

    model_id: str
    groups: list[str]
    ids: list[str | None] | None = None
    """There when the input has the id column."""
    labels: list[str | None]
    probabilities: list[Vector | None]
    """In the order of `groups`."""
    scores: list[Vector | None] | None = None
    """On the canonical axes."""
    distances: list[Vector | None] | None = None
    """Squared Mahalanobis distances to each group."""
    typicality: list[float | None] | None = None
    """The chi-square probability of the row under its group."""
    predictors: list[str] | None = None
    """The columns of `contributions`."""
    contributions: list[Vector | None] | None = None
    """Each column's share of the log odds of the row's group over `runner_up`."""
    runner_up: list[str | None] | None = None
    problems: list[RowNotice]
    """The rows without a label, and why."""
    warnings: list[RowNotice]
    """Rows that have a label but lie far from every group."""
