"""Logs as one JSON object to a line. They hold no query, header or body, so no cell values and no keys."""

import asyncio
import logging
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

_ATOMIC_BYTES = 4096
"""A longer write to a pipe may be mixed with another worker's."""

CONFIGURATION: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"json": {"()": "wilks.api.logs.JsonHandler"}},
    "root": {"handlers": ["json"], "level": "WARNING"},
    "loggers": {
        "wilks": {"level": "INFO"},
        "uvicorn.error": {"level": "INFO"},
        "python_multipart": {"level": "CRITICAL"},  # It quotes the bytes of a broken form.
    },
}


def write(level: str, fields: dict[str, Any]) -> None:
    _emit(_line(level, fields))


class AccessLog:
    """Writes the lines of one turn of the event loop together, and past `logging`.

    A record through `logging`, or a system call for each line, takes longer than classifying a row.
    """

    def __init__(self) -> None:
        self._waiting = b""

    def add(self, fields: dict[str, Any]) -> None:
        line = _line("info", fields)
        if len(self._waiting) + len(line) > _ATOMIC_BYTES:
            self._flush()
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._flush)
        self._waiting += line

    def _flush(self) -> None:
        _emit(self._waiting)
        self._waiting = b""


def _line(level: str, fields: dict[str, Any]) -> bytes:
    entry = {"time": datetime.now(UTC), "level": level, **fields}
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)


def _emit(lines: bytes) -> None:
    with suppress(OSError):
        sys.stderr.buffer.write(lines)
        sys.stderr.buffer.flush()


def fault(error: BaseException) -> dict[str, Any]:
    """Where an exception came from, without its message, which may quote a cell."""
    return {"exception": type(error).__name__, "traceback": traceback.format_tb(error.__traceback__)}


class JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        message = record.getMessage().strip().encode(errors="replace").decode()
        write(record.levelname.lower(), {"message": message, **(fault(error) if error else {})})
