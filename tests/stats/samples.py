"""Samples, and plain textbook computations on their rows to hold the package against."""

from collections.abc import Sequence

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris

from wilks.stats.canonical import Canonical
from wilks.stats.decision import Stakes
from wilks.stats.moments import Moments
from wilks.stats.scatter import Scatter

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=30)
seeds = st.integers(0, 2**32 - 1)


def iris():
    return load_iris(return_X_y=True)


def sample(seed: int, sizes: Sequence[int], m: int, apart: float = 1.0):
    """Shuffled rows of correlated variables. Unless `apart` is 0, groups differ in centre and spread."""
    generator = np.random.default_rng(seed)
    groups = generator.permutation(np.repeat(np.arange(len(sizes)), sizes))
    spreads = np.exp(0.3 * apart * generator.normal(size=(len(sizes), m)))
    centres = apart * generator.normal(size=(len(sizes), m))
    x = generator.normal(size=(len(groups), m)) * spreads[groups] + centres[groups]
    return x + 0.7 * x[:, :1], groups


@st.composite
def samples(draw, least: int | None = None):
    """One group has rows enough for a covariance of its own; the others have too, or else `least`."""
    m = draw(st.integers(1, 4))
    sizes = draw(st.lists(st.integers(least or m + 3, 10), min_size=1, max_size=3))
    return sample(draw(seeds), draw(st.permutations([m + 6, *sizes])), m)


def moments_of(x, groups) -> Moments:
    return Moments.of(x, groups, int(groups.max()) + 1)


def scatter_of(x, groups) -> Scatter:
    return Scatter.of(moments_of(x, groups))


def canonical_of(x, groups) -> Canonical:
    return Canonical.of(scatter_of(x, groups))


def proportional(groups) -> Stakes:
    return Stakes(np.bincount(groups) / len(groups))


def probabilities(rule, stakes, x):
    return stakes.posterior(rule.distances(x).differs, rule.log_determinants).probabilities


def batches_of(x, groups, size: int | None = None):
    size = size or len(x)
    return lambda: [(x[i : i + size], groups[i : i + size]) for i in range(0, len(x), size)]


def singles(m: int):
    """Columns of one variable each."""
    return [np.array([j]) for j in range(m)]


def total_scatter(x):
    centred = x - x.mean(axis=0)
    return centred.T @ centred


def within_scatter(x, groups):
    return sum(total_scatter(x[groups == k]) for k in np.unique(groups))


def pooled_covariance(x, groups):
    return within_scatter(x, groups) / (len(x) - len(np.unique(groups)))


def log_lambda(x, groups) -> float:
    return np.linalg.slogdet(within_scatter(x, groups))[1] - np.linalg.slogdet(total_scatter(x))[1]
