"""Tests and accuracy figures, from the statistics' types into the replies' fields."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wilks.schemas.accuracy import Cutoff, Score
from wilks.stats.accuracy import Outcomes, Roc, group_accuracy, kappa
from wilks.stats.decision import Stakes
from wilks.stats.significance import FTest, log_p_values

_CUTOFFS = [step / 20 for step in range(1, 20)]
_CURVE_POINTS = 201


def partial_tests(tests: Sequence[FTest]) -> list[dict[str, Any]]:
    """The fields of F tests, but for the decision."""
    logs = (log_p_values(list(tests)) / math.log(10)).tolist()
    return [
        {"f": test.f, "df1": test.df1, "df2": test.df2, "p_value": test.p_value, "log10_p_value": log}
        for test, log in zip(tests, logs, strict=True)
    ]


def decided_tests(tests: Sequence[FTest], alpha: float) -> list[dict[str, Any]]:
    """The fields of F tests at the level `alpha`."""
    critical = {df: FTest(0, *df).critical(alpha) for df in {(test.df1, test.df2) for test in tests}}
    return [
        fields | {"f_critical": (limit := critical[test.df1, test.df2]), "reject": bool(test.f > limit)}
        for test, fields in zip(tests, partial_tests(tests), strict=True)
    ]


def score(outcomes: Outcomes, groups: list[str], stakes: Stakes, positive: int) -> Score:
    """Of at least one decided row."""
    confusion = outcomes.confusion
    n = confusion.sum()
    shares = group_accuracy(confusion)
    present = ~np.isnan(shares)
    roc = outcomes.roc(positive)
    return Score(
        rows=int(n),
        accuracy=np.trace(confusion) / n,
        baseline_accuracy=confusion.sum(axis=1).max() / n,
        kappa=kappa(confusion),
        confusion=confusion.astype(int).tolist(),
        group_accuracy=[None if math.isnan(share) else share for share in shares.tolist()],
        mean_group_accuracy=float(shares[present].mean()),
        prior_weighted_accuracy=float(
            shares[present] @ stakes.priors[present] / stakes.priors[present].sum()
        ),
        mean_cost=None if stakes.costs is None else (confusion * stakes.costs).sum() / n,
        **(_ranking(roc, groups[positive]) if roc else {}),
    )


def _ranking(roc: Roc, positive: str) -> dict[str, Any]:
    positives, negatives = float(roc.hits[-1]), float(roc.alarms[-1])
    cutoffs = []
    for probability in _CUTOFFS:
        hits, alarms = roc.at(probability)
        cutoffs.append(
            Cutoff(
                probability=probability,
                sensitivity=hits / positives,
                specificity=1 - alarms / negatives,
                precision=hits / (hits + alarms) if hits + alarms else None,
                accuracy=(hits + negatives - alarms) / (positives + negatives),
            )
        )
    auc, curve = roc.auc, roc.curve(_CURVE_POINTS).tolist()
    return {
        "positive": positive,
        "auc": auc,
        "gini": 2 * auc - 1,
        "ks": roc.ks,
        "cutoffs": cutoffs,
        "roc": curve,
    }
