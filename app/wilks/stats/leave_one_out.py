"""Each row's distances under the rule refitted without it, in closed form.

Without a row x of group k, with u = x − g_k and c = n_k/(n_k − 1), the group's scatter loses c·uu′ and its
centre moves to x − c·u. The Sherman-Morrison formula gives the new distances from the old ones.

Where the refit would have no covariance for the row's own group (it was the only row, or the rest are
singular), that group gets probability 0. Naive Bayes keeps its variables, even if the other rows make them
collinear.
"""

import numpy as np

from wilks.stats.arrays import Floats, Indices
from wilks.stats.elimination import TOLERANCE
from wilks.stats.rules import Rule


def leave_one_out(
    rule: Rule, counts: Floats, x: Floats, groups: Indices, distances: Floats
) -> tuple[Floats, Floats]:
    """Distances and log determinants (n, q) of rows `x` in `groups`, from their `distances` under `rule`."""
    rows = np.arange(len(x))
    sizes = counts[groups]
    c = np.divide(sizes, sizes - 1, out=np.zeros(len(x)), where=sizes > 1)
    log_determinants = np.empty_like(distances)
    log_determinants[:] = rule.log_determinants
    if rule.shared:
        distances = _linear(rule, counts, x, groups, distances, c)
        lost = sizes == 1
    else:
        squares: Floats
        if rule.whitening.ndim == 2:
            deviations = (x - rule.centre).T
            deviations -= rule.means.T.take(groups, axis=1)
            deviations *= rule.whitening.T.take(groups, axis=1)
            squares = np.square(deviations, out=deviations).T
        else:
            squares = distances[rows, groups][:, None]
        # Naive Bayes is the quadratic rule in each variable by itself.
        df = np.maximum(sizes - 1, 1)
        left = 1 - (c / df)[:, None] * squares
        lost = (left < TOLERANCE).any(axis=1) | (sizes <= 2)
        left[lost] = 1
        rescale = np.where(lost, 1, (df - 1) / df)
        distances = distances.copy(order="K")
        distances[rows, groups] = rescale * c**2 * (squares / left).sum(axis=1)
        log_determinants[rows, groups] += np.log(left, out=left).sum(axis=1) - x.shape[1] * np.log(rescale)
    log_determinants[rows[lost], groups[lost]] = np.inf
    return distances, log_determinants


def _linear(rule: Rule, counts: Floats, x: Floats, groups: Indices, distances: Floats, c: Floats) -> Floats:
    rows = np.arange(len(x))
    df = max(counts.sum() - np.count_nonzero(counts), 1)
    means = rule.means @ rule.whitening[0].T
    lengths = (means**2).sum(axis=1)
    apart = lengths + lengths[:, None] - 2 * means @ means.T
    own = distances[rows, groups]
    left = 1 - c * own / df
    singular = left < TOLERANCE
    left[singular] = 1
    # (x − g_j)′MSW⁻¹u, by the law of cosines.
    products = (distances + own[:, None] - apart.take(groups, axis=1).T) / 2
    result = distances + (c / df / left)[:, None] * products**2
    result[rows, groups] *= c**2
    for i in np.flatnonzero(singular).tolist():
        result[i] = _without_a_variable(rule, x[i], int(groups[i]), float(c[i]))
    rescaled: Floats = result * np.where(c > 0, (df - 1) / df, 1)[:, None]
    return rescaled


def _without_a_variable(rule: Rule, x: Floats, group: int, c: float) -> Floats:
    """Distances (q) of a row that alone gave the scatter one of its directions, as the only row of a level.

    The refit drops the last variable of that direction. Moving that coordinate until the row has no part in
    the direction has the same effect, and there the old inverse serves for the new scatter.
    """
    deviations = (x - rule.centre - rule.means).T
    direction = rule.precision(group, deviations[:, [group]])[:, 0]
    deviations[:, group] *= c
    weights = np.abs(direction) / np.linalg.norm(rule.whitening[0], axis=0)
    last = np.flatnonzero(weights > np.sqrt(TOLERANCE) * weights.max())[-1]
    deviations[last] -= direction @ deviations / direction[last]
    distances: Floats = (rule.whiten(group, deviations) ** 2).sum(axis=0)
    return distances
