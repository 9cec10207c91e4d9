"""A multipart form as an upload: the part `file` streams, and every other part is an option."""

from collections.abc import Iterable, Iterator
from typing import Any

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from wilks.errors import WilksError, quoted
from wilks.tables.upload import Upload, spool

_FIELD_BYTES = 4_000_000
_MOST_FIELDS = 20_000


def form_upload(chunks: Iterable[bytes], boundary: bytes, options: Iterable[tuple[str, Any]]) -> Upload:
    upload = Upload(spool(), options, late_options=True)
    upload.arriving = _Form(upload).file_chunks(chunks, boundary)
    return upload


def charset_of(parameters: dict[bytes, bytes]) -> str | None:
    return parameters.get(b"charset", b"").decode("latin-1") or None


class _Form:
    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self._headers: list[list[bytes]] = []
        self._name = ""
        self._value = bytearray()
        self._file: list[bytes] = []
        self._field_bytes = 0
        self._has_file = self._ended = False

    def file_chunks(self, chunks: Iterable[bytes], boundary: bytes) -> Iterator[bytes]:
        callbacks: Any = {
            "on_part_begin": self._headers.clear,
            "on_header_begin": lambda: self._headers.append([b"", b""]),
            "on_header_field": lambda *piece: self._header(0, *piece),
            "on_header_value": lambda *piece: self._header(1, *piece),
            "on_headers_finished": self._begin,
            "on_part_data": self._data,
            "on_part_end": self._end_part,
            "on_end": self._end,
        }
        try:
            parser = MultipartParser(boundary, callbacks)
            for chunk in chunks:
                parser.write(chunk)
                yield from self._file
                self._file.clear()
        except (FormParserError, UnicodeDecodeError):
            raise _broken("is broken, or has a field that is not UTF-8") from None
        if not self._ended:
            raise _broken("is cut short")
        if not self._has_file:
            raise _broken("has no part named 'file'")

    def _header(self, side: int, data: bytes, start: int, end: int) -> None:
        self._count(end - start)
        self._headers[-1][side] += data[start:end]

    def _begin(self) -> None:
        headers = {name.lower(): value for name, value in self._headers}
        disposition = parse_options_header(headers.get(b"content-disposition"))[1]
        self._name = disposition.get(b"name", b"").decode()
        if self._name == "file":
            if self._has_file:
                raise _broken("has two files")
            self._has_file = True
            self._upload.charset = charset_of(parse_options_header(headers.get(b"content-type"))[1])
        elif disposition.get(b"filename"):
            raise _broken(f"has a file in the part {quoted(self._name)}")

    def _data(self, data: bytes, start: int, end: int) -> None:
        if self._name == "file":
            self._file.append(data[start:end])
        else:
            self._count(end - start)
            self._value += data[start:end]

    def _end_part(self) -> None:
        if self._name != "file":
            self._upload.options.append((self._name, self._value.decode()))
            self._value.clear()
            self._count(0)

    def _end(self) -> None:
        self._ended = True

    def _count(self, size: int) -> None:
        self._field_bytes += size
        if self._field_bytes > _FIELD_BYTES or len(self._upload.options) > _MOST_FIELDS:
            raise _broken(f"has more than {_FIELD_BYTES:,} bytes or {_MOST_FIELDS:,} fields beside the file")


def _broken(cause: str) -> WilksError:
    remedy = "Send one table in the part 'file', as in curl -F file=@base.csv -F target=class."
    return WilksError("malformed_table", f"The form {cause}. {remedy}")
