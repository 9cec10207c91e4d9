"""What the plots have in common."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wilks.report.findings import Outline
from wilks.report.notation import percent
from wilks.report.text import distinct

INK = "#1c2128"
MUTED = "#6b7480"
FAINT = "#b9c0c8"
NAME_WIDTH = 30

# Okabe and Ito's colours for colour-blind readers, without their yellow, which is faint on white.
_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444444"]
_MARKERS = "os^Dv"
MAIN, ACCENT = _COLOURS[0], _COLOURS[5]
DISTINCT_COLOURS = len(_COLOURS)


def colour(place: int) -> str:
    return _COLOURS[place % len(_COLOURS)]


def marker(place: int) -> str:
    """Seven colours and five shapes come round together only after 35 groups."""
    return _MARKERS[place % len(_MARKERS)]


def whole_axes(figure: Figure, width: float, height: float) -> Axes:
    figure.set_size_inches(width, height)
    return figure.add_axes((0, 0, 1, 1))


def listing_axes(figure: Figure, names: Sequence[str]) -> Axes:
    """With a line for each name, from the top down at 0, 1, …"""
    axes = whole_axes(figure, 4.8, 0.3 + 0.2 * len(names))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.3, -0.7)
    axes.tick_params(axis="y", length=0)
    return axes


def group_names(outline: Outline, width: int = NAME_WIDTH) -> list[str]:
    return distinct(outline.shown_labels, width)


def axis_name(outline: Outline, place: int) -> str:
    share = outline.axes[place].proportion
    alone = share is None or len(outline.axes) == 1
    return f"Axis {place + 1}" + ("" if alone else f" ({percent(share)} of the separation)")
