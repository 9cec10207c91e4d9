import numpy as np
from numpy.testing import assert_allclose

from tests.stats.samples import sample, total_scatter
from wilks.stats.sweep import Sweep


def test_any_pivots_leave_an_inverse_and_a_residual_scatter():
    matrix = total_scatter(sample(0, [40], 8)[0]) / 40
    sweep, swept = Sweep(matrix.copy()), np.zeros(8, bool)
    for k in np.random.default_rng(0).integers(8, size=150).tolist():
        sweep.pivot(k, -1 if swept[k] else 1)
        swept[k] ^= True
        inverse, across = np.linalg.inv(matrix[swept][:, swept]), matrix[swept][:, ~swept]
        residual = matrix[~swept][:, ~swept] - across.T @ inverse @ across
        assert_allclose(sweep.block(np.flatnonzero(swept)), -inverse, 0, 1e-11)
        assert_allclose(sweep.block(np.flatnonzero(~swept)), residual, 0, 1e-11)
        assert_allclose(sweep.diagonal[~swept], np.diag(residual), 0, 1e-11)
