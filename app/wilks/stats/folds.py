"""Stratified folds over rows that come in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from wilks.stats.arrays import Floats, Indices, sort_by, take_rows
from wilks.stats.moments import Moments, merge

FOLDS = 10

Batches = Callable[[], Iterable[tuple[Floats, Indices]]]
"""Gives the same rows (n, m) and their groups (n) in the same order, each time it is called."""

_CACHE_BYTES = 500_000_000
_POOLED_CELLS = 4_000_000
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
            for fold, x, groups in self._pooled():
                part = Moments.of(x, groups, q)
                self._parts[fold] = merge([self._parts[fold], part]) if fold in self._parts else part

    def __iter__(self) -> Iterator[tuple[Floats, Indices, Indices]]:
        """Rows, their groups and their folds. Each run of ten rows of a group is dealt one to a fold."""
        dealt = self._starts.copy()
        for x, groups in self._batches():
            order, runs = sort_by(groups, self._q)
            starts, ends = np.array([(run.start, run.stop) for run in runs]).T
            places = np.empty(len(groups), int)
            places[order] = np.arange(len(groups))
            places += (dealt - starts)[groups]
            dealt += ends - starts
            yield x, groups, self._deals[places % len(self._deals)]

    def training(self, *held_out: int) -> Moments:
        """The moments of the rows outside the folds `held_out`."""
        if parts := [part for fold, part in self._parts.items() if fold not in held_out]:
            return merge(parts)
        total = None
        for x, groups, folds in self:
            inside = np.flatnonzero(~np.isin(folds, held_out))
            part = Moments.of(take_rows(x, inside), groups[inside], self._q)
            total = merge([total, part]) if total else part
        assert total, "there is at least one batch"
        return total

    def _pooled(self) -> Iterator[tuple[int, Floats, Indices]]:
        """A fold, some of its rows and their groups: those of several batches, since each merge costs qm²."""
        waiting: dict[int, list[tuple[Floats, Indices]]] = {}
        for x, groups, folds in self:
            order, runs = sort_by(folds, FOLDS)
            x, groups = take_rows(x, order), groups[order]
            for fold, run in enumerate(runs):
                if run.stop > run.start:
                    waiting.setdefault(fold, []).append((x[run], groups[run]))
            if sum(rows.size for pieces in waiting.values() for rows, _ in pieces) >= _POOLED_CELLS:
                yield from ((fold, *joined(pieces)) for fold, pieces in waiting.items())
                waiting.clear()
        yield from ((fold, *joined(pieces)) for fold, pieces in waiting.items())


def joined(pieces: Sequence[tuple[Floats, Indices]]) -> tuple[Floats, Indices]:
    """The rows and the groups of all the pieces, one after another."""
    return np.concatenate([x for x, _ in pieces]), np.concatenate([groups for _, groups in pieces])
