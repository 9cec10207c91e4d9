"""The bytes of a table, readable while they arrive and again afterwards."""

import io
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Self

CHUNK = 1 << 18


def spool() -> IO[bytes]:
    """Memory at first, then a private file that has no name, so that not even a crash leaves it behind."""
    return SpooledTemporaryFile(max_size=8 * CHUNK)


class Upload:
    """A table's bytes and the options sent with them. For one thread at a time.

    `file` holds the bytes so far, and `arriving` gives the rest. If `late_options`, as with a form, reading
    `arriving` may add to `options` and set `charset`.
    """

    def __init__(
        self,
        file: IO[bytes],
        options: Iterable[tuple[str, Any]] = (),
        charset: str | None = None,
        arriving: Iterator[bytes] | None = None,
        late_options: bool = False,
    ) -> None:
        self._file = file
        self.options = list(options)
        self.charset = charset
        self.arriving = arriving
        self.late_options = late_options
        self._derived: list[Upload] = []
        self._failure: Exception | None = None

    def chunks(self) -> Iterator[bytes]:
        """All the bytes, from the first."""
        offset = 0
        while True:
            self._file.seek(offset)
            if not (chunk := self._file.read(CHUNK) or self._receive()):
                return
            offset += len(chunk)
            yield chunk

    def start(self, size: int) -> bytes:
        """The first `size` bytes."""
        while self.size < size and self._receive():
            pass
        self._file.seek(0)
        return self._file.read(size)

    def whole(self, limit: float = float("inf")) -> IO[bytes] | None:
        """The complete file at its start, or None as soon as it has more than `limit` bytes."""
        while self.size <= limit:
            if not self._receive():
                self._file.seek(0)
                return self._file
        return None

    def finish(self) -> IO[bytes]:
        """Waits for the last byte, and gives the file at its start."""
        self.whole()
        return self._file

    @property
    def size(self) -> int:
        """Of what has arrived."""
        return self._file.seek(0, io.SEEK_END)

    def derive(self, arriving: Iterator[bytes]) -> "Upload":
        """An upload of bytes made from these, which closes with this one."""
        self._derived.append(Upload(spool(), charset=self.charset, arriving=arriving))
        return self._derived[-1]

    def _receive(self) -> bytes:
        if self.arriving is None:
            return b""
        if self._failure:  # What was cut short must never read as complete.
            raise self._failure
        try:
            chunk = next(filter(None, self.arriving), b"")
            self._file.seek(0, io.SEEK_END)
            self._file.write(chunk)
        except Exception as error:
            self._failure = error
            raise
        return chunk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._failure = None
        try:
            for derived in self._derived:
                derived.__exit__()
        finally:
            self._file.close()
