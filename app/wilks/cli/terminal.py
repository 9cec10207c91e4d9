"""Writing to a terminal, where users' text must stay text."""

import codecs
import os
import sys
from collections.abc import Iterable

from wilks.report.text import UNPRINTABLE


def inert(text: str) -> str:
    """On one line, and with nothing that a terminal would obey. The escapes are valid in JSON too."""
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def is_watched() -> bool:
    return sys.stdout.isatty()


def write(chunks: Iterable[bytes]) -> None:
    """UTF-8 to standard output: as it is for a program, and inert for a terminal."""
    if is_watched():
        for text in codecs.iterdecode(chunks, "utf-8"):
            say("\n".join(map(inert, text.split("\n"))))
    else:
        _put(chunks)


def say(text: str) -> None:
    """Text that is inert already."""
    _put([text.encode(sys.stdout.encoding, "backslashreplace")])


def _put(chunks: Iterable[bytes]) -> None:
    """Through a buffer of its own: under PYTHONUNBUFFERED, Python's would drop the rest of a short write."""
    with os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as file:
        file.writelines(chunks)
