"""Numbers as a statistician writes them."""

import math
from collections.abc import Iterable

ABSENT = "–"

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LEAST_P = 0.0001
_MOST_DIGITS = 13


def fixed(value: float | None, decimals: int = 4) -> str:
    if value is None:
        return ABSENT
    return scientific(value) if abs(value) >= 1e12 else f"{value:z,.{decimals}f}".replace("-", "−")


def scientific(value: float, digits: int = 4) -> str:
    return "−" * (value < 0) + _power_of_ten(math.log10(abs(value)), digits) if value else "0"


def _power_of_ten(log10: float, digits: int = 4) -> str:
    whole = math.floor(log10)
    mantissa, carry = f"{10 ** (log10 - whole):.{digits - 1}e}".split("e")
    return f"{mantissa}\u00a0×\u00a010{str(whole + int(carry)).translate(_SUPERSCRIPTS)}"


def alike(values: Iterable[float | None], times: float = 0) -> list[str]:
    """With decimals for five digits of the largest. A value left with fewer than three gets its own.

    Coefficients get as many more as keep two decimals right once they are multiplied by `times`.
    """
    every = list(values)
    largest = max((abs(value) for value in every if value is not None), default=0)
    more = min(max(math.floor(math.log10(largest * times or 1)) - 2, 0), _MOST_DIGITS - 5)
    if largest and not 1e-4 <= largest < 1e9:
        return [ABSENT if value is None else scientific(value, 4 + more) for value in every]
    decimals = max(4 + more - math.floor(math.log10(largest or 1)), 0)
    return [
        number(value)
        if value and largest * 1e-12 < abs(value) < 10 ** (2 - decimals)
        else fixed(value, decimals)
        for value in every
    ]


def number(value: float | None) -> str:
    """Five digits."""
    return alike([value])[0]


def from_log(log: float) -> str:
    """The number with this natural logarithm, which a double may be unable to hold."""
    return number(math.exp(log)) if abs(log) < 700 else _power_of_ten(log / math.log(10))


def wilks_lambda(value: float, log: float | None = None) -> str:
    """Four decimals, or more where those would leave fewer than three digits."""
    if value >= 0.01:
        return fixed(value)
    if value >= 1e-5:
        return fixed(value, 2 - math.floor(math.log10(value)))
    if log is not None:
        return from_log(log)
    return scientific(value) if value else "<\u00a010⁻³⁰⁸"


def p_value(value: float | None) -> str:
    return f"<\u00a0{_LEAST_P}" if value is not None and value < _LEAST_P else fixed(value)


def p_clause(value: float) -> str:
    return f"p {'' if value < _LEAST_P else '= '}{p_value(value)}".replace(" ", "\u00a0")


def degrees(value: float | None) -> str:
    """Of freedom: whole, unless an approximation makes them otherwise."""
    return ABSENT if value is None else f"{value:.2f}".removesuffix(".00")


def percent(share: float | None) -> str:
    """Never rounded to all or to nothing."""
    if share is None:
        return ABSENT
    if 0.9995 <= share < 1 - 1e-12:
        return ">\u00a099.9%"
    return "<\u00a00.1%" if 1e-12 < share < 0.0005 else f"{share:.1%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
