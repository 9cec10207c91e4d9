"""Gaussian classification rules. They differ only in the covariance that they give each group."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from wilks.stats.arrays import Floats, Mask
from wilks.stats.elimination import TOLERANCE, eliminate
from wilks.stats.moments import Moments
from wilks.stats.scatter import Scatter

MethodName = Literal["linear", "quadratic", "naive_bayes", "regularized"]

FLAT = 1e-20
"""A group's variance under this share of the total variance is the rounding of its mean."""


@dataclass(frozen=True)
class Method:
    name: MethodName
    pooling: float = 0.0
    shrinkage: float = 0.0


class SingularGroupError(Exception):
    def __init__(self, group: int, variable: int) -> None:
        self.group = group
        self.variable = variable


@dataclass(frozen=True)
class Distances:
    """Squared Mahalanobis distances, as a part that `differs` by group (n, q) plus one `common` to all (n).

    Probabilities need only the first, which keeps its digits however far a row lies.
    """

    differs: Floats
    common: Floats

    @property
    def total(self) -> Floats:
        return np.maximum(self.differs + self.common[:, None], 0)


@dataclass(frozen=True)
class Rule:
    """Group `means` (q, m) relative to `centre` (m), and the `whitening` L⁻¹ of their covariances LL′.

    The whitening is (1, r, m) if the groups share it, (q, m, m) if each has its own, and (q, m) if those are
    diagonal. A group that the rule cannot describe has an infinite log determinant, and so probability 0.
    """

    centre: Floats
    means: Floats
    whitening: Floats
    log_determinants: Floats

    @property
    def shared(self) -> bool:
        return len(self.whitening) == 1

    @cached_property
    def _linear_terms(self) -> tuple[Floats, Floats]:
        """−2μ (q, r) and |μ|² (q, 1) of the whitened means μ."""
        means = self.means @ self.whitening[0].T
        return -2 * means, (means**2).sum(axis=1, keepdims=True)

    def whiten(self, group: int, columns: Floats) -> Floats:
        """L⁻¹ of `group`, applied to each of `columns` (m, n)."""
        own: Floats = self.whitening[0 if self.shared else group]
        return own[:, None] * columns if own.ndim == 1 else own @ columns

    def precision(self, group: int, columns: Floats) -> Floats:
        """The inverse covariance of `group`, applied to each of `columns` (m, n)."""
        own: Floats = self.whitening[0 if self.shared else group]
        whitened = self.whiten(group, columns)
        return own[:, None] * whitened if own.ndim == 1 else own.T @ whitened

    def distances(self, x: Floats) -> Distances:
        """From rows (n, m) to each group. Inside, rows run along the last axis, where numpy is fastest."""
        centred = (x - self.centre).T
        if self.shared:
            slopes, constants = self._linear_terms
            z = self.whitening[0] @ centred
            return Distances((slopes @ z + constants).T, _squared_lengths(z))
        each = [
            _squared_lengths(self.whiten(k, centred - mean[:, None])) for k, mean in enumerate(self.means)
        ]
        return Distances(np.array(each).T, np.zeros(len(x)))

    def on_axes(self, raw: Floats) -> "Rule":
        """The linear rule within the span of canonical axes (m, r), whose scores are white already."""
        return Rule(self.centre, self.means, raw.T[None], self.log_determinants)


def _squared_lengths(columns: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->j", columns, columns)
    return lengths


def fit_rule(moments: Moments, method: Method, strict: bool = True) -> Rule:
    """The rule of `method`. A singular group is refused if `strict`, else given probability 0."""
    scatter = Scatter.of(moments)
    centre = scatter.overall_mean
    means = moments.means - (centre - moments.origin)
    absent = np.where(moments.counts > 0, 0.0, np.inf)
    if method.name == "linear" or not scatter.m:
        pooled = eliminate(scatter.msw, np.zeros(scatter.m))
        return Rule(centre, means, pooled.whitening()[None], pooled.log_determinant + absent)
    flat = FLAT * np.diag(scatter.sst) / scatter.n
    whitening = np.zeros(means.shape if method.name == "naive_bayes" else moments.scatter.shape)
    log_determinants = np.full(len(means), np.inf)
    for k in np.flatnonzero(moments.counts).tolist():
        covariance = _covariance(moments, scatter, k, method)
        if covariance.ndim == 1:
            regular: Mask = covariance > flat
            if regular.all():
                whitening[k], log_determinants[k] = covariance**-0.5, np.log(covariance).sum()
        else:
            factored = eliminate(covariance, np.maximum(TOLERANCE * np.diag(covariance), flat))
            if (regular := factored.kept).all():
                whitening[k], log_determinants[k] = factored.whitening(), factored.log_determinant
        if strict and not regular.all():
            raise SingularGroupError(k, int(np.argmin(regular)))
    return Rule(centre, means, whitening, log_determinants)


def _covariance(moments: Moments, scatter: Scatter, k: int, method: Method) -> Floats:
    """Group k's covariance (m, m), or for naive Bayes its variances (m)."""
    own: Floats = moments.scatter[k]
    df = float(moments.counts[k]) - 1
    if method.name == "naive_bayes":
        return np.diag(own) / max(df, 1)
    if method.name == "quadratic":
        return own / max(df, 1)
    covariance = pooled_towards(own, df, scatter.ssw, scatter.n - scatter.q, method.pooling)
    # On the scale of the pooled standard deviations, the target (trace/m)·I is this diagonal.
    variances = scatter.pooled_deviations**2
    target = np.diag(variances * (np.diag(covariance) / variances).mean())
    shrunk: Floats = (1 - method.shrinkage) * covariance + method.shrinkage * target
    return shrunk


def pooled_towards(own: Floats, df: float, ssw: Floats, within: float, pooling: float) -> Floats:
    """Friedman's blend of a group's scatter, on `df` degrees of freedom, with the pooled one."""
    return ((1 - pooling) * own + pooling * ssw) / ((1 - pooling) * df + pooling * within or 1)


def classification_functions(scatter: Scatter, priors: Floats) -> tuple[Floats, Floats]:
    """Fisher's coefficients (q, m) and constants (q) of the linear rule."""
    whitening = eliminate(scatter.msw, np.zeros(scatter.m)).whitening()
    whitened = (scatter.overall_mean + scatter.deviations) @ whitening.T
    return whitened @ whitening, np.log(priors) - (whitened**2).sum(axis=1) / 2
