"""Five minutes of mixed load on loopback: any 500, any wrong answer, and the memory over time."""

import json
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
from scipy import special

from benchmarks import data, servers
from benchmarks.timing import heading, row

_MINUTES = 5
_CLIENTS = 4


class _Case:
    """A table, and its rows' probabilities by the textbook formula."""

    def __init__(self, n: int, m: int) -> None:
        table = data.frame(n, m, seed=n)
        self.body, self.x = table.write_csv().encode(), table.drop("y").to_numpy()
        _, groups, counts = np.unique(table["y"].to_numpy(), return_inverse=True, return_counts=True)
        means = np.array([self.x[groups == k].mean(axis=0) for k in range(len(counts))])
        within = self.x - means[groups]
        slopes = np.linalg.solve(within.T @ within / (n - len(counts)), means.T)
        scores = self.x @ slopes - (means.T * slopes).sum(axis=0) / 2 + np.log(counts)
        self.probabilities = special.softmax(scores, axis=1)


def _client(url: str, cases: list[_Case], seed: int, until: float) -> Counter:
    generator, counts = random.Random(seed), Counter()

    def send(
        kind: str, method: str, path: str, status: int, body: bytes | None = None, want=None
    ) -> httpx.Response:
        reply = client.request(method, path, content=body)
        counts[kind] += 1
        counts["status 500"] += reply.status_code == 500
        right = reply.status_code == status
        if right and want is not None:
            right = np.allclose(reply.json()["probabilities"], want, rtol=1e-8, atol=1e-12)
        counts["wrong answers"] += not right
        return reply

    with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
        while time.monotonic() < until:
            case = generator.choices(cases, (20, 5, 1))[0]
            home = send("fits", "POST", "/v1/models?target=y", 201, case.body).headers["location"]
            send("files classified", "POST", f"{home}/classify", 200, case.body, case.probabilities)
            for i in generator.sample(range(len(case.x)), 10):
                body = json.dumps({"rows": [case.x[i].tolist()]}).encode()
                send("single rows", "POST", f"{home}/classify", 200, body, case.probabilities[[i]])
            ending = generator.choice(
                [b"1,2\n", b'"open\n', b"\xff\xfe\n", b"x," * case.x.shape[1] + b"g0\n"]
            )
            send("bad files", "POST", "/v1/models?target=y", 422, case.body + ending)
            send("deletes", "DELETE", home, 204)
            send("reads after a delete", "GET", home, 404)
    return counts


def run(_: Path) -> None:
    cases = [_Case(150, 4), _Case(5_000, 10), _Case(40_000, 30)]
    with servers.wilks() as server, ThreadPoolExecutor(_CLIENTS) as pool:
        until = time.monotonic() + 60 * _MINUTES
        clients = [pool.submit(_client, server.url, cases, seed, until) for seed in range(_CLIENTS)]
        memory = []
        for _ in range(60 * _MINUTES):
            time.sleep(1)
            memory.append(server.megabytes())
        counts = Counter()
        for client in clients:
            counts.update(client.result())
    heading(f"{_CLIENTS} clients, {_MINUTES} minutes", "Count")
    for kind, count in counts.most_common():
        row(kind.capitalize(), f"{count:,}")
    minutes = np.median(np.reshape(memory, (_MINUTES, 60)), axis=1)
    row("Median memory of each minute, MB", ", ".join(f"{megabytes:.0f}" for megabytes in minutes))
