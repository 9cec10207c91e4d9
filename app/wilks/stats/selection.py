"""Selection of columns by Wilks' partial Λ. A column is one variable, or a text column's indicators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from wilks.stats.arrays import Indices
from wilks.stats.elimination import TOLERANCE, eliminate
from wilks.stats.rank import PerfectSeparatorError
from wilks.stats.scatter import Scatter
from wilks.stats.significance import RaoTest, log_p_values, rao
from wilks.stats.sweep import Sweep

_TIE = 1e-10


@dataclass(frozen=True)
class Search:
    """`enter` and `stay` are least F values if `by_f`, else largest p values. `most` counts columns."""

    direction: Literal["stepwise", "forward", "backward"]
    enter: float
    stay: float
    by_f: bool = False
    forced: tuple[int, ...] = ()
    most: int | None = None

    def passes(self, test: RaoTest, threshold: float) -> bool:
        return test.f >= threshold if self.by_f else test.p_value <= threshold


@dataclass(frozen=True)
class Step:
    """`test` is the column's partial test, and `log_lambda` the model's ln Λ after the step."""

    action: Literal["enter", "remove"]
    column: int
    test: RaoTest
    log_lambda: float


@dataclass(frozen=True)
class _Move:
    column: int
    variables: Indices
    test: RaoTest


def select(
    scatter: Scatter, columns: Sequence[Indices], search: Search, strict: bool
) -> tuple[Indices, list[Step]]:
    """The variables chosen among `columns`, and the steps. Backward needs columns of full rank together."""
    path = _Path(scatter, columns, strict)
    if search.direction == "backward":
        _backward(path, search)
    else:
        _forward(path, search)
    return path.variables(), path.steps


def _forward(path: "_Path", search: Search) -> None:
    for column in search.forced:
        if forced := path.entry(column, room=path.within - path.size):
            path.enter(forced)
    largest = path.within // 2 if search.most is None else path.within - 1
    visited = set()
    while (state := frozenset(path.inside)) not in visited:
        visited.add(state)
        weakest = path.weakest(search.forced) if search.direction == "stepwise" else None
        if weakest and not search.passes(weakest.test, search.stay):
            path.remove(weakest)
        elif search.most is None or len(path.inside) < search.most:
            strongest = path.strongest(room=largest - path.size)
            if strongest and search.passes(strongest.test, search.enter):
                path.enter(strongest)


def _backward(path: "_Path", search: Search) -> None:
    for column in range(len(path.columns)):
        if move := path.entry(column, room=path.within):
            path.enter(move)
    path.steps.clear()
    while weakest := path.weakest(search.forced):
        crowded = search.most is not None and len(path.inside) > search.most
        if not crowded and search.passes(weakest.test, search.stay):
            return
        path.remove(weakest)


class _Path:
    """SST and SSW, swept on the variables of the columns that are in."""

    def __init__(self, scatter: Scatter, columns: Sequence[Indices], strict: bool) -> None:
        scale = np.sqrt(np.diag(scatter.sst))
        scale[scale == 0] = 1
        self.total = Sweep(scatter.sst / scale / scale[:, None])
        self.residual = Sweep(scatter.ssw / scale / scale[:, None])
        self.between, self.within = scatter.q - 1, scatter.n - scatter.q
        self.columns, self.strict = columns, strict
        self.inside: dict[int, Indices] = {}
        self.size, self.log_lambda = 0, 0.0
        self.steps: list[Step] = []
        self.is_in = np.zeros(len(columns), bool)
        # Columns of one variable share their degrees of freedom, so their partial Λ alone ranks them.
        self.single = np.array([c for c, variables in enumerate(columns) if len(variables) == 1], int)
        self.single_variable = np.array([columns[c][0] for c in self.single], int)
        self.several = [c for c, variables in enumerate(columns) if len(variables) > 1]

    def variables(self) -> Indices:
        return np.sort(np.concatenate([np.empty(0, int), *self.inside.values()]))

    def entry(self, column: int, room: int) -> _Move | None:
        """The test of bringing `column` in, if it has something new and at most `room` variables."""
        variables = self.columns[column]
        total = eliminate(self.total.block(variables), np.full(len(variables), TOLERANCE))
        variables = variables[total.kept]
        if not 0 < len(variables) <= room:
            return None
        residual = eliminate(self.residual.block(variables), TOLERANCE * total.residuals)
        if not residual.kept.all():
            first = int(np.argmin(residual.kept))
            if self.strict:
                raise PerfectSeparatorError(int(variables[first]), np.r_[self.variables(), variables[:first]])
            return None
        log_lambda = residual.log_determinant - total.log_determinant
        return _Move(
            column, variables, rao(log_lambda, len(variables), self.between, self.within - self.size)
        )

    def removal(self, column: int) -> _Move:
        variables = self.inside[column]
        # A swept block is minus the inverse of the column's residual scatter given the other columns.
        total, residual = (np.linalg.slogdet(-s.block(variables))[1] for s in (self.total, self.residual))
        df = self.within - self.size + len(variables)
        return _Move(column, variables, rao(float(total - residual), len(variables), self.between, df))

    def strongest(self, room: int) -> _Move | None:
        total = self.total.diagonal[self.single_variable]
        partial = self.residual.diagonal[self.single_variable] / np.maximum(total, TOLERANCE)
        open_ = ~self.is_in[self.single] & (total > TOLERANCE) & (self.strict | (partial > TOLERANCE))
        columns = [c for c in self.several if c not in self.inside]
        if open_.any():
            columns.append(int(self.single[open_][np.argmax(partial[open_] <= partial[open_].min() + _TIE)]))
        return _extreme([move for c in sorted(columns) if (move := self.entry(c, room))], sign=1)

    def weakest(self, forced: tuple[int, ...]) -> _Move | None:
        free = self.is_in.copy()
        free[list(forced)] = False
        columns = [c for c in self.several if free[c]]
        if (open_ := free[self.single]).any():
            variables = self.single_variable[open_]
            partial = self.total.diagonal[variables] / self.residual.diagonal[variables]
            columns.append(int(self.single[open_][np.argmax(partial >= partial.max() - _TIE)]))
        return _extreme([self.removal(c) for c in sorted(columns)], sign=-1)

    def enter(self, move: _Move) -> None:
        self.inside[move.column] = move.variables
        self._step("enter", move, 1)

    def remove(self, move: _Move) -> None:
        del self.inside[move.column]
        self._step("remove", move, -1)

    def _step(self, action: Literal["enter", "remove"], move: _Move, sign: int) -> None:
        for variable in move.variables.tolist():
            self.total.pivot(variable, sign)
            self.residual.pivot(variable, sign)
        self.is_in[move.column] = sign > 0
        self.size += sign * len(move.variables)
        self.log_lambda += sign * move.test.log_lambda
        self.steps.append(Step(action, move.column, move.test, min(self.log_lambda, 0.0)))


def _extreme(moves: list[_Move], sign: int) -> _Move | None:
    """The first move with the least (sign 1) or the greatest (sign −1) p value."""
    if len(moves) <= 1:
        return moves[0] if moves else None
    logs = sign * log_p_values([move.test for move in moves])
    return moves[int(np.argmax(logs <= logs.min() + _TIE * abs(logs.min())))]
