"""A request's body, carried from the event loop to the thread that reads it."""

import asyncio
from collections.abc import Iterator
from queue import SimpleQueue
from threading import Event

from starlette.requests import Request

from wilks.errors import WilksError, over_limit
from wilks.services.work import AbandonedError
from wilks.settings import Settings

_START_BYTES = 256_000
_QUEUED_BYTES = 8_000_000


class Body:
    """`start` is read first, so that a small body never keeps a thread waiting. `pump` brings the rest."""

    def __init__(self, request: Request, settings: Settings, limit: str = "max_body_bytes") -> None:
        self._request, self._settings, self._limit = request, settings, limit
        self._size = 0
        self.start, self.complete = b"", False

    async def read_start(self) -> None:
        declared = self._request.scope["fields"].get(b"content-length", b"")
        self._check(int(declared) if declared.isdigit() else 0)
        while not self.complete and len(self.start) < _START_BYTES:
            self.start += await self._receive()

    async def pump(self, pipe: "Pipe", abandoned: Event) -> None:
        """Runs until cancelled. After the body it watches for the client to leave."""
        try:
            while not self.complete:
                await pipe.put(await self._receive())
            pipe.close()
            await self._request.receive()
            abandoned.set()
        except WilksError as error:
            pipe.close(error)
        except (AbandonedError, asyncio.CancelledError):
            abandoned.set()
            pipe.close(AbandonedError())

    async def _receive(self) -> bytes:
        idle = self._settings.max_idle_seconds
        try:
            async with asyncio.timeout(idle):
                message = await self._request.receive()
        except TimeoutError:
            what = "The time in seconds without a byte of the body"
            raise over_limit(
                what, "max_idle_seconds", idle, "Send it again, without a pause.", "idle_upload"
            ) from None
        if message["type"] != "http.request":
            raise AbandonedError
        chunk: bytes = message.get("body", b"")
        self.complete = not message.get("more_body")
        self._size += len(chunk)
        self._check(self._size)
        return chunk

    def _check(self, size: int) -> None:
        if size > (limit := getattr(self._settings, self._limit)):
            raise over_limit(
                "The body's size in bytes", self._limit, limit, "Send less at a time.", "too_large"
            )


class Pipe:
    """Chunks from the event loop to one thread. The loop waits while the thread is far behind."""

    def __init__(self, first: bytes) -> None:
        self._loop = asyncio.get_running_loop()
        self._queue: SimpleQueue[bytes | Exception | None] = SimpleQueue()
        self._queue.put(first)
        self._put, self._taken = len(first), 0
        self._room = asyncio.Event()

    async def put(self, chunk: bytes) -> None:
        self._queue.put(chunk)
        self._put += len(chunk)
        self._room.clear()
        if self._put - self._taken > _QUEUED_BYTES:
            await self._room.wait()

    def close(self, error: Exception | None = None) -> None:
        self._queue.put(error)

    def __iter__(self) -> Iterator[bytes]:
        while isinstance(item := self._queue.get(), bytes):
            self._taken += len(item)
            # The loop waits only above the full mark, so on the way down every queue passes this one.
            if (
                self._put - self._taken <= _QUEUED_BYTES // 2 < self._put - self._taken + len(item)
                or self._queue.empty()
            ):
                self._loop.call_soon_threadsafe(self._room.set)
            yield item
        if item:
            raise item
