"""Fitting a model on a base sample."""

from dataclasses import replace

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.document import Source
from wilks.schemas.options import FitOptions
from wilks.services.analysis import Analysis, Candidates
from wilks.services.base_sample import BaseSample, Passes, read_base_sample
from wilks.services.fitted import Fitted
from wilks.services.sketching import sketch
from wilks.services.summary import Summary
from wilks.services.validating import Validator
from wilks.tables.roles import assign
from wilks.tables.table import Expected


def expected_in_base(options: FitOptions) -> Expected:
    return Expected([options.target] if options.target else [])


def fit(passes: Passes, options: FitOptions) -> Fitted:
    assigned = assign(passes.table, options)
    base = read_base_sample(passes, assigned, options)
    try:
        return _fit(base, options.model_copy(update={"force": assigned.forced}), passes.settings.threads)
    except WilksError as error:
        raise _blaming_gaps(error, base.source) from None


def _blaming_gaps(error: WilksError, source: Source) -> WilksError:
    """A sparse column, such as one of comments, may have cost so many rows that the rest cannot be fitted."""
    most = 2 * source.rows_incomplete >= source.rows_read - source.rows_unlabelled
    if (
        not source.rows_incomplete
        or error.code == "invalid_option"
        or not (most or error.code == "too_few_groups")
    ):
        return error
    worst = sorted(source.gaps, key=lambda name: -source.gaps[name])
    detail = (
        f"{source.rows_incomplete:,} of {source.rows_read:,} rows were left out for gaps in "
        f"{listed(worst, 10)}. Name such columns in exclude; missing=mean fills gaps in numbers. With the "
        f"rows left: {error.detail}"
    )
    return WilksError(error.code, detail, column=worst[0], option="exclude")


def _fit(base: BaseSample, options: FitOptions, threads: int) -> Fitted:
    summary = checked(base.summary, base.source)
    candidates = Candidates(replace(summary, moments=summary.moments.centred()), options)
    choice = candidates.choose(options.method)
    validator = Validator(candidates, base, threads)
    analysis = Analysis(
        candidates, candidates.decisions(choice, validator.method(options.method, choice.kept))
    )
    validation = validator.validate(analysis)
    return Fitted.new(analysis, base.source, validation, sketch(analysis, validator.sample, options.seed))


def checked(summary: Summary | None, source: Source) -> Summary:
    """Refuses a sample without groups to tell apart, or without a predictor."""
    target = quoted(source.target)
    if summary is None or len(summary.groups) < 2:
        found = f"only the group {listed(summary.groups)}" if summary else "no group"
        detail = f"{target} has {found} among the rows used, and two are needed. Check target."
        if source.rows_unlabelled:
            detail += f" {source.rows_unlabelled} of {source.rows_read} rows have no label."
        raise WilksError("too_few_groups", detail, column=source.target, option="target")
    n, q = int(summary.moments.counts.sum()), len(summary.groups)
    if q == n or (n >= 20 and q > 0.9 * n):
        detail = (
            f"{target} has {q} different values in {n} rows, so it looks like an id or a measurement. Name "
            "the column that holds the groups, and send several rows of each."
        )
        raise WilksError("too_many_groups", detail, column=source.target, option="target")
    if not summary.columns:
        why = "".join(f" {quoted(left.column)}: {left.detail}" for left in source.ignored[:5])
        detail = (
            f"The table has no predictor beside {target}. Send at least one, and check the delimiter.{why}"
        )
        raise WilksError("no_predictors", detail, option="predictors")
    return summary
