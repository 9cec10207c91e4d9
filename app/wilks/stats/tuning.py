"""Friedman's two parameters, chosen on a grid by cross-validation."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, islice

import numpy as np
from scipy.linalg import lapack

from wilks.stats.arrays import Floats, Indices, squared_gaps
from wilks.stats.decision import Stakes
from wilks.stats.elimination import TOLERANCE
from wilks.stats.folds import FOLDS, Folds, joined
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, pooled_towards
from wilks.stats.scatter import Scatter
from wilks.stats.training import Recipe, choose_variables

POOLINGS = (1.0, 0.9, 0.5, 0.1, 0.0)
SHRINKAGES = (0.0, 0.01, 0.1, 0.25, 0.5, 0.75, 1.0)
_ROWS_PER_FOLD = 500
_WORST_LOG = -30.0


def tune(folds: Folds, recipe: Recipe, stakes: Stakes) -> list[list[Method]]:
    """The grid, best first: for each fold as tuned without it, and last as tuned on all the folds.

    Best is the least cost of errors, and among equals the least log loss. Each group weighs as its prior.
    """
    poolings = POOLINGS if recipe.pooling is None else (recipe.pooling,)
    shrinkages = SHRINKAGES if recipe.shrinkage is None else (recipe.shrinkage,)
    grid = [Method("regularized", pooling, shrinkage) for pooling in poolings for shrinkage in shrinkages]
    losses = np.zeros((FOLDS + 1, len(grid), 2))
    held = _held_rows(folds)
    sizes = np.bincount(np.concatenate([groups for _, groups in held.values()]), minlength=len(stakes.priors))
    weights = stakes.priors * sizes.sum() / np.maximum(sizes, 1)
    # The rule trained without folds a and b scores b for a's tuning, and a for b's.
    for a, b in combinations_with_replacement(held, 2):
        moments = folds.training(a, b)
        kept = choose_variables(Scatter.of(moments), recipe, strict=False).kept
        if not len(kept):
            continue
        x, groups = joined([held[fold] for fold in dict.fromkeys((a, b))])
        path = regularized_path(moments.take(kept), x[:, kept], poolings, shrinkages)
        each = np.concatenate(
            [_losses(stakes, list(islice(path, len(shrinkages))), groups) for _ in poolings]
        )
        each *= weights[groups]
        split = len(held[a][1])
        losses[FOLDS if a == b else b] += each[:, :, :split].sum(axis=2)
        losses[a] += each[:, :, split:].sum(axis=2)
    return [[grid[i] for i in np.lexsort((loss[:, 1], loss[:, 0].round(9)))] for loss in losses]


def _held_rows(folds: Folds) -> dict[int, tuple[Floats, Indices]]:
    """The rows that score the grid: evenly spaced ones, where a fold has more than are needed."""
    sizes = sum((np.bincount(fold, minlength=FOLDS) for _, _, fold in folds), np.zeros(FOLDS, int))
    steps, seen = -(-sizes // _ROWS_PER_FOLD), np.zeros(FOLDS, int)
    pieces: dict[int, list[tuple[Floats, Indices]]] = {fold: [] for fold in np.flatnonzero(sizes).tolist()}
    for x, groups, dealt in folds:
        for fold, own in pieces.items():
            rows = np.flatnonzero(dealt == fold)
            spaced = rows[-seen[fold] % steps[fold] :: steps[fold]]
            own.append((x[spaced], groups[spaced]))
            seen[fold] += len(rows)
    return {fold: joined(own) for fold, own in pieces.items()}


def _losses(stakes: Stakes, points: list[tuple[Floats, Floats]], groups: Indices) -> Floats:
    """Each row's cost and log loss (points, 2, n) at some points of the path."""
    distances = np.array([distances.T for distances, _ in points]).transpose(0, 2, 1)
    posterior = stakes.posterior(distances, np.array([logs for _, logs in points])[:, None])
    chosen = stakes.choose(posterior)
    cost = chosen != groups if stakes.costs is None else stakes.costs[groups, chosen]
    own = posterior.probabilities[:, np.arange(len(groups)), groups]
    return np.stack([cost, -np.log(np.maximum(own, np.exp(_WORST_LOG)))], axis=1)


def regularized_path(
    moments: Moments, x: Floats, poolings: tuple[float, ...], shrinkages: tuple[float, ...]
) -> Iterator[tuple[Floats, Floats]]:
    """Distances (n, q) and standardized log determinants (q) of the regularized rule at each grid point.

    Shrinkage moves only a covariance's eigenvalues, so one decomposition serves all of `shrinkages`.
    """
    scatter = Scatter.of(moments)
    m, within, scale = scatter.m, scatter.n - scatter.q, scatter.pooled_deviations
    own = moments.scatter / scale / scale[:, None]
    rows, means = (x - moments.origin) / scale, moments.means / scale
    outside: Floats = np.zeros((len(means), len(x)))
    if m > within:
        # All the scatter lies in the span of SSW. Outside it every eigenvalue is 0, and lengths suffice.
        basis = _span(own.sum(axis=0))
        outside = squared_gaps(means, rows)
        own, rows, means = basis.T @ own @ basis, rows @ basis, means @ basis
        outside = np.maximum(outside - squared_gaps(means, rows), 0)
    ssw, rest = own.sum(axis=0), m - own.shape[1]
    gamma = np.array(shrinkages)
    for pooling in poolings:
        distances = np.zeros((len(gamma), len(own), len(x)))
        log_determinants = np.full((len(gamma), len(own)), np.inf)
        spectrum = None
        for k in np.flatnonzero(moments.counts).tolist():
            if spectrum is None or pooling < 1:
                spectrum = np.linalg.eigh(pooled_towards(own[k], moments.counts[k] - 1, ssw, within, pooling))
            values, vectors = spectrum
            floor = gamma * values.sum() / m
            shrunk = (1 - gamma[:, None]) * values + floor[:, None]
            regular = (floor if rest else shrunk[:, 0]) > TOLERANCE * max(values[-1], TOLERANCE)
            shrunk, floor = shrunk[regular], floor[regular] if rest else np.ones(regular.sum())
            squares = np.square((rows - means[k]) @ vectors)
            distances[regular, k] = (1 / shrunk) @ squares.T + outside[k] / floor[:, None]
            log_determinants[regular, k] = np.log(shrunk).sum(axis=1) + rest * np.log(floor)
        yield from zip(distances.transpose(0, 2, 1), log_determinants, strict=True)


def _span(matrix: Floats) -> Floats:
    """An orthonormal basis (m, rank) of the range of a positive semidefinite matrix."""
    factor, order, rank, _ = lapack.dpstrf(matrix, lower=1)
    columns = np.empty((len(matrix), rank))
    columns[order - 1] = np.tril(factor[:, :rank])
    return np.linalg.qr(columns)[0]
