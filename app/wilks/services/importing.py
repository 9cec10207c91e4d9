"""An exported model as input: nothing in it is trusted until it has been checked."""

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import chain
from typing import Any

import numpy as np
from pydantic import ValidationError

from wilks.errors import WilksError
from wilks.schemas.accuracy import Score
from wilks.schemas.document import Document
from wilks.schemas.options import explain
from wilks.services.describing import describe
from wilks.services.fitted import Fitted, check_format, new_id
from wilks.services.fitting import checked
from wilks.services.packing import unpack
from wilks.services.stakes import positive_group
from wilks.services.summary import within_limits
from wilks.settings import Settings
from wilks.stats import rank
from wilks.stats.moments import Moments
from wilks.stats.scatter import log_determinant
from wilks.tables.labels import in_order
from wilks.tables.numbers import LARGEST


def import_model(content: Any, settings: Settings) -> Fitted:
    """The model of a parsed export, under a new id."""
    if isinstance(content, dict):
        check_format(content.get("format"))
    try:
        document = Document.model_validate(content)
    except ValidationError as error:
        raise _invalid(explain(error.errors(include_url=False, include_input=False))) from None
    within_limits(document.groups, document.columns, settings)
    try:
        _check_names(document)
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            model = Fitted.of(document.model_copy(update={"id": new_id(), "created_at": datetime.now(UTC)}))
            _check_moments(checked(model.summary, document.source).moments)
            _check_decisions(model)
            _check_records(model)
            describe(model)
    except (ValueError, ArithmeticError) as error:
        raise _invalid(f"{str(error).splitlines()[0]}.") from None
    return model


def _invalid(cause: str) -> WilksError:
    return WilksError(
        "invalid_model", f"This is not a sound export of a model: {cause} Send an export unchanged."
    )


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def _check_names(document: Document) -> None:
    names, source = [column.name for column in document.columns], document.source
    roles = [*names, source.target, *filter(None, [source.frequency])]
    _require(len(set(roles)) == len(roles), "a column has two roles")
    _require(len(set(source.header)) == len(source.header), "the header repeats a name")
    _require(set(roles) <= set(source.header), "a column is not in the header")
    for labels in (document.groups, *(c.levels for c in document.columns if c.levels is not None)):
        _require(labels and labels == in_order(set(labels)), "labels are missing, repeated or out of order")


def _check_moments(moments: Moments) -> None:
    _require(moments.counts.sum() <= 2**53, "the counts are too large")
    _require(
        max(np.abs(moments.origin).max(), np.abs(moments.means).max()) <= 2 * LARGEST, "a mean is too large"
    )
    for scatter, count in zip(moments.scatter, moments.counts, strict=True):
        variances = np.diag(scatter)
        _require(
            ((variances >= 0) & (variances <= 4 * (count - 1) * LARGEST**2)).all(), "a variance is impossible"
        )
        scale = np.where(variances > 0, np.sqrt(variances), 1e-150)
        try:
            np.linalg.cholesky(scatter / scale / scale[:, None] + 1e-6 * np.eye(len(scale)))
        except np.linalg.LinAlgError:
            raise ValueError("a scatter matrix is not positive semidefinite") from None


def _check_decisions(model: Fitted) -> None:
    """They stay as stored, since another version might break a tie otherwise, but they must be possible."""
    decisions, analysis = model.document.decisions, model.analysis
    candidates = analysis.candidates
    scatter, method = candidates.scatter, candidates.options.method
    named = decisions.kept + decisions.collinear
    _require(
        len(set(named)) == len(named) and decisions.kept == sorted(decisions.kept), "a variable is repeated"
    )
    _require(
        max(named, default=0) < scatter.m and rank.varying(scatter)[named].all(), "a variable does not exist"
    )
    _require(
        decisions.wide == (len(decisions.kept) > scatter.n - scatter.q), "the variables do not fit the rows"
    )
    _require(not decisions.wide or method in ("regularized", "naive_bayes"), "the rule needs fewer variables")
    _require(
        (None in (decisions.pooling, decisions.shrinkage)) != (method == "regularized"), "the rule is unclear"
    )
    _require(
        len(rank.varying_within(scatter, analysis.kept, strict=False)) == len(analysis.kept),
        "a variable is flat",
    )
    _require(
        decisions.wide or log_determinant(analysis.scatter.ssw, scatter.n) is not None, "SSW has no inverse"
    )
    _require(
        all(step.column in candidates.design.by_column for step in decisions.steps), "a step names no column"
    )
    _check_shares(
        x for step in decisions.steps for x in (step.wilks_lambda, step.partial_lambda, step.p_value)
    )
    candidates.recipe(method)
    positive_group(model.document.groups, candidates.options.positive)
    _require(np.isfinite(analysis.rule.whitening).all(), "the rule cannot be computed")


def _check_records(model: Fitted) -> None:
    """What was taken from the rows can only be checked for its shape."""
    validation, sketch = model.document.validation, model.document.sketch
    q, m = len(model.document.groups), len(model.analysis.design)
    scores = [validation.resubstitution, validation.leave_one_out, validation.cross_validation]
    for score in filter(None, scores + [entry.cross_validation for entry in validation.comparison or ()]):
        _check_score(score, q)
    if sketch:
        _require((np.abs(unpack(sketch.ranges, m, 2)) <= LARGEST).all(), "a range is too wide")
        _require((unpack(sketch.histograms, m, q, sketch.bins) >= 0).all(), "a histogram is negative")
        axes = min(2, m, q - 1) if model.analysis.canonical else 0
        _require(
            (np.abs(unpack(sketch.scores, len(sketch.score_groups), axes)) <= LARGEST).all(),
            "a score is too large",
        )
        _require(max(sketch.score_groups, default=0) < q, "a score has no group")


def _check_score(score: Score, q: int) -> None:
    _require(
        {len(score.confusion), len(score.group_accuracy), *map(len, score.confusion)} == {q},
        "a confusion matrix has the wrong size",
    )
    _require(0 < score.rows == sum(map(sum, score.confusion)) <= 2**53, "a confusion matrix does not add up")
    _require(all(len(point) == 2 for point in score.roc or ()), "a ROC curve has no pairs")
    shares: list[float | None] = [
        score.accuracy,
        score.baseline_accuracy,
        score.mean_group_accuracy,
        score.prior_weighted_accuracy,
    ]
    shares += [*score.group_accuracy, score.auc, score.ks, *chain.from_iterable(score.roc or ())]
    _check_shares(shares + [share for cutoff in score.cutoffs or () for _, share in cutoff])


def _check_shares(shares: Iterable[float | None]) -> None:
    _require(
        all(share is None or abs(share - 0.5) <= 0.5 + 1e-6 for share in shares), "a share is outside 0 to 1"
    )
