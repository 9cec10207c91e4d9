"""Row order, block size, units and offsets change no test and no class."""

from functools import reduce

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from tests.stats.samples import batches_of, proportional, samples, seeded, seeds, singles
from wilks.stats.canonical import Canonical
from wilks.stats.moments import Moments, merge
from wilks.stats.rules import Method, fit_rule
from wilks.stats.scatter import Scatter
from wilks.stats.selection import Search
from wilks.stats.significance import scatter_ratios
from wilks.stats.training import Recipe, choose_variables

METHODS = [Method("linear"), Method("quadratic"), Method("naive_bayes"), Method("regularized", 0.3, 0.4)]


def results(x, groups, order, block):
    """Statistics, and decisions."""
    stakes = proportional(groups)
    parts = (Moments.of(*batch, len(stakes.priors)) for batch in batches_of(x[order], groups[order], block)())
    moments = reduce(lambda *pair: merge(pair), parts)
    scatter, columns = Scatter.of(moments), singles(x.shape[1])
    decisions = [
        choose_variables(scatter, Recipe(columns, "linear", search)).kept
        for search in (None, Search("stepwise", 0.15, 0.15))
    ]
    for method in METHODS:
        rule = fit_rule(moments, method)
        decisions.append(stakes.choose(stakes.posterior(rule.distances(x).differs, rule.log_determinants)))
    return np.r_[Canonical.of(scatter).test().f, scatter_ratios(scatter)], np.concatenate(decisions)


@seeded
@given(samples(), seeds, st.integers(1, 50))
def test_order_blocks_units_and_offsets_change_nothing(rows, seed, block):
    x, groups = rows
    generator, everything = np.random.default_rng(seed), np.arange(len(x))
    x = (x + 1e9) - 1e9  # Rounded beforehand, so that the offset below is exact.
    statistics, decisions = results(x, groups, everything, len(x))
    for changed in (x, x * 1e-9, x * 1e9, x * generator.choice([1e-9, 1, 1e9], x.shape[1]), x + 1e9):
        new_statistics, new_decisions = results(changed, groups, generator.permutation(everything), block)
        assert_allclose(new_statistics, statistics, 1e-10)
        assert_array_equal(new_decisions, decisions)
