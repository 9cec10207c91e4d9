"""Classifying a table: the figures of each row that the reply carries."""

from typing import NamedTuple, get_args

import numpy as np

from wilks.errors import WilksError
from wilks.schemas.options import ClassifyOptions, Extra
from wilks.services.notes import Notes
from wilks.services.scoring import Scorer, Verdicts
from wilks.stats import decision
from wilks.stats.arrays import Floats, Indices

_EXTRAS = get_args(Extra)


class Classified(NamedTuple):
    """Consecutive rows. A row that cannot be classified has NaN in `figures`, and −1 for its groups."""

    ids: list[str | None] | None
    assigned: Indices
    problems: Notes
    warnings: Notes
    figures: dict[str, Floats]
    runner_up: Indices | None


class Classifier:
    def __init__(self, scorer: Scorer, options: ClassifyOptions) -> None:
        self.scorer, self._include = scorer, options.include
        self._analysis = analysis = scorer.model.analysis
        self._df = options.axes or len(analysis.design)
        self._far = decision.atypical_distance(options.min_typicality, self._df)
        if "scores" in options.include and analysis.why_no_axes:
            detail = f"This model has no scores: {analysis.why_no_axes}. Leave scores out of include."
            raise WilksError("invalid_option", detail, option="include")

    @property
    def figures(self) -> list[str]:
        """The reply's numeric fields."""
        return ["probabilities", *filter(self._include.__contains__, _EXTRAS)]

    def classify(self, verdicts: Verdicts) -> Classified:
        x, usable, include = verdicts.x, verdicts.usable, self._include
        distances = verdicts.distances
        figures, second = {"probabilities": verdicts.posterior.probabilities}, None
        if "scores" in include and self._analysis.canonical:
            figures["scores"] = self._analysis.canonical.scores(x)
        if "distances" in include:
            figures["distances"] = distances
        if "typicality" in include:
            figures["typicality"] = decision.typicality(
                distances[np.arange(len(x)), verdicts.chosen], self._df
            )
        if "contributions" in include:
            second = decision.runners_up(verdicts.posterior, verdicts.chosen)
            shares = decision.contributions(self.scorer.rule, x, verdicts.chosen, second)
            starts = [places[0] for places in self._analysis.design.by_column.values()]
            figures["contributions"] = np.add.reduceat(shares, starts, axis=1) if starts else shares
        warnings = Notes(len(x))
        nearest = distances.min(axis=1)
        if np.count_nonzero(far := nearest > self._far):
            far &= verdicts.assigned >= 0
            warnings.add(far, "far_from_every_group", lambda row: _far(nearest[row], self._df))
        if usable is not None:
            figures = {name: np.where(usable, values.T, np.nan).T for name, values in figures.items()}
            second = None if second is None else np.where(usable, second, -1)
        return Classified(
            self.scorer.ids(verdicts), verdicts.assigned, verdicts.problems, warnings, figures, second
        )


def _far(distance: float, df: int) -> str:
    return (
        f"Far from every group: the least squared distance is {distance:.4g}, where {df} is usual. Check "
        "the values."
    )
