"""Per-group moments: all that the analysis needs to know of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wilks.stats.arrays import Floats, Indices, sort_by, take_rows


@dataclass(frozen=True)
class Moments:
    """Counts (q), means (q, m) and centred cross-products (q, m, m) of each group.

    The means are relative to `origin` (m), which lies among the rows. A large common offset then costs no
    digits, and a constant variable has a scatter of exactly zero.
    """

    counts: Floats
    origin: Floats
    means: Floats
    scatter: Floats

    @classmethod
    def of(cls, x: Floats, groups: Indices, q: int, weights: Floats | None = None) -> "Moments":
        """The moments of rows `x` (n, m), each in one of `q` groups and standing for `weights` rows."""
        m = x.shape[1]
        counts = np.bincount(groups, weights, q).astype(float)
        origin = x[0].copy() if len(x) else np.zeros(m)
        means, scatter = np.zeros((q, m)), np.zeros((q, m, m))
        order, runs = sort_by(groups, q)
        # numpy sums pairwise only along the axis that is contiguous.
        x = np.asfortranarray(x)
        for k in np.flatnonzero(counts).tolist():
            rows = order[runs[k]]
            centred = take_rows(x, rows)
            centred -= origin
            means[k] = (centred if weights is None else centred * weights[rows, None]).sum(axis=0) / counts[k]
            centred -= means[k]
            if weights is not None:
                centred *= np.sqrt(weights[rows, None])
            np.matmul(centred.T, centred, out=scatter[k])
        return cls(counts, origin, means, scatter)

    def centred(self) -> "Moments":
        """The same moments about the overall mean, so that the origin gives away no row."""
        origin = self.origin + self.counts / max(self.counts.sum(), 1) @ self.means
        return Moments(self.counts, origin, self.means - (origin - self.origin), self.scatter)

    def take(self, variables: Indices) -> "Moments":
        """The moments of some of the variables."""
        if np.array_equal(variables, np.arange(len(self.origin))):
            return self
        scatter = self.scatter.take(variables, axis=1).take(variables, axis=2)
        return Moments(self.counts, self.origin[variables], self.means[:, variables], scatter)

    def embed(self, groups: Indices, q: int, variables: Indices, m: int) -> "Moments":
        """The same rows among `q` groups and `m` variables: new groups are empty, new variables zero."""
        wider = Moments(np.zeros(q), np.zeros(m), np.zeros((q, m)), np.zeros((q, m, m)))
        wider.counts[groups] = self.counts
        wider.origin[variables] = self.origin
        wider.means[np.ix_(groups, variables)] = self.means
        if np.array_equal(variables, np.arange(m)):
            wider.scatter[groups] = self.scatter
        else:
            wider.scatter[np.ix_(groups, variables, variables)] = self.scatter
        return wider


def merge(parts: Sequence[Moments]) -> Moments:
    """The moments of all the parts' rows together (Chan, Golub and LeVeque's update)."""
    parts = [part for part in parts if part.counts.any()] or parts
    if len(parts) == 1:
        return parts[0]
    origin = parts[0].origin
    counts = np.stack([part.counts for part in parts], axis=1)[:, :, None]
    centres = np.stack([part.means + (part.origin - origin) for part in parts], axis=1)
    total = counts.sum(axis=1)
    means = (counts / np.maximum(total, 1)[:, None] * centres).sum(axis=1)
    # A group's scatter is that within its parts plus that between their centres.
    shifts = np.sqrt(counts) * (centres - means[:, None])
    scatter = shifts.transpose(0, 2, 1) @ shifts
    for part in parts:
        scatter += part.scatter
    return Moments(total[:, 0], origin, means, scatter)
