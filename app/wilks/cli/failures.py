"""Every failure that a user can mend, as one line and an exit status."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from wilks.cli.flags import reworded
from wilks.cli.terminal import inert
from wilks.errors import WilksError

_SIGNALLED = 128
_SIGPIPE = 13


class UsageError(typer.TyperException):
    """Arguments that do not go together. The message is in terms of flags already."""

    exit_code = 2


@contextmanager
def in_one_line() -> Iterator[None]:
    try:
        yield
    except typer.Exit as done:
        sys.exit(done.exit_code)
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except WilksError as error:
        _fail(_refusal(error))
    except KeyboardInterrupt:
        _fail("Interrupted.", _SIGNALLED + signal.SIGINT)
    except BrokenPipeError:
        _fail("The output was closed before all of it was written.", _SIGNALLED + _SIGPIPE)
    except OSError as error:
        _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))) + ".")
    except MemoryError:
        _fail("There is not enough memory.")


def stop_cleanly_on_sigterm() -> None:
    """As on Ctrl-C, so that no draft of an output is left."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _refusal(error: WilksError) -> str:
    if error.code == "unauthorized":
        return "The service needs a valid key. Give it in WILKS_KEY, or with --key."
    if cause := getattr(error.__cause__, "orig", None):
        return f"{error.detail} The database said: {str(cause).splitlines()[0]}"
    return reworded(error.detail, error.option)


def _fail(message: str, status: int = 1) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and complain in lines of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    print(f"wilks: {inert(message)}", file=sys.stderr)
    sys.exit(status)
