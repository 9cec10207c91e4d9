"""Each row's distances under the rule refitted without it, in closed form.

Without a row x of group k, with u = x − g_k and c = n_k/(n_k − 1), the group's scatter loses c·uu′ and its
centre moves to x − c·u. The Sherman-Morrison formula gives the new distances from the old ones.

Where the refit would have no covariance for the row's own group (it was the only row, or the rest are
singular), that group gets probability 0.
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
    log_determinants = np.zeros_like(distances)
    if rule.shared:
        distances = _linear(rule, counts, x, groups, distances, c)
        lost = sizes == 1
    else:
        if rule.whitening.ndim == 2:
            squares = ((x - rule.centre - rule.means[groups]) * rule.whitening[groups]) ** 2
        else:
            squares = distances[rows, groups][:, None]
        # Naive Bayes is the quadratic rule in each variable by itself.
        left = 1 - (c / (sizes - 1))[:, None] * squares
        lost = (left < TOLERANCE).any(axis=1) | (sizes <= 2)
        left[lost] = 1
        rescale = np.where(lost, 1, (sizes - 2) / (sizes - 1))
        distances = distances.copy(order="K")
        distances[rows, groups] = rescale * c**2 * (squares / left).sum(axis=1)
        log_determinants += rule.log_determinants
        log_determinants[rows, groups] += np.log(left).sum(axis=1) - x.shape[1] * np.log(rescale)
    log_determinants[rows[lost], groups[lost]] = np.inf
    return distances, log_determinants


def _linear(rule: Rule, counts: Floats, x: Floats, groups: Indices, distances: Floats, c: Floats) -> Floats:
    rows = np.arange(len(x))
    df = counts.sum() - len(counts)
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
