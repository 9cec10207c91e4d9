"""What a file's cells say of its decimal mark and units, and the words for a cell that does not fit."""

import math
from collections import Counter
from collections.abc import Sequence

from wilks.errors import WilksError, quoted
from wilks.tables.numbers import LARGEST, Numbers
from wilks.tables.spelling import Kind
from wilks.tables.table import Codes, Mark


def shown_mark(kinds: Codes) -> Mark | None:
    """The mark that most unambiguous cells have, from counts (k, len(Kind)) of numeric columns."""
    points, commas = kinds[:, Kind.POINT].sum(), kinds[:, Kind.COMMA].sum()
    return "," if commas > points else "." if points else None


def check_unambiguous(kinds: Codes, columns: Sequence[str], assumes_point: str) -> None:
    """Refuses numbers that the decimal mark would change, in a file that has not shown its mark."""
    for kind, sign in ((Kind.EITHER_POINT, "."), (Kind.EITHER_COMMA, ",")):
        if sign not in assumes_point and kinds[:, kind].any():
            column = columns[int((kinds[:, kind] > 0).argmax())]
            raise WilksError(
                "ambiguous_input",
                f"Column {quoted(column)} has numbers written like 1{sign}234, and no cell shows whether that is a "
                "decimal or a thousand. Name the decimal mark: decimal=point or decimal=comma.",
                column=column,
                option="decimal",
            )


def usual_unit(counts: Counter[str]) -> str:
    return min(counts, key=lambda unit: (-counts[unit], unit))


def why_unreadable(numbers: Numbers, row: int, place: int, cell: str, unit: str | None) -> str:
    """What is wrong with a cell that `Numbers.unreadable` marks, and the remedy."""
    assert numbers.kinds is not None
    kind = numbers.kinds[row, place]
    if kind == Kind.HUGE:
        return f"{quoted(cell)} is infinite or past ±{LARGEST:g}. Correct it, or empty the cell."
    if kind >= Kind.DATE:
        return f"{quoted(cell)} is not a number. Correct it, or list it in missing_values."
    if not math.isnan(numbers.values[row, place]):
        return f"{quoted(cell)} is not in the column's unit, {quoted(unit or '')}. Convert it."
    other = "comma" if kind == Kind.POINT else "point"
    return (
        f"{quoted(cell)} is not a number with a decimal {other}, as the file's others are. Write them alike."
    )
