"""Runs a native file reader in a process of its own, where a crash harms no other request."""

import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from loky import ProcessPoolExecutor

T = TypeVar("T")

_IDLE_SECONDS = 300
_MOST_SECONDS = 300
_MOST_BYTES = 4_000_000_000

_idle: SimpleQueue[Any] = SimpleQueue()


class CrashError(Exception):
    """The process died, or ran out of time."""


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`, in a process that runs one job at a time and is kept for the next."""
    try:
        process = _idle.get_nowait()
    except Empty:
        process = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_limit_memory)
    job = process.submit(function, *arguments)
    try:
        crashed = isinstance(job.exception(_MOST_SECONDS), BrokenExecutor)
    except TimeoutError:
        crashed = True
    if crashed:
        process.shutdown(kill_workers=True)
        raise CrashError
    _idle.put(process)
    result: T = job.result()
    return result


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES if hard < 0 else min(_MOST_BYTES, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
