"""A bar on standard error while a long file or many parts are read. Only a terminal gets one."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, TypeVar, cast

from rich.console import Console
from rich.progress import Progress

from wilks.cli.files import open_input

T = TypeVar("T")

_LONG_BYTES = 10_000_000


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    with open_input(path) as file:
        size = os.fstat(file.fileno()).st_size
        if size < _LONG_BYTES or not sys.stderr.isatty():
            yield file
        else:
            with _bar() as bar:
                yield bar.wrap_file(cast(BinaryIO, file), size, description="Reading")


@contextmanager
def counting() -> Iterator["Counter"]:
    with _bar() as bar:
        yield Counter(bar)


class Counter:
    """One bar for all the passes over the parts."""

    def __init__(self, bar: Progress) -> None:
        self._bar, self._task = bar, bar.add_task("Reading parts", total=None)

    def count(self, results: Iterable[T], total: int) -> Iterator[T]:
        self._bar.reset(self._task, total=total)
        for result in results:
            yield result
            self._bar.advance(self._task)


def _bar() -> Progress:
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    return Progress(console=console, transient=True, redirect_stdout=False, redirect_stderr=False)
