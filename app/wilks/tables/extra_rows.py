"""Rows that are no cases, yet pass for a group: totals under the table, and a header that comes again."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from wilks.errors import WilksError, quoted
from wilks.tables.table import Floats, Mask

_TOTAL = re.compile(r"(?:grand |sub-?|.+ )?totals?:?|(?:sum|summe|gesamt)\W*", re.IGNORECASE)
_MEAN = re.compile(r"(?:overall )?(?:mean|average|avg|mittelwert|moyenne|medi[ae])\W*", re.IGNORECASE)
_FRACTION = re.compile(r"-?\d+\.\d+")
_FEWEST_ROWS = 8


def check_no_totals(target: str, groups: Sequence[str], counts: Floats, means: Floats, lost: int) -> None:
    """Refuses a group of one row that holds a subtotal, or the sums or the means of the other rows.

    `means` (q, k) are those of the numeric columns. The file's own sums may include `lost` rows more.
    """
    single = counts == 1
    if not single.any() or not means.size or (n := counts[~single].sum()) < _FEWEST_ROWS:
        return
    sums = counts[~single] @ means[~single]

    fractions = list(filter(_FRACTION.fullmatch, groups))
    for k in np.flatnonzero(single).tolist():
        label, row = groups[k], means[k]
        large = _mostly(np.abs(row) > 1.5 * np.abs(sums / n))
        at_sums = _mostly(np.abs(row - sums) < (0.01 + min(2 * lost / n, 0.3)) * np.abs(sums))
        at_means = _mostly(np.abs(row - sums / n) < 0.01 * np.abs(sums / n))
        # With one column, an ordinary row may equal the sum by chance.
        is_total = large and (_TOTAL.fullmatch(label) or (at_sums and len(row) > 1))
        if is_total or (at_means and (_MEAN.fullmatch(label) or fractions == [label])):
            raise WilksError(
                "malformed_table",
                f"The row with {quoted(label)} in {quoted(target)} holds totals or means of the other rows, "
                "not a case. Remove it.",
                column=target,
            )


def _mostly(columns: Mask) -> bool:
    return bool(columns.mean() > 0.5)


def check_one_header(labels: Mapping[str, Sequence[str]]) -> None:
    """Refuses a table of text alone, the target's included, in which each column has its own name."""
    if len(labels) > 1 and all(name in own for name, own in labels.items()):
        raise WilksError(
            "malformed_table",
            "The header comes again among the rows, as in joined files. Keep only the first.",
        )
