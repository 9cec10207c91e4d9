"""From the moments of all candidate variables to those that a rule uses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wilks.stats import rank
from wilks.stats.arrays import Indices
from wilks.stats.rules import MethodName
from wilks.stats.scatter import Scatter
from wilks.stats.selection import Search, Step, select


@dataclass(frozen=True)
class Recipe:
    """How a rule is made. `columns` holds each column's variables; a parameter of None is to be tuned."""

    columns: Sequence[Indices]
    method: MethodName
    search: Search | None = None
    pooling: float | None = None
    shrinkage: float | None = None

    @property
    def tuned(self) -> bool:
        return self.method == "regularized" and None in (self.pooling, self.shrinkage)


@dataclass(frozen=True)
class Choice:
    """The variables `kept`. If `wide`, they are more than the rows can span, and no rank was judged."""

    kept: Indices
    collinear: Indices
    steps: list[Step]
    wide: bool = False


def choose_variables(scatter: Scatter, recipe: Recipe, strict: bool = True) -> Choice:
    """Applies the rules of rank, and the selection. Unless `strict`, what they would refuse is left out."""
    varies = rank.varying(scatter)
    candidates = np.flatnonzero(varies)
    search = recipe.search
    if scatter.q < 2:
        return Choice(candidates[:0], candidates[:0], [])
    if search and search.direction != "backward":
        columns = [variables[varies[variables]] for variables in recipe.columns]
        kept, steps = select(scatter, columns, search, strict)
        entered = {step.column: step.action == "enter" for step in steps}
        offered = [columns[column] for column, is_in in entered.items() if is_in]
        return Choice(kept, np.setdiff1d(np.concatenate([kept, *offered]), kept), steps)
    if len(candidates) > scatter.n - scatter.q:
        if not search and recipe.method in ("regularized", "naive_bayes") and scatter.n > scatter.q:
            return Choice(rank.varying_within(scatter, candidates, strict), candidates[:0], [], wide=True)
        if strict:
            raise rank.TooManyVariablesError(len(candidates))
    kept = rank.independent(scatter, candidates, strict)
    collinear = np.setdiff1d(candidates, kept, assume_unique=True)
    if not search:
        return Choice(kept, collinear, [])
    varies[collinear] = False
    kept, steps = select(
        scatter, [variables[varies[variables]] for variables in recipe.columns], search, strict
    )
    return Choice(kept, collinear, steps)
