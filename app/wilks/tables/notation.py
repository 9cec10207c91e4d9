"""What a file's cells say of its decimal mark and units, and the words for a cell that does not fit."""

import math
from collections import Counter
from collections.abc import Sequence

from wilks.errors import WilksError, quoted
from wilks.tables.numbers import LARGEST, Numbers
from wilks.tables.percents import PERCENT
from wilks.tables.spelling import Kind, is_currency
from wilks.tables.table import Codes, Mark, Mask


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
                f"Column {quoted(column)} has numbers written like 1{sign}234, and no cell shows whether "
                "that is a decimal or a thousand. Name the decimal mark: decimal=point or decimal=comma.",
                column=column,
                option="decimal",
            )


def mostly_numbers(kinds: Codes) -> Mask:
    """Which columns have more numbers than words, from their counts (k, len(Kind))."""
    found: Mask = 2 * kinds[:, Kind.DATE :].sum(axis=1) < kinds.sum(axis=1) - kinds[:, Kind.MISSING]
    return found


def shared_unit(counts: Counter[str], kinds: Codes) -> str:
    """A column's unit, from its counts of units and kinds, or "". One `12 months` among years is none."""
    if not counts:
        return ""
    usual = min(counts, key=lambda unit: (-counts[unit], unit))
    most = 2 * counts.total() > kinds.sum() - kinds[Kind.MISSING]
    return usual if most or usual == PERCENT or is_currency(usual) else ""


def why_unreadable(numbers: Numbers, row: int, place: int, cell: str, unit: str | None) -> str:
    """What is wrong with a cell that `Numbers.unreadable` marks, and the remedy."""
    assert numbers.kinds is not None
    kind = numbers.kinds[row, place]
    if kind == Kind.HUGE:
        return f"{quoted(cell)} is infinite or past ±{LARGEST:g}. Correct it, or empty the cell."
    if kind >= Kind.DATE:
        return f"{quoted(cell)} is not a number. Correct it, or list it in missing_values."
    if not math.isnan(numbers.values[row, place]):
        usual = (
            f"the column's unit, {quoted(unit)}"
            if unit
            else "plain digits, as the column's other numbers are"
        )
        return f"{quoted(cell)} is not in {usual}. Convert it."
    other = "comma" if kind == Kind.POINT else "point"
    return (
        f"{quoted(cell)} is not a number with a decimal {other}, as the file's others are. Write them alike."
    )
