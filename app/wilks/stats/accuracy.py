"""How well assigned groups agree with the true ones."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.decision import Posterior


class Outcomes:
    """Collects classified rows: the confusion matrix and, for two groups, each row's log odds."""

    def __init__(self, q: int) -> None:
        self.confusion = np.zeros((q, q))
        self._ranked: list[tuple[Floats, Mask, Floats | None]] = []

    def add(
        self, true: Indices, assigned: Indices, posterior: Posterior, weights: Floats | None = None
    ) -> None:
        """An assigned group under 0 is an undecided row, which counts in the ranking only."""
        q = len(self.confusion)
        cells = np.where(assigned >= 0, true * q + assigned, q * q)
        self.confusion += np.bincount(cells, weights, q * q + 1)[:-1].reshape(q, q)
        if q == 2:
            self._ranked.append((posterior.scores[:, 1] - posterior.scores[:, 0], true == 1, weights))

    def roc(self, positive: int) -> "Roc | None":
        """The ranking of group `positive` over the other, if there are two groups and rows of each."""
        if not self._ranked:
            return None
        odds = np.concatenate([odds for odds, _, _ in self._ranked]) * (1 if positive else -1)
        is_positive = np.concatenate([second for _, second, _ in self._ranked]) == bool(positive)
        weights = np.concatenate([np.ones(len(o)) if w is None else w for o, _, w in self._ranked])
        # Rounded, so that equal rows tie whatever block they were computed in.
        levels, level = np.unique(-odds.round(10), return_inverse=True)
        hits = np.r_[0, np.bincount(level, weights * is_positive).cumsum()]
        alarms = np.r_[0, np.bincount(level, weights * ~is_positive).cumsum()]
        return Roc(-levels, hits, alarms) if hits[-1] and alarms[-1] else None


@dataclass(frozen=True)
class Roc:
    """Distinct `log_odds`, falling; the positive (`hits`) and other rows (`alarms`) in the first 0, 1, …"""

    log_odds: Floats
    hits: Floats
    alarms: Floats

    @property
    def sensitivity(self) -> Floats:
        return self.hits / float(self.hits[-1])

    @property
    def fallout(self) -> Floats:
        return self.alarms / float(self.alarms[-1])

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.sensitivity, self.fallout))

    @property
    def ks(self) -> float:
        return float(np.abs(self.sensitivity - self.fallout).max())

    def at(self, probability: float) -> tuple[float, float]:
        """Hits and alarms when a row is called positive from this probability up."""
        count = np.searchsorted(-self.log_odds, -np.round(special.logit(probability), 10), "right")
        return float(self.hits[count]), float(self.alarms[count])

    def curve(self, most: int) -> Floats:
        """At most `most` points (fallout, sensitivity), evenly spread along the curve."""
        points = np.column_stack([self.fallout, self.sensitivity])
        if len(points) <= most:
            return points
        return points[np.unique(np.searchsorted(points.sum(axis=1), np.linspace(0, 2, most)))]


def kappa(confusion: Floats) -> float | None:
    """Cohen's kappa; None where there are no rows, or chance agreement is already complete."""
    if not (n := confusion.sum()):
        return None
    chance = (confusion.sum(axis=0) / n) @ (confusion.sum(axis=1) / n)
    return float((np.trace(confusion) / n - chance) / (1 - chance)) if chance < 1 else None


def group_accuracy(confusion: Floats) -> Floats:
    """The share of each group's rows that were assigned to it; NaN for a group with none."""
    sizes = confusion.sum(axis=1)
    shares: Floats = np.divide(np.diag(confusion), sizes, out=np.full(len(sizes), np.nan), where=sizes > 0)
    return shares
