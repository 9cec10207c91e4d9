"""The plots, with their titles and captions. Importing this imports matplotlib."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from matplotlib.figure import Figure

from wilks.report.drawing import accuracy, distributions, scores, variables
from wilks.report.drawing.canvas import render
from wilks.report.findings import ELLIPSE_COVERAGE, Histograms, Outline, ScoreMap, greatest
from wilks.report.notation import counted, fixed
from wilks.report.table import first_of
from wilks.report.text import shortened
from wilks.report.verdict import RULES
from wilks.schemas.accuracy import Score

_MOST_BARS = 40
_MOST_ARROWS = 12


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    draw: Callable[[Figure], None]

    def image(self, kind: Literal["svg", "png"]) -> bytes:
        return render(self.draw, self.title, kind)


def score_plot(outline: Outline, found: ScoreMap) -> Plot:
    drawn, n = len(found.scores), outline.model.sample.rows_used
    if not drawn:
        rows = "The rows are not kept."
    else:
        rows = f"The rows are a random {drawn:,} of {n:,}." if drawn < n else ""
    if len(outline.axes) == 1:
        title, draw = "The groups on the canonical axis", scores.line
        marks = (
            "Curves are the rule's normal densities times the priors"
            f"{', bars are the rows,' if drawn else ''} and large marks are the centroids."
        )
    else:
        title, draw = "The groups on the first two canonical axes", scores.plane
        marks = (
            f"Large marks are the centroids. An ellipse holds {ELLIPSE_COVERAGE:.0%} of a normal group with "
            "that group's covariance."
        )
    if found.regions is None:
        shading = (
            f"There are too many groups to draw the rule's regions.{outline.group_cut} The rest are grey."
        )
    else:
        shading = _regions(outline)
    return Plot(title, " ".join(filter(None, [marks, rows, shading])), partial(draw, outline, found))


def _regions(outline: Outline) -> str:
    model, r = outline.model, len(outline.axes)
    stakes = "priors and costs" if model.options.costs else "priors"
    rule, linear = f"the {RULES[model.rule.method]} rule", model.rule.method == "linear"
    if r <= 2 and (linear or r == len(model.sample.variables)):
        return f"Shading shows the group that {rule} assigns, with the model's {stakes}."
    known = "this score" if r == 1 else "these two scores"
    whole = f"all {r} axes" if linear else f"all {len(model.sample.variables):,} variables"
    return (
        f"Shading shows the group that {rule} would assign knowing only {known}, with the model's {stakes}. "
        f"The model itself uses {whole}, so it may assign a row otherwise."
    )


def distribution_plot(outline: Outline, histograms: Histograms) -> Plot:
    most = distributions.room(len(outline.shown_groups))
    shown = outline.strongest(most)
    n = outline.model.sample.rows_used
    drawn = int(histograms.counts[0].clip(0, n).sum())
    caption = "Histograms, each scaled to its own tallest bar."
    if not histograms.shares.keys().isdisjoint(shown):
        caption += " For a level of a text column, the share of the group that has it."
    if drawn < n:
        caption += f" The histograms are of a random {drawn:,} of {n:,} rows."
    return Plot(
        "The variables by group",
        caption + outline.variable_cut(most) + outline.group_cut,
        partial(distributions.panels, outline, histograms, shown),
    )


def variable_plot(outline: Outline) -> Plot:
    tests = [outline.model.variable_tests[j] for j in outline.strongest(_MOST_BARS)]
    return Plot(
        "Each variable's F",
        f"A variable differs between the groups at the {outline.model.options.alpha:g} level if its bar "
        f"passes the dashed line, the critical value {fixed(tests[0].f_critical, 2)}."
        + outline.variable_cut(_MOST_BARS),
        partial(variables.f_bars, tests),
    )


def structure_plot(outline: Outline) -> Plot:
    names, axes = outline.model.sample.variables, outline.axes[:2]
    most, draw = (
        (_MOST_ARROWS, variables.circle) if len(axes) == 2 else (_MOST_BARS, variables.correlation_bars)
    )
    shown = greatest([sum(axis.structure[j] ** 2 for axis in axes) for j in range(len(names))], most)
    caption = "Pooled within-group correlations of the variables with the "
    caption += "first two axes." if len(axes) == 2 else "axis."
    if len(names) > most:
        caption += f" Shown: the {most} of {len(names):,} variables with the strongest correlations."
    return Plot("Structure", caption, partial(draw, outline, shown))


def confusion_plot(outline: Outline, score: Score) -> Plot:
    return Plot(
        "Confusion matrix",
        f"{counted(score.rows, 'row')} by {outline.held_out_by}. The shade is the share of the true group."
        + outline.group_cut,
        partial(accuracy.confusion, outline, score),
    )


def selection_plot(outline: Outline) -> Plot:
    return Plot(
        "The selection path",
        "Wilks' Λ after each step, where + enters a column and − removes one. The smaller Λ is, the better "
        f"the groups are separated.{first_of(len(outline.steps), _MOST_BARS, 'steps')}",
        partial(variables.path, outline.steps[:_MOST_BARS]),
    )


def roc_plot(outline: Outline, score: Score) -> Plot:
    return Plot(
        "ROC curve",
        f"Detecting “{shortened(score.positive or '', 60)}”, by {outline.held_out_by}. The area under the "
        f"curve is {fixed(score.auc, 3)}; guessing gives the diagonal, and 0.5.",
        partial(accuracy.roc, score),
    )
