"""How a route reaches the service: who calls, in which thread, and how many at a time."""

import asyncio
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from threading import Event
from typing import Annotated, Any, Literal, TypeVar

import anyio.to_thread
from fastapi import Depends, Path, Request, Response
from pydantic import BaseModel
from pydantic_core import to_json
from python_multipart.multipart import parse_options_header

from wilks.api.body import Body, Pipe
from wilks.api.forms import charset_of, form_upload
from wilks.api.metrics import Metrics
from wilks.errors import WilksError, over_limit
from wilks.registry.registry import Registry
from wilks.services import work
from wilks.services.fitted import Fitted
from wilks.services.service import Service
from wilks.settings import Settings
from wilks.tables.json_tables import parse_json
from wilks.tables.upload import Upload, spool

T = TypeVar("T")

_WAIT_SECONDS = 2
_INLINE_BYTES = 8_000

ABOUT_REFERENCE = "A model's id, or an alias."
Reference = Annotated[str, Path(alias="id", description=ABOUT_REFERENCE)]


class Gate:
    """Lets as many jobs run as the setting `limit` allows. Others wait briefly, and are then refused."""

    def __init__(self, settings: Settings, limit: Literal["max_fits", "max_jobs"]) -> None:
        self._limit, self._most = limit, getattr(settings, limit)
        self._slots = asyncio.Semaphore(self._most)
        self._threads = anyio.CapacityLimiter(self._most)

    async def run(self, job: Callable[[], T]) -> T:
        """In a thread."""
        try:
            async with asyncio.timeout(_WAIT_SECONDS):
                await self._slots.acquire()
        except TimeoutError:
            raise over_limit(
                "The number of jobs at once", self._limit, self._most, "Try again soon.", "busy"
            ) from None
        try:
            return await anyio.to_thread.run_sync(job, limiter=self._threads)
        finally:
            self._slots.release()


@dataclass(frozen=True)
class Shared:
    """What all the requests of one process share."""

    settings: Settings
    registry: Registry[Fitted]
    metrics: Metrics
    fits: Gate
    jobs: Gate


class Call:
    """One request, with the service as its caller sees it."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.shared: Shared = request.scope["state"]["shared"]
        self.service = Service(self.shared.registry, self.shared.settings, request.scope["owner"])

    async def model(self, reference: str) -> Fitted:
        return self.service.peek(reference) or await anyio.to_thread.run_sync(self.service.get, reference)

    async def part(self, reference: str, make: Callable[[Fitted], BaseModel]) -> Response:
        """Something of a model as JSON, made in a thread."""
        return await self.shared.jobs.run(lambda: as_json(make(self.service.get(reference))))

    async def with_json(
        self, gate: Gate, job: Callable[[Any], T], limit: str = "max_line_bytes", light: bool = False
    ) -> T:
        """Runs `job` on a body that is no table."""
        body = Body(self.request, self.shared.settings, limit)
        return await _run(body, gate, lambda chunks: job(self._parse(b"".join(chunks))), light)

    async def with_upload(self, gate: Gate, job: Callable[[Upload], T], light: bool = False) -> T:
        """Runs `job` on a table as it arrives."""

        def run(chunks: Iterable[bytes]) -> T:
            with self._upload(chunks) as upload:
                return job(upload)

        return await _run(Body(self.request, self.shared.settings), gate, run, light)

    def _parse(self, data: bytes) -> Any:
        settings = self.shared.settings
        # An export may be longer than other documents, but by its packed arrays only: parsed, a value takes
        # many times its bytes.
        if len(data) > (limit := settings.max_json_bytes) and 2 * sum(map(data.count, b",[{")) > limit:
            what = "The JSON's size in bytes, apart from its packed arrays,"
            raise over_limit(what, "max_json_bytes", limit, "Send an export unchanged.", "too_large")
        try:
            return parse_json(data.decode("utf-8-sig"), settings)
        except UnicodeDecodeError:
            raise WilksError("undecodable_text", "The body is not UTF-8. Send JSON in UTF-8.") from None

    def _upload(self, chunks: Iterable[bytes]) -> Upload:
        scope = self.request.scope
        options = self.request.query_params.multi_items() if scope["query_string"] else []
        kind, parameters = _media_type(scope["fields"].get(b"content-type"))
        if kind.lower() == b"multipart/form-data":
            return form_upload(chunks, parameters.get(b"boundary", b""), options)
        if isinstance(chunks, list):
            return Upload(io.BytesIO(b"".join(chunks)), options, charset_of(parameters))
        return Upload(spool(), options, charset_of(parameters), iter(chunks))


_media_type = lru_cache(maxsize=64)(parse_options_header)


async def _run(body: Body, gate: Gate, job: Callable[[Iterable[bytes]], T], light: bool) -> T:
    """Runs `job` in a thread on the body's chunks as they arrive, and abandons it if the client leaves.

    If the job is `light`, a few rows of JSON skip the thread.
    """
    await body.read_start()
    whole = [body.start] if body.complete else None
    if light and whole and len(body.start) <= _INLINE_BYTES and body.start.startswith((b"{", b"[")):
        result = job(whole)
        # The other requests of this turn go first. Replies then leave together, and since system calls empty
        # the processor's caches, all are done sooner.
        await asyncio.sleep(0)
        return result
    pipe, abandoned = Pipe(body.start), Event()

    def run() -> T:
        work.abandoned.set(abandoned)
        work.checkpoint()
        return job(whole or pipe)

    pump = asyncio.create_task(body.pump(pipe, abandoned))
    try:
        return await gate.run(run)
    finally:
        pump.cancel()


async def _call(request: Request) -> Call:
    return Call(request)


Caller = Annotated[Call, Depends(_call)]


def as_json(content: BaseModel, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """For a thread to call: FastAPI would write a large reply on the event loop."""
    return Response(to_json(content), status, headers, "application/json")
