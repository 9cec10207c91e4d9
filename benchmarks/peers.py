"""wilks beside the baseline, the tuned baseline and MLServer: one worker each, over HTTP."""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks import data, servers
from benchmarks.timing import duration, fit, heading, medians, once, per_second, row, upload

_REPEATS = 5


def run(folder: Path) -> None:
    table = data.plain_csv(folder, 500_000, 30)
    with servers.wilks() as ours, servers.baseline() as plain, servers.baseline(tuned=True) as tuned:
        heading("Work", "wilks", "Baseline", "Tuned baseline")
        _bulk(folder, table, ours, plain, tuned)
        _small(ours, plain, tuned)
        _single_rows(folder, ours, plain)
    _memory(folder)
    _under_load(folder)


def _compare(work: str, *jobs, rounds: int = 5) -> None:
    own, *others = medians(*jobs, rounds=rounds)
    row(work, duration(own), *(f"{duration(other)} ({other / own:.1f}×)" for other in others))


def _bulk(folder: Path, table: Path, *each: servers.Running) -> None:
    size = f"500,000 × 30 CSV ({table.stat().st_size / 1e6:.0f} MB)"
    _compare(f"Fit {size}, raw", *(partial(fit, server.url, table) for server in each))
    forms = [f"{server.url}/v1/models{'/form' * bool(i)}?target=y" for i, server in enumerate(each)]
    _compare("The same, multipart", *(partial(upload, url, table, form=True) for url in forms))
    homes = [fit(server.url, table) for server in each]
    urls = [home + ("/classify-file" if i else "/classify?format=csv") for i, home in enumerate(homes)]
    _compare("Classify it to CSV", *(partial(upload, url, table, discard=True) for url in urls))
    ours, *others = (pl.read_csv(upload(url, table))["label"] for url in urls)
    assert all((ours == other).mean() > 0.9999 for other in others), "the services disagree"
    rows = folder / "rows.json"
    rows.write_text(json.dumps({"rows": data.frame(10_000, 30).drop("y").rows()}))
    headers = {"Content-Type": "application/json"}
    posts = [
        partial(_post, server, f"{home}/classify", rows.read_bytes(), headers)
        for server, home in zip(each, homes, strict=True)
    ]
    _compare("Classify 10,000 × 30 JSON", *posts, rounds=15)


def _post(server: servers.Running, url: str, body: bytes, headers: dict | None = None) -> None:
    server.client.post(url, content=body, headers=headers).raise_for_status()


def _small(*each: servers.Running) -> None:
    iris = data.IRIS.read_bytes()
    _compare(
        "Fit iris",
        *(partial(_post, server, "/v1/models?target=Species", iris) for server in each),
        rounds=200,
    )


def _single_rows(folder: Path, ours: servers.Running, plain: servers.Running) -> None:
    path, base = data.plain_csv(folder, 10_000, 30), data.frame(10_000, 30)
    values = list(base.row(0)[:-1])
    tensor = {"inputs": [{"name": "x", "shape": [1, 30], "datatype": "FP64", "data": values}]}
    home = fit(ours.url, path)
    model = LinearDiscriminantAnalysis().fit(base.drop("y").to_numpy(), base["y"].rank("dense").to_numpy())
    with servers.mlserver(model, folder) as peer:
        loads = [
            (f"{home}/classify", {"rows": [values]}),
            (home.replace("/v1/", "/v2/") + "/infer", tensor),
            (f"{fit(plain.url, path)}/classify", {"rows": [values]}),
            (f"{peer.url}/v2/models/lda/infer", tensor),
        ]
        rounds = [[per_second(*load) for load in loads] for _ in range(9)]
    classify, infer, baseline, mlserver = map(statistics.median, zip(*rounds, strict=True))
    heading("One row of 30, 16 connections", "wilks", "Baseline", "MLServer")
    for name, own in (("`/classify`", classify), ("`/v2` infer", infer)):
        row(
            name, f"{own:,.0f}/s", *(f"{other:,.0f}/s ({own / other:.1f}×)" for other in (baseline, mlserver))
        )


def _memory(folder: Path) -> None:
    heading("Peak memory of a new process", f"{_REPEATS} fits", f"Then {_REPEATS} classifications to CSV")
    for name, start, rows in (
        ("wilks", servers.wilks, 400_000),
        ("wilks", servers.wilks, 4_000_000),
        ("Baseline", servers.baseline, 400_000),
    ):
        table = data.plain_csv(folder, rows, 30)
        with start() as server:
            for _ in range(_REPEATS):
                home = fit(server.url, table)
            fitted = server.peak_megabytes()
            route = "/classify?format=csv" if name == "wilks" else "/classify-file"
            for _ in range(_REPEATS):
                upload(home + route, table, discard=True)
            row(
                f"{name}, {table.stat().st_size / 1e6:,.0f} MB",
                f"{fitted:.0f} MB",
                f"{server.peak_megabytes():.0f} MB",
            )


def _under_load(folder: Path) -> None:
    with servers.wilks() as server, ThreadPoolExecutor(1) as pool:
        home = fit(server.url, data.IRIS, "target=Species")
        calls = {
            "`/health`": lambda: server.client.get("/health").raise_for_status(),
            "One row": partial(_post, server, f"{home}/classify", b'{"rows": [[5.1, 3.5, 1.4, 0.2]]}'),
        }
        times = {name: [] for name in calls}
        fitting = pool.submit(fit, server.url, data.plain_csv(folder, 4_000_000, 30))
        while not fitting.done():
            for name, call in calls.items():
                times[name].append(once(call))
            time.sleep(0.005)
        fitting.result()
    heading("During a 1 GB fit", "Requests", "Median", "p99")
    for name, own in times.items():
        row(name, len(own), *map(duration, np.percentile(own, [50, 99])))
