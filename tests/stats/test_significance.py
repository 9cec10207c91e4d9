import subprocess
import sys
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from tests.stats.samples import canonical_of, iris, sample, samples, scatter_of, seeded
from wilks.stats.moments import Moments, merge
from wilks.stats.scatter import Scatter
from wilks.stats.significance import FTest, chi_square_p, log_p_values, rao, scatter_ratios, variable_test

NIST = Path(stats.__file__).parent / "tests" / "data" / "nist_anova"
NIST_DIGITS = {"AtmWtAg": 9, "SiRstv": 9} | {f"SmLs0{i}": 9 if i < 7 else 4 for i in range(1, 10)}


def variable_tests(scatter):
    return [variable_test(scatter, ratio) for ratio in scatter_ratios(scatter)]


def nist_error(name, block):
    """The relative error of F on a certified set."""
    lines = (NIST / f"{name}.dat").read_text().splitlines()
    certified = float(next(line for line in lines if line.startswith("Between")).split()[-1])
    table = np.loadtxt(lines[60:])
    x, groups = table[:, 1:], table[:, 0].astype(int) - 1
    parts = [Moments.of(x[i : i + block], groups[i : i + block], 9) for i in range(0, len(x), block)]
    return abs(variable_tests(Scatter.of(merge(parts)))[0].f / certified - 1)


def exact_log_p(f, df1, df2):
    """The density of ln F, integrated at 40 digits on the scale of its decay at `f`."""
    with mpmath.workdps(40):
        a, b, f = mpmath.mpf(df2) / 2, mpmath.mpf(df1) / 2, mpmath.mpf(f)
        odds = b * f / a
        rate = (a + b) * odds / (1 + odds) - b

        def log_density(t):
            return b * (mpmath.log(odds) + t) - (a + b) * mpmath.log1p(odds * mpmath.exp(t))

        top = log_density(0)
        area = mpmath.quad(
            lambda u: mpmath.exp(log_density(u / rate) - top), [0, 100], method="gauss-legendre"
        )
        return float(top + mpmath.log(area / rate / mpmath.beta(a, b)))


def test_the_tests_of_iris():
    test = canonical_of(*iris()).test()
    assert np.exp(test.log_lambda) == pytest.approx(0.0234386306509, rel=1e-11)
    assert (test.f, test.df1, test.df2) == pytest.approx((199.14534354, 8, 288), rel=1e-10)
    assert (test.a, test.b, test.c) == (145.5, 2, 3)
    each = [test.f for test in variable_tests(scatter_of(*iris()))]
    assert each == pytest.approx([119.2645, 49.1600, 1180.1612, 960.0071], abs=5e-5)


@seeded
@given(samples(least=1))
def test_a_variables_test_is_its_analysis_of_variance(rows):
    x, groups = rows
    expected = stats.f_oneway(*(x[groups == k] for k in np.unique(groups)))
    tests = variable_tests(scatter_of(x, groups))
    assert [test.f for test in tests] == pytest.approx(expected.statistic, rel=1e-9)
    assert [test.p_value for test in tests] == pytest.approx(expected.pvalue, rel=1e-9, abs=0)
    alone = canonical_of(x[:, :1], groups).test()
    assert (alone.f, alone.df1, alone.df2) == pytest.approx((tests[0].f, tests[0].df1, tests[0].df2))


@pytest.mark.parametrize("block", [100_000, 37])
@pytest.mark.parametrize(("name", "digits"), NIST_DIGITS.items())
def test_certified_analyses_of_variance(name, digits, block):
    assert nist_error(name, block) < 10**-digits


def noise_rejections(sizes, m):
    tests = [canonical_of(*sample(seed, sizes, m, apart=0)).test() for seed in range(2000)]
    return np.mean([test.f > test.critical(0.05) for test in tests])


@pytest.mark.parametrize(("sizes", "m"), [([10, 15], 3), ([6, 8, 10, 7, 9], 6)])
def test_noise_is_rejected_one_time_in_twenty(sizes, m):
    # Three standard errors of a share among 2,000 trials.
    assert noise_rejections(sizes, m) == pytest.approx(0.05, abs=0.015)


def test_a_lambda_of_one_is_no_evidence():
    assert rao(0.0, 3, 2, 20).p_value == rao(1e-16, 3, 2, 20).p_value == 1


def test_a_variable_constant_within_groups_has_no_ratio():
    x, groups = sample(0, [7, 13], 3)
    x[:, 0], x[:, 1] = 0.3, 0.1 * groups
    assert np.isnan(scatter_ratios(scatter_of(x, groups))).tolist() == [True, True, False]


def test_critical_values_of_printed_tables():
    assert FTest(0, 3, 10).critical(0.05) == pytest.approx(3.708, abs=5e-4)
    assert FTest(0, 5, 20).critical(0.01) == pytest.approx(4.103, abs=5e-4)
    assert chi_square_p(18.307, 10) == pytest.approx(0.05, abs=5e-6)


@pytest.mark.parametrize("alpha", [0.5, 1e-6, 1e-20])
def test_the_critical_value_has_the_p_value_alpha(alpha):
    assert FTest(FTest(0, 8, 288).critical(alpha), 8, 288).p_value == pytest.approx(alpha, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "test",
    [
        (199.1, 8, 288),
        (5e3, 60, 1e6),
        (1e20, 60, 1e6),
        (1e20, 2, 147),
        (1e300, 1, 3),
        (1e300, 1e4, 2.5),
        (1200, 1, 1e9),
        (1300, 1, 5000),
        (23, 60, 1e6),
        (24, 60, 1e6),
        (90, 15, 1e12),
        (1.2, 2e5, 1e7),
        (40, 3000, 800.5),
    ],
    ids=str,
)
def test_log_p_values_keep_twelve_digits_in_far_tails(test):
    assert log_p_values([FTest(*test)])[0] == pytest.approx(exact_log_p(*test), rel=1e-12)


def test_log_p_values_are_exact_on_both_sides_of_the_underflow():
    tests = [(f, 7, 20_000) for f in range(160, 250, 10)]
    logs = log_p_values([FTest(*test) for test in tests])
    assert logs[0] > np.log(1e-250) > np.log(5e-324) > logs[-1]
    assert logs == pytest.approx([exact_log_p(*test) for test in tests], rel=1e-12)


def test_log_p_values_at_the_ends():
    assert log_p_values([FTest(0, 2, 9), FTest(np.inf, 2, 9)]).tolist() == [0, -np.inf]
    assert log_p_values([]).shape == (0,)


def test_far_tails_need_no_slow_import():
    script = (
        "import sys; from wilks.stats.significance import FTest, log_p_values;"
        "log_p_values([FTest(5e3, 60, 1e6)]); sys.exit('scipy.stats' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
