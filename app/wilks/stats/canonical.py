"""Canonical discriminant axes."""

from dataclasses import dataclass

import numpy as np

from wilks.stats.arrays import Floats
from wilks.stats.elimination import eliminate
from wilks.stats.scatter import Scatter
from wilks.stats.significance import RaoTest, rao


@dataclass(frozen=True)
class Canonical:
    """The r = min(m, q − 1) `eigenvalues` of SSW⁻¹SSB, largest first, and their `raw` coefficients (m, r)."""

    scatter: Scatter
    eigenvalues: Floats
    raw: Floats

    @classmethod
    def of(cls, scatter: Scatter) -> "Canonical":
        """Needs at least one variable, and an SSW of full rank."""
        r = min(scatter.m, scatter.q - 1)
        whitening = eliminate(scatter.ssw, np.zeros(scatter.m)).whitening()
        # SSB = D′D for the weighted centres D, so the SVD of the whitened D solves the eigenproblem.
        centres = np.sqrt(scatter.counts)[:, None] * scatter.deviations @ whitening.T
        _, singular, directions = np.linalg.svd(centres, full_matrices=False)
        raw = whitening.T @ directions[:r].T * np.sqrt(scatter.n - scatter.q)
        largest = np.abs(raw * scatter.pooled_deviations[:, None]).argmax(axis=0)
        return cls(scatter, singular[:r] ** 2, raw * np.sign(raw[largest, np.arange(r)]))

    @property
    def constants(self) -> Floats:
        return -self.scatter.overall_mean @ self.raw

    @property
    def standardized(self) -> Floats:
        return self.raw * self.scatter.pooled_deviations[:, None]

    @property
    def structure(self) -> Floats:
        """Pooled within-group correlations of variables and axes (m, r)."""
        return self.scatter.msw @ self.raw / self.scatter.pooled_deviations[:, None]

    @property
    def centroids(self) -> Floats:
        return self.scatter.deviations @ self.raw

    def scores(self, x: Floats) -> Floats:
        """Rows (n, m) on the axes (n, r)."""
        return (x - self.scatter.overall_mean) @ self.raw

    def test(self, k: int = 0) -> RaoTest:
        """The test that axis `k`, from 0, and those after it separate nothing. For 0, the global test."""
        n, m, q = self.scatter.n, self.scatter.m, self.scatter.q
        log_lambda = -float(np.log1p(self.eigenvalues[k:]).sum())
        return rao(log_lambda, m - k, q - 1 - k, n - q)

    def bartlett(self, k: int) -> float:
        """Bartlett's chi-square for the hypothesis of `test(k)`, on that test's df1."""
        n, m, q = self.scatter.n, self.scatter.m, self.scatter.q
        return -(n - 1 - (m + q) / 2) * self.test(k).log_lambda
