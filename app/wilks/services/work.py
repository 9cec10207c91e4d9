"""Running a job's blocks on threads, and stopping a job that nobody waits for."""

import ctypes
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from threadpoolctl import threadpool_limits

from wilks.errors import WilksError

A = TypeVar("A")
B = TypeVar("B")

_M_ARENA_MAX = -8

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""Whoever starts a job may put an event here, and set it to stop the job."""


class AbandonedError(Exception):
    """The caller has gone."""


def checkpoint() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise AbandonedError


def prepare_for_threads() -> None:
    """Gives BLAS one thread, since running blocks of rows in parallel is faster.

    Also has the threads share a heap: glibc would give each its own, where freed blocks stay resident.
    """
    threadpool_limits(1)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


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
