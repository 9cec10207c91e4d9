"""Workbooks and SPSS files as tables. Both are read whole, under a lower size limit."""

import io
import zipfile
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, TypeVar

from wilks.errors import WilksError, over_limit
from wilks.schemas.options import ReadOptions
from wilks.settings import Settings
from wilks.tables import native
from wilks.tables.compression import check_expansion
from wilks.tables.header import Row, find_header, no_table
from wilks.tables.isolation import CrashError, isolated
from wilks.tables.names import column_names, name_key
from wilks.tables.records import record_pieces, written
from wilks.tables.table import Expected, Table
from wilks.tables.upload import Upload

T = TypeVar("T")

_HEAD_ROWS = 60


def open_workbook(upload: Upload, options: ReadOptions, expected: Expected, settings: Settings) -> Table:
    data = _whole(upload, settings)
    if data.startswith(b"PK"):
        check_expansion(_unzipped_size(data), len(data), settings)
    sheet, cells = _read(
        "workbook", native.read_sheet, data, options.sheet, set(map(name_key, expected.names))
    )
    first = options.header_line or 1
    filled = [(line, row) for line, row in enumerate(cells, 1) if line >= first and not _is_blank(row)]
    if not filled:
        raise no_table()
    head = [
        Row(["" if cell is None else written(cell).strip() for cell in row], line, line)
        for line, row in filled[:_HEAD_ROWS]
    ]
    header = find_header(head, options, expected, settings)
    rows = [row for line, row in filled if line > header.skip]
    lines = [line for line, _ in filled if line > header.skip]
    keys = range(len(header.columns))
    facts = {
        "format": "xlsx",
        "sheet": sheet,
        "header": options.header is not False,
        "header_line": header.line,
    }
    return Table(
        header.columns, lambda _: record_pieces(rows, keys, lines), None, facts, "", header.unnamed, "Row"
    )


def open_spss(upload: Upload, expected: Expected, settings: Settings) -> Table:
    if not find_spec("pyreadstat"):
        raise WilksError(
            "unsupported_format", "SPSS files need the extra wilks[spss]. Install it, or send CSV."
        )
    known = {name.casefold(): set(map(str.lower, labels)) for name, labels in expected.labels.items()}
    names, rows = _read("SPSS file", native.read_spss, _whole(upload, settings), known)
    columns, unnamed = column_names(names, settings)
    keys, lines = range(len(columns)), range(1, len(rows) + 1)
    return Table(
        columns, lambda _: record_pieces(rows, keys, lines), None, {"format": "sav"}, ".", unnamed, "Row"
    )


def _whole(upload: Upload, settings: Settings) -> bytes:
    if file := upload.whole(settings.max_workbook_bytes):
        return file.read()
    remedy = "Save the table as CSV or Parquet, which are streamed."
    raise over_limit(
        "The file's size in bytes", "max_workbook_bytes", settings.max_workbook_bytes, remedy, "too_large"
    )


def _unzipped_size(data: bytes) -> int:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise native.damaged("workbook") from None
    if not any(member.filename.startswith(("xl/", "xl\\", "content.xml")) for member in members):
        raise WilksError(
            "unsupported_format", "The file is a zip archive, not a workbook. Unpack it, or use gzip."
        )
    return sum(member.file_size for member in members)


def _read(kind: str, reader: Callable[..., T], *arguments: Any) -> T:
    try:
        return isolated(reader, *arguments)
    except CrashError:
        raise native.damaged(kind) from None


def _is_blank(row: list[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)
