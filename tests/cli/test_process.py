"""What takes a process of its own: imports, standard streams, signals and a terminal."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.calls import IRIS, NEW

ROWS = NEW.partition(b"\n")[2]


def imported(*arguments):
    ran = subprocess.run([sys.executable, "-X", "importtime", *arguments], capture_output=True, check=True)
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.decode().splitlines()}


def test_help_imports_nothing_heavy():
    found = imported("-m", "wilks", "--help")
    assert "typer" in found
    assert not found & {"numpy", "polars", "pydantic", "httpx", "rich", "fastapi", "sqlalchemy"}


def test_the_client_imports_no_frame_library():
    found = imported("-c", "from wilks import Client")
    assert "httpx" in found
    assert not found & {"numpy", "pandas", "polars"}


def test_the_service_does_not_import_dask():
    found = imported("-m", "wilks", "openapi")
    assert "fastapi" in found
    assert not found & {"dask", "distributed"}


def test_a_table_on_standard_input_can_be_read_twice(wilks):
    with wilks.start("fit", "-", "--target", "Species", "--missing", "mean", "--json") as process:
        out, err = process.communicate(IRIS.replace(b"5.1,", b",", 1))
    assert (json.loads(out)["sample"]["rows_used"], err) == (150, b"")


def test_a_broken_pipe(wilks):
    Path("long.csv").write_bytes(NEW + ROWS * 5_000)
    with wilks.start("classify", wilks.fit(), "long.csv") as process:
        assert process.stdout.readline().startswith(b"label,")
        process.stdout.close()
        assert process.stderr.read() == b"wilks: The output was closed before all of it was written.\n"
    assert process.returncode == 141


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_output(wilks, stop):
    before = set(Path().iterdir())
    with wilks.start("classify", wilks.fit(), "-", "-o", "out.csv") as process:
        process.stdin.write(NEW + ROWS * 10_000)  # More than a pipe holds, so this returns mid-job.
        process.stdin.flush()
        process.send_signal(stop)
        assert process.communicate() == (b"", b"wilks: Interrupted.\n")
    assert (process.returncode, set(Path().iterdir())) == (130, before)


def on_a_terminal(wilks, *arguments):
    ours, theirs = pty.openpty()
    shown = b""
    with wilks.start(*arguments, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                shown += chunk
    os.close(ours)
    assert process.returncode == 0, shown
    return shown


def test_a_terminal_gets_a_bar_and_a_table(wilks):
    Path("long.csv").write_bytes(NEW + ROWS * 170_000)
    shown = on_a_terminal(wilks, "classify", wilks.fit(), "long.csv")
    assert b"Reading" in shown
    assert [b"1", b"setosa", b"1.0000", b"0.0000", b"0.0000"] in map(bytes.split, shown.splitlines())


def test_csv_on_a_terminal_is_inert(wilks):
    Path("odd.csv").write_bytes(IRIS.replace(b"setosa", b"\x1b[2J"))
    model = wilks.fit("odd.csv", "--target", "Species")
    shown = on_a_terminal(wilks, "classify", model, "new.csv", "--format", "csv")
    assert b"\n\\u001b[2J," in shown
    assert b"\x1b" not in shown
