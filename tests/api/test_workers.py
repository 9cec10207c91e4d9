"""Several processes on one database."""

from contextlib import closing

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.calls import IRIS, NEW, Api, expect
from tests.servers import Server, until


def agree(one, other):
    """What is done through one shows through the other."""

    def served_by(api):
        return api.post("/v1/models/live/classify", NEW).json().get("model_id")

    old, new = one.fit(IRIS, target="Species"), other.fit(IRIS, target="Species", method="quadratic")
    assert other.part(old, "self") == old
    assert one.classify(new, NEW) == other.classify(new, NEW)
    expect(one.client.put("/v1/aliases/live", json={"id": old["id"]}))
    assert served_by(other) == old["id"]
    expect(one.client.put("/v1/aliases/live", json={"id": new["id"]}))
    until(lambda: served_by(other) == new["id"])
    assert one.client.delete(new["links"]["self"]).status_code == 204
    until(lambda: served_by(other) is None)
    return old


def test_two_workers_on_sqlite_agree_and_add_up_their_metrics(tmp_path):
    with (
        Server(tmp_path, "--workers", "2") as service,
        httpx.Client(base_url=service.url, timeout=120, trust_env=False) as first,
        httpx.Client(base_url=service.url, timeout=120, trust_env=False) as second,
    ):
        until(lambda: service.log.count("startup complete") == 2)
        workers = [child for child in service.processes[1:] if "spawn_main" in " ".join(child.cmdline())]
        for client, absent in zip((first, second), workers, strict=True):
            absent.suspend()  # So the other takes this client's connection.
            until(lambda absent=absent: absent.status() == "stopped")
            expect(client.get("/health"))
            absent.resume()
        agree(Api(first), Api(second))
        for client in (first, second):
            families = text_string_to_metric_families(client.get("/metrics").text)
            fits = [s.value for f in families for s in f.samples if s.labels.get("status") == "201"]
            assert fits == [2]
        service.stop()


def test_two_replicas_start_together_on_postgresql_and_outlive_its_restart(postgres, tmp_path):
    url = postgres.new_database()
    with (
        closing(Server(tmp_path / "one", database_url=url)) as one,
        closing(Server(tmp_path / "other", database_url=url)) as other,
    ):
        one.launch()
        other.launch()
        replicas = Api(one.wait().client), Api(other.wait().client)
        model = agree(*replicas)
        with postgres.crashed():
            pass
        for replica in replicas:
            expect(replica.client.get("/ready"))
            assert replica.part(model, "self") == model


def test_workers_cannot_share_memory(tmp_path):
    assert "in memory" in Server(tmp_path, "--workers", "2", database_url="sqlite://").refusal()


def test_a_port_in_use_is_named_in_one_line(server, tmp_path):
    (said,) = Server(tmp_path, "--port", str(server.port)).refusal().splitlines()
    assert f"port {server.port}: Address already in use. Choose another" in said


def test_it_will_not_start_without_its_database(tmp_path):
    said = Server(tmp_path, database_url=f"postgresql://ann:secret@/db?host={tmp_path}").refusal()
    assert "cannot be reached" in said
    assert "secret" not in said
