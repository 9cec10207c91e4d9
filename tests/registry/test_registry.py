"""The registry on both databases. A model here is its own document."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from subprocess import PIPE, Popen
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from tests.servers import until
from wilks.errors import WilksError
from wilks.registry.database import Database
from wilks.registry.registry import Registry
from wilks.registry.store import _PIECE_BYTES


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/wilks.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def opened():
    with ExitStack() as stack:
        yield lambda url, cache=1000: stack.enter_context(closing(Registry(url, cache, bytes, len)))


def add(registry, model_id, model=b"model", owner="ann"):
    registry.add(owner, model_id, model, f"brief of {model_id}", model)


def test_a_model_outlives_its_registry(url, opened):
    with closing(opened(url)) as first:
        add(first, "m_1", bytes(range(256)))
        first.set_alias("ann", "live", "m_1")
    second = opened(url)
    assert second.peek("ann", "m_1") is None
    assert second.get("ann", "m_1") == second.get("ann", "live") == bytes(range(256))


def test_another_owner_reaches_nothing_even_when_it_is_cached(url, opened):
    registry = opened(url)
    add(registry, "m_1")
    registry.set_alias("ann", "live", "m_1")
    for reference in ("m_1", "live"):
        assert registry.get("ann", reference)
        assert registry.get("bob", reference) is None
        assert registry.set_alias("bob", "mine", reference) is None
        assert not registry.delete("bob", reference)
    assert not registry.delete_alias("bob", "live")
    assert registry.store.page("bob", 10, None) == ([], None)
    assert registry.store.aliases("bob") == []
    assert registry.get("ann", "live")


def test_a_change_shows_at_once_in_its_own_process_and_soon_in_another(url, opened):
    one, other = opened(url), opened(url)
    add(one, "m_1", b"old")
    add(one, "m_2", b"new")
    one.set_alias("ann", "live", "m_1")
    assert one.get("ann", "live") == other.get("ann", "live") == b"old"
    one.set_alias("ann", "live", "m_2")
    assert one.get("ann", "live") == b"new"
    until(lambda: other.get("ann", "live") == b"new")
    assert one.delete("ann", "live")
    assert one.get("ann", "live") is one.get("ann", "m_2") is None
    until(lambda: other.get("ann", "live") is None)
    assert one.store.aliases("ann") == []


def test_one_caller_renews_a_reference_while_the_others_are_served(url, opened, monkeypatch):
    registry, clock = opened(url), SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr("wilks.registry.registry.time", clock)
    add(registry, "m_1")
    now = 0.0
    registry.get("ann", "m_1")
    now = 0.45
    assert [registry.peek("ann", "m_1") for _ in range(3)] == [None, b"model", b"model"]
    now = 0.5
    assert [registry.peek("ann", "m_1") for _ in range(2)] == [None, None]


def test_the_cache_is_bounded_and_never_holds_the_only_copy(url, opened):
    registry = opened(url, cache=1000)
    models = {f"m_{size}": bytes([size % 256]) * size for size in (300, 400, 500, 600, 5000)}
    for model_id, model in models.items():
        add(registry, model_id, model)
    for model_id, model in models.items():
        assert registry.get("ann", model_id) == model
        assert 0 < sum(map(len, registry._models.values())) <= 1000


@pytest.mark.parametrize("more", [0, 1])
def test_a_model_that_is_read_in_pieces_comes_back_whole(url, opened, more):
    registry, model = opened(url), (bytes(range(251)) * (_PIECE_BYTES // 250))[: _PIECE_BYTES + more]
    add(registry, "m_1", model)
    whole = registry.get("ann", "m_1") == model
    assert whole


def test_pages_neither_skip_nor_repeat_while_models_come_and_go(url, opened):
    registry = opened(url)
    for number in range(4):
        add(registry, f"m_{number}")
    briefs, after = registry.store.page("ann", 2, None)
    assert briefs == ["brief of m_3", "brief of m_2"]
    registry.delete("ann", "m_3")
    registry.delete("ann", "m_2")
    add(registry, "m_4")
    assert registry.store.page("ann", 2, after) == (["brief of m_1", "brief of m_0"], None)


@pytest.mark.parametrize("reference", ["", "\0", "\ud800", "x" * 10_000, "' OR ''='", "m_1\n"], ids=range(6))
def test_what_is_no_name_finds_nothing(url, opened, reference):
    registry = opened(url)
    add(registry, "m_1")
    assert registry.get("ann", reference) is None
    assert registry.set_alias("ann", "live", reference) is None
    assert not registry.delete("ann", reference)
    assert not registry.delete_alias("ann", reference)


def test_an_alias_that_races_a_delete_never_dangles(url, opened):
    one, other = opened(url), opened(url)
    with ThreadPoolExecutor(3) as pool:
        for model_id in (f"m_{number}" for number in range(30)):
            add(one, model_id)
            naming = [pool.submit(each.set_alias, "ann", "live", model_id) for each in (one, other)]
            assert pool.submit(other.delete, "ann", model_id).result()
            assert {job.result() for job in naming} <= {model_id, None}
            assert one.store.aliases("ann") == []


def test_a_failed_transaction_leaves_nothing(url, opened):
    registry = opened(url)
    add(registry, "m_1")

    def fail_midway():
        with closing(Database(url)) as database, database.writing() as connection:
            connection.execute(text("DELETE FROM models"))
            connection.execute(text("INSERT INTO probe VALUES (NULL)"))

    with pytest.raises(WilksError):
        fail_midway()
    assert registry.get("ann", "m_1")


def test_a_newer_database_is_refused(url):
    with closing(Database(url)) as database, database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(WilksError, match="Upgrade wilks") as refused:
        Database(url)
    assert refused.value.code == "newer_format"


def test_a_database_in_memory_serves_many_threads(opened):
    registry = opened("sqlite://", cache=1)

    def round_trip(number):
        add(registry, f"m_{number}", b"model %d" % number)
        return registry.get("ann", f"m_{number}")

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(round_trip, range(100))) == [b"model %d" % number for number in range(100)]


def test_a_restart_between_two_calls_goes_unnoticed(postgres, opened):
    registry = opened(postgres.new_database())
    add(registry, "m_1")
    with postgres.crashed():
        pass
    assert registry.store.document("ann", "m_1") == b"model"


@pytest.mark.parametrize("address", ["wilks.db", "mysql://ann:secret@localhost/db", "sqlite:////dev/null/db"])
def test_a_bad_address_names_the_setting_and_no_password(address):
    with pytest.raises(WilksError, match="WILKS_DATABASE_URL") as refused:
        Database(address)
    assert "secret" not in refused.value.detail


def test_processes_that_start_together_migrate_once(url):
    script = (
        "import sys, alembic.command, wilks.registry.database as d; print(); input(); d.Database(sys.argv[1])"
    )
    with ExitStack() as stack:
        command = [sys.executable, "-uc", script, url]
        starters = [stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0)) for _ in range(3)]
        for starter in starters:
            starter.stdout.readline()
        for starter in starters:
            starter.stdin.write(b"\n")
        assert [starter.wait() for starter in starters] == [0, 0, 0]
    with closing(Database(url)) as database, database.reading() as connection:
        assert connection.scalar(text("SELECT count(*) FROM probe")) == 1
