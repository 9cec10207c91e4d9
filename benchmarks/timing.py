"""Clients that cost little themselves, curl and wrk, and the arithmetic of timing."""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def upload(url: str, path: Path, form: bool = False, discard: bool = False) -> bytes:
    """Posts a file with curl. The reply is returned, unless curl is to `discard` it as it comes."""
    body = ["-F", f"file=@{path}"] if form else ["-T", str(path), "-X", "POST"]
    command = ["curl", "-sSg", "--noproxy", "*", "--fail-with-body", "-H", "Expect:", *body, url]
    done = subprocess.run(command + (["-o", os.devnull] if discard else []), capture_output=True)
    if done.returncode:
        raise SystemExit(f"{url}: {done.stderr.decode()}{done.stdout.decode()[:500]}")
    return done.stdout


def fit(url: str, path: Path, options: str = "target=y") -> str:
    """The address of the new model."""
    return f"{url}/v1/models/{json.loads(upload(f'{url}/v1/models?{options}', path))['id']}"


def command(folder: Path, *arguments: object) -> bytes:
    """What `wilks` prints, with its database in `folder`."""
    words = [sys.executable, "-m", "wilks", *map(str, arguments)]
    environment = os.environ | {"WILKS_DATA_DIR": str(folder)}
    return subprocess.run(words, env=environment, stdout=subprocess.PIPE, check=True).stdout


def once(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def medians(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Seconds of each job. They take turns, after one round to warm up, so that drift hits all alike."""
    times = [[once(job) for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(own) for own in zip(*times, strict=True)]


def per_second(url: str, body: dict, seconds: int = 1, connections: int = 16) -> float:
    """Requests that wrk gets answered, all of which must succeed."""
    if not shutil.which("wrk"):
        raise SystemExit("This suite needs wrk on the PATH.")
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write('wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\n')
        script.write(f"wrk.body = [==[{json.dumps(body)}]==]\n")
        script.flush()
        command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", script.name, url]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in printed:
        raise SystemExit(f"{url} refused requests:\n{printed}")
    return float(re.search(r"Requests/sec:\s*([\d.]+)", printed)[1])


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.2 else f"{seconds * 1000:.3g} ms"


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
