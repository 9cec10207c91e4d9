"""Running a job's blocks on threads, and stopping a job that nobody waits for."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from wilks.errors import WilksError

A = TypeVar("A")
B = TypeVar("B")

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""Whoever starts a job may put an event here, and set it to stop the job."""


class AbandonedError(Exception):
    """The caller has gone."""


def checkpoint() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise AbandonedError


def in_parallel(function: Callable[[A], B], items: Iterable[A], threads: int) -> Iterator[B]:
    """`function` of each item, in order, with few items in memory. A single item starts no thread."""
    items = iter(items)
    if (first := next(items, None)) is None:
        return
    if (second := next(items, None)) is None:
        yield function(first)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[B]] = deque(pool.submit(function, item) for item in (first, second))
        del first, second
        while pending:
            checkpoint()
            if len(pending) > threads or (item := _next(items, pending)) is None:
                yield pending.popleft().result()
            else:
                pending.append(pool.submit(function, item))


def _next(items: Iterator[A], pending: Iterable[Future[B]]) -> A | None:
    try:
        return next(items, None)
    except WilksError:
        for earlier in pending:  # The first fault in the file is the one to report.
            earlier.result()
        raise
