"""Each way in, on a small and a large table; the report; and a registry of many models."""

import json
import random
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks import data, servers
from benchmarks.timing import command, duration, fit, heading, medians, once, row, upload
from wilks import Client

_SIZES = (150, 50_000)
_MODELS = 10_000


def run(folder: Path) -> None:
    heading("30 variables", *(f"{work}, {n:,} rows" for work in ("Fit", "Classify") for n in _SIZES))
    with servers.wilks() as server, Client(server.url) as client:
        small, large = (_jobs(folder, n, server, client) for n in _SIZES)
        for name in small:
            jobs = [own[name][work] for work in (0, 1) for own in (small, large)]
            row(name, *(duration(*medians(job, rounds=3)) if job else "" for job in jobs))
    _report(folder)
    _registry()


def _jobs(folder: Path, n: int, server: servers.Running, client: Client) -> dict[str, tuple]:
    """By interface, a fit and a classification."""
    table, csv = data.frame(n, 30), data.plain_csv(folder, n, 30)
    home = fit(server.url, csv)
    model, output = home.rpartition("/")[2], folder / "out"
    jobs = {}
    for name, write in {
        "CSV": table.write_csv,
        "JSON records": table.write_json,
        "JSON Lines": table.write_ndjson,
        "Parquet": table.write_parquet,
        "xlsx": table.write_excel,
    }.items():
        path = data.stored(folder, f"{n}.{name}", write)
        send = partial(upload, path=path, discard=True)
        jobs[name] = partial(send, f"{server.url}/v1/models?target=y"), partial(send, f"{home}/classify")
    tensor = data.stored(folder, f"{n}.tensor", partial(_write_tensor, table))
    jobs["`/v2`"] = None, partial(upload, f"{server.url}/v2/models/{model}/infer", tensor, discard=True)
    for name, rows in (("path", csv), ("pandas frame", table.to_pandas()), ("records", table.to_dicts())):
        jobs[f"Client, {name}"] = partial(client.fit, rows, target="y"), partial(client.classify, model, rows)
    for name, where in (("local", []), ("`--url`", ["--url", server.url])):
        fitting = partial(command, folder, "fit", csv, "--target", "y", *where)
        own = json.loads(fitting("--json"))["id"]
        jobs[f"Command, {name}"] = (
            fitting,
            partial(command, folder, "classify", own, csv, "-o", output, *where),
        )
    return jobs


def _write_tensor(table: pl.DataFrame, path: Path) -> None:
    x = table.drop("y").to_numpy()
    tensor = {"name": "x", "shape": x.shape, "datatype": "FP64", "data": x.ravel().tolist()}
    path.write_text(json.dumps({"inputs": [tensor]}))


def _report(folder: Path) -> None:
    heading("Report", "First in a process", "Later")
    for name, path, target in (
        ("iris", data.IRIS, "Species"),
        ("50,000 × 30", data.plain_csv(folder, 50_000, 30), "y"),
    ):
        with servers.wilks() as server:
            get = partial(_get, server, f"{fit(server.url, path, f'target={target}')}/report")
            row(name, duration(once(get)), duration(*medians(get, rounds=3)))
    print(f"\n`wilks --help`: {duration(*medians(partial(command, folder, '--help')))}")


def _registry() -> None:
    """A model picked at random has seldom been used in the last half second, so each asks the database."""
    iris, homes = data.IRIS.read_bytes(), []
    heading("Models stored", "Fit iris", "Classify a row with any", "List 100", "Memory")
    with servers.wilks() as server:

        def add() -> None:
            homes.append(server.client.post("/v1/models?target=Species", content=iris).headers["location"])

        def classify() -> None:
            body = b'{"rows": [[5.1, 3.5, 1.4, 0.2]]}'
            server.client.post(f"{random.choice(homes)}/classify", content=body).raise_for_status()

        for count in (_MODELS // 100, _MODELS):
            while len(homes) < count:
                add()
            times = medians(add, classify, partial(_get, server, "/v1/models"), rounds=100)
            row(f"{count:,}", *map(duration, times), f"{server.megabytes():.0f} MB")


def _get(server: servers.Running, url: str) -> None:
    server.client.get(url).raise_for_status()
