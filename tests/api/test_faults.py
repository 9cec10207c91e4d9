import http.client
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from tests.calls import IRIS, NEW, Api, expect, problem
from tests.servers import Server, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These faults are made by Linux's means.")

FIT = "/v1/models?target=Species"
HEADER, _, ROWS = IRIS.partition(b"\n")
LARGE = HEADER + b"\n" + ROWS * 2_500
"""Too large for the spool's memory, and more than two blocks."""


def spooling_server(folder, temporary=None, *arguments, **settings):
    service = Server(folder, *arguments, **settings)
    service.temporary = temporary or folder / "tmp"
    service.temporary.mkdir(exist_ok=True)
    service.environment["TMPDIR"] = str(service.temporary)
    return service


def spooled(service):
    """The temporary files that it holds open, with or without a name."""
    found = []
    for link in Path(f"/proc/{service.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            found.append(link.readlink())
    return [path for path in found if path.parent == service.temporary]


def stored(service):
    return [item["id"] for item in expect(service.client.get("/v1/models?limit=1000"))["items"]]


def assert_unavailable(reply):
    assert problem(reply, 503)["code"] == "storage_unavailable"
    assert "retry-after" in reply.headers


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with spooling_server(tmp_path_factory.mktemp("faults")) as running:
        yield running


@pytest.fixture(scope="module")
def model(service):
    return Api(service.client).fit(IRIS, target="Species")


def test_no_spooled_file_outlasts_a_success_or_a_failure(service, model):
    expect(service.client.post(FIT, content=LARGE), 201)
    problem(service.client.post(FIT, content=LARGE + b"1,2,3,4,5,6,7\n"))
    problem(service.client.post("/v1/models", files={"file": LARGE}))
    assert service.client.post(model["links"]["classify"], content=LARGE).status_code == 200
    problem(service.client.post(model["links"]["classify"], content=LARGE + b"1,2,3,4,5,6,7\n"))
    until(lambda: not spooled(service))
    assert list(service.temporary.iterdir()) == []


@pytest.mark.parametrize("missing", [1, 0], ids=["uploading", "waiting"])
def test_a_client_that_leaves_stops_its_fit(service, missing):
    before, name = stored(service), f"leaves-{missing}"
    worker = psutil.Process(service.process.pid)
    with service.uploading(FIT, len(LARGE) + missing, LARGE[:-1], x_request_id=name) as connection:
        until(lambda: spooled(service))
        worker.suspend()  # So that it cannot finish between the last byte and the leaving.
        connection.send(LARGE[-1:])
    worker.resume()
    assert service.logged(name)["status"] == 499
    assert stored(service) == before
    assert spooled(service) == []


def test_a_client_that_leaves_a_reply_unread_frees_its_files(service, model):
    path = model["links"]["classify"]
    with service.uploading(path, len(LARGE), LARGE) as connection, connection.getresponse() as reply:
        assert reply.status == 200
        assert spooled(service)
    until(lambda: not spooled(service))


def test_a_crash_leaves_no_file_and_no_reply_that_looks_complete(tmp_path):
    with spooling_server(tmp_path) as service:
        path = Api(service.client).fit(IRIS, target="Species")["links"]["classify"] + "?format=csv"
        with (
            service.uploading(path, len(LARGE), LARGE) as reading,
            reading.getresponse() as reply,
            service.uploading(FIT, len(LARGE), LARGE[:-1]),
        ):
            until(lambda: len(spooled(service)) > 1)
            service.kill()
            with pytest.raises((http.client.IncompleteRead, ConnectionError)):
                reply.read()
        assert list(service.temporary.iterdir()) == []


def test_no_acknowledged_model_is_lost_to_kill_9_under_load(tmp_path):
    acknowledged = []

    def fit_until_it_dies():
        with suppress(httpx.TransportError):
            for _ in range(200):
                acknowledged.append(api.fit(IRIS, target="Species"))

    with Server(tmp_path) as service:
        api = Api(service.client)
        with ThreadPoolExecutor(4) as pool:
            clients = [pool.submit(fit_until_it_dies) for _ in range(4)]
            until(lambda: len(acknowledged) >= 20)
            service.kill()
            for client in clients:
                client.result()
        service.start()
        for model in acknowledged:
            assert api.part(model, "self") == model
        for model_id in stored(service):
            expect(api.post(f"/v1/models/{model_id}/classify", NEW))


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_lets_a_running_request_finish(tmp_path, workers):
    with Server(tmp_path, "--workers", workers) as service:
        with service.uploading(FIT, len(IRIS), Expect="100-continue") as connection:
            assert connection.sock.recv(1, socket.MSG_PEEK)  # The route has asked for the body.
            service.process.terminate()
            until(lambda: "Waiting for connections to close" in service.log)
            connection.send(IRIS)
            assert connection.getresponse().status == 201
        service.process.wait(90)
        assert '"level":"error"' not in service.log


def survives(service, fault):
    """While `fault` lasts, nothing is stored and it is not ready. Afterwards all is as before."""
    api = Api(service.client)
    kept = api.fit(IRIS, target="Species")
    before = stored(service)
    with fault:
        # What space the database had already taken may hold a few more.
        while (reply := service.client.post(FIT, content=IRIS)).status_code == 201:
            before.insert(0, reply.json()["id"])
            assert len(before) < 100
        assert_unavailable(reply)
        assert_unavailable(service.client.get("/ready"))
        assert_unavailable(service.client.post(FIT, content=LARGE))
        expect(service.client.get("/health"))
    expect(service.client.get("/ready"))
    assert stored(service) == before
    api.classify(kept, NEW)
    expect(service.client.post(FIT, content=LARGE), 201)


def test_files_that_cannot_grow(service):
    @contextmanager
    def no_room():
        process = psutil.Process(service.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
        try:
            yield
        finally:
            process.rlimit(psutil.RLIMIT_FSIZE, usual)

    survives(service, no_room())


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=30m", "tmpfs", folder], capture_output=True
    ).returncode:
        pytest.skip("This user may not mount a small disk.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk, spare=0):
    with (disk / "filler").open("wb", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(4096))
    os.truncate(disk / "filler", (disk / "filler").stat().st_size - spare)
    yield
    (disk / "filler").unlink()


def test_a_full_disk_under_the_database(disk, tmp_path):
    with spooling_server(tmp_path, data_dir=disk) as service:
        survives(service, filled(disk, spare=10_000))


def test_a_full_disk_under_the_temporary_files(disk, tmp_path):
    with spooling_server(tmp_path, disk, "--workers", "2") as service:
        until(lambda: service.log.count("startup complete") == 2)
        workers = service.processes
        with filled(disk):
            for _ in range(3):
                assert_unavailable(service.client.get("/ready", headers={"Connection": "close"}))
                assert_unavailable(service.client.post(FIT, content=LARGE, headers={"Connection": "close"}))
            assert service.client.get("/metrics").status_code == 200
        expect(service.client.get("/ready"))
        expect(service.client.post(FIT, content=LARGE), 201)
        assert service.processes == workers
        assert "exception" not in service.log
        service.stop()


def test_a_stopped_postgresql(postgres, tmp_path):
    with Server(tmp_path, database_url=postgres.new_database()) as service:
        survives(service, postgres.crashed())
        assert "The database failed" in service.log
        assert postgres.password not in service.log
