"""The groups on one or two canonical axes."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wilks.report.drawing import style
from wilks.report.drawing.style import FAINT, INK, colour, marker
from wilks.report.findings import Floats, Indices, Outline, ScoreMap

_TINT = 0.11
_BINS = 48


def plane(outline: Outline, found: ScoreMap, figure: Figure) -> None:
    shown = outline.shown_groups
    axes = style.whole_axes(figure, 6, 3.7 if len(shown) <= style.DISTINCT_COLOURS else 5)
    axes.set(xlim=found.frame[0], ylim=found.frame[1])
    axes.set(xlabel=style.axis_name(outline, 0), ylabel=style.axis_name(outline, 1))
    if found.regions is not None:
        _shade(axes, found.regions, len(shown))
    size = 3.6 if len(found.scores) <= 500 else 2.4
    others = found.scores[~np.isin(found.groups, shown)]
    axes.plot(*others.T, ".", color=FAINT, markersize=size, markeredgewidth=0)
    for place, k in enumerate(shown):
        own = found.scores[found.groups == k]
        axes.plot(*own.T, marker(place), color=colour(place), markersize=size, markeredgewidth=0, alpha=0.75)
        if k in found.curves:
            axes.plot(*found.curves[k].T, color=colour(place), linewidth=0.9)
    _centroids(axes, outline, found.centroids[shown])


def line(outline: Outline, found: ScoreMap, figure: Figure) -> None:
    shown = outline.shown_groups
    axes = style.whole_axes(figure, 6, 3)
    low, high = found.frame[0]
    edges = np.linspace(low, high, _BINS + 1)
    for place, k in enumerate(shown):
        curve = found.curves[k]
        axes.plot(np.linspace(low, high, len(curve)), curve, color=colour(place), linewidth=1.4)
        if len(own := found.scores[found.groups == k, 0]):
            area = outline.model.sample.groups[k].prior
            heights = np.histogram(own, edges)[0] * area / len(own) / (edges[1] - edges[0])
            axes.stairs(heights, edges, fill=True, color=colour(place), alpha=0.35, linewidth=0)
    others = np.delete(found.centroids[:, 0], shown)
    axes.plot(others, np.zeros(len(others)), "|", color=FAINT)
    top = axes.get_ylim()[1]
    axes.set(xlim=(low, high), ylim=(-0.05 * top, top))
    axes.set(xlabel=style.axis_name(outline, 0), ylabel="Density × prior")
    if found.regions is not None:
        _shade(axes, found.regions[None], len(shown))
    _centroids(axes, outline, np.column_stack([found.centroids[shown, 0], np.zeros(len(shown))]))


def _shade(axes: Axes, regions: Indices, q: int) -> None:
    """Borders are drawn too, since neighbours may share a colour."""
    tints = 1 - _TINT * (1 - np.array([to_rgb(colour(place)) for place in range(q)]))
    image = (255 * tints).astype(np.uint8)[regions]
    border = np.diff(regions, axis=0, prepend=regions[:1]) != 0
    border |= np.diff(regions, axis=1, prepend=regions[:, :1]) != 0
    image[border] = 150
    extent = (*axes.get_xlim(), *axes.get_ylim())
    axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="none", zorder=0)


def _centroids(axes: Axes, outline: Outline, points: Floats) -> None:
    """With their legend. Where colours repeat, each carries its label, or a number if labels are long."""
    names = style.group_names(outline)
    tags: Sequence[str] = []
    if len(names) > style.DISTINCT_COLOURS:
        tags = names
        if max(map(len, names)) > 3:
            tags = [str(place + 1) for place in range(len(names))]
            names = [f"{tag}: {name}" for tag, name in zip(tags, names, strict=True)]
    handles: list[Line2D] = []
    for place, point in enumerate(points):
        handles += axes.plot(
            *point, marker(place), color=colour(place), markersize=7.5, markeredgecolor=INK, zorder=4
        )
    for tag, (x, y) in zip(tags, points, strict=False):
        box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
        axes.annotate(tag, (x, y), (5, 5), textcoords="offset points", fontsize=8, bbox=box, zorder=5)
    crowded = len(names) > 15
    axes.legend(
        handles,
        names,
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        borderaxespad=0,
        handletextpad=0.2,
        fontsize=8 if crowded else 9,
        labelspacing=0.35 if crowded else 0.6,
        markerscale=0.8 if crowded else 1,
    )
