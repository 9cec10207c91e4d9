"""Connecting to SQLite or PostgreSQL, and bringing the tables up to date."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import Connection, Engine, StaticPool, create_engine, event, exc, make_url, text

from wilks.errors import WilksError

_MIGRATION_LOCK = 0x77696C6B73  # "wilks"
_BUSY_SECONDS = 30
_WAITS = {"connect_timeout": 2, "tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 1}
"""libpq's, so that a host that has gone silent fails a request and does not hang it."""

log = logging.getLogger("wilks")


def in_memory(url: str) -> bool:
    parsed = make_url(url)
    return parsed.get_backend_name() == "sqlite" and parsed.database in (None, "", ":memory:")


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _engine(url)
        self._sqlite = self._engine.dialect.name == "sqlite"
        # SQLite has one writer, and a lock hands over faster than its busy handler. In memory it also has
        # one connection only.
        self._write_lock: AbstractContextManager[Any] = Lock() if self._sqlite else nullcontext()
        self._read_lock = self._write_lock if in_memory(url) else nullcontext()
        try:
            self._migrate()
        except WilksError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _reporting_faults(), self._read_lock, self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, which is on disk when the block ends."""
        with _reporting_faults(), self._write_lock, self._engine.begin() as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        """Under a lock, since replicas may start together."""
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", "wilks.registry:migrations")
        with self.writing() as connection:
            if not self._sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise WilksError(
                    "newer_format", "A newer wilks wrote this database. Upgrade wilks."
                ) from None


def _engine(url: str) -> Engine:
    try:
        parsed = make_url(url.replace("postgres://", "postgresql://", 1))
    except (exc.ArgumentError, ValueError):
        parsed = None
    if parsed is None or parsed.get_backend_name() not in ("sqlite", "postgresql"):
        detail = "WILKS_DATABASE_URL must be like sqlite:///wilks.db or postgresql://user:password@host/name."
        raise WilksError("invalid_setting", detail)
    if parsed.get_backend_name() == "postgresql":
        try:
            return create_engine(
                parsed.set(drivername="postgresql+psycopg"),
                connect_args={name: value for name, value in _WAITS.items() if name not in parsed.query},
                pool_pre_ping=True,
                hide_parameters=True,
            )
        except ImportError:
            raise WilksError(
                "invalid_setting",
                'PostgreSQL needs the extra postgres. In the source folder, run: pip install ".[postgres]"',
            ) from None
    parsed = parsed.set(drivername="sqlite")
    arguments = {"timeout": _BUSY_SECONDS, "check_same_thread": False, "isolation_level": None}
    if in_memory(url):
        engine = create_engine(parsed, connect_args=arguments, poolclass=StaticPool, hide_parameters=True)
    else:
        path = Path(parsed.database or "")
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)  # SQLite gives its journal the same mode.
        except OSError as error:
            detail = f"{path} cannot be made: {error.strerror}. Set WILKS_DATA_DIR or WILKS_DATABASE_URL."
            raise WilksError("invalid_setting", detail) from None
        engine = create_engine(parsed, connect_args=arguments, hide_parameters=True)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:  # The switch to WAL does not wait for other processes.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON", "journal_size_limit=16000000"):
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        log.error("The database failed: %s", cause)
        detail = "The database cannot be reached, or its disk is full. Try again later."
        raise WilksError("storage_unavailable", detail) from error
