"""Arrays as they stand in a stored document."""

import base64
import math

import numpy as np

from wilks.schemas.document import Document, StoredMoments
from wilks.services.design import Design
from wilks.services.summary import Summary
from wilks.stats.arrays import Floats
from wilks.stats.moments import Moments


def pack(array: Floats) -> str:
    return base64.b64encode(array.astype("<f8", copy=False).tobytes()).decode()


def unpack(text: str, *shape: int) -> Floats:
    """Raises ValueError unless `text` holds finite numbers of that shape."""
    array = np.frombuffer(base64.b64decode(text, validate=True), "<f8")
    if len(array) != math.prod(shape) or not np.isfinite(array).all():
        raise ValueError(f"an array does not hold {math.prod(shape):,} finite numbers")
    return array.reshape(shape)


def pack_moments(moments: Moments) -> StoredMoments:
    upper = ~np.tri(len(moments.origin), k=-1, dtype=bool)
    return StoredMoments(
        counts=moments.counts.astype(int).tolist(),
        origin=pack(moments.origin),
        means=pack(moments.means),
        scatter=pack(np.array([own[upper] for own in moments.scatter])),
    )


def unpack_summary(document: Document) -> Summary:
    stored = document.moments
    q, m = len(document.groups), len(Design.of(document.columns, first_levels=True))
    triangles = unpack(stored.scatter, q, m * (m + 1) // 2)
    upper = ~np.tri(m, k=-1, dtype=bool)
    scatter = np.empty((q, m, m))
    for own, triangle in zip(scatter, triangles, strict=True):
        own[upper] = own.T[upper] = triangle
    counts = np.array(stored.counts, float).reshape(q)
    moments = Moments(counts, unpack(stored.origin, m), unpack(stored.means, q, m), scatter)
    return Summary(document.groups, document.columns, moments)
