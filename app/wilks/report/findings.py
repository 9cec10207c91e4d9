"""What the report is given, and which of it a page has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wilks.schemas.model import Model
from wilks.schemas.parts import Axis, DiagnosticsPart, FunctionsPart, ScatterPart, Step

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]

MOST_GROUPS = 30


def greatest(values: Sequence[float], most: int) -> list[int]:
    """The places of the `most` greatest values, in their own order. A tie goes to the earlier."""
    return sorted(sorted(range(len(values)), key=lambda place: -values[place])[:most])


@dataclass(frozen=True)
class Outline:
    """What every plot and table may draw on."""

    model: Model
    axes: list[Axis]
    steps: list[Step]

    @cached_property
    def labels(self) -> list[str]:
        return [group.label for group in self.model.sample.groups]

    @cached_property
    def shown_groups(self) -> list[int]:
        return greatest([group.count for group in self.model.sample.groups], MOST_GROUPS)

    @property
    def shown_labels(self) -> list[str]:
        return [self.labels[k] for k in self.shown_groups]

    def strongest(self, most: int) -> list[int]:
        """The variables with the largest F."""
        return greatest([test.f for test in self.model.variable_tests], most)

    @property
    def group_cut(self) -> str:
        """A sentence if groups are left out. Like `variable_cut`, it starts with a space."""
        q = len(self.labels)
        return f" Shown: the {MOST_GROUPS} largest of {q:,} groups." if q > MOST_GROUPS else ""

    def variable_cut(self, most: int) -> str:
        m = len(self.model.variable_tests)
        return f" Shown: the {most} of {m:,} variables with the largest F." if m > most else ""

    @property
    def held_out_by(self) -> str:
        return "leave-one-out" if self.model.validation.leave_one_out else "cross-validation"


@dataclass(frozen=True)
class Details:
    """What only the tables need. `group_means` are (q, m). A part is None if it is too large to be read."""

    group_means: Floats
    functions: FunctionsPart
    scatter: ScatterPart | None
    diagnostics: DiagnosticsPart | None


@dataclass(frozen=True)
class ScoreMap:
    """The groups on the first d canonical axes, where d is 1 or 2.

    The rows have `scores` (n, d) and `groups` (n). `frame` (d, 2) has the limits of each axis. `regions` is
    the group that is assigned in each cell of an even grid over the frame, (x) or (y, x). `curves` has, by
    group, its ellipse (points, 2) or, on one axis, its density times its prior on that grid (x).
    """

    scores: Floats
    groups: Indices
    centroids: Floats
    frame: Floats
    regions: Indices | None
    curves: dict[int, Floats]


ELLIPSE_COVERAGE = 0.95


@dataclass(frozen=True)
class Histograms:
    """`counts` (m, q, bins) over the `ranges` (m, 2). An indicator's `shares` (q) of ones stand instead."""

    counts: Floats
    ranges: Floats
    shares: dict[int, Floats]
