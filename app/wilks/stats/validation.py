"""Accuracy of a rule on the base sample: as fitted, without each row, and without each fold."""

from collections.abc import Sequence

import numpy as np

from wilks.stats.accuracy import Outcomes
from wilks.stats.arrays import Floats, Indices, take_rows
from wilks.stats.decision import Stakes
from wilks.stats.folds import FOLDS, Batches, Folds
from wilks.stats.leave_one_out import leave_one_out
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, Rule, SingularGroupError, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.training import Recipe, choose_variables


def reclassify(
    rule: Rule, counts: Floats, batches: Batches, stakes: Stakes, leave_out: bool
) -> tuple[Outcomes, Outcomes | None]:
    """Resubstitution, and if asked leave-one-out, of rows that hold the rule's variables."""
    fitted, left_out = Outcomes(len(counts)), Outcomes(len(counts))
    for x, groups in batches():
        distances = rule.distances(x)
        _record(fitted, groups, stakes, distances.differs, rule.log_determinants)
        if leave_out:
            _record(left_out, groups, stakes, *leave_one_out(rule, counts, x, groups, distances.total))
    return fitted, left_out if leave_out else None


def cross_validate(folds: Folds, recipe: Recipe, methods: Sequence[Method], stakes: Stakes) -> Outcomes:
    """Classifies each fold by its one of `methods`, choosing the variables anew without the fold."""
    rules = []
    for fold in range(FOLDS):
        moments = folds.training(fold)
        kept = choose_variables(Scatter.of(moments), recipe, strict=False).kept
        rules.append(_fold_rule(moments, kept, methods[fold]))
    outcomes = Outcomes(len(stakes.priors))
    for x, groups, dealt in folds:
        for fold, (kept, rule) in enumerate(rules):
            if len(inside := np.flatnonzero(dealt == fold)):
                distances = rule.distances(take_rows(x[:, kept], inside))
                _record(outcomes, groups[inside], stakes, distances.differs, rule.log_determinants)
    return outcomes


def _fold_rule(moments: Moments, kept: Indices, method: Method) -> tuple[Indices, Rule]:
    """The rule, without the variables that make a group singular here, as a rare level does.

    A group that has too few rows for a covariance gets probability 0.
    """
    while True:
        try:
            return kept, fit_rule(moments.take(kept), method)
        except SingularGroupError as error:
            if moments.counts[error.group] <= (1 if method.name == "naive_bayes" else len(kept)):
                return kept, fit_rule(moments.take(kept), method, strict=False)
            kept = np.delete(kept, error.variable)


def _record(outcomes: Outcomes, groups: Indices, stakes: Stakes, distances: Floats, logs: Floats) -> None:
    posterior = stakes.posterior(distances, logs)
    outcomes.add(groups, stakes.choose(posterior), posterior)
