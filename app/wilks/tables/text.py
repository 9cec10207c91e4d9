"""Bytes to text."""

import io
from collections.abc import Iterator

import webencodings

from wilks.errors import WilksError, over_limit, quoted
from wilks.tables.upload import Upload


class Text:
    """An upload as text with LF line ends, in the encoding of its byte-order mark, else the one given."""

    def __init__(self, upload: Upload, encoding: str | None) -> None:
        self._upload = upload
        self._given = encoding or upload.charset or "utf-8"
        self.encoding = self._given

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            parts, encoding = webencodings.iter_decode(self._upload.chunks(), self._given, errors="strict")
            self.encoding = encoding.name
            yield from map(newlines.decode, parts)
        except LookupError:
            raise WilksError(
                "invalid_option",
                f"{quoted(self._given)} is not a known encoding. Use one such as utf-8, cp1252 or cp1250.",
                option="encoding",
            ) from None
        except UnicodeError as error:
            raise self._undecodable(error) from None
        yield newlines.decode("", final=True)

    def _undecodable(self, error: UnicodeError) -> WilksError:
        place = ""
        if isinstance(error, UnicodeDecodeError):
            place = f", at {error.object[max(error.start - 20, 0) : error.end + 10]!r}".replace("b'", "'", 1)
        return WilksError(
            "undecodable_text",
            f"The file is not {self.encoding} text{place}. Name its encoding, such as encoding=cp1252 "
            "(Western European) or encoding=cp1250 (Central European), or save it as UTF-8.",
            option="encoding",
        )


def line_blocks(text: Text, size: int, longest: int, skip: int = 0) -> Iterator[list[bytes]]:
    """The UTF-8 of `text` after `skip` lines, as parts that add up to whole lines of about `size` bytes."""
    parts: list[bytes] = []
    held = unended = 0
    for decoded in text:
        if skip:
            *skipped, decoded = decoded.split("\n", skip)
            if skip := skip - len(skipped):
                continue
        chunk, start = decoded.encode(), 0
        while len(chunk) - start + unended > longest:
            if not (start := chunk.rfind(b"\n", start, start + longest - unended + 1) + 1):
                raise line_too_long(longest)
            unended = 0
        unended = len(chunk) - last if (last := chunk.rfind(b"\n") + 1) else unended + len(chunk)
        start = 0
        while cut := chunk.find(b"\n", start + max(size - held, 0)) + 1:
            yield [*parts, chunk[start:cut]]
            parts, held, start = [], 0, cut
        parts.append(chunk[start:])
        held += len(chunk) - start
    if held:
        yield [*parts, b"\n"] if unended else parts


def line_too_long(longest: int) -> WilksError:
    return over_limit(
        "A line's length in bytes", "max_line_bytes", longest, "Check that the file is a table."
    )
