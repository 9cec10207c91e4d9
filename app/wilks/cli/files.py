"""The files that a command names: patterns and standard input, and outputs that are whole or absent."""

import errno
import glob
import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wilks.cli import terminal
from wilks.cli.failures import UsageError

STANDARD = Path("-")
"""Standard input, or standard output."""

Writer = Callable[[Iterable[bytes]], None]


def find(names: Sequence[str]) -> list[Path]:
    """The files of these names or patterns. Those of a pattern are in order: part-2 before part-10."""
    paths = [path for name in names for path in _matches(name)]
    if len(paths) > 1 and not all(path != STANDARD and path.is_file() for path in paths):
        raise UsageError("Several parts must be ordinary files, since they are read more than once.")
    if len({path.resolve() for path in paths}) < len(paths):
        raise UsageError("A file is named twice, so its rows would count twice. Name each once.")
    return paths


def one(name: str) -> Path:
    first, *others = find([name])
    if others:
        raise UsageError(f"{name} matches {len(others) + 1} files, and this command takes one.")
    return first


def _matches(name: str) -> list[Path]:
    path = Path(name)
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, or a pattern such as '{path / '*.parquet'}'.")
    if path == STANDARD or path.exists():
        return [path]
    found = sorted(glob.glob(name, recursive=True), key=_natural)  # noqa: PTH207 (Path.glob takes no root)
    if paths := [path for path in map(Path, found) if path.is_file()]:
        return paths
    raise FileNotFoundError(errno.ENOENT, "No such file", name)


def _natural(name: str) -> list[str | int]:
    return [int(piece) if j % 2 else piece for j, piece in enumerate(re.split("([0-9]+)", name))]


def open_input(path: Path) -> IO[bytes]:
    return os.fdopen(0, "rb", closefd=False) if path == STANDARD else path.open("rb")


def check_distinct(inputs: Sequence[Path], outputs: Iterable[Path | None]) -> None:
    """Refuses an output that is an input or another output, under whatever name."""
    if inputs.count(STANDARD) > 1:
        raise UsageError("Standard input can be read only once. Name a file for the other table.")
    taken = {_identity(path, 0) for path in inputs}
    for path in filter(None, outputs):
        if (identity := _identity(path, 1)) in taken - {None}:
            name = "Standard output" if path == STANDARD else path
            raise UsageError(f"{name} is also an input, or another output. Write to another file.")
        taken.add(identity)


def _identity(path: Path, standard: int) -> object:
    """None for what is no ordinary file, and so cannot be overwritten."""
    if path != STANDARD and not path.exists():
        return path.resolve()
    status = os.fstat(standard) if path == STANDARD else path.stat()
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def output(path: Path) -> Iterator[Writer]:
    """Fails at once if `path` cannot be written, and puts the file there only if the block succeeds."""
    if path == STANDARD:
        yield terminal.write
        return
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        with path.open("wb") as file:
            yield file.writelines
        return
    target = path.resolve()
    draft = target.with_name(f".wilks-{secrets.token_hex(8)}")
    try:
        if target.exists():
            target.open("ab").close()  # A rename would replace even a file that is read-only.
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    try:
        with draft.open("wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file.writelines
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
