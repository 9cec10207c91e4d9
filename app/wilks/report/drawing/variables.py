"""The variables' F, their correlations with the axes, and their selection."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from wilks.report.drawing import style
from wilks.report.drawing.style import ACCENT, FAINT, MAIN, MUTED, NAME_WIDTH
from wilks.report.findings import Outline
from wilks.report.notation import fixed, wilks_lambda
from wilks.report.text import distinct
from wilks.schemas.model import VariableTest
from wilks.schemas.parts import Step

_BESIDE: dict[str, Any] = {"textcoords": "offset points", "fontsize": 8}
_LOG_FROM = 30
"""With an F this many times the critical value, a linear scale would press the line against the axis."""


def f_bars(tests: list[VariableTest], figure: Figure) -> None:
    tests = sorted(tests, key=lambda test: -test.f)
    values, critical = [test.f for test in tests], tests[0].f_critical
    axes = style.listing_axes(figure, distinct([test.variable for test in tests], NAME_WIDTH))
    axes.barh(range(len(tests)), values, 0.65, color=[MAIN if t.reject else FAINT for t in tests])
    axes.axvline(critical, color=ACCENT, linestyle="--", linewidth=1.2)
    for place, value in enumerate(values):
        axes.annotate(fixed(value, 2), (max(value, critical), place), (4, -3), **_BESIDE)
    axes.set_xlabel("F")
    if values[0] > _LOG_FROM * max(critical, 1):
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_xlabel("F (logarithmic above 1)")
    axes.set_xlim(0, 1.08 * max(values[0], critical))


def correlation_bars(outline: Outline, shown: list[int], figure: Figure) -> None:
    structure = outline.axes[0].structure
    shown = sorted(shown, key=lambda j: -abs(structure[j]))
    axes = style.listing_axes(
        figure, distinct([outline.model.sample.variables[j] for j in shown], NAME_WIDTH)
    )
    bars = axes.barh(range(len(shown)), [structure[j] for j in shown], 0.65, color=MAIN)
    axes.bar_label(bars, [fixed(structure[j], 2) for j in shown], padding=3, fontsize=8)
    axes.axvline(0, color=MUTED, linewidth=0.6)
    axes.set(xlim=(-1.2, 1.2), xticks=[-1, -0.5, 0, 0.5, 1], xlabel="Correlation with axis 1")


def circle(outline: Outline, shown: list[int], figure: Figure) -> None:
    """The names stand in a column at the side, in the order of their arrows' tips, so they never collide."""
    axes = style.whole_axes(figure, 3.9, 3.9)
    ticks = [-1, -0.5, 0, 0.5, 1]
    axes.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), xticks=ticks, yticks=ticks)
    axes.set(xlabel=style.axis_name(outline, 0), ylabel=style.axis_name(outline, 1))
    axes.add_patch(Circle((0, 0), 1, fill=False, color=FAINT))
    axes.plot([-1, 1, np.nan, 0, 0], [0, 0, np.nan, -1, 1], color=FAINT, linewidth=0.6)
    across, up = (axis.structure for axis in outline.axes[:2])
    shown = sorted(shown, key=lambda j: -up[j])
    x, y = (np.array([values[j] for j in shown]) for values in (across, up))
    origin = np.zeros(len(shown))
    axes.quiver(
        origin, origin, x, y, color=MAIN, angles="xy", scale_units="xy", scale=1, width=0.005, zorder=3
    )
    steps = 0.1 * np.arange(len(shown))
    heights = np.minimum.accumulate(y + steps) - steps
    heights += (y - heights).mean()
    names = distinct([outline.model.sample.variables[j] for j in shown], NAME_WIDTH)
    for name, tip_x, tip_y, height in zip(names, x, y, heights, strict=True):
        axes.plot([tip_x, 1.08], [tip_y, height], ":", color=MUTED, linewidth=0.6, clip_on=False)
        axes.text(1.1, height, name, fontsize=8, verticalalignment="center")


def path(steps: list[Step], figure: Figure) -> None:
    columns = distinct([step.column for step in steps], NAME_WIDTH)
    signs = ["+" if step.action == "enter" else "−" for step in steps]
    axes = style.listing_axes(figure, [f"{sign} {name}" for sign, name in zip(signs, columns, strict=True)])
    values = [step.wilks_lambda for step in steps]
    axes.plot(values, range(len(steps)), color=FAINT)
    colours = [MAIN if sign == "+" else ACCENT for sign in signs]
    axes.scatter(values, range(len(steps)), 22, colours, zorder=3, clip_on=False)
    for place, value in enumerate(values):
        axes.annotate(wilks_lambda(value), (value, place), (7, -5), **_BESIDE)
    axes.set_xlabel("Wilks' Λ")
    axes.set_xlim(0, min(1.1 * max(values), 1) or 1)
