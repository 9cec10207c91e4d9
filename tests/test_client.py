import io
import math
import pickle
import socket
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tests.calls import IRIS, NEW
from tests.servers import ROOT, free_port
from wilks import Client, ServiceError
from wilks.schemas.model import Model

PATH = ROOT / "examples/iris.csv"
FRAME = pd.read_csv(PATH)
RECORDS = FRAME.to_dict("records")
ROW = {name: value for name, value in RECORDS[0].items() if name != "Species"}


@pytest.fixture(scope="module")
def client(server):
    with Client(server.url) as connected:
        yield connected


@pytest.fixture(scope="module")
def iris(client):
    return client.fit(PATH, target="Species")


TABLES = {
    "name": lambda: str(PATH),
    "bytes": lambda: IRIS,
    "binary file": lambda: io.BytesIO(IRIS),
    "text file": lambda: io.StringIO(IRIS.decode()),
    "records": lambda: RECORDS,
    "generator": lambda: iter(RECORDS),
    "document": lambda: {"columns": FRAME.columns, "rows": FRAME.to_numpy()},
    "pandas": lambda: FRAME,
    "pandas of objects": lambda: FRAME.astype(object),
    "pandas with the target as index": lambda: FRAME.set_index("Species"),
    "polars": lambda: pl.read_csv(PATH),
}


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_every_kind_of_table_gives_the_same_model(client, iris, make):
    model = client.fit(make(), target="Species", alpha=None)
    assert isinstance(model, Model)
    assert model.sample.predictors == iris.sample.predictors
    assert model.sample.groups == iris.sample.groups
    assert model.global_test.f == pytest.approx(iris.global_test.f, rel=1e-12)


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pl.DataFrame,
        lambda c: pd.DataFrame(c).astype(object),
        lambda c: pd.DataFrame(c).to_dict("records"),
    ],
)
def test_no_digit_is_lost(client, make):
    steps = np.array([0, 1, 2, 3, 4, 8, 9, 10, 11, 12]) * 1000
    model = client.fit(make({"x": 1 + steps * 2.0**-52, "y": ["a"] * 5 + ["b"] * 5}), target="y")
    assert client.scatter(model).group_means == [[1 + 2000 * 2.0**-52], [1 + 10_000 * 2.0**-52]]


def test_a_named_index_is_the_id(client):
    named = FRAME.set_axis(pd.Index([f"f{i}" for i in range(150)], name="flower"))
    model = client.fit(named, target="Species")
    assert (model.sample.id_column, len(model.sample.predictors)) == ("flower", 4)
    assert client.classify(model, named.iloc[[7, 3]]).ids == ["f7", "f3"]
    assert client.add_rows(model, named).sample.rows_used == 300
    assert client.classify(model, FRAME.iloc[[7, 3]]).ids is None
    levels = pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["plot", "plant"])
    assert client.classify(model, FRAME[:2].set_axis(levels)).ids == ["a/1", "b/2"]
    assert list(named.columns) == list(FRAME.columns)


def test_a_frame_may_have_numbers_as_names_and_intervals_as_labels(client):
    frame = pd.DataFrame({0: FRAME["Sepal.Length"], 1: pd.cut(FRAME["Petal.Length"], [0, 3, 9])})
    assert [group.label for group in client.fit(frame, target=1).sample.groups] == ["(0, 3]", "(3, 9]"]


def test_a_row_of_gaps_keeps_its_place(client, iris):
    frame = FRAME.iloc[[0, 1, 149], :4].astype("Float64")
    frame.iloc[1] = pd.NA
    assert client.classify(iris, frame).labels == ["setosa", None, "virginica"]


def test_records_take_the_values_of_numpy_and_pandas(client, iris):
    cells = [np.float32(5), np.int64(5), Decimal("5.1"), math.nan, np.float32("nan"), pd.NA, None, math.inf]
    found = client.classify(iris, [ROW | {"Sepal.Length": cell} for cell in cells])
    assert found.labels == ["setosa"] * 3 + [None] * 5
    assert [problem.code for problem in found.problems] == ["missing_value"] * 4 + ["invalid_value"]
    ids = [date(2026, 1, 2), pd.Timestamp("2026-01-02 03:04"), np.datetime64("2026-01-02"), pd.NaT, 2**70]
    found = client.classify(iris, [ROW | {"day": day} for day in ids], id_column="day")
    assert found.ids == ["2026-01-02", "2026-01-02T03:04:00", "2026-01-02", None, str(2**70)]


def test_rows_without_names_and_one_record(client, iris):
    assert client.classify(iris, FRAME.iloc[[0, 149], :4].to_numpy()).labels == ["setosa", "virginica"]
    rows = [row for _, row in pd.DataFrame(FRAME.iloc[[0, 149], :4].to_numpy()).iterrows()]
    assert client.classify(iris, rows).labels == ["setosa", "virginica"]
    assert client.classify(iris, ROW).labels == ["setosa"]
    assert client.classify(iris, []).labels == []


def test_rows_with_names_go_by_name(client, iris):
    frame = FRAME.iloc[[0, 1], [2, 3, 0, 1]]
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("flowers", database, index=False)
        database.row_factory = sqlite3.Row
        selected = database.execute("SELECT * FROM flowers").fetchall()
    for rows in ([row for _, row in frame.iterrows()], frame.to_records(index=False), selected):
        assert client.classify(iris, rows).labels == ["setosa", "setosa"]
    assert client.classify(iris, frame.iloc[0]).labels == ["setosa"]


def test_a_series_gives_priors_or_names(client):
    options = {"priors": FRAME.Species[25:].value_counts(), "predictors": pd.Series(["Petal.Width"])}
    sample = client.fit(FRAME, target="Species", **options).sample
    assert ([group.prior for group in sample.groups], sample.predictors) == ([0.2, 0.4, 0.4], ["Petal.Width"])


def test_an_export_may_be_a_dict(client, iris):
    document = client.export_model(iris).model_dump(mode="json")
    assert client.import_model(document).global_test == iris.global_test


def test_many_records_go_as_json_lines(client):
    sample = client.fit((record for _ in range(14) for record in RECORDS), target="Species").sample
    assert (sample.rows_used, sample.read_as.format) == (2100, "jsonl")


def test_a_file_is_read_in_chunks_and_left_open(client):
    class Watched(io.BytesIO):
        largest = 0

        def read(self, size=-1):
            chunk = super().read(size)
            self.largest = max(self.largest, len(chunk))
            return chunk

    file = Watched(IRIS + IRIS.partition(b"\n")[2] * 499)
    assert client.fit(file, target="Species").sample.rows_used == 75_000
    assert file.largest < len(file.getvalue()) / 4


def test_options_of_every_shape(client):
    options = {"priors": {0: np.float64(3), np.int64(1): 1}, "missing_values": [], "compare": True}
    frame = FRAME.assign(Species=np.arange(150) // 75)
    model = client.fit(frame, target="Species", predictors=frame.columns[:2], **options)
    assert [group.prior for group in model.sample.groups] == [0.75, 0.25]
    assert model.sample.predictors == ["Sepal.Length", "Sepal.Width"]
    assert model.options.compare
    assert model.options.missing_values is not None


@pytest.mark.parametrize("table", [PATH, RECORDS], ids=["file", "records"])
def test_options_too_long_for_an_address(client, table):
    words = [f"{i}" + "x" * 1000 for i in range(100)]
    assert client.fit(table, target="Species", missing_values=words).options.missing_values == words


def test_every_route_has_a_method_of_its_name(server):
    paths = server.client.get("/openapi.json").json()["paths"]
    names = {
        route["operationId"] for path in paths if path.startswith("/v1") for route in paths[path].values()
    }
    assert len(names) > 15
    assert names <= set(dir(Client))


def test_the_parts_of_a_model(client, iris):
    assert client.get_model(iris.id) == iris
    assert client.scatter(iris).frequencies == [50, 50, 50]
    assert client.canonical(iris).axes[0].eigenvalue == pytest.approx(32.1919, abs=1e-4)
    assert len(client.functions(iris).constants) == 3
    assert client.diagnostics(iris).box_m.df == 20
    assert client.selection(iris).method == "none"
    assert client.evaluate(iris, PATH).accuracy == 0.98
    assert client.preview(PATH, target="Species").columns[-1].role == "target"
    assert b"".join(client.classify_stream(iris, NEW)).startswith(b"\xef\xbb\xbflabel,p_setosa")


def test_the_report_and_a_plot(client, iris):
    assert "versicolor" in client.report(iris)
    assert client.plot_png(iris, "confusion").startswith(b"\x89PNG")
    assert b"<svg" in client.plot_svg(iris, "confusion")


def test_models_are_copied_merged_named_listed_and_deleted(client, iris, tmp_path):
    document = client.export_model(iris)
    (tmp_path / "model.json").write_text(document.model_dump_json())
    first, second = client.import_model(document), client.import_model(tmp_path / "model.json")
    alias = client.set_alias("client-test", first)
    assert client.get_alias("client-test") == alias
    assert alias in client.list_aliases()
    merged = client.merge("client-test", second)
    assert merged.sample.rows_used == 300
    client.delete_alias("client-test")
    client.delete_model(second)
    assert alias not in client.list_aliases()
    ids = [brief.id for brief in client.list_models(page_size=7)]
    assert ids[:2] == [merged.id, first.id]
    assert len(set(ids)) == len(ids)
    assert iris.id in ids


def test_a_problem_is_raised_with_its_fields(client):
    with pytest.raises(ServiceError, match="is not a number") as raised:
        client.fit(IRIS.replace(b"4.9,", b"oops,", 1), target="Species")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.status, error.code, error.line, error.column) == (422, "invalid_value", 3, "Sepal.Length")


@pytest.mark.parametrize("name", ["", ".", "..", "a?b", "a#b", "a b%", "{id}/export"])
def test_an_odd_name_reaches_no_other_route(client, iris, name):
    with pytest.raises(ServiceError) as raised:
        client.get_model(name.format(id=iris.id))
    assert (raised.value.status, raised.value.code) == (404, "model_not_found")


def test_no_answer_is_a_service_error_without_the_password():
    with (
        Client(f"http://ann:secret@127.0.0.1:{free_port()}") as client,
        pytest.raises(ServiceError) as raised,
    ):
        client.list_aliases()
    assert (raised.value.code, raised.value.status) == ("unreachable", None)
    assert "secret" not in str(raised.value)


def test_a_timeout_can_be_set():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with Client(url, timeout=0.05) as client, pytest.raises(ServiceError, match="timed out"):
            client.list_aliases()


def test_a_reply_of_another_kind(server):
    with Client(f"{server.url}/v2") as client, pytest.raises(ServiceError) as raised:
        client.list_aliases()
    assert (raised.value.code, raised.value.status) == ("unexpected_reply", 404)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_proxy_variable_does_not_catch_loopback(server, iris, monkeypatch, host):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    with Client(f"http://{host}:{server.port}") as client:
        assert client.get_model(iris) == iris
