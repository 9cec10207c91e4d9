"""Stratified folds over rows that come in batches."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.moments import Moments, merge

FOLDS = 10

Batches = Callable[[], Iterable[tuple[Floats, Indices]]]
"""Gives the same rows (n, m) and their groups (n) in the same order, each time it is called."""

_CACHE_BYTES = 500_000_000
_RUNS = 4096


class Folds:
    """A row's fold depends on the seed and its place in its group, never on where batches were cut."""

    def __init__(self, batches: Batches, q: int, m: int, seed: int) -> None:
        self._batches, self._q = batches, q
        generator = np.random.default_rng(seed)
        self._deals = generator.permuted(np.tile(np.arange(FOLDS), (_RUNS, 1)), axis=1).ravel()
        self._starts = FOLDS * generator.integers(_RUNS, size=q)
        self._parts: dict[int, Moments] = {}
        if FOLDS * 8 * q * m * m <= _CACHE_BYTES:
            for x, groups, folds in self:
                for fold in np.unique(folds).tolist():
                    part = Moments.of(_rows(x, folds == fold), groups[folds == fold], q)
                    self._parts[fold] = merge([self._parts[fold], part]) if fold in self._parts else part

    def __iter__(self) -> Iterator[tuple[Floats, Indices, Indices]]:
        """Rows, their groups and their folds. Each run of ten rows of a group is dealt one to a fold."""
        dealt = self._starts.copy()
        for x, groups in self._batches():
            sizes = np.bincount(groups, minlength=self._q)
            places = np.empty(len(groups), int)
            places[np.argsort(groups, kind="stable")] = np.arange(len(groups))
            places += (dealt - (sizes.cumsum() - sizes))[groups]
            dealt += sizes
            yield x, groups, self._deals[places % len(self._deals)]

    def training(self, *held_out: int) -> Moments:
        """The moments of the rows outside the folds `held_out`."""
        if parts := [part for fold, part in self._parts.items() if fold not in held_out]:
            return merge(parts)
        total = None
        for x, groups, folds in self:
            inside = ~np.isin(folds, held_out)
            part = Moments.of(_rows(x, inside), groups[inside], self._q)
            total = merge([total, part]) if total else part
        assert total, "there is at least one batch"
        return total


def _rows(x: Floats, chosen: Mask) -> Floats:
    return x.T.compress(chosen, axis=1).T
