"""The decomposition SST = SSW + SSB."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks.stats.arrays import Floats
from wilks.stats.elimination import eliminate
from wilks.stats.moments import Moments


@dataclass(frozen=True)
class Scatter:
    """`deviations` (q, m) are the group centres less the overall mean; `q` counts groups with rows."""

    n: int
    q: int
    counts: Floats
    overall_mean: Floats
    deviations: Floats
    ssw: Floats
    ssb: Floats

    @classmethod
    def of(cls, moments: Moments) -> "Scatter":
        counts = moments.counts
        n = int(counts.sum())
        mean = counts / max(n, 1) @ moments.means
        weighted = np.sqrt(counts)[:, None] * (moments.means - mean)
        # The overall mean is rounded at the data's offset; the deviations are taken before that.
        return cls(
            n=n,
            q=int(np.count_nonzero(counts)),
            counts=counts,
            overall_mean=moments.origin + mean,
            deviations=moments.means - mean,
            ssw=moments.scatter.sum(axis=0),
            ssb=weighted.T @ weighted,
        )

    @property
    def m(self) -> int:
        return len(self.overall_mean)

    @cached_property
    def sst(self) -> Floats:
        return self.ssw + self.ssb

    @property
    def mst(self) -> Floats:
        return self.sst / (self.n - 1)

    @property
    def msw(self) -> Floats:
        return self.ssw / max(self.n - self.q, 1)

    @property
    def msb(self) -> Floats:
        return self.ssb / (self.q - 1)

    @property
    def pooled_deviations(self) -> Floats:
        """The pooled within-group standard deviations (m)."""
        return np.sqrt(np.diag(self.ssw) / max(self.n - self.q, 1))


def log_determinant(matrix: Floats, rank: int) -> float | None:
    """ln|matrix|, or None where the determinant is 0, as it is when the size exceeds the largest `rank`."""
    if len(matrix) > rank:
        return None
    result = eliminate(matrix, 1e-14 * np.diag(matrix))
    return result.log_determinant if result.kept.all() else None
