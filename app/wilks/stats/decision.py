"""From distances to probabilities and classes, the same way for every rule."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import special

from wilks.stats.arrays import Floats, Indices
from wilks.stats.rules import Rule

_TIE = 1e-12


@dataclass(frozen=True)
class Posterior:
    """`scores` (n, q) are log probabilities but for a constant in each row, whose largest score is 0."""

    scores: Floats
    probabilities: Floats


@dataclass(frozen=True)
class Stakes:
    """`priors` (q), and the `costs` (q, q) of each assigned group (column) for each true one (row)."""

    priors: Floats
    costs: Floats | None = None

    @cached_property
    def log_priors(self) -> Floats:
        return np.log(self.priors)

    def posterior(self, distances: Floats, log_determinants: Floats) -> Posterior:
        """Bayes' rule for Gaussian groups. The log determinants are by group (q) or by row too (n, q).

        Leading axes, as for several rules at once, are carried through here and in `choose`.
        """
        scores = (distances + log_determinants) * -0.5 + self.log_priors
        best = scores.max(axis=-1, keepdims=True)
        if np.count_nonzero(np.isinf(best)):  # A rule that can describe no group answers with the priors.
            scores = np.where(np.isinf(best), self.log_priors, scores)
            best = scores.max(axis=-1, keepdims=True)
        scores -= best
        weights = np.exp(scores)
        return Posterior(scores, weights / weights.sum(axis=-1, keepdims=True))

    def choose(self, posterior: Posterior) -> Indices:
        """The group of least expected cost for each row; a tie goes to the first."""
        if self.costs is None:
            best = posterior.scores >= -_TIE
        else:
            # A group that the rule cannot describe is never chosen, however cheap its errors.
            expected = np.where(posterior.scores == -np.inf, np.inf, posterior.probabilities @ self.costs)
            best = expected <= expected.min(axis=-1, keepdims=True) * (1 + _TIE)
        chosen: Indices = best.argmax(axis=-1)
        return chosen


def typicality(squared_distances: Floats, df: int) -> Floats:
    """The chi-square probability that a row of a group lies at least this far from its centre."""
    return special.chdtrc(df, squared_distances) if df else np.ones_like(squared_distances)


@lru_cache
def atypical_distance(probability: float, df: int) -> float:
    """The squared distance beyond which the typicality is under `probability`."""
    return float(special.chdtri(df, probability)) if df else np.inf


def runners_up(posterior: Posterior, chosen: Indices) -> Indices:
    """The most probable group of each row, the chosen one aside."""
    others = posterior.scores.copy()
    others[np.arange(len(chosen)), chosen] = -np.inf
    second: Indices = others.argmax(axis=1)
    return second


def contributions(rule: Rule, x: Floats, chosen: Indices, second: Indices) -> Floats:
    """Each variable's share (n, m) of the log odds of `chosen` over `second`.

    The shares sum to the row's log odds less those of the point midway between the two centres.
    """
    centred = x - rule.centre
    midpoint = (rule.means[chosen] + rule.means[second]) / 2
    # The log odds are quadratic in x, so their gradient halfway along a step times the step is exact.
    halfway = (centred + midpoint) / 2
    gradient = np.zeros_like(centred)
    for sign, groups in ((1, second), (-1, chosen)):
        for k in np.unique(groups).tolist():
            rows = groups == k
            gradient[rows] += sign * rule.precision(k, (halfway[rows] - rule.means[k]).T).T
    shares: Floats = (centred - midpoint) * gradient
    return shares
