"""What releases stored. Each folder has a database, an export, and the replies that were given then."""

import json
import shutil
from pathlib import Path

import pytest

from tests.calls import NEW, NEW_CLASSES, Api, expect
from tests.comparing import assert_agrees
from tests.servers import Server
from wilks.schemas.document import FORMAT


@pytest.fixture(params=range(1, FORMAT + 1))
def folder(request):
    return Path(__file__).parent / str(request.param)


def assert_as_then(api, model, folder, renewed=()):
    then = json.loads((folder / "replies.json").read_bytes())
    assert_agrees(model, {key: value for key, value in then.pop("model").items() if key not in renewed})
    assert_agrees(api.classify(model, (folder / "loans.csv").read_bytes()), then)
    assert "plot-roc" in api.client.get(model["links"]["report"]).text


def test_a_database_opens_whole(folder, tmp_path):
    shutil.copy(folder / "wilks.sqlite", tmp_path / "wilks.db")
    with Server(tmp_path) as server:
        api = Api(server.client)
        twice, loans, iris = (
            expect(api.client.get(f"/v1/models/{alias}")) for alias in ("iris-twice", "loans", "iris")
        )
        listed = expect(api.client.get("/v1/models"))["items"]
        assert [brief["id"] for brief in listed] == [twice["id"], loans["id"], iris["id"]]
        for model in (iris, twice):
            assert model["global_test"]["wilks_lambda"] == pytest.approx(0.0234386306509, rel=1e-10)
            assert api.classify(model, NEW)["labels"] == NEW_CLASSES
        assert_as_then(api, loans, folder)


def test_an_export_imports_whole(api, folder):
    model = expect(api.post("/v1/models/import", (folder / "export.json").read_bytes()), 201)
    assert_as_then(api, model, folder, renewed=("id", "created_at", "links"))
