"""A model seen on its first one or two canonical axes: rows, ellipses, densities and the rule's regions."""

import numpy as np

from wilks.report.findings import ELLIPSE_COVERAGE, ScoreMap
from wilks.services.fitted import Fitted
from wilks.services.packing import unpack
from wilks.stats.arrays import Floats, Indices
from wilks.stats.canonical import Canonical
from wilks.stats.decision import Stakes, atypical_distance
from wilks.stats.rules import Rule

_GRID = 720, 480
_MARGIN = 0.04
_REACH = 3.2
"""How many standard deviations of a density are in view."""


def score_map(model: Fitted, canonical: Canonical, shown: list[int]) -> ScoreMap:
    """With curves for the groups `shown`, and with regions if those are all."""
    raw, centroids = canonical.raw[:, :2], canonical.centroids[:, :2]
    (q, d), sketch = centroids.shape, model.document.sketch
    groups = np.array(sketch.score_groups if sketch else [], np.intp)
    scores = unpack(sketch.scores, len(groups), d) if sketch else np.empty((0, d))
    rule = _marginal(model.analysis.rule, raw, centroids, shown)
    if d == 2:
        curves = _ellipses(model, raw, centroids, shown)
        extremes = [centroids - 1, centroids + 1, *curves.values()]
    else:
        reach = _REACH / np.abs(rule.whitening[:, 0])
        extremes = [centroids, rule.means - reach, rule.means + reach]
    points = np.concatenate([scores, *extremes])
    low, high = points.min(axis=0), points.max(axis=0)
    frame = np.column_stack([low - _MARGIN * (high - low), high + _MARGIN * (high - low)])
    grid = [a + (b - a) * (np.arange(size) + 0.5) / size for (a, b), size in zip(frame, _GRID, strict=False)]
    if d == 1:
        exponents = rule.distances(grid[0][:, None]).total + rule.log_determinants
        densities = np.exp(-exponents / 2) / np.sqrt(2 * np.pi) * model.stakes.priors[shown]
        curves = dict(zip(shown, densities.T, strict=True))
    regions = _regions(rule, model.stakes, grid) if len(shown) == q else None
    return ScoreMap(scores, groups, centroids, frame, regions, curves)


def _marginal(rule: Rule, raw: Floats, centroids: Floats, shown: list[int]) -> Rule:
    """The rule for one who knows only the scores: each group keeps the law that `rule` implies for them."""
    d = raw.shape[1]
    factors = []
    for k in shown:
        if rule.shared:  # The scores are white under the pooled covariance.
            factors.append(np.eye(d))
            continue
        # With Σ = LL′ the scores have the covariance (L′raw)′(L′raw), whose factor comes from a QR.
        own = rule.whitening[k]
        spread = raw / own[:, None] if own.ndim == 1 else np.linalg.solve(own.T, raw)
        factors.append(np.linalg.qr(spread).R.T)
    return Rule(np.zeros(d), centroids[shown], np.linalg.inv(factors), 2 * np.linalg.slogdet(factors)[1])


def _ellipses(model: Fitted, raw: Floats, centroids: Floats, shown: list[int]) -> dict[int, Floats]:
    """Of the groups with enough rows to span a plane."""
    moments, angles = model.analysis.moments, np.linspace(0, 2 * np.pi, 91)
    radius = np.sqrt(atypical_distance(1 - ELLIPSE_COVERAGE, 2))
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    ellipses = {}
    for k in shown:
        if moments.counts[k] > 2:
            variances, directions = np.linalg.eigh(raw.T @ moments.scatter[k] @ raw / (moments.counts[k] - 1))
            ellipses[k] = centroids[k] + ring * np.sqrt(variances.clip(0)) @ directions.T
    return ellipses


def _regions(rule: Rule, stakes: Stakes, grid: list[Floats]) -> Indices:
    mesh = np.meshgrid(*grid)
    points = np.column_stack([coordinate.ravel() for coordinate in mesh])
    chosen = [
        stakes.choose(stakes.posterior(rule.distances(part).differs, rule.log_determinants))
        for part in np.array_split(points, 1 + len(points) // 10_000)
    ]
    return np.concatenate(chosen).reshape(mesh[0].shape)
