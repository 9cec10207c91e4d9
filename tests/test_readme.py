"""The README's commands as they stand, and the files that the manual points to."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.calls import NEW_CLASSES
from tests.servers import ROOT, Server, environment

README = (ROOT / "README.md").read_text()


def commands(program):
    return [line for line in README.splitlines() if line.startswith(program + " ")]


def curl(command, server, model_id=""):
    words = shlex.split(command.replace(":8000", f":{server.port}").replace("/ID/", f"/{model_id}/"))
    ran = subprocess.run([*words, "--fail", "--noproxy", "*"], cwd=ROOT, capture_output=True, check=True)
    return json.loads(ran.stdout)


def test_the_curl_example_works_across_a_kill(tmp_path):
    fit, classify = commands("curl")
    with Server(tmp_path) as server:
        model = curl(fit, server)
        assert model["global_test"]["wilks_lambda"] == pytest.approx(0.0234386306509, rel=1e-10)
        before = curl(classify, server, model["id"])
        assert before["labels"] == NEW_CLASSES
        server.kill()
        server.start()
        assert curl(classify, server, model["id"]) == before


def test_the_command_does_the_whole_job(tmp_path):
    (command,) = commands(".venv/bin/wilks")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    words = [sys.executable, "-m", "wilks", *shlex.split(command)[1:]]
    ran = subprocess.run(words, cwd=tmp_path, env=environment(tmp_path), capture_output=True, check=True)
    classes = ran.stdout.decode().partition("Classes")[2]
    assert re.findall(r"^ +\d +(\w+)", classes, re.MULTILINE) == NEW_CLASSES
    assert "Discriminant analysis of" in (tmp_path / "report.html").read_text()


def test_the_committed_openapi_document_is_the_one_served(server):
    committed = json.loads((ROOT / "openapi/openapi.json").read_text())
    assert committed == server.client.get("/openapi.json").json(), "Run make openapi."


def test_the_readme_lists_every_page_and_no_link_is_broken():
    pages = list((ROOT / "docs").glob("*.md"))
    assert {f"docs/{page.name}" for page in pages} <= set(re.findall(r"\]\(([^)]+)\)", README))
    for page in [ROOT / "README.md", *pages]:
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
