"""A model's verdict on each row of a table."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from wilks.errors import WilksError
from wilks.schemas.options import ScoringOptions
from wilks.services.design import Cells
from wilks.services.fitted import Fitted
from wilks.services.new_rows import NewRows
from wilks.services.notes import Notes
from wilks.services.stakes import stakes_of
from wilks.settings import Settings
from wilks.stats.arrays import Floats, Indices, Mask
from wilks.stats.decision import Posterior
from wilks.stats.rules import Rule
from wilks.tables.names import Names
from wilks.tables.table import Block, Table

A = TypeVar("A")
T = TypeVar("T")

_CHUNK_CELLS = 2_000_000
_LARGEST_DISTANCE = 1e300


class Verdicts(NamedTuple):
    """Of consecutive rows, those of `block` from `start`. Where `usable` is false the figures mean nothing.

    `distances` are squared. `chosen` is the group of least cost; `assigned` is that, or −1 for a row with a
    problem.
    """

    block: Block
    start: int
    x: Floats
    distances: Floats
    posterior: Posterior
    chosen: Indices
    assigned: Indices
    usable: Mask | None
    problems: Notes


class Scorer:
    """Applies a model to one table."""

    def __init__(self, model: Fitted, table: Table, options: ScoringOptions, settings: Settings) -> None:
        self.model, self.table = model, table
        defaults = model.document.options
        overridden = options.priors is not None or options.costs is not None
        self.stakes = stakes_of(model.summary, defaults, options) if overridden else model.stakes
        self.rule = _rule(model, options.axes)
        self._least = defaults.min_probability if options.min_probability is None else options.min_probability
        self.rows = NewRows(model, table, options, settings.threads)
        self.names = Names(table.columns)
        own = options.id_column and self.names.named(options.id_column, "id_column")
        name = own or model.document.source.id_column
        self.id_column = None if name is None else self.names.get(name)

    def run(
        self, each: Callable[[Verdicts], A], collect: Callable[[Iterator[A]], T], as_text: int | None = None
    ) -> T:
        """`collect` gets `each` of all the verdicts, in order. It may be run twice."""
        design = self.model.analysis.design
        step = max(_CHUNK_CELLS // (len(design) + 4 * len(self.stakes.priors)), 1)

        def in_chunks(block: Block, cells: Cells, problems: Notes) -> Iterator[A]:
            for start in range(0, block.height, step):
                x = design.matrix(cells[start : start + step] if block.height > step else cells)
                yield each(self._decide(block, start, x, problems.part(start, len(x))))

        return self.rows.read(in_chunks, collect, (self.id_column, as_text))

    def _decide(self, block: Block, start: int, x: Floats, problems: Notes) -> Verdicts:
        with np.errstate(over="ignore", invalid="ignore"):
            distances = self.rule.distances(x)
            total = distances.total
        if not total.max() < _LARGEST_DISTANCE:
            wild = ~(total.max(axis=1) < _LARGEST_DISTANCE)
            problems.add(
                wild, "invalid_value", "The values are too far from the base sample's to compute with."
            )
            x = np.where(wild[:, None], self.rule.centre, x)
            total = (distances := self.rule.distances(x)).total
        posterior = self.stakes.posterior(distances.differs, self.rule.log_determinants)
        chosen = self.stakes.choose(posterior)
        usable = None if problems.index is None else problems.index < 0
        if self._least:
            unsure = posterior.probabilities[np.arange(len(x)), chosen] < self._least
            message = f"The class has a probability under min_probability, {self._least:g}."
            problems.add(unsure, "undecided", message)
        assigned = chosen if problems.index is None else np.where(problems.index < 0, chosen, -1)
        return Verdicts(block, start, x, total, posterior, chosen, assigned, usable, problems)

    def ids(self, verdicts: Verdicts) -> list[str | None] | None:
        if self.id_column is None:
            return None
        cells = verdicts.block.text(self.id_column)[verdicts.start : verdicts.start + len(verdicts.x)]
        return [(cell and cell.strip()) or None for cell in cells]


def _rule(model: Fitted, axes: int | None) -> Rule:
    analysis = model.analysis
    if axes is None:
        return analysis.rule
    if analysis.method.name != "linear" or analysis.canonical is None:
        detail = "axes needs a linear model with at least one variable."
        raise WilksError("invalid_option", detail, option="axes")
    if axes > (most := len(analysis.canonical.eigenvalues)):
        raise WilksError("invalid_option", f"axes is at most {most} for this model.", option="axes")
    return analysis.rule.on_axes(analysis.canonical.raw[:, :axes])
