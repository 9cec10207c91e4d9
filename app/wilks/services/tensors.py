"""The input tensors of an inference request as a table."""

import math
from collections.abc import Sequence
from itertools import chain
from types import NoneType
from typing import Any

from wilks.errors import WilksError, listed, quoted
from wilks.schemas.inference import InputTensor
from wilks.settings import Settings
from wilks.tables.names import Names, column_names
from wilks.tables.records import record_pieces
from wilks.tables.table import Table

# By a datatype's name without its size. BYTES takes numbers too, so that one matrix can mix them with text.
_ELEMENTS: dict[str, tuple[set[type], str]] = {
    "BOOL": ({bool, NoneType}, "true or false"),
    "UINT": ({int, NoneType}, "a whole number"),
    "INT": ({int, NoneType}, "a whole number"),
    "FP": ({float, int, NoneType}, "a number"),
    "BYTES": ({str, float, int, NoneType}, "text"),
}


def as_table(inputs: Sequence[InputTensor], predictors: list[str], settings: Settings) -> tuple[Table, int]:
    """With its number of rows. The inputs are one matrix of the `predictors`, or one tensor a column."""
    names, unnamed = column_names([tensor.name for tensor in inputs], settings)
    first, found = inputs[0], Names(names)
    absent = [name for name in predictors if found.get(name) is None]
    is_column = first.shape[1:] in ([], [1])
    if len(inputs) == 1 and predictors and not (is_column and len(absent) < len(predictors)):
        names, unnamed, rows = predictors, frozenset(), _matrix_rows(first, predictors)
    elif absent:
        detail = f"The inputs lack {listed(absent)}. Send one tensor for each of {listed(predictors)}."
        raise WilksError("missing_columns", detail)
    else:
        rows = _column_rows(inputs)
    keys, lines = range(len(names)), range(1, len(rows) + 1)
    table = Table(
        names, lambda _: record_pieces(rows, keys, lines), None, {"format": "json"}, ".", unnamed, "Row"
    )
    return table, len(rows)


def _matrix_rows(tensor: InputTensor, predictors: list[str]) -> list[Sequence[Any]]:
    width = len(predictors)
    if tensor.shape[-1] != width and (width, len(tensor.shape)) != (1, 1):
        raise _refusal(
            tensor,
            f"has the shape {tensor.shape}, and the model takes [rows, {width}]. Send a matrix of these "
            f"columns in this order, or one tensor named for each: {listed(predictors)}.",
        )
    values = _values(tensor)
    return [values[start : start + width] for start in range(0, len(values), width)]


def _column_rows(inputs: Sequence[InputTensor]) -> list[Sequence[Any]]:
    height = inputs[0].shape[0]
    for tensor in inputs:
        if tensor.shape not in ([height], [height, 1]):
            raise _refusal(
                tensor,
                f"has the shape {tensor.shape}. Send each column as [{height}] or [{height}, 1], with as "
                "many rows as the first.",
            )
    return list(zip(*map(_values, inputs), strict=True))


def _values(tensor: InputTensor) -> list[Any]:
    """Flat, and checked against the shape and the datatype."""
    values, shape = tensor.data, tensor.shape
    kinds = set(map(type, values))
    if list in kinds:
        if kinds != {list} or len(values) != shape[0] or list(set(map(len, values))) != shape[1:]:
            raise _refusal(
                tensor, f"is not nested as its shape, {shape}, says. Mend either, or send the data flat."
            )
        values = list(chain.from_iterable(values))
        kinds = set(map(type, values))
    elif len(values) != (size := math.prod(shape)):
        raise _refusal(tensor, f"has {len(values)} values, and its shape, {shape}, has {size}. Mend either.")
    allowed, wanted = _ELEMENTS[tensor.datatype.rstrip("0123456789")]
    if not kinds <= allowed:
        place = next(i for i, value in enumerate(values) if type(value) not in allowed)
        raise _refusal(
            tensor,
            f"is {tensor.datatype}, but its element {place} (from 0) is not {wanted}. Mend the value, or "
            "declare FP64 for numbers, BYTES for text and BOOL for true and false.",
        )
    return values


def _refusal(tensor: InputTensor, fault: str) -> WilksError:
    return WilksError("malformed_table", f"The input {quoted(tensor.name)} {fault}")
