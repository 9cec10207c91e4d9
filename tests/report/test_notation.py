import math

import pytest

from wilks.report import notation


@pytest.mark.parametrize(
    ("write", "value", "written"),
    [
        (notation.wilks_lambda, 0.0234386, "0.0234"),
        (notation.wilks_lambda, 0.000123456, "0.000123"),
        (notation.wilks_lambda, 9.99999e-9, "1.000 × 10⁻⁸"),
        (notation.wilks_lambda, 0, "< 10⁻³⁰⁸"),
        (notation.from_log, -1000 * math.log(10) + math.log(2), "2.000 × 10⁻¹⁰⁰⁰"),
        (notation.p_value, 0, "< 0.0001"),
        (notation.p_value, 0.04687, "0.0469"),
        (notation.p_value, None, "–"),
        (notation.fixed, -1e-9, "0.0000"),
        (notation.number, -1234.567, "−1,234.6"),
        (notation.number, -3.3671e-6, "−3.367 × 10⁻⁶"),
        (notation.degrees, 288.0, "288"),
        (notation.degrees, 878.931, "878.93"),
        (notation.percent, 0.99999, "> 99.9%"),
        (notation.percent, 1, "100.0%"),
    ],
)
def test_a_number_is_written_as_a_statistician_would(write, value, written):
    assert write(value).replace("\u00a0", " ") == written


def test_neighbours_share_their_decimals_unless_that_hides_one():
    assert notation.alike([102.168, -6.3227, 0.0012345, 1e-16]) == ["102.17", "−6.32", "0.0012345", "0.00"]
