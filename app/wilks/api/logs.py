"""Logs as one JSON object to a line. They hold no query, header or body, so no cell values and no keys."""

import logging
import sys
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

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
    """Straight to standard error: a record through `logging` takes longer than classifying a row."""
    line = orjson.dumps(
        {"time": datetime.now(UTC), "level": level, **fields}, option=orjson.OPT_APPEND_NEWLINE
    )
    with suppress(OSError):
        sys.stderr.buffer.write(line)
        sys.stderr.buffer.flush()


def fault(error: BaseException) -> dict[str, Any]:
    """Where an exception came from, without its message, which may quote a cell."""
    return {"exception": type(error).__name__, "traceback": traceback.format_tb(error.__traceback__)}


class JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        message = record.getMessage().strip().encode(errors="replace").decode()
        write(record.levelname.lower(), {"message": message, **(fault(error) if error else {})})
