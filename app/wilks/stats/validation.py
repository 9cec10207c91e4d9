"""Accuracy of a rule on the base sample: as fitted, without each row, and without each fold."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from wilks.stats.accuracy import Outcomes
from wilks.stats.arrays import Floats, Indices, take_rows
from wilks.stats.decision import Posterior, Stakes
from wilks.stats.folds import FOLDS, Batches, Folds
from wilks.stats.leave_one_out import leave_one_out
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, Rule, SingularGroupError, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.training import Recipe, choose_variables

_Decided = tuple[Indices, Indices, Posterior]
Mapper = Callable[[Callable[[Any], list[_Decided]], Iterable[Any]], Iterable[list[_Decided]]]
"""Like `map`, but free to use threads."""


def reclassify(
    rule: Rule, counts: Floats, batches: Batches, stakes: Stakes, leave_out: bool, each: Mapper = map
) -> tuple[Outcomes, Outcomes | None]:
    """Resubstitution, and if asked leave-one-out, of rows that hold the rule's variables."""

    def decide(batch: tuple[Floats, Indices]) -> list[_Decided]:
        x, groups = batch
        distances = rule.distances(x)
        found = [(distances.differs, rule.log_determinants)]
        if leave_out:
            found.append(leave_one_out(rule, counts, x, groups, distances.total))
        return [_decided(groups, stakes, *own) for own in found]

    fitted, left_out = Outcomes(len(counts)), Outcomes(len(counts))
    for decisions in each(decide, batches()):
        for outcomes, decided in zip((fitted, left_out), decisions, strict=False):
            outcomes.add(*decided)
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
                outcomes.add(*_decided(groups[inside], stakes, distances.differs, rule.log_determinants))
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


def _decided(groups: Indices, stakes: Stakes, distances: Floats, logs: Floats) -> _Decided:
    posterior = stakes.posterior(distances, logs)
    return groups, stakes.choose(posterior), posterior
