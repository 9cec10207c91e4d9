import numpy as np
from numpy.testing import assert_allclose

from tests.stats.samples import sample, total_scatter
from wilks.stats.elimination import TOLERANCE, eliminate


def test_dependent_variables_are_passed_over_in_a_large_matrix():
    x = sample(0, [300], 150)[0]
    x[:, 5], x[:, 64], x[:, 140] = x[:, 1] - x[:, 2], 0, x[:, 3] + x[:, 70] + x[:, 139]
    matrix = total_scatter(x)
    result = eliminate(matrix, TOLERANCE * np.diag(matrix))
    assert np.flatnonzero(~result.kept).tolist() == [5, 64, 140]
    rest = total_scatter(x[:, result.kept])
    assert_allclose(result.whitening() @ rest @ result.whitening().T, np.eye(147), 0, 1e-10)
    assert_allclose(result.log_determinant, np.linalg.slogdet(rest)[1])
