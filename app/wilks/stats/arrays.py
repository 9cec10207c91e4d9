"""Names for the array types, and a few operations on rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def take_rows(x: Floats, rows: Indices) -> Floats:
    """A copy of some `rows` of `x` (n, m), in its layout. `take` would first copy all of it into C order."""
    return x.T.take(rows, axis=1).T if x.flags.f_contiguous else x[rows]


def sort_by(codes: Indices, count: int) -> tuple[Indices, list[slice]]:
    """The stable order that sorts `codes` under `count`, and each code's run in that order."""
    order = np.argsort(codes.astype(np.min_scalar_type(count)), kind="stable")  # Small types sort by radix.
    ends = np.bincount(codes, minlength=count).cumsum().tolist()
    return order, [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]


def squared_gaps(points: Floats, rows: Floats) -> Floats:
    """Squared Euclidean distances (q, n) from each of a few `points` (q, m) to `rows` (n, m)."""
    return np.array([np.square(rows - point).sum(axis=1) for point in points])
