import logging
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass

import pytest

from tests.servers import ROOT, environment
from wilks.cli import main


@dataclass
class Ran:
    status: int
    out: str
    err: str


class Wilks:
    """The command, in a folder of its own that has iris.csv and new.csv."""

    def __init__(self, monkeypatch, capfd):
        self._monkeypatch, self._capfd = monkeypatch, capfd

    def run(self, *arguments):
        """In this process, which saves the imports."""
        self._monkeypatch.setattr(sys, "argv", ["wilks", *map(str, arguments)])
        status = 0
        try:
            main()
        except SystemExit as done:
            status = done.code
        return Ran(status, *self._capfd.readouterr())

    def __call__(self, *arguments):
        ran = self.run(*arguments)
        assert (ran.status, ran.err) == (0, "")
        return ran.out

    def refusal(self, *arguments, status=1):
        ran = self.run(*arguments)
        assert ran.status == status
        (line,) = ran.err.splitlines()
        assert line.startswith("wilks: ")
        return line

    def fit(self, *arguments):
        """The id of a new model, of iris by default."""
        return self("fit", *(arguments or ["iris.csv", "--target", "Species"])).split()[1]

    def start(self, *arguments, **streams):
        """In a process of its own."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            [sys.executable, "-m", "wilks", *arguments],
            env=environment(os.environ["WILKS_DATA_DIR"]) | {"TERM": "xterm"},
            **pipes | streams,
        )


@pytest.fixture
def wilks(tmp_path, tmp_path_factory, monkeypatch, capfd):
    for name in [name for name in os.environ if name.startswith("WILKS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("WILKS_DATA_DIR", str(tmp_path_factory.mktemp("data")))
    monkeypatch.setattr(logging, "lastResort", logging.lastResort)
    monkeypatch.chdir(tmp_path)
    for name in ("iris.csv", "new.csv"):
        shutil.copy(ROOT / "examples" / name, name)
    handler = signal.getsignal(signal.SIGTERM)
    yield Wilks(monkeypatch, capfd)
    signal.signal(signal.SIGTERM, handler)
