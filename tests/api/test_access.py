import re
import stat

import httpx
import pytest

from tests.calls import IRIS, NEW, Api, expect, problem
from tests.servers import Server
from wilks.api.access import Access
from wilks.errors import WilksError
from wilks.settings import Settings

KEYS = "ann:key-of-ann, ann:spare:key, bob:key-of-bob"
PUBLIC = {"/", "/health", "/ready", "/v2/health/live", "/v2/health/ready"}
FRIEND = "https://friend.example"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("keyed"), api_keys=KEYS, cors_origins=FRIEND) as running:
        yield running


@pytest.fixture(scope="module")
def ann(keyed):
    with httpx.Client(
        base_url=keyed.url, headers=bearer("key-of-ann"), timeout=120, trust_env=False
    ) as client:
        yield Api(client)


@pytest.fixture(scope="module")
def model(ann):
    fitted = ann.fit(IRIS, target="Species")
    expect(ann.client.put("/v1/aliases/live", json={"id": fitted["id"]}))
    return fitted


@pytest.fixture(scope="module")
def routes(keyed):
    paths = expect(keyed.client.get("/openapi.json"))["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def filled(path, reference):
    """The first parameter names a model or an alias. A later one names a plot or a version."""
    return re.sub(r"\{\w+\}", "1", re.sub(r"\{\w+\}", reference, path, count=1))


def test_every_route_but_the_public_ones_needs_a_key(keyed, routes, model):
    assert ("POST", "/v1/models/merge") in routes
    for method, path in routes:
        reply = keyed.client.request(method, filled(path, model["id"]))
        assert reply.status_code == (200 if path in PUBLIC else 401), (method, path)
        assert path in PUBLIC or reply.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize(
    "header", [b"Bearer", b"Bearer key-of-an", b"Bearer key-of-annn", b"Basic key-of-ann", b"Bearer \xff"]
)
def test_a_wrong_key_is_refused(keyed, header):
    found = problem(keyed.client.get("/v1/models", headers={b"Authorization": header}), 401)
    assert "Authorization: Bearer" in found["detail"]


def test_an_owner_may_have_two_keys(keyed, model):
    expect(keyed.client.get(model["links"]["self"], headers={"Authorization": "bearer spare:key"}))


def test_another_owner_gets_what_an_unknown_model_gives(keyed, ann, routes, model):
    def answer(method, path, reference):
        body = {"inputs": []}
        reply = keyed.client.request(method, filled(path, reference), json=body, headers=bearer("key-of-bob"))
        return reply.status_code, reply.text.replace(reference, "")

    named = [(method, path) for method, path in routes if "{" in path and method != "PUT"]
    assert len(named) > 10
    for reference in (model["id"], "live"):
        ann.classify({"links": {"classify": f"/v1/models/{reference}/classify"}}, NEW)
        for method, path in named:
            found = answer(method, path, reference)
            assert found[0] == 404, (method, path)
            assert found == answer(method, path, "m_unknown")
    assert expect(ann.client.get("/v1/aliases/live"))["id"] == model["id"]


def test_another_owner_cannot_list_merge_or_name_a_model(keyed, ann, model):
    def bob(method, path, **request):
        return keyed.client.request(method, path, headers=bearer("key-of-bob"), **request)

    own = expect(bob("POST", "/v1/models?target=Species", content=IRIS), 201)["id"]
    assert [item["id"] for item in expect(bob("GET", "/v1/models"))["items"]] == [own]
    assert expect(bob("GET", "/v1/aliases"))["items"] == []
    for reference in (model["id"], "live"):
        problem(bob("POST", "/v1/models/merge", json={"ids": [own, reference]}), 404)
        problem(bob("PUT", "/v1/aliases/mine", json={"id": reference}), 404)
    expect(bob("PUT", "/v1/aliases/live", json={"id": own}))
    assert expect(ann.client.get("/v1/aliases/live"))["id"] == model["id"]
    assert bob("DELETE", "/v1/models/live").status_code == 204


def test_the_docs_need_no_key_and_no_outside_asset(keyed):
    page = keyed.client.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) >= 2
    assert not re.search(r"https?://", page)
    assert '"validatorUrl": null' in page
    for asset in assets:
        assert re.match(r"/[^/]", asset)
        assert keyed.client.get(asset).status_code == 200


def test_a_public_prefix_leads_to_nothing_private(keyed):
    for path in ("/static/%2e%2e/v1/models", "/static-offline-docs/%2e%2e/core.py", "/health/%2e%2e/metrics"):
        assert keyed.client.get(path).status_code in (401, 404)


def test_cors_is_for_the_named_origins_only(keyed, server):
    def allowed(service, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        reply = service.client.options("/v1/models", headers={"Origin": origin, **asking})
        return reply.headers.get("access-control-allow-origin")

    assert allowed(keyed, FRIEND) == FRIEND
    assert allowed(keyed, "https://other.example") is None
    assert allowed(server, FRIEND) is None
    refused = keyed.client.get("/v1/models", headers={"Origin": FRIEND})
    assert (refused.status_code, refused.headers["access-control-allow-origin"]) == (401, FRIEND)


@pytest.mark.parametrize(
    "origin", ["https://other.example", "null", "http://127.0.0.1:1", "http://localhost"]
)
def test_without_keys_a_foreign_origin_is_refused(server, origin):
    reply = server.client.post("/v1/models?target=Species", content=IRIS, headers={"Origin": origin})
    assert "WILKS_CORS_ORIGINS" in problem(reply, 403)["detail"]


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "127.0.0.1.other.example", "["])
def test_without_keys_a_foreign_host_is_refused(server, host):
    reply = server.client.get("/v1/models", headers={"Host": host, "Origin": f"http://{host}"})
    assert "WILKS_ALLOWED_HOSTS" in problem(reply, 403)["detail"]


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:8000", "[::1]:8000"])
def test_without_keys_its_own_page_may_call(server, host):
    expect(server.client.get("/v1/models", headers={"Host": host, "Origin": f"http://{host}"}))


@pytest.mark.parametrize(
    ("settings", "peer", "headers", "admitted"),
    [
        ({}, "192.0.2.1", {b"host": b"localhost"}, False),
        ({}, "::ffff:127.0.0.1", {b"host": b"localhost"}, True),
        ({"allowed_hosts": "Wilks.example"}, "127.0.0.1", {b"host": b"wilks.example:80"}, True),
        ({"allowed_hosts": "wilks.example"}, "192.0.2.1", {b"host": b"wilks.example"}, False),
        ({"cors_origins": FRIEND}, "127.0.0.1", {b"origin": FRIEND.encode()}, True),
        ({"open": True}, "192.0.2.1", {b"host": b"wilks.example"}, True),
        ({"open": True}, "192.0.2.1", {b"host": b"wilks.example", b"origin": FRIEND.encode()}, False),
    ],
)
def test_who_is_admitted_without_keys(settings, peer, headers, admitted):
    access, scope = Access(Settings(api_keys=None, **settings)), {"path": "/v1/models", "client": (peer, 1)}
    if admitted:
        assert access.owner(scope, headers) == "default"
    else:
        with pytest.raises(WilksError, match="WILKS_"):
            access.owner(scope, headers)


@pytest.mark.parametrize("keys", ["secret", "ann:", ":secret", "ann:secret,bob:secret"])
def test_malformed_keys_are_refused_unquoted(keys):
    with pytest.raises(WilksError, match="WILKS_API_KEYS") as refused:
        Access(Settings(api_keys=keys))
    assert "secret" not in refused.value.detail


def test_on_a_network_it_makes_a_key_and_keeps_it_private(tmp_path):
    data = tmp_path / "data"
    with Server(tmp_path, "--host", "0.0.0.0", data_dir=data) as service:
        key = (data / "api-key").read_text().strip()
        assert len(key) >= 32
        problem(service.client.get("/v1/models"), 401)
        service.client.headers.update(bearer(key))
        model = Api(service.client).fit(IRIS, target="Species")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [data, *data.iterdir()]}
        files = ["api-key", "wilks.db", "wilks.db-wal", "wilks.db-shm"]
        assert modes == {"data": 0o700, **dict.fromkeys(files, 0o600)}
        service.kill()
        expect(service.start().client.get(model["links"]["self"]))
        assert f"cat {data / 'api-key'}" in service.log
        assert key not in service.log


def test_an_empty_key_file_opens_nothing(tmp_path):
    (tmp_path / "api-key").touch()
    assert "api-key" in Server(tmp_path, "--host", "0.0.0.0").refusal()


def test_told_to_run_open_it_makes_no_key(tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0", open=True) as service:
        expect(service.client.get("/v1/models", headers={"Host": "wilks.example"}))
    assert not (tmp_path / "api-key").exists()
