"""A real PostgreSQL in a temporary folder, on a free loopback port."""

import os
import secrets
import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.servers import free_port, run


def _programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    return Path(found).resolve().parent


class Postgres:
    def __init__(self, folder):
        self._programs, self._folder, self._port = _programs(), folder, free_port()
        self._account = {}
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            self._account = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(folder, "postgres")
        self.password = secrets.token_hex(8)
        (folder / "password").write_text(self.password)
        (folder / "password").chmod(0o644)
        self._run("initdb", "-U", "wilks", "-A", "password", "--pwfile=password", "--no-sync", "--no-locale",
                  "-E", "UTF8", "data")  # fmt: skip

    @classmethod
    @contextmanager
    def running(cls):
        with TemporaryDirectory() as folder:
            postgres = cls(Path(folder))
            postgres._start()
            try:
                yield postgres
            finally:
                postgres._stop()

    @contextmanager
    def crashed(self):
        """It stops without a checkpoint, and starts again after the block."""
        self._stop()
        try:
            yield
        finally:
            self._start()

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{secrets.token_hex(4)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "wilks", name)
        return f"postgresql://wilks:{self.password}@127.0.0.1:{self._port}/{name}"

    def _start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def _stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def _run(self, program, *arguments):
        variables = {"PATH": os.defpath, "PGPASSWORD": self.password}
        run(self._programs / program, *arguments, cwd=self._folder, env=variables, **self._account)
