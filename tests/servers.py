"""A real `wilks serve` in a process of its own, on a free loopback port."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parent.parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def environment(folder, **settings):
    """This process's, with only the given settings. A numpy warning becomes an error, and so a 500."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WILKS_")}
    given = {f"WILKS_{name.upper()}": str(value) for name, value in {"data_dir": folder, **settings}.items()}
    return inherited | given | {"PYTHONWARNINGS": "error::RuntimeWarning"}


class Server:
    """Keeps its data and its log in `folder`. `settings` are fields of `Settings`."""

    def __init__(self, folder, *arguments, **settings):
        self.folder, self.arguments = Path(folder), arguments
        self.environment = environment(folder, **settings)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def launch(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "wilks", "serve", "--port", str(self.port), *self.arguments]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def wait(self):
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                self.client.get("/health")
                return self
            time.sleep(0.05)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.log}")

    def start(self):
        self.launch()
        return self.wait()

    def kill(self):
        """kill -9, of its workers too."""
        if self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            for process in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.client.close()
        self.kill()
