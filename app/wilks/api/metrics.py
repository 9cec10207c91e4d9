"""Prometheus metrics. Several workers write to a shared folder, and any of them reports the sum."""

import os
from functools import cache
from tempfile import TemporaryDirectory

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"

_MEMORY = "/dev/shm"
_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300)
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"})


def shared_folder() -> TemporaryDirectory[str]:
    """In memory where it can be: workers map its files, and a write to a map on a full disk kills them."""
    return TemporaryDirectory(prefix="wilks-metrics-", dir=_MEMORY if os.access(_MEMORY, os.W_OK) else None)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        requests = Counter(
            "wilks_requests", "Requests.", ["method", "route", "status"], registry=self._registry
        )
        seconds = Histogram(
            "wilks_request_seconds",
            "Time to answer.",
            ["method", "route"],
            registry=self._registry,
            buckets=_BUCKETS,
        )
        self._series = cache(lambda *labels: (requests.labels(*labels), seconds.labels(*labels[:2])))

    def record(self, method: str, route: str, status: int, seconds: float) -> None:
        counter, histogram = self._series(method if method in _METHODS else "other", route, status)
        counter.inc()
        histogram.observe(seconds)

    def text(self) -> bytes:
        registry = self._registry
        if SHARED_FOLDER in os.environ:
            multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(registry)
