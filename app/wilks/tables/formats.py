"""Telling a table's format by its content, and opening it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from wilks.errors import WilksError
from wilks.schemas.options import ReadOptions
from wilks.settings import Settings
from wilks.tables.compression import gunzip
from wilks.tables.delimited import open_delimited
from wilks.tables.json_tables import JSON_LINES_START, JSON_START, JsonDocument, open_json_lines
from wilks.tables.table import Expected, Table
from wilks.tables.text import Text
from wilks.tables.upload import Upload

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1\x15"  # With the first byte of Thrift, since a CSV header may start with PAR1 too.
_SPSS = (b"$FL2", b"$FL3")
_OTHERS = {
    "Stata": (b"<stata_dta>", b"r\x02\x01\0", b"s\x02\x01\0"),
    "SAS": (b"HEADER RECORD***", bytes(12) + b"\xc2\xea\x81\x60"),
    "PDF": (b"%PDF-",),
}
_MAGIC_BYTES = 16
_LOOK_AHEAD = 250_000


@dataclass(frozen=True)
class Content:
    """A table whose format is known. A JSON document brings `options` of its own."""

    options: dict[str, Any]
    open: Callable[[ReadOptions, Expected], Table]


def recognize(upload: Upload, encoding: str | None, settings: Settings) -> Content:
    magic = upload.start(_MAGIC_BYTES)
    if not magic.startswith(_GZIP):
        return _uncompressed(upload, magic, encoding, settings)
    expanded = upload.derive(gunzip(upload, settings))
    inner = _uncompressed(expanded, expanded.start(_MAGIC_BYTES), encoding, settings)

    def open_inner(options: ReadOptions, expected: Expected) -> Table:
        table = inner.open(options, expected)
        table.facts["gzip"] = True
        return table

    return Content(inner.options, open_inner)


def _uncompressed(upload: Upload, magic: bytes, encoding: str | None, settings: Settings) -> Content:
    if magic.startswith(_PARQUET):
        from wilks.tables.parquet import open_parquet

        return Content({}, lambda *_: open_parquet(upload.finish(), upload.size, settings))
    if magic.startswith(_WORKBOOKS + _SPSS):
        from wilks.tables.workbooks import open_spss, open_workbook

        if magic.startswith(_SPSS):
            return Content({}, lambda _, expected: open_spss(upload, expected, settings))
        return Content({}, lambda options, expected: open_workbook(upload, options, expected, settings))
    if other := next((name for name, starts in _OTHERS.items() if magic.startswith(starts)), None):
        raise WilksError("unsupported_format", f"This is a {other} file. Export the table as CSV or xlsx.")
    text = Text(upload, encoding)
    parts = iter(text)
    start = _start(parts)
    if not JSON_START.match(start):
        return Content({}, lambda options, expected: open_delimited(text, options, expected, settings))
    if "\n" in start and JSON_LINES_START.match(start):
        return Content({}, lambda *_: open_json_lines(text, settings))
    document = JsonDocument(chain([start], parts), settings)
    return Content(document.options, lambda _, expected: document.table(expected, settings))


def _start(parts: Iterator[str]) -> str:
    start = ""
    for part in parts:
        if len(start := start + part) >= _LOOK_AHEAD:
            break
    return start
