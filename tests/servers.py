"""A real `wilks serve` in a process of its own, on a free loopback port."""

import http.client
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parent.parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run(*command, **options):
    """What a program prints. It must succeed."""
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def until(condition):
    """Waits for the condition to give something true, and gives that."""
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def environment(folder, **settings):
    """This process's, with only the given settings. A numpy warning becomes an error, and so a 500."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WILKS_")}
    given = {f"WILKS_{name.upper()}": str(value) for name, value in {"data_dir": folder, **settings}.items()}
    return inherited | given | {"PYTHONWARNINGS": "error::RuntimeWarning"}


class Server:
    """Keeps its data and its log in `folder`. `settings` are fields of `Settings`."""

    def __init__(self, folder, *arguments, python=sys.executable, **settings):
        self.folder, self.arguments, self.python = Path(folder), arguments, python
        self.environment = environment(folder, **settings)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    def launch(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [self.python, "-m", "wilks", "serve", "--port", str(self.port), *self.arguments]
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

    def refusal(self):
        """What it says when it will not start."""
        with closing(self):
            self.launch()
            assert self.process.wait(90) != 0
        assert "Traceback" not in self.log
        return self.log

    def stop(self):
        self.process.terminate()
        self.process.wait(90)

    def kill(self):
        """kill -9, of its workers too."""
        if self.process.poll() is None:
            for process in self.processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def close(self):
        self.client.close()
        self.kill()

    @contextmanager
    def uploading(self, path, length, start=b"", **headers):
        """A connection that has sent only the `start` of a body of this `length`."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("POST", path, start, {"Content-Length": length, **named})
            yield connection

    @property
    def processes(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def logged(self, request_id):
        """The log's entry for the request that was sent with this X-Request-Id, once it has ended."""
        mark = f'"request_id":"{request_id}","method"'
        return json.loads(until(lambda: [line for line in self.log.splitlines() if mark in line])[0])

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()
