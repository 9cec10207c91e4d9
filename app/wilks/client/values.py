"""Python's, numpy's and pandas' values as JSON has them."""

import math
from collections.abc import Iterable
from datetime import date, time
from enum import Enum
from typing import Any

import orjson

_MISSING_TYPES = ("NAType", "NaTType")


def plain(value: Any) -> Any:
    """NaN and its kin become None. An infinity becomes text, which the service refuses by row and column."""
    kind = type(value)
    if value is None or kind is str or kind is bool:
        return value
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None if math.isnan(value) else str(value)
    if isinstance(value, int):
        return int(value) if abs(value) < 2**63 else str(value)
    if kind.__name__ in _MISSING_TYPES:
        return None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if (names := names_of(value)) is not None:
        return {text(name): plain(value[name]) for name in names}
    if getattr(value, "shape", None) == ():
        return _scalar(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(plain, value))
    return str(value)


def names_of(value: Any) -> Iterable[Any] | None:
    """Of a mapping, a pandas Series with an index of its own, a database's row, or a numpy record."""
    if hasattr(value, "keys") and not hasattr(value, "columns"):
        names = value.keys()
        return None if type(names).__name__ == "RangeIndex" else list(names)
    return getattr(value.dtype, "names", None) if getattr(value, "shape", None) == () else None


def _scalar(value: Any) -> Any:
    """Of numpy, whose `item` would give a date in nanoseconds as a number."""
    if value.dtype.kind == "M":
        return None if str(value) == "NaT" else str(value)
    return plain(float(value) if value.dtype.kind == "f" else value.item())


def text(value: Any) -> str:
    """As it stands in a query, or names a column."""
    return found if isinstance(found := plain(value), str) else orjson.dumps(found).decode()
