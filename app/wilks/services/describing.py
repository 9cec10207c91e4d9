"""A model as the service describes it: the sample, the tests, and what the user should know."""

import math
from collections.abc import Iterator

import numpy as np

from wilks.errors import listed, quoted
from wilks.schemas.base import Notice
from wilks.schemas.model import GlobalTest, Group, Ignored, Model, Reason, RuleInUse, Sample, VariableTest
from wilks.services.analysis import Analysis, Candidates
from wilks.services.figures import decided_tests
from wilks.services.fitted import Fitted
from wilks.services.validating import FEWEST_SAMPLED
from wilks.stats import rank
from wilks.stats.significance import scatter_ratios, variable_test

_LINKS = (
    "classify",
    "evaluate",
    "scatter",
    "canonical",
    "functions",
    "diagnostics",
    "selection",
    "report",
    "rows",
    "export",
)


def describe(model: Fitted) -> Model:
    document, analysis = model.document, model.analysis
    source, options, decisions = document.source, document.options, document.decisions
    tests = _variable_tests(analysis.candidates)
    home = f"/v1/models/{model.id}"
    return Model(
        id=model.id,
        created_at=document.created_at,
        options=options,
        links={"self": home} | {name: f"{home}/{name}" for name in _LINKS},
        sample=Sample(
            rows_read=source.rows_read,
            rows_used=analysis.scatter.n,
            rows_unlabelled=source.rows_unlabelled,
            rows_incomplete=source.rows_incomplete,
            target=source.target,
            id_column=source.id_column,
            predictors=model.predictors,
            variables=analysis.design.names,
            groups=[
                Group(label=label, count=count, prior=prior)
                for label, count, prior in zip(
                    document.groups, document.moments.counts, model.stakes.priors, strict=True
                )
            ],
            ignored=_ignored(model, tests),
            read_as=source.read_as,
        ),
        rule=RuleInUse(
            method=options.method,
            pooling=decisions.pooling,
            shrinkage=decisions.shrinkage,
            tuned=options.tuned,
        ),
        global_test=_global_test(analysis),
        variable_tests=[tests[j] for j in decisions.kept],
        validation=document.validation,
        warnings=[*_sample_warnings(model), *analysis_warnings(analysis), *_accuracy_warnings(model)],
    )


def _global_test(analysis: Analysis) -> GlobalTest | None:
    if analysis.canonical is None:
        return None
    test = analysis.canonical.test()
    return GlobalTest(
        wilks_lambda=math.exp(test.log_lambda),
        log_wilks_lambda=test.log_lambda,
        a=test.a,
        b=test.b,
        c=test.c,
        **decided_tests([test], analysis.candidates.options.alpha)[0],
    )


def _variable_tests(candidates: Candidates) -> dict[int, VariableTest]:
    """By candidate variable, for those that have one."""
    ratios = {
        j: ratio
        for j, ratio in enumerate(scatter_ratios(candidates.scatter).tolist())
        if not math.isnan(ratio)
    }
    tests = decided_tests(
        [variable_test(candidates.scatter, r) for r in ratios.values()], candidates.options.alpha
    )
    return {
        j: VariableTest(
            variable=candidates.design.names[j], scatter_ratio=ratio, wilks_lambda=1 / (1 + ratio), **test
        )
        for (j, ratio), test in zip(ratios.items(), tests, strict=True)
    }


def _ignored(model: Fitted, tests: dict[int, VariableTest]) -> list[Ignored]:
    """In the file's order. A text column that is partly kept is listed by variable."""
    candidates, source = model.analysis.candidates, model.document.source
    design, kept = candidates.design, set(model.document.decisions.kept)
    collinear = _collinear(model.analysis)
    varies = rank.varying(candidates.scatter)
    found = {entry.column: [entry] for entry in source.ignored}

    def entry(name: str, variables: list[int]) -> Ignored:
        reason: Reason
        if not varies[variables].any():
            reason, detail = "constant", "All its values are equal."
        elif all(j in collinear for j in variables):
            partners = sorted({other for j in variables for other in collinear[j]})
            reason, detail = "collinear", f"It is a linear function of {candidates.named(partners)}."
        else:
            reason, detail = "not_selected", "The selection left it out."
        own = [] if reason == "constant" else [tests[j] for j in variables if j in tests]
        return Ignored(column=name, reason=reason, detail=detail, tests=own)

    for column in model.document.columns:
        variables = design.by_column.get(column.name, [])
        if kept.isdisjoint(variables):
            found[column.name] = [entry(column.name, variables)]
        else:
            found[column.name] = [entry(design.names[j], [j]) for j in variables if j not in kept]
    return [entry for name in source.header for entry in found.get(name, ())]


def _collinear(analysis: Analysis) -> dict[int, list[int]]:
    """The variables that each collinear one depends on."""
    if not (dependent := analysis.decisions.collinear):
        return {}
    scatter, given = analysis.candidates.scatter, analysis.kept
    if analysis.candidates.options.selection == "backward":
        given = np.setdiff1d(np.flatnonzero(rank.varying(scatter)), dependent)
    partners = rank.dependencies(scatter.sst, given, np.array(dependent))
    return {j: others.tolist() for j, others in zip(dependent, partners, strict=True)}


def analysis_warnings(analysis: Analysis) -> Iterator[Notice]:
    """What holds for every test of the model."""
    if not len(analysis.kept):
        message = (
            "No column passed the selection, so there are no tests and the model answers with the priors."
        )
        yield Notice(code="nothing_selected", message=message)
    elif analysis.why_no_axes:
        message = (
            f"The tests of all variables together and the canonical axes are null: {analysis.why_no_axes}."
        )
        yield Notice(code="wide_sample", message=message)
    elif analysis.candidates.options.selection != "none":
        message = (
            "The variables were selected on these rows, so the tests are optimistic: p-values are too small."
        )
        yield Notice(code="optimistic_tests", message=message)


def _sample_warnings(model: Fitted) -> Iterator[Notice]:
    source = model.document.source
    if source.rows_incomplete:
        worst = sorted(source.gaps, key=lambda name: -source.gaps[name])[:10]
        gaps = ", ".join(f"{quoted(name)} ({source.gaps[name]:,})" for name in worst)
        message = (
            f"{source.rows_incomplete:,} of {source.rows_read:,} rows were left out for missing values in "
            f"{gaps}."
        )
        yield Notice(code="incomplete_rows", message=message)
    if source.cells_filled:
        message = (
            f"Missing cells took their variable's mean ({source.cells_filled:,} of them), which understates "
            "the scatter."
        )
        yield Notice(code="filled_cells", message=message)
    counts = zip(model.document.groups, model.document.moments.counts, strict=True)
    if tiny := [label for label, count in counts if count <= 2]:
        message = f"These groups have only one or two rows: {listed(tiny)}. Check that no label is mistyped."
        yield Notice(code="tiny_groups", message=message)


def _accuracy_warnings(model: Fitted) -> Iterator[Notice]:
    validation = model.document.validation
    if (score := validation.held_out) is None:
        message = (
            "The accuracy figures and the plots of rows need the old rows, which are not kept. Use evaluate."
        )
        yield Notice(code="rows_not_kept", message=message)
        return
    if validation.sampled:
        message = (
            f"The accuracy figures come from a random sample of {score.rows:,} rows. validation=all takes "
            "all."
        )
        sizes = zip(model.document.groups, map(sum, score.confusion), strict=True)
        if few := [label for label, size in sizes if size < FEWEST_SAMPLED]:
            message += (
                f" It has under {FEWEST_SAMPLED} rows of {listed(few)}, so their figures are rough or null."
            )
        yield Notice(code="sampled_validation", message=message)
    if validation.leave_one_out is None:
        message = (
            "leave_one_out is null: it flatters a rule that was selected or tuned, and the regularized "
            "rule has no closed form for it. cross_validation repeats the whole fit in every fold."
        )
        yield Notice(code="no_leave_one_out", message=message)
    if score.accuracy <= score.baseline_accuracy:
        message = (
            f"On rows that it has not seen, the rule is right {score.accuracy:.1%} of the time. Always "
            f"answering the largest group gives {score.baseline_accuracy:.1%}."
        )
        yield Notice(code="no_better_than_baseline", message=message)
