import json
import re
import sqlite3
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.calls import IRIS, Api, expect, problem
from tests.servers import Server

SECRET = "confidential"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("logs"), api_keys=f"ann:{SECRET}-key", cache_bytes=1) as running:
        running.client.headers["Authorization"] = f"Bearer {SECRET}-key"
        yield running


def figures(service, name):
    families = text_string_to_metric_families(service.client.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return {tuple(value for _, value in sorted(s.labels.items())): s.value for s in samples}


def test_a_request_is_logged_under_its_id(service):
    reply = service.client.get("/v1/models/m_none/scatter")
    entry = service.logged(reply.headers["x-request-id"])
    expected = {"method": "GET", "route": "/v1/models/{id}/scatter", "owner": "ann", "status": 404}
    assert entry.items() >= expected.items()
    assert entry["seconds"] > 0


def test_the_callers_id_is_kept_if_it_is_plain(service):
    def given(sent):
        return service.client.get("/health", headers={b"X-Request-Id": sent}).headers["x-request-id"]

    assert given(b"trace-1.a_b") == "trace-1.a_b"
    for odd in (b'a"b', b"x" * 65, b"\xff"):
        assert re.fullmatch("[0-9a-f]{16}", given(odd))


def test_logs_are_json_and_hold_no_cell_and_no_key(service):
    api, client = Api(service.client), service.client
    model = api.fit(IRIS.replace(b"setosa", SECRET.encode()), target="Species", priors="equal")
    assert SECRET in api.refusal(IRIS, target=SECRET)["detail"]
    problem(client.get(f"/{SECRET}?key={SECRET}"), 404)
    problem(client.get("/v1/models", headers={"Authorization": f"Bearer {SECRET}"}), 401)
    before = len(service.log.splitlines())
    form = {"Content-Type": "multipart/form-data; boundary=cut"}
    reply = client.post("/v1/models", content=SECRET, headers=form)
    service.logged(reply.headers["x-request-id"])
    assert all("request_id" in line for line in service.log.splitlines()[before:])

    with closing(sqlite3.connect(service.folder / "wilks.db")) as database, database:
        database.execute("UPDATE models SET document = ?", [json.dumps({"groups": SECRET}).encode()])
    reply = client.get(model["links"]["self"])
    assert problem(reply, 500)["code"] == "internal_error"
    assert SECRET not in reply.text
    service.logged(request_id := reply.headers["x-request-id"])
    entries = list(map(json.loads, service.log.splitlines()))
    assert [entry["request_id"] for entry in entries if entry.get("traceback")] == [request_id]
    assert SECRET not in service.log


def test_a_stored_model_of_a_newer_format_is_refused(service):
    model = Api(service.client).fit(IRIS, target="Species")
    with closing(sqlite3.connect(service.folder / "wilks.db")) as database, database:
        database.execute("UPDATE models SET document = ? WHERE id = ?", [b'{"format": 999}', model["id"]])
    assert problem(service.client.get(model["links"]["self"]))["code"] == "newer_format"


def test_metrics_count_by_route_and_not_by_path(service):
    for number in range(3):
        service.client.get(f"/v1/models/m_{number}/functions")
        service.client.request("PATCH", f"/nowhere/{number}")
    counts = figures(service, "wilks_requests_total")
    assert counts["GET", "/v1/models/{id}/functions", "404"] == 3
    assert counts["other", "other", "404"] == 3
    assert figures(service, "wilks_request_seconds_count")["GET", "/v1/models/{id}/functions"] == 3


def test_a_wrong_method_is_told_the_right_ones(service):
    reply = service.client.patch("/v1/aliases/live")
    assert expect(reply, 405)["code"] == "method_not_allowed"
    assert reply.headers["allow"] == "DELETE, GET, PUT"
