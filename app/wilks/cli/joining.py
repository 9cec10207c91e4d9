"""The replies for several parts as one output."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from wilks.errors import WilksError


def json_lines(replies: Iterable[Iterable[bytes]]) -> Iterator[bytes]:
    for reply in replies:
        chunk = b""
        for chunk in filter(None, reply):
            yield chunk
        if chunk:
            yield b"\n"


def one_table(replies: Iterable[Iterable[bytes]], paths: Sequence[Path]) -> Iterator[bytes]:
    """CSV under one header."""
    first = b""
    for reply, path in zip(replies, paths, strict=True):
        chunks = iter(reply)
        header, rest = _header(chunks)
        if not first:
            yield (first := header)
        elif header and header.lower() != first.lower():
            detail = f"{path}: Some parts have the id column, and others lack it. Give it to all, or to none."
            raise WilksError("missing_columns", detail)
        yield rest
        yield from chunks


def _header(chunks: Iterator[bytes]) -> tuple[bytes, bytes]:
    """The first record, and what was read beyond it. A line break between quotes does not end it."""
    start, end = b"", 0
    for chunk in chunks:
        start += chunk
        while found := start.find(b"\n", end) + 1:
            if start.count(b'"', 0, end := found) % 2 == 0:
                return start[:end], start[end:]
    return start, b""
