"""Priors, costs and the positive group: options that name groups."""

from collections.abc import Iterable

import numpy as np

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.options import DecisionOptions
from wilks.services.summary import Summary
from wilks.stats.arrays import Floats
from wilks.stats.decision import Stakes
from wilks.tables.labels import Known


def stakes_of(summary: Summary, defaults: DecisionOptions, given: DecisionOptions | None = None) -> Stakes:
    """The `given` priors and costs, else the `defaults`."""
    groups, given = summary.groups, given or defaults
    priors = (defaults.priors if given.priors is None else given.priors) or "proportional"
    costs = defaults.costs if given.costs is None else given.costs
    if isinstance(priors, dict):
        weights: Floats = np.zeros(len(groups))
        weights[_named(groups, priors, "priors")] = list(priors.values())
        if absent := [label for label, weight in zip(groups, weights, strict=True) if not weight]:
            detail = f"priors has no weight for {listed(absent)}. Give one for each of {listed(groups)}."
            raise WilksError("invalid_option", detail, option="priors")
    else:
        weights = summary.moments.counts if priors == "proportional" else np.ones(len(groups))
    if not costs:
        return Stakes(weights / weights.sum())
    matrix = 1 - np.eye(len(groups))
    for true, row in zip(_named(groups, costs, "costs"), costs.values(), strict=True):
        matrix[true, _named(groups, row, "costs")] = list(row.values())
    return Stakes(weights / weights.sum(), matrix)


def positive_group(groups: list[str], label: str | None) -> int:
    return 1 if label is None else _named(groups, [label], "positive")[0]


def _named(groups: list[str], labels: Iterable[str], option: str) -> list[int]:
    known, found = Known(groups), []
    for label in labels:
        if (group := known.find(label, fold_case=True)) is None or group in found:
            fault = "is no group" if group is None else "is named twice"
            detail = f"{quoted(label)} in {option} {fault}. The groups are {listed(groups)}."
            raise WilksError("invalid_option", detail, option=option)
        found.append(group)
    return found
