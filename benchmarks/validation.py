"""What leave-one-out and stepwise selection cost."""

from functools import partial
from pathlib import Path

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks import data, servers
from benchmarks.timing import duration, fit, heading, medians, once, row

_REFITS = 100


def run(folder: Path) -> None:
    heading("Work", "wilks", "Beside", "Ratio")
    table = data.frame(10_000, 30)
    x, y = table.drop("y").to_numpy(), table["y"].to_numpy()

    def refit() -> None:
        for i in range(_REFITS):
            LinearDiscriminantAnalysis().fit(np.delete(x, i, axis=0), np.delete(y, i)).predict(x[[i]])

    with servers.wilks() as server:
        (own,) = medians(partial(fit, server.url, data.plain_csv(folder, 10_000, 30)))
        peer = once(refit) * len(x) / _REFITS
        beside = f"scikit-learn, estimated from {_REFITS} refits: {peer:.0f} s"
        row("Whole fit with leave-one-out, 10,000 × 30", duration(own), beside, f"{peer / own:,.0f}× as fast")
        wide = partial(fit, server.url, data.plain_csv(folder, 20_000, 500))
        plain, stepwise = medians(wide, partial(wide, "target=y&selection=stepwise"))
        added = f"adds {(stepwise - plain) / plain:.1f}× its time"
        row(
            "Stepwise and its cross-validation, 20,000 × 500",
            duration(stepwise),
            f"plain fit: {duration(plain)}",
            added,
        )
