"""Tables and options as the arguments of a request."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Protocol, cast
from urllib.parse import urlencode

import orjson

from wilks.client.frames import is_frame, write_frame
from wilks.client.values import names_of, plain, text

_CHUNK = 1 << 18
_BATCH_ROWS = 1000
_LONGEST_QUERY = 4000


class Frame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


File = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
Table = File | Frame | Mapping[str, Any] | Iterable[Mapping[str, Any]] | Iterable[Iterable[Any]]


@contextmanager
def table_request(table: Table, given: Mapping[str, Any], takes_id: bool) -> Iterator[dict[str, Any]]:
    options = {name: _option(name, value) for name, value in given.items() if value is not None}
    with ExitStack() as stack:
        if is_frame(table):
            file = stack.enter_context(SpooledTemporaryFile(8 * _CHUNK))
            if (index := write_frame(table, file, options)) and takes_id:
                options["id_column"] = index
            file.seek(0)
            table = file
        if isinstance(table, io.TextIOBase):
            options["encoding"] = "utf-8"
        if isinstance(table, str | os.PathLike | bytes) or hasattr(table, "read"):
            content = stack.enter_context(file_content(cast(File, table)))
        else:
            content = _records(table)
        fields = {name: _field(value) for name, value in options.items()}
        if len(urlencode(fields, doseq=True)) <= _LONGEST_QUERY:
            yield {"params": fields, "content": content}
        else:
            yield {
                "data": fields,
                "files": {"file": content if isinstance(content, bytes) else _Read(content)},
            }


@contextmanager
def file_content(file: File) -> Iterator[bytes | Iterator[bytes]]:
    """An open file is read from where it stands, and left open."""
    if isinstance(file, bytes):
        yield file
    elif isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            yield _chunks(opened)
    else:
        yield _chunks(file)


def _chunks(file: IO[bytes] | IO[str]) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK):
        yield chunk.encode() if isinstance(chunk, str) else chunk


def _records(table: Any) -> bytes | Iterator[bytes]:
    """Few records as one JSON document; many as JSON Lines, which neither side holds whole."""
    if names_of(table) is not None:
        return orjson.dumps(plain(table))
    if not isinstance(table, Iterable):
        raise TypeError(f"A table is a path, bytes, an open file, records or a frame, not {type(table)}.")
    rows = (plain(row._asdict() if hasattr(row, "_asdict") else row) for row in table)
    first = list(islice(rows, _BATCH_ROWS))
    if len(first) < _BATCH_ROWS or not isinstance(first[0], dict):
        return orjson.dumps([*first, *rows])
    batches = chain([first], iter(lambda: list(islice(rows, _BATCH_ROWS)), []))
    return (b"\n".join(map(orjson.dumps, batch)) + b"\n" for batch in batches)


def _option(name: str, value: Any) -> Any:
    """A pandas Series is a mapping for the priors, and elsewhere a list."""
    if hasattr(value, "to_list"):
        value = dict(value.items()) if name == "priors" and hasattr(value, "items") else value.to_list()
    return plain(value)


def _field(value: Any) -> list[str]:
    """An empty list goes as one empty value, since no value would mean the default."""
    return (list(map(text, value)) or [""]) if isinstance(value, list) else [text(value)]


class _Read:
    """Chunks as the file that httpx wants for a form."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks

    def read(self, _: int) -> bytes:
        return next(self._chunks, b"")
