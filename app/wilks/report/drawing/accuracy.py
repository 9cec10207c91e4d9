"""The confusion matrix and the ROC curve."""

import numpy as np
from matplotlib.figure import Figure

from wilks.report.drawing import style
from wilks.report.findings import Outline
from wilks.report.notation import fixed
from wilks.schemas.accuracy import Score


def confusion(outline: Outline, score: Score, figure: Figure) -> None:
    shown, names = outline.shown_groups, style.group_names(outline, 24)
    rows = np.array([score.confusion[k] for k in shown])
    counts, q = rows[:, shown], len(shown)
    shares = counts / np.maximum(rows.sum(axis=1, keepdims=True), 1)
    side = min(1.2 + 0.4 * q, 6)
    cell = 72 * side / q
    axes = style.whole_axes(figure, side, side)
    edges = np.arange(q + 1) - 0.5
    axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    size = min(10, 0.5 * cell, 1.4 * cell / len(f"{counts.max():,}"))
    for (true, assigned), count in np.ndenumerate(counts):
        if count or q <= style.DISTINCT_COLOURS:
            ink = "white" if shares[true, assigned] > 0.6 else style.INK
            axes.text(
                assigned, true, f"{count:,}", color=ink, size=size, ha="center", va="center", in_layout=False
            )
    slanted = 5.5 * max(map(len, names)) > cell
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(range(q), names, minor=False, **slant)
    axes.set_yticks(range(q), names)
    axes.set(ylim=(q - 0.5, -0.5), xlabel="Assigned group", ylabel="True group", frame_on=False)
    axes.tick_params(length=0)


def roc(score: Score, figure: Figure) -> None:
    axes = style.whole_axes(figure, 3.3, 3.3)
    axes.plot([0, 1], [0, 1], "--", color=style.FAINT, linewidth=1)
    axes.plot(*np.array(score.roc).T, color=style.MAIN, linewidth=1.6)
    axes.text(0.97, 0.04, f"AUC {fixed(score.auc, 3)}", ha="right")
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), xlabel="1 − specificity", ylabel="Sensitivity")
