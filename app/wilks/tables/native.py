"""The native readers of workbooks and SPSS files. They run isolated, so this module imports little."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wilks.errors import WilksError, listed, quoted

Cells = list[list[Any]]

_AMOUNT = re.compile(r"\W*\d[\d.,]*\s*(\D*?)s?")


def damaged(kind: str) -> WilksError:
    return WilksError(
        "malformed_table",
        f"The file is not a readable {kind}: it is damaged, locked by a password, or too large in memory. "
        "Save it again, or save the table as CSV.",
    )


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except WilksError:
        raise
    except BaseException:  # A panic in Rust is no Exception.
        raise damaged(kind) from None


def read_sheet(data: bytes, sheet: str | None, wanted: set[str]) -> tuple[str, Cells]:
    """A sheet's name and rows. By default, the first visible one that best shows the `wanted` names."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with _refusing_damage("workbook"):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is None:
            names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        else:
            names = [_sheet_named(sheet, workbook.sheet_names)]
        chosen: tuple[str, Cells] = ("", [])
        best = 0, False
        for name in names:
            found = workbook.get_sheet_by_name(name)
            rows = found.to_python(skip_empty_area=False)
            _fill_merged(rows, found.merged_cell_ranges or [])
            if (rank := _rank(rows[:100], wanted)) > best or not chosen[1]:
                chosen, best = (name, rows), rank
            if best == (len(wanted), True):
                break
        return chosen[0], [[None if cell == "" else cell for cell in row] for row in chosen[1]]


def _rank(rows: Cells, wanted: set[str]) -> tuple[int, bool]:
    """The most wanted names in a row, and whether it heads a table. In a list of variables it does not."""
    best, widest = (0, False), 0
    has_number = [any(isinstance(cell, float | int) for cell in row) for row in rows] + [False]
    for i, row in enumerate(rows):
        names = [str(cell).strip().casefold() for cell in row if cell != ""]
        found = len(wanted.intersection(names))
        heads = len(names) > widest or has_number[i] < has_number[i + 1]
        best = max(best, (found, heads and (found > 0 or not wanted)))
        widest = max(widest, len(names))
    return best


def _fill_merged(rows: Cells, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged down a column, as a group's label often is, stands for each of its rows."""
    for (top, left), (bottom, right) in ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                if any(cell != "" for cell in row):
                    row[left] = rows[top][left]


def _sheet_named(sheet: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if name := (by_number | {name.strip().casefold(): name for name in names}).get(sheet.strip().casefold()):
        return name
    raise WilksError(
        "invalid_option", f"No sheet is {quoted(sheet)}. The sheets are {listed(names)}.", option="sheet"
    )


def read_spss(data: bytes, known: dict[str, set[str]]) -> tuple[list[str], Cells]:
    """Names and rows. `known` has a model's labels of its columns, by folded name; none for numbers."""
    import pyreadstat

    with _refusing_damage("SPSS file"):
        columns, metadata = pyreadstat.read_sav(io.BytesIO(data), output_format="dict")
        cells = []
        for name, column in columns.items():
            values = [None if isinstance(v, float) and math.isnan(v) else v for v in _as_list(column)]
            labels = metadata.variable_value_labels.get(name, {})
            if labels and _takes_labels(set(values) - {None}, labels, known.get(str(name).casefold())):
                values = [None if value is None else labels.get(value, value) for value in values]
            cells.append(values)
        return [name or "" for name in columns], list(map(list, zip(*cells, strict=True)))


def _takes_labels(codes: set[Any], labels: dict[Any, str], known: set[str] | None) -> bool:
    """As the model has it; else if most codes have a label, so that a scale with labelled ends keeps them."""
    written = {str(code).removesuffix(".0").lower(): label.strip().lower() for code, label in labels.items()}
    if known:
        if any(code in known and label not in known for code, label in written.items()):
            return False
        if not known.isdisjoint(written.values()):
            return True
    elif known is not None:  # Its numbers came from the labels only if those are like 10 mg and 20 mg.
        endings = {(found := _AMOUNT.fullmatch(label)) and found[1] for label in written.values()}
        if None in endings or len(endings) > 1:
            return False
    return 2 * len(codes & labels.keys()) > len(codes)


def _as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else column.tolist()
