"""JSON documents and JSON Lines as tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import orjson

from wilks.errors import WilksError, over_limit
from wilks.settings import Settings
from wilks.tables.names import check_width, column_names, names_by_position
from wilks.tables.records import RecordBlock, record_pieces, written
from wilks.tables.table import Block, Expected, Hint, Table
from wilks.tables.text import Text, line_blocks

JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"]|$|-?[\d.]+\s*[,\]]))')
JSON_LINES_START = re.compile(r"\s*\{[^\n]*\}[ \t]*\n\s*\{")

_SHAPES = 'Send {"rows": [{"x": 1.5}]}, a bare array of such records, or {"columns": ["x"], "rows": [[1.5]]}.'
_STREAM_IT = "Send the table as CSV, JSON Lines or Parquet, which are streamed."
_STRINGS = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_LINES_BLOCK = 1_000_000


class JsonDocument:
    """A whole document: its rows, and the `options` that stand beside them."""

    def __init__(self, text: Iterable[str], settings: Settings) -> None:
        parts, size = [], 0
        for part in text:
            parts.append(part)
            if (size := size + len(part)) > settings.max_json_bytes:
                what = "The JSON document's size"
                raise over_limit(what, "max_json_bytes", settings.max_json_bytes, _STREAM_IT, "too_large")
        document = parse_json("".join(parts), settings)
        self.options: dict[str, Any] = {}
        self._names = None
        if isinstance(document, dict) and isinstance(document.get("rows"), list):
            self.options = document
            self._names, document = document.pop("columns", None), document.pop("rows")
        elif isinstance(document, dict) and document and not {list, dict} & set(map(type, document.values())):
            document = [document]
        if not isinstance(document, list):
            raise _malformed("The JSON has no list of rows.")
        self._rows = document

    def table(self, expected: Expected, settings: Settings) -> Table:
        rows, header = self._rows, self._names
        kinds = set(map(type, rows))
        keys: Any
        if not (header is None or (isinstance(header, list) and {str, int}.issuperset(map(type, header)))):
            raise _malformed('"columns" is not a list of names.')
        if kinds == {dict}:
            header = keys = list(_merged({}, rows))
        elif kinds <= {list}:
            if header is None:
                layouts = expected.layouts[:1]
                width = len(rows[0]) if rows else len(layouts[0]) if layouts else 0
                header = names_by_position(width, Expected(layouts=layouts), settings)
            else:
                header = list(map(written, header))
            keys = range(len(header))
            if not {len(header)}.issuperset(map(len, rows)):
                line, row = next((i, row) for i, row in enumerate(rows, 1) if len(row) != len(header))
                raise _malformed(f"Row {line} has {len(row)} values, for {len(header)} columns.", line)
        else:
            first = list if isinstance(rows[0], list) else dict
            line = next(i for i, row in enumerate(rows, 1) if not isinstance(row, first))
            raise _malformed(f"Row {line} is not {'a list' if first is list else 'a record'}.", line)
        columns, unnamed = column_names(header, settings)
        lines = range(1, len(rows) + 1)
        return Table(
            columns, lambda _: record_pieces(rows, keys, lines), None, {"format": "json"}, ".", unnamed, "Row"
        )


def open_json_lines(text: Text, settings: Settings) -> Table:
    def blocks() -> Iterator[tuple[list[bytes], int]]:
        line = 1
        for parts in line_blocks(text, min(settings.block_bytes, _LINES_BLOCK), settings.max_line_bytes):
            lines = b"".join(parts).split(b"\n")[:-1]
            yield lines, line
            line += len(lines)

    # A key may first appear in the last record, so the columns take a pass of their own.
    found: dict[str, Any] = {}
    for lines, line in blocks():
        check_width(len(_merged(found, _records(lines, line, settings)[0])), settings)
    keys = list(found)

    def parse(lines: list[bytes], line: int) -> Block:
        records, numbers = _records(lines, line, settings)
        return RecordBlock(records, keys, numbers)

    def pieces(_: Hint) -> Iterator[Callable[[], Block]]:
        return (partial(parse, lines, line) for lines, line in blocks())

    columns, unnamed = column_names(keys, settings)
    return Table(columns, pieces, None, {"format": "jsonl", "encoding": text.encoding}, ".", unnamed)


def _merged(found: dict[str, Any], records: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """`found`, which now has every key, in the order of their first appearance."""
    for record in records:
        found |= record
    return found


def _records(lines: list[bytes], first_line: int, settings: Settings) -> tuple[list[Any], list[int]]:
    records, numbers = [], []
    for number, line in enumerate(lines, first_line):
        if line and not line.isspace():
            record = parse_json(line.decode(), settings, number)
            if not isinstance(record, dict):
                raise WilksError(
                    "malformed_table", f'Line {number} is not a record such as {{"x": 1.5}}.', number
                )
            records.append(record)
            numbers.append(number)
    return records, numbers


def parse_json(text: str, settings: Settings, first_line: int = 1) -> Any:
    """Strict JSON, within the limits on its depth and its rows."""
    limit, brackets = settings.max_json_depth, text.count("[") + text.count("{")
    if brackets > settings.max_json_rows:  # Parsed, even an empty row takes a hundred bytes.
        what = "The number of lists and records in the JSON"
        raise over_limit(what, "max_json_rows", settings.max_json_rows, _STREAM_IT, "too_large")
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if _too_deep(text[: error.pos + 1], limit):
            raise _nested(limit) from None
        line = first_line + error.lineno - 1
        if (
            text[error.pos : error.pos + 10].lstrip("-").startswith(("NaN", "Infinity"))
            or "infinity" in error.msg
        ):
            detail = (
                f"Line {line} has NaN or an infinite number, which JSON does not allow. Write null for a "
                "missing value."
            )
            raise WilksError("invalid_value", detail, line) from None
        detail = f"The JSON is broken at line {line}, character {error.colno}: {error.msg}. Mend it there."
        raise WilksError("malformed_table", detail, line) from None
    # Only brackets beyond one for each row can make it deep, and a plain table has next to none.
    if brackets > limit:
        rows = document.get("rows") if isinstance(document, dict) else document
        if isinstance(rows, list):
            brackets -= sum(isinstance(row, (list, dict)) for row in rows) - 1
    if brackets > limit and _too_deep(text, limit):
        raise _nested(limit)
    return document


def _too_deep(text: str, limit: int) -> bool:
    codes = np.frombuffer(_STRINGS.sub("", text).encode(), np.uint8) | 0x20  # This makes [ ] into { }.
    brackets = codes[(codes == ord("{")) | (codes == ord("}"))]
    return bool(np.where(brackets == ord("{"), 1, -1).cumsum().max(initial=0) > limit)


def _nested(limit: int) -> WilksError:
    return over_limit("The JSON's nesting", "max_json_depth", limit, "Send flat records.")


def _malformed(cause: str, line: int | None = None) -> WilksError:
    return WilksError("malformed_table", f"{cause} {_SHAPES}", line)
