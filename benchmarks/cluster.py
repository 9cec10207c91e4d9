"""A table in parts on a local Dask cluster, by the command line, whose start is part of each time."""

import json
import math
import os
from functools import partial
from pathlib import Path
from unittest.mock import patch

from distributed import LocalCluster

from benchmarks import data
from benchmarks.timing import command, duration, heading, medians, row

_PARTS = 16
_ROWS = 500_000
_LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}
_ALLOCATOR = {"MALLOC_MMAP_THRESHOLD_": "32000000", "MALLOC_TRIM_THRESHOLD_": "64000000"}


def _cluster(workers: int, **environment: str) -> LocalCluster:
    """Dask writes its workers' settings into our environment, where they would slow the commands too."""
    # polars would give each worker a thread for every core, and so one worker the whole machine.
    with patch.dict(os.environ, environment, POLARS_MAX_THREADS="1"):
        return LocalCluster(n_workers=workers, threads_per_worker=1, **_LOOPBACK)


def _write_part(seed: int, path: Path) -> None:
    data.frame(_ROWS, 30, seed=seed).write_csv(path)


def run(folder: Path) -> None:
    for part in range(_PARTS):
        data.stored(folder, f"part-{part}.csv", partial(_write_part, part))
    fit = partial(command, folder, "fit", folder / "part-*.csv", "--target", "y", "--json")
    with _cluster(1, **_ALLOCATOR) as one, _cluster(2, **_ALLOCATOR) as two, _cluster(2) as plain:
        jobs = {
            "Dask, one worker of one thread": partial(fit, "--scheduler", one.scheduler_address),
            "Dask, two such workers": partial(fit, "--scheduler", two.scheduler_address),
            "Two, with Dask's own allocator setting": partial(fit, "--scheduler", plain.scheduler_address),
            "No cluster, on all cores": fit,
        }
        first, *others = (json.loads(job())["global_test"]["f"] for job in jobs.values())
        assert all(math.isclose(first, other, rel_tol=1e-10) for other in others), "the fits disagree"
        times = medians(*jobs.values())
    heading(f"Fit {_PARTS} CSV parts of {_ROWS:,} × 30", "Time", "Speed-up")
    for name, seconds in zip(jobs, times, strict=True):
        row(name, duration(seconds), f"{times[0] / seconds:.1f}×")
