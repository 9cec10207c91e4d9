"""What the plots need of the rows, taken before the rows are dropped."""

import numpy as np

from wilks.schemas.document import Sketch
from wilks.services.analysis import Analysis
from wilks.services.packing import pack
from wilks.services.summary import Rows

_BINS = 24
_HISTOGRAM_ROWS = 10_000
_HISTOGRAM_CELLS = 2_000_000
_SCORES = 2_000


def sketch(analysis: Analysis, sample: Rows, seed: int) -> Sketch:
    groups, m = analysis.candidates.summary.groups, len(analysis.design)
    most = max(min(_HISTOGRAM_ROWS, _HISTOGRAM_CELLS // max(m, 1)), _SCORES)
    rows = sample[np.random.default_rng(seed).permutation(len(sample))[:most]]
    x, codes = analysis.design.matrix(rows.cells), rows.group_codes(groups)
    low, high = x.min(axis=0), x.max(axis=0)
    bins = np.minimum(((x - low) / np.where(high > low, high - low, 1) * _BINS).astype(int), _BINS - 1)
    bins += (np.arange(m) * len(groups) + codes[:, None]) * _BINS
    canonical = analysis.canonical
    return Sketch(
        bins=_BINS,
        ranges=pack(np.column_stack([low, high])),
        histograms=pack(np.bincount(bins.ravel(), minlength=m * len(groups) * _BINS).astype(float)),
        score_groups=codes[:_SCORES].tolist() if canonical else [],
        scores=pack(canonical.scores(x[:_SCORES])[:, :2] if canonical else np.empty(0)),
    )
