"""Starting wilks and its peers on loopback, each in a process of its own."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import httpx
import joblib
import psutil

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Running:
    url: str
    pid: int
    client: httpx.Client

    def peak_megabytes(self) -> float:
        """The most that the process has had resident. Linux only."""
        status = dict(
            line.split(":", 1) for line in Path(f"/proc/{self.pid}/status").read_text().splitlines()
        )
        return int(status["VmHWM"].split()[0]) * 1024 / 1e6

    def megabytes(self) -> float:
        return psutil.Process(self.pid).memory_info().rss / 1e6


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def _running(command: list[str], port: int, probe: str, **environment: str) -> Iterator[Running]:
    """The log goes to a file, as it would in use."""
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryFile() as log, httpx.Client(base_url=url, timeout=600, trust_env=False) as client:
        process = subprocess.Popen(command, env=os.environ | environment, cwd=ROOT, stdout=log, stderr=log)
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    if client.get(probe).is_success:
                        break
                time.sleep(0.1)
            else:
                log.seek(0)
                raise SystemExit(f"{command} did not start:\n{log.read().decode()}")
            yield Running(url, process.pid, client)
        finally:
            process.terminate()
            process.wait()


@contextmanager
def wilks() -> Iterator[Running]:
    """With default settings and a new SQLite file."""
    port = free_port()
    command = [sys.executable, "-m", "wilks", "serve", "--port", str(port)]
    with (
        tempfile.TemporaryDirectory() as data,
        _running(command, port, "/health", WILKS_DATA_DIR=data) as running,
    ):
        yield running


@contextmanager
def baseline(tuned: bool = False) -> Iterator[Running]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.baseline:app", "--port", str(port)]
    with _running(command, port, "/health", **({"TUNED": "1"} if tuned else {})) as running:
        yield running


@contextmanager
def mlserver(model: object, folder: Path) -> Iterator[Running]:
    """Serves a scikit-learn model as `lda`. Its environment is installed into `folder` on first use."""
    program = folder / "mlserver/bin/mlserver"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "mlserver"], check=True)
        packages = ["mlserver", "mlserver-sklearn", f"scikit-learn=={version('scikit-learn')}"]
        subprocess.run([program.with_name("pip"), "install", "--quiet", *packages], check=True)
    port = free_port()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        joblib.dump(model, home / "model.joblib")
        ports = {"http_port": port, "grpc_port": free_port(), "metrics_port": free_port()}
        folders = {"metrics_dir": name, "environments_dir": name}
        settings = {"host": "127.0.0.1", "parallel_workers": 0, "debug": False} | ports | folders
        served = {
            "name": "lda",
            "implementation": "mlserver_sklearn.SKLearnModel",
            "parameters": {"uri": "model.joblib"},
        }
        (home / "settings.json").write_text(json.dumps(settings))
        (home / "model-settings.json").write_text(json.dumps(served))
        with _running([str(program), "start", name], port, "/v2/models/lda/ready") as running:
            yield running
