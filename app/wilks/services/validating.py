"""A fit's accuracy on its base sample, and the tuning that shares its folds."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import get_args

import numpy as np

from wilks.errors import WilksError
from wilks.schemas.accuracy import Comparison, Score, Validation
from wilks.schemas.options import MethodName
from wilks.services.analysis import Analysis, Candidates
from wilks.services.base_sample import BaseSample
from wilks.services.design import Design
from wilks.services.figures import score
from wilks.services.reservoir import SAMPLE_ROWS
from wilks.services.stakes import positive_group, stakes_of
from wilks.services.summary import Rows
from wilks.services.work import checkpoint, in_parallel
from wilks.stats.accuracy import Outcomes
from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.folds import FOLDS, Batches, Folds
from wilks.stats.rules import Method
from wilks.stats.tuning import tune
from wilks.stats.validation import cross_validate, reclassify

_MOST_COPIES = 100_000_000
FEWEST_SAMPLED = 20
_BATCH_CELLS = 1_000_000


def _too_rare_to_sample(counts: Floats) -> Mask:
    """The groups of which a sample would hold few rows. One or two rows are a mistyped label, if anything."""
    return (counts > 2) & (counts < FEWEST_SAMPLED * float(counts.sum()) / SAMPLE_ROWS)


class Validator:
    def __init__(self, candidates: Candidates, base: BaseSample, threads: int) -> None:
        self._candidates, self._base = candidates, base
        self._each = partial(in_parallel, threads=threads)
        self._options, self._groups = candidates.options, candidates.summary.groups
        self._stakes = stakes_of(candidates.summary, self._options)
        self._positive = positive_group(self._groups, self._options.positive)
        self._grids: list[list[Method]] | None = None
        n = candidates.scatter.n
        counts = candidates.moments.counts
        is_rare = not base.source.frequency and bool(_too_rare_to_sample(counts).any())
        self._rereads = (self._options.validation == "all" or is_rare) and n > SAMPLE_ROWS
        self._sampled = n > SAMPLE_ROWS and not self._rereads
        if self._rereads and base.source.frequency and n > _MOST_COPIES:
            detail = (
                f"validation=all takes frequencies that add up to {_MOST_COPIES:,} at most. Leave it out."
            )
            raise WilksError("invalid_option", detail, option="validation")

    @cached_property
    def sample(self) -> Rows:
        """With a row for each unit of frequency."""
        held = self._base.sample
        if not self._base.source.frequency:
            return held.rows()
        # The reservoir took no heed of the frequencies, so it serves only if it has every row.
        total, seed = self._candidates.scatter.n, self._options.seed
        drawn = np.sort(np.random.default_rng(seed).choice(total, min(total, SAMPLE_ROWS), replace=False))
        sample, start = held.emptied(), 0
        for rows in [held.rows()] if held.seen <= SAMPLE_ROWS else self._base.all_rows():
            assert rows.weights is not None
            stop = start + int(rows.weights.sum())
            own = drawn[slice(*np.searchsorted(drawn, [start, stop]))] - start
            sample.add(rows[np.searchsorted(rows.weights.cumsum(), own, "right")])
            start = stop
        return sample.rows()

    def batches(self, design: Design, reread: bool) -> Batches:
        def each() -> Iterator[tuple[Floats, Indices]]:
            for rows in self._all_rows() if reread else [self.sample]:
                for part in rows.chunks(len(design) + 4 * len(self._groups), _BATCH_CELLS):
                    checkpoint()
                    yield design.matrix(part.cells), part.group_codes(self._groups)

        return each

    def method(self, name: MethodName, kept: Indices) -> Method:
        """The rule's parameters: as given, else the best ones that the whole sample can carry."""
        *better, last = self._ranked(name)[FOLDS]
        for method in better:
            try:
                self._candidates.rule(kept, method)
            except WilksError:
                continue
            return method
        return last

    def validate(self, analysis: Analysis) -> Validation:
        options = self._options
        flattered = options.selection != "none" or options.method == "regularized"
        batches = self.batches(analysis.design, self._rereads)
        fitted, left_out = reclassify(
            analysis.rule, analysis.moments.counts, batches, self._stakes, not flattered, self._each
        )
        crossed = None
        if flattered or options.cross_validation or options.compare:
            crossed = self._cross_validate(options.method)
        return Validation(
            sampled=self._sampled,
            resubstitution=self._score(fitted),
            leave_one_out=self._score(left_out) if left_out else None,
            cross_validation=crossed,
            comparison=[self._compare(name, crossed) for name in get_args(MethodName)]
            if options.compare
            else None,
        )

    def _all_rows(self) -> Iterator[Rows]:
        for rows in self._base.all_rows():
            if rows.weights is None:
                yield rows
                continue
            ends, total = rows.weights.cumsum(), int(rows.weights.sum())
            for start in range(0, total, SAMPLE_ROWS):
                yield rows[np.searchsorted(ends, np.arange(start, min(start + SAMPLE_ROWS, total)), "right")]

    @cached_property
    def _folds(self) -> Folds:
        design = self._candidates.design
        return Folds(self.batches(design, self._rereads), len(self._groups), len(design), self._options.seed)

    def _ranked(self, name: MethodName) -> list[list[Method]]:
        """As `tune` gives them."""
        recipe = self._candidates.recipe(name)
        if not recipe.tuned:
            return [[Method(name, recipe.pooling or 0.0, recipe.shrinkage or 0.0)]] * (FOLDS + 1)
        self._grids = self._grids or tune(self._folds, recipe, self._stakes)
        return self._grids

    def _cross_validate(self, name: MethodName) -> Score:
        methods = [ranked[0] for ranked in self._ranked(name)]
        return self._score(cross_validate(self._folds, self._candidates.recipe(name), methods, self._stakes))

    def _compare(self, name: MethodName, own: Score | None) -> Comparison:
        if name == self._options.method:
            return Comparison(method=name, cross_validation=own)
        try:
            kept = self._candidates.choose(name).kept
            self._candidates.rule(kept, self.method(name, kept))
        except WilksError as refusal:
            return Comparison(method=name, cross_validation=None, reason=refusal.detail)
        return Comparison(method=name, cross_validation=self._cross_validate(name))

    def _score(self, outcomes: Outcomes) -> Score:
        return score(outcomes, self._groups, self._stakes, self._positive)
