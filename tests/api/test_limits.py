import gzip
import io
import json
from contextlib import ExitStack

import pytest
import xlsxwriter

from tests.calls import IRIS, NEW, Api, expect, problem
from tests.servers import ROOT, Server, until
from wilks.errors import WilksError
from wilks.settings import Settings, read_settings

LIMITS = {
    "max_body_bytes": 2_000_000,
    "max_json_bytes": 5_000,
    "max_json_rows": 500,
    "max_workbook_bytes": 1_000,
    "max_expanded_bytes": 1_000_000,
    "max_line_bytes": 400_000,
    "max_columns": 60,
    "max_groups": 4,
    "max_levels": 5,
    "max_moments_bytes": 40_000,
    "max_json_depth": 8,
    "max_fits": 1,
    "max_jobs": 1,
}
FIT = "/v1/models?target=y"
ROWS = b"x,y\n" + b"1.5,a\n2.5,b\n3.5,a\n6.5,b\n" * 20_000


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("limited"), **LIMITS) as running:
        yield running


def table(columns=1, groups=2):
    lines = [[*(f"x{j}" for j in range(columns)), "y"]]
    lines += [
        [*(f"{pow(i + 2, j + 2, 1009)}.5" for j in range(columns)), f"g{i % groups}"] for i in range(200)
    ]
    return "\n".join(map(",".join, lines)).encode()


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_row(0, 0, ["x", "y"])
    return file.getvalue()


def levels(count):
    return "t,y\n" + "".join(f"level{i % count},g{i // 7 % 2}\n" for i in range(200))


PAST = [
    ("max_body_bytes", 413, FIT, ROWS * 5),
    ("max_json_bytes", 413, FIT, json.dumps([{"x": 1.5, "y": "a"}] * 300)),
    ("max_line_bytes", 413, "/v1/models/merge", b" " * 400_001),
    ("max_json_bytes", 413, "/v1/models/import", json.dumps([[]] * 5_000)),
    ("max_json_rows", 413, FIT, json.dumps([[]] * 500)),
    ("max_workbook_bytes", 413, FIT, workbook()),
    ("max_expanded_bytes", 413, FIT, gzip.compress(ROWS + ROWS[4:] * 2)),
    ("max_line_bytes", 422, FIT, b"x,y\n" + b"1" * 1_000_000),
    ("max_columns", 422, FIT, table(columns=60)),
    ("max_groups", 422, FIT, table(groups=5)),
    ("max_levels", 422, FIT, levels(6)),
    ("max_moments_bytes", 422, FIT, table(columns=59)),
    ("max_moments_bytes", 413, "/v1/models/import", b" " * 40_001),
    ("max_json_depth", 422, FIT, b'{"rows": [{"x": [[[[[[1]]]]]]}]}'),
]


@pytest.mark.parametrize(("limit", "status", "path", "body"), PAST, ids=[case[0] for case in PAST])
def test_a_refusal_names_the_limit(limited, limit, status, path, body):
    detail = problem(limited.client.post(path, content=body), status)["detail"]
    assert f"{LIMITS[limit]:,} (WILKS_{limit.upper()})" in detail


@pytest.mark.parametrize("body", [table(groups=4), levels(5), ROWS], ids=["groups", "levels", "rows"])
def test_what_is_within_the_limits_is_served(limited, body):
    expect(limited.client.post(FIT, content=body), 201)


def test_an_export_may_be_longer_than_other_json(limited):
    api = Api(limited.client)
    exported = api.part(api.fit(IRIS, target="Species"), "export")
    assert len(json.dumps(exported)) > LIMITS["max_json_bytes"]
    expect(api.post("/v1/models/import", exported), 201)


@pytest.mark.parametrize("kind", ["text/csv", "multipart/form-data; boundary=cut"])
def test_a_body_of_no_declared_length_is_counted(limited, kind):
    head = b'--cut\r\nContent-Disposition: form-data; name="file"\r\n\r\n' if "form" in kind else b""
    chunks = iter([head, ROWS, *[ROWS[4:]] * 5])
    reply = limited.client.post(FIT, content=chunks, headers={"Content-Type": kind})
    assert "WILKS_MAX_BODY_BYTES" in problem(reply, 413)["detail"]


def test_a_declared_length_is_refused_before_the_body_is_sent(server):
    with server.uploading(FIT, 10**10 + 1) as connection:
        reply = connection.getresponse()
        assert (reply.status, json.load(reply)["code"]) == (413, "too_large")


@pytest.mark.parametrize("repeats", [6, 2_000])
def test_a_small_file_that_expands_without_end_is_refused(api, repeats):
    bomb = gzip.compress(b"x,y\n")
    bomb += gzip.compress((b" " * 100_000 + b"1,a\n") * 100) * repeats
    assert "WILKS_MAX_EXPANSION" in api.refusal(bomb, 413, target="y")["detail"]


def test_an_id_column_as_the_target_is_called_that(api):
    rows = "x,y\n" + "".join(f"{i % 7}.5,c{i}\n" for i in range(2_000))
    found = api.refusal(rows, target="y")
    assert "WILKS_MAX_GROUPS" in found["detail"]
    assert "looks like an id" in found["detail"]
    assert (found["option"], found["column"]) == ("target", "y")


@pytest.mark.parametrize(("limit", "job"), [("MAX_FITS", "rows"), ("MAX_JOBS", "evaluate")])
def test_a_busy_service_says_when_to_return_and_still_classifies(limited, limit, job):
    model = Api(limited.client).fit(IRIS, target="Species")
    path, body = f"/v1/models/{model['id']}/{job}", IRIS + IRIS.partition(b"\n")[2] * 100

    def refused():
        reply = limited.client.post(path)
        return reply.status_code == 503 and reply

    with limited.uploading(path, len(body), body[:-1]) as holder:
        reply = until(refused)
        assert f"WILKS_{limit}" in problem(reply, 503)["detail"]
        assert int(reply.headers["retry-after"]) > 0
        expect(limited.client.get("/ready"))
        expect(limited.client.post(model["links"]["classify"], json={"rows": [[5.1, 3.5, 1.4, 0.2]]}))
        holder.send(body[-1:])
        assert holder.getresponse().status in (200, 201)
    assert not refused()
    Api(limited.client).classify(model, NEW)


def test_an_idle_upload_is_refused_wherever_it_stalls(tmp_path):
    with Server(tmp_path, max_idle_seconds=0.5) as service, ExitStack() as stack:
        stalls = [(FIT, b""), (FIT, ROWS[:100]), (FIT, ROWS), ("/v1/models/import", b" " * 300_000)]
        for connection in [stack.enter_context(service.uploading(p, 10**6, start)) for p, start in stalls]:
            reply = connection.getresponse()
            assert reply.status == 408
            assert "WILKS_MAX_IDLE_SECONDS" in json.load(reply)["detail"]
        assert expect(service.client.get("/v1/models"))["items"] == []


@pytest.mark.parametrize("value", ["many", "0", "-1", "inf"])
@pytest.mark.parametrize("name", ["WILKS_MAX_FITS", "WILKS_MAX_IDLE_SECONDS"])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(WilksError, match=name):
        read_settings()


def test_the_manual_states_every_setting():
    manual = (ROOT / "docs/deployment.md").read_text()
    assert [name for name in Settings.model_fields if f"| `WILKS_{name.upper()}` |" not in manual] == []
