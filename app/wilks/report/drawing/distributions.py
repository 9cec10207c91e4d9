"""A panel for each variable, with a line for each group."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wilks.report.drawing import style
from wilks.report.findings import Floats, Histograms, Outline
from wilks.report.text import distinct

_COLUMNS = 4
_WIDTH, _PAGE_HEIGHT = 7.0, 8.6
_GAP_ACROSS, _GAP_DOWN = 0.25, 0.62


def _panel_height(q: int) -> float:
    return max(0.15 * q, min(0.36 * q, 1.3))


def room(q: int) -> int:
    """How many variables fit on a page."""
    return _COLUMNS * int((_PAGE_HEIGHT + _GAP_DOWN) / (_panel_height(q) + _GAP_DOWN) + 0.1)


def panels(outline: Outline, histograms: Histograms, shown: list[int], figure: Figure) -> None:
    groups = outline.shown_groups
    rows = math.ceil(len(shown) / _COLUMNS)
    columns = math.ceil(len(shown) / rows)
    width, height = _WIDTH / max(columns, 2) - _GAP_ACROSS, _panel_height(len(groups))
    figure.set_size_inches(columns * (width + _GAP_ACROSS), rows * (height + _GAP_DOWN))
    grid = figure.add_gridspec(
        rows, columns, left=0, right=1, bottom=0, top=1, wspace=_GAP_ACROSS / width, hspace=_GAP_DOWN / height
    )
    names = distinct([outline.model.sample.variables[j] for j in shown], int(width * 16))
    colours = [style.colour(place) for place in range(len(groups))]
    for place, (j, name) in enumerate(zip(shown, names, strict=True)):
        axes = figure.add_subplot(grid[divmod(place, columns)])
        axes.set_title(name, fontsize=8, y=1, pad=3)
        axes.set_ylim(len(groups) - 0.5, -0.5)
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        if place % columns:
            axes.set_yticks([])
        else:
            axes.set_yticks(range(len(groups)), style.group_names(outline, 20))
        if j in histograms.shares:
            axes.barh(range(len(groups)), histograms.shares[j][groups], 0.6, color=colours)
            axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
        else:
            _histograms(axes, histograms.counts[j][groups], histograms.ranges[j], colours)


def _histograms(axes: Axes, counts: Floats, limits: Floats, colours: list[str]) -> None:
    low, high = limits
    if high - low <= 1e-12 * max(abs(low), abs(high)):  # The sampled rows may all have one value.
        high = low + (abs(low) or 1)
    x = np.linspace(low, high, counts.shape[1] + 1).repeat(2)
    heights = counts / np.maximum(counts.max(axis=1, keepdims=True), 1)
    outlines = [
        np.column_stack([x, place + 0.42 - 0.84 * np.pad(own.repeat(2), 1)])
        for place, own in enumerate(heights)
    ]
    axes.add_collection(PolyCollection(outlines, color=colours, linewidths=0.4), autolim=False)
    axes.set_xlim(low, high)
    axes.xaxis.set_major_locator(MaxNLocator(3))
