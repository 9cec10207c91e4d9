"""The parts of a model's analysis."""

import math
import sys
from itertools import combinations
from typing import Any

import numpy as np

from wilks.errors import listed, quoted
from wilks.schemas.base import Notice
from wilks.schemas.parts import (
    Axis,
    BoxM,
    CanonicalPart,
    DiagnosticsPart,
    FunctionsPart,
    MultivariateTest,
    PairTest,
    ScatterPart,
    SelectionPart,
    Split,
    Variances,
)
from wilks.services.describing import analysis_warnings
from wilks.services.figures import decided_tests
from wilks.services.fitted import Fitted
from wilks.stats import diagnostics
from wilks.stats.canonical import Canonical
from wilks.stats.rules import SingularGroupError, classification_functions
from wilks.stats.scatter import log_determinant
from wilks.stats.significance import FTest, chi_square_p

_LOG_RANGE = math.log(sys.float_info.min), math.log(sys.float_info.max)
_MOST_GROUPS_IN_PAIRS = 200


def _frame(model: Fitted, *warnings: Notice) -> dict[str, Any]:
    return {
        "variables": model.analysis.design.names,
        "groups": model.document.groups,
        "warnings": [*analysis_warnings(model.analysis), *warnings],
    }


def scatter_part(model: Fitted) -> ScatterPart:
    scatter = model.analysis.scatter
    n, m, q = scatter.n, scatter.m, scatter.q
    matrices = scatter.sst, scatter.ssw, scatter.ssb
    traces = [float(np.trace(matrix)) for matrix in matrices]
    logs = [
        log_determinant(matrix, most) for matrix, most in zip(matrices, (n - 1, n - q, q - 1), strict=True)
    ]
    logs += [None if log is None else log - m * math.log(n) for log in logs]
    determinants = [
        0.0 if log is None else math.exp(log) if _LOG_RANGE[0] < log < _LOG_RANGE[1] else None for log in logs
    ]
    warnings = []
    if None in logs:
        message = "A determinant is 0, as that of SSB is whenever m > q − 1, so its logarithm is null."
        warnings.append(Notice(code="zero_determinant", message=message))
    if None in determinants:
        message = (
            "A determinant is outside the range of a double, so it is null. See log_generalized_variance."
        )
        warnings.append(Notice(code="determinant_out_of_range", message=message))
    arrays = {
        name: getattr(scatter, name) for name in ("overall_mean", "sst", "ssw", "ssb", "mst", "msw", "msb")
    }
    arrays |= {name: matrix / n for name, matrix in zip("twb", matrices, strict=True)}
    moments = model.analysis.moments
    return ScatterPart(
        **_frame(model, *warnings),
        **{name: array.tolist() for name, array in arrays.items()},
        frequencies=model.document.moments.counts,
        group_means=(moments.origin + moments.means).tolist(),
        total_variance=_variances([*traces, *(trace / n for trace in traces)]),
        generalized_variance=_variances(determinants),
        log_generalized_variance=_variances(logs),
    )


def _variances(six: list[float | None]) -> Variances:
    scatter, covariance = (Split(total=t, within=w, between=b) for t, w, b in (six[:3], six[3:]))
    return Variances(scatter=scatter, covariance=covariance)


def canonical_part(model: Fitted) -> CanonicalPart:
    if (canonical := model.analysis.canonical) is None:
        return CanonicalPart(**_frame(model), axes=[])
    eigenvalues = canonical.eigenvalues.tolist()
    tests = [canonical.test(k) for k in range(len(eigenvalues))]
    total = sum(eigenvalues)
    vectors = {
        name: getattr(canonical, name).T.tolist()
        for name in ("raw", "standardized", "structure", "centroids")
    }
    axes = [
        Axis(
            eigenvalue=eigenvalue,
            total_eigenvalue=eigenvalue / (1 + eigenvalue),
            proportion=eigenvalue / total if total else None,
            cumulative_proportion=sum(eigenvalues[: k + 1]) / total if total else None,
            correlation=math.sqrt(eigenvalue / (1 + eigenvalue)),
            wilks_lambda=math.exp(test.log_lambda),
            chi_square=canonical.bartlett(k),
            df=int(test.df1),
            chi_square_p_value=chi_square_p(canonical.bartlett(k), test.df1),
            constant=constant,
            **{name: columns[k] for name, columns in vectors.items()},
            **fields,
        )
        for k, (eigenvalue, constant, test, fields) in enumerate(
            zip(
                eigenvalues,
                canonical.constants,
                tests,
                decided_tests(tests, model.document.options.alpha),
                strict=True,
            )
        )
    ]
    equal = Notice(
        code="equal_centres", message="The group centres are equal, so the axes have no proportions."
    )
    return CanonicalPart(**_frame(model, *([] if total else [equal])), axes=axes)


def functions_part(model: Fitted) -> FunctionsPart:
    if model.document.decisions.wide:
        return FunctionsPart(**_frame(model), coefficients=None, constants=None)
    coefficients, constants = classification_functions(model.analysis.scatter, model.stakes.priors)
    method = model.document.options.method
    message = f"These are the linear rule's functions. This model classifies by the {method} rule."
    warnings = [] if method == "linear" else [Notice(code="other_rule", message=message)]
    return FunctionsPart(
        **_frame(model, *warnings), coefficients=coefficients.tolist(), constants=constants.tolist()
    )


def diagnostics_part(model: Fitted) -> DiagnosticsPart:
    analysis, groups = model.analysis, model.document.groups
    moments, warnings = analysis.moments, []
    covariances = [
        own / (n - 1) if n > 1 else None for own, n in zip(moments.scatter, moments.counts, strict=True)
    ]
    if single := [label for label, own in zip(groups, covariances, strict=True) if own is None]:
        warnings.append(Notice(code="one_row_group", message=f"{listed(single)}: one row has no covariance."))
    tests = _multivariate(model, analysis.canonical, warnings) if analysis.canonical else {}
    return DiagnosticsPart(
        **_frame(model, *warnings),
        **tests,
        group_covariances=[None if own is None else own.tolist() for own in covariances],
        group_standard_deviations=[
            None if own is None else np.sqrt(np.diag(own)).tolist() for own in covariances
        ],
        pooled_standard_deviations=analysis.scatter.pooled_deviations.tolist(),
        pooled_correlations=diagnostics.pooled_correlations(analysis.scatter).tolist(),
    )


def _multivariate(model: Fitted, canonical: Canonical, warnings: list[Notice]) -> dict[str, Any]:
    """The diagnostics that need an inverse of SSW. Adds the reasons for those that do not exist."""
    distances = diagnostics.squared_distances(canonical).tolist()
    fields: dict[str, Any] = {
        "squared_distances": distances,
        "tolerances": diagnostics.tolerances(canonical.scatter).tolist(),
    }
    for statistic in (diagnostics.pillai, diagnostics.hotelling_lawley, diagnostics.roy):
        value, test = statistic(canonical)
        fields[statistic.__name__] = _approximation(value, test)
        if test.df2 <= 0:
            message = f"{statistic.__name__} has no F approximation with so few rows."
            warnings.append(Notice(code="no_f_approximation", message=message))
    groups = model.document.groups
    try:
        box = diagnostics.box_m(model.analysis.moments)
        p_value = chi_square_p(box.chi_square, box.df)
        fields["box_m"] = BoxM(m=box.m, chi_square=box.chi_square, df=box.df, p_value=p_value)
    except SingularGroupError as error:
        message = f"Box's M is null: the covariance of group {quoted(groups[error.group])} has no inverse."
        warnings.append(Notice(code="no_box_m", message=message))
    if len(groups) > _MOST_GROUPS_IN_PAIRS:
        message = f"Pairwise tests are given for at most {_MOST_GROUPS_IN_PAIRS} groups."
        warnings.append(Notice(code="no_pairwise_tests", message=message))
        return fields
    pairs = list(combinations(range(len(groups)), 2))
    tests = [diagnostics.pairwise_test(canonical.scatter, a, b, distances[a][b]) for a, b in pairs]
    fields["pairwise_tests"] = [
        PairTest(groups=[groups[a], groups[b]], squared_distance=distances[a][b], **test)
        for (a, b), test in zip(pairs, decided_tests(tests, model.document.options.alpha), strict=True)
    ]
    return fields


def _approximation(statistic: float, test: FTest) -> MultivariateTest:
    if test.df2 <= 0:
        return MultivariateTest(statistic=statistic, f=None, df1=test.df1, df2=None, p_value=None)
    return MultivariateTest(statistic=statistic, f=test.f, df1=test.df1, df2=test.df2, p_value=test.p_value)


def selection_part(model: Fitted) -> SelectionPart:
    return SelectionPart(
        method=model.document.options.selection,
        steps=model.document.decisions.steps,
        selected=model.predictors,
        warnings=list(analysis_warnings(model.analysis)),
    )
