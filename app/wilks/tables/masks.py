"""polars' booleans as numpy's. Most series have no nulls, and each call to polars that is spared counts."""

import numpy as np
import polars as pl

from wilks.tables.table import Mask


def as_mask(series: pl.Series) -> Mask:
    """A null is false."""
    return (series.fill_null(False) if series.has_nulls() else series).to_numpy()


def nulls(series: pl.Series) -> Mask:
    return series.is_null().to_numpy() if series.has_nulls() else np.zeros(len(series), bool)
