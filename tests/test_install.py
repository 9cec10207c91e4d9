"""The wheel, installed as users do. The development tools hold some of our libraries at older versions."""

import json
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.calls import NEW_CLASSES
from tests.servers import ROOT, Server, environment, run


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel):
    run(sys.executable, "-m", "venv", venv := wheel.parent / "venv")
    run(venv / "bin/pip", "install", "--quiet", wheel)
    return venv / "bin"


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = {
        path.relative_to(ROOT / "app").as_posix()
        for path in (ROOT / "app/wilks").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert "wilks/py.typed" in files
    with ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if name.startswith("wilks/")} == files


def test_a_new_install_does_the_whole_job_locally_and_as_a_service(programs, tmp_path):
    fit = [programs / "wilks", "fit", ROOT / "examples/iris.csv", "--target", "Species", "--json"]
    fit += ["--apply", ROOT / "examples/new.csv", "--include", "scores", "--compare", "--report"]
    with Server(tmp_path / "service", python=programs / "python") as server:
        for report, *where in (["local.html"], ["remote.html", "--url", server.url]):
            printed = json.loads(run(*fit, report, *where, cwd=tmp_path, env=environment(tmp_path)))
            model, classes = printed["model"], printed["classification"]
            assert model["global_test"]["wilks_lambda"] == pytest.approx(0.0234386306509, rel=1e-10)
            assert len(model["validation"]["comparison"]) == 4
            assert classes["labels"] == NEW_CLASSES
            assert len(classes["scores"]) == 4
            assert "Discriminant analysis of" in (tmp_path / report).read_text()


def test_a_new_install_gives_help_and_names_a_wrong_flag(programs):
    assert "--label-case" in run(programs / "wilks", "fit", "--help")
    ran = subprocess.run([programs / "wilks", "fit", "--colour"], capture_output=True, text=True)
    (line,) = ran.stderr.splitlines()
    assert ran.returncode == 2
    assert "--colour" in line
