"""A failure is one line and a status, and costs no file."""

import os
from pathlib import Path

import pytest

from tests.calls import IRIS, NEW
from tests.servers import free_port

FIT = ("fit", "iris.csv", "--target", "Species")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("fit", "absent.csv"), 1, "absent.csv: No such file"),
        (("fit", "absent-*.csv"), 1, "absent-*.csv: No such file"),
        (("fit", "."), 2, "is a folder"),
        (("fit", "iris.csv", "i*.csv"), 2, "named twice"),
        (("fit", "-", "--apply", "-"), 2, "only once"),
        (("fit", "-", "--scheduler", "tcp://127.0.0.1:1"), 2, "not standard input"),
        (("fit",), 2, "Missing argument"),
        (("fly",), 2, "No such command"),
        ((*FIT, "--colour"), 2, "No such option"),
        ((*FIT, "--include", "scores"), 2, "--include needs --apply"),
        ((*FIT, "--apply", "absent.csv"), 1, "absent.csv: No such file"),
        ((*FIT, "--report", "absent/report.html"), 1, "absent/report.html: No such file"),
        ((*FIT, "--p-enter", "0.1"), 1, "need --selection=stepwise"),
        ((*FIT, "--url", "localhost:8000"), 1, "must be like http://"),
        (("evaluate", "m", "*.csv"), 2, "matches 2 files"),
        (("classify", "m", "new.csv"), 1, "There is no model 'm'"),
        (("classify", "m", "new.csv", "--json", "--format", "csv"), 2, "do not agree"),
        (("models", "import", "iris.csv"), 1, "JSON is broken"),
        (("serve", "--port", "70000"), 2, "--port"),
    ],
)
def test_bad_arguments(wilks, arguments, status, said):
    assert said in wilks.refusal(*arguments, status=status)
    assert wilks("models", "list", "--json") == "[]\n"


@pytest.mark.parametrize("command", [("models", "list"), ("serve",)])
@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("WILKS_THREADS", "many", "WILKS_THREADS: Input should be"),
        ("WILKS_DATABASE_URL", "nonsense", "WILKS_DATABASE_URL must be"),
        ("WILKS_DATABASE_URL", "sqlite:///iris.csv", "not a database"),
        ("WILKS_DATA_DIR", "iris.csv/below", "iris.csv"),
    ],
)
def test_bad_settings(wilks, monkeypatch, command, name, value, said):
    monkeypatch.setenv(name, value)
    assert said in wilks.refusal(*command)


def test_an_unreachable_service(wilks):
    url = f"http://127.0.0.1:{free_port()}"
    assert f"The connection to {url} failed" in wilks.refusal(*FIT, "--url", url)
    assert "one file at a time" in wilks.refusal("fit", "*.csv", "--url", url, status=2)


def test_an_output_never_replaces_an_input(wilks):
    model = wilks.fit()
    Path("link.csv").symlink_to("new.csv")
    os.link("new.csv", "twin.csv")
    for output in ("new.csv", "./link.csv", "twin.csv"):
        assert "is also an input" in wilks.refusal("classify", model, "new.csv", "-o", output, status=2)
    wilks.refusal(*FIT, "--report", "iris.csv", status=2)
    wilks.refusal(*FIT, "--apply", "new.csv", "--report", "both", "-o", "both", status=2)
    assert (Path("iris.csv").read_bytes(), Path("new.csv").read_bytes()) == (IRIS, NEW)


def test_a_failure_halfway_leaves_the_old_output(wilks):
    model = wilks.fit()
    Path("bad.csv").write_text("Sepal.Length\n1.5\n")
    Path("out").write_text("old")
    Path("out").chmod(0o600)
    before = set(Path().iterdir())
    assert "bad.csv: The table lacks" in wilks.refusal("classify", model, "new.csv", "bad.csv", "-o", "out")
    assert (Path("out").read_text(), set(Path().iterdir())) == ("old", before)
    wilks("classify", model, "new.csv", "-o", "out")
    assert "setosa" in Path("out").read_text()
    assert Path("out").stat().st_mode & 0o777 == 0o600


def test_a_pipe_as_the_output_is_written_and_not_replaced(wilks):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        wilks("classify", wilks.fit(), "new.csv", "-o", "pipe")
        assert b"setosa" in reader.read()
