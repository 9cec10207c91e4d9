"""A model's report and plots. The drawing code is imported on first use, since matplotlib is slow to load."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from wilks.errors import WilksError, listed, quoted
from wilks.report.findings import Details, Histograms, Outline
from wilks.schemas.document import Sketch
from wilks.services import parts
from wilks.services.describing import describe
from wilks.services.fitted import Fitted
from wilks.services.packing import unpack
from wilks.services.projecting import score_map

if TYPE_CHECKING:
    from wilks.report.plots import Plot

_MOST_CELLS = 1_200_000
"""A part with more numbers than this would take long to build, for the sake of a few lines."""


def report_html(model: Fitted) -> str:
    """One self-contained page."""
    from wilks.report.page import page

    outline = _outline(model)
    return page(outline, _details(model), {name: make() for name, make in _plots(model, outline).items()})


def plot(model: Fitted, name: str, kind: Literal["svg", "png"]) -> bytes:
    plots = _plots(model, _outline(model))
    if name not in plots:
        remedy = f"Ask for one of {listed(plots)}." if plots else "It has no plots at all; read its report."
        raise WilksError("plot_not_found", f"This model has no plot {quoted(name)}. {remedy}")
    return plots[name]().image(kind)


def _outline(model: Fitted) -> Outline:
    return Outline(describe(model), parts.canonical_part(model).axes, model.document.decisions.steps)


def _details(model: Fitted) -> Details:
    moments = model.analysis.moments
    q, m = moments.means.shape
    return Details(
        group_means=moments.origin + moments.means,
        functions=parts.functions_part(model),
        scatter=parts.scatter_part(model) if 9 * m * m <= _MOST_CELLS else None,
        diagnostics=parts.diagnostics_part(model) if q * (m * m + q) <= _MOST_CELLS else None,
    )


def _plots(model: Fitted, outline: Outline) -> "dict[str, Callable[[], Plot]]":
    """The plots that this model has, by name, each prepared only when it is called."""
    from wilks.report import plots

    sketch, canonical = model.document.sketch, model.analysis.canonical
    score = model.document.validation.held_out
    found: dict[str, Callable[[], Plot]] = {}
    if canonical:
        found["scores"] = lambda: plots.score_plot(outline, score_map(model, canonical, outline.shown_groups))
        found["structure"] = lambda: plots.structure_plot(outline)
    if model.predictors:
        found["variables"] = lambda: plots.variable_plot(outline)
        if sketch:
            found["distributions"] = lambda: plots.distribution_plot(outline, _histograms(model, sketch))
    if outline.steps:
        found["selection"] = lambda: plots.selection_plot(outline)
    if score:
        found["confusion"] = lambda: plots.confusion_plot(outline, score)
        if score.roc:
            found["roc"] = lambda: plots.roc_plot(outline, score)
    return found


def _histograms(model: Fitted, sketch: Sketch) -> Histograms:
    moments, variables = model.analysis.moments, model.analysis.design.variables
    q, m = moments.means.shape
    shares = {j: moments.origin[j] + moments.means[:, j] for j in range(m) if variables[j][1] is not None}
    return Histograms(unpack(sketch.histograms, m, q, sketch.bins), unpack(sketch.ranges, m, 2), shares)
