"""Formats other than delimited text."""

import datetime
import gzip
import io
import json
import random
import zipfile
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

from tests.tables.samples import (
    HEADER,
    RECORDS,
    ROWS,
    assert_clean_everywhere,
    comma,
    groups_of,
    ignored,
    text,
    with_cell,
)


def workbook(edit=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if edit:
                edit(sheet)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return file.getvalue()


def parquet(**more):
    file = io.BytesIO()
    columns = dict(zip(HEADER, map(list, zip(*ROWS, strict=True)), strict=True))
    pq.write_table(pa.table(columns | more), file, row_group_size=10)
    return file.getvalue()


def spss(folder, labels, **more):
    frame = pd.DataFrame(RECORDS).assign(group=[1, 2] * 12, **more)
    pyreadstat.write_sav(frame, folder / "table.sav", variable_value_labels=labels)
    return (folder / "table.sav").read_bytes()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return {
        "xlsx": workbook(Notes=[["About this file"]], Data=[["Title"], [], HEADER, *ROWS[:5], [], *ROWS[5:]]),
        "parquet": parquet(),
        "sav": spss(tmp_path_factory.mktemp("sav"), {"group": {1: "a", 2: "b"}}),
        "json": json.dumps({"columns": HEADER, "rows": ROWS}).encode(),
        "jsonl": json_lines(RECORDS).encode(),
        "csv": text(delimiter=";", number=comma).encode(),
    }


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", ["xlsx", "parquet", "sav", "json", "jsonl", "csv"])
def test_content_decides_the_format(api, clean, files, kind, packed):
    model = assert_clean_everywhere(api, clean, gzip.compress(files[kind]) if packed else files[kind])
    assert (model["sample"]["read_as"]["format"], model["sample"]["read_as"]["gzip"]) == (kind, packed)


def test_the_name_of_the_file_does_not(api, files):
    part = {"file": ("table.csv", files["xlsx"], "text/csv")}
    reply = api.client.post("/v1/models", files=part, data={"target": "group"})
    assert reply.json()["sample"]["read_as"]["sheet"] == "Data"


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "sav", "json", "jsonl", "gzip"])
def test_a_damaged_file_is_refused(api, files, kind):
    whole = gzip.compress(files["csv"]) if kind == "gzip" else files[kind]
    assert api.refusal(whole[:-25], target="group")["code"] == "malformed_table"
    draw = random.Random(0)
    for _ in range(8):
        damaged = bytearray(whole)
        for _ in range(5):
            damaged[draw.randrange(8, len(whole))] = draw.randrange(256)
        assert api.post("/v1/models", bytes(damaged), target="group").status_code < 500


def test_a_zip_archive_is_no_workbook(api):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", text())
    assert api.post("/v1/models", file.getvalue(), target="group").json()["code"] == "unsupported_format"


def test_a_stata_file_is_called_that(api):
    pd.DataFrame(RECORDS).to_stata(file := io.BytesIO())
    assert "Stata" in api.refusal(file.getvalue(), 415, target="group")["detail"]


def test_a_list_of_variables_is_not_the_table(api, clean):
    about = [["Variable", "Meaning"], ["group", "The group"], ["x", "A length"], ["y", "A weight"]]
    assert_clean_everywhere(api, clean, workbook(About=about, Data=[["Title"], HEADER, *ROWS]))


def test_a_sheet_is_chosen_by_name_or_number(api):
    book = workbook(All=[HEADER, *ROWS], Some=[HEADER, *ROWS[:10]])
    read = [api.fit(book, target="group", sheet=name)["sample"]["rows_read"] for name in ("some", "2", "All")]
    assert read == [10, 10, 24]
    assert "'All', 'Some'" in api.refusal(book, target="group", sheet="Other")["detail"]


def test_a_stray_cell_in_a_sheet_has_the_row_that_excel_shows(api):
    found = api.refusal(workbook(Data=[["Title"], [], HEADER, *with_cell(4, 1, "lost")]), target="group")
    assert (found["line"], found["column"]) == (8, "y")


def test_dates_booleans_and_numbers_stored_as_text_in_a_sheet(api, clean):
    rows = [[datetime.date(2026, 1, 1 + i % 3), comma(x), y, g] for i, (x, y, g) in enumerate(ROWS)]
    model = assert_clean_everywhere(api, clean, workbook(Data=[["seen", *HEADER], *rows]))
    assert ignored(model) == {"seen": "identifier"}
    book = workbook(Data=[HEADER, *([x, y, group == "a"] for x, y, group in ROWS)])
    assert groups_of(api.fit(book, target="group")) == {"false": 12, "true": 12}


def test_an_error_cell_in_a_sheet_is_missing(api):
    def divide(sheet):
        sheet.write_formula("B2", "=1/0", None, "#DIV/0!")

    book = workbook(divide, Data=[HEADER, *with_cell(0, 1, None)])
    assert api.fit(book, target="group")["sample"]["rows_incomplete"] == 1


def test_a_label_merged_down_a_column_is_that_of_each_row(api):
    def merge(sheet):
        sheet.merge_range("C2:C13", "a")
        sheet.merge_range("C14:C25", "b")

    book = workbook(merge, Data=[HEADER, *(row[:2] for row in ROWS[::2] + ROWS[1::2])])
    assert groups_of(api.fit(book, target="group")) == {"a": 12, "b": 12}


def test_parquet_types(api, clean):
    table = parquet(
        x=[Decimal(str(row[0])) for row in ROWS],
        group=pa.array([row[2] for row in ROWS]).dictionary_encode(),
        seen=[datetime.datetime(2026, 1, 1 + i % 3, tzinfo=datetime.UTC) for i in range(24)],
        tags=[[i, i] for i in range(24)],
        blank=pa.nulls(24),
    )
    model = assert_clean_everywhere(api, clean, table)
    assert ignored(model) == {"seen": "identifier", "tags": "identifier", "blank": "empty"}


def test_single_precision_keeps_its_labels_and_missing_codes(api):
    table = parquet(
        x=pa.array([-999.9] + [row[0] for row in ROWS[1:]], pa.float32()),
        group=pa.array([0.1, 0.2] * 12, pa.float32()),
    )
    assert groups_of(api.fit(table, target="group", missing_values="-999.9")) == {"0.1": 11, "0.2": 12}


def test_long_ids_come_back_with_every_digit(api):
    ids = [2**62 + i for i in range(24)]
    tables = [
        parquet(id=ids),
        parquet(id=list(map(Decimal, ids))),
        [record | {"id": own} for record, own in zip(RECORDS, ids, strict=True)],
        text([[*row, own] for row, own in zip(ROWS, ids, strict=True)], [*HEADER, "id"]),
    ]
    for table in tables:
        assert api.classify(api.fit(table, target="group"), table)["ids"] == list(map(str, ids))


def test_spss_labels_name_codes_but_leave_a_scale_alone(api, tmp_path):
    labels = {"group": {1: "a", 2: "b"}, "scale": {1: "never", 5: "always"}, "town": {1: "Arad", 2: "Cluj"}}
    table = spss(tmp_path, labels, scale=[i % 5 + 1 for i in range(24)], town=[1, 2, 3] * 8)
    variables = api.fit(table, target="group")["sample"]["variables"]
    assert variables == ["x", "y", "scale", "town=Arad", "town=Cluj"]


def test_a_later_spss_file_is_labelled_as_the_base_sample_was(api, tmp_path):
    labels = {"scale": {1: "never", 5: "always"}, "town": {1: "Arad", 3: "Cluj"}}
    base = spss(tmp_path, labels, scale=[i % 5 + 1 for i in range(24)], town=[1, 2, 3] * 8)
    model = api.fit(base, target="group")
    later = spss(tmp_path, labels, scale=[5] * 24, town=[1, 2, 2] * 8)
    assert api.classify(model, later)["problems"] == []
    grown = api.post(model["links"]["rows"], later).json()
    assert grown["sample"]["variables"] == model["sample"]["variables"]


@pytest.mark.parametrize(
    ("labels", "options"),
    [({1: "10 mg", 2: "20 mg", 3: "40 mg"}, {}), ({3: "3 always"}, {"categorical": "dose"})],
)
def test_an_spss_file_is_classified_as_it_was_fitted(api, tmp_path, labels, options):
    table = spss(tmp_path, {"dose": labels}, dose=[1, 3, 1, 2, 2, 3] * 4)
    model = api.fit(table, target="group", **options)
    assert api.evaluate(model, table)["confusion"] == model["validation"]["resubstitution"]["confusion"]


def test_a_wide_row_above_the_header_does_not_cost_a_sheet_its_turn(api, clean):
    book = workbook(Data=[["Length", "Weight", "Kind"], HEADER, *ROWS], Old=[HEADER, *ROWS[:10]])
    assert_clean_everywhere(api, clean, book)


def test_an_spss_variable_that_lost_its_name_is_left_out(api, tmp_path):
    table = spss(tmp_path, {}, QQQQ=[1, 2, 5] * 8).replace(b"QQQQ    ", b" " * 8)
    assert ignored(api.fit(table, target="group")) == {"Unnamed: 3": "unnamed"}


def test_a_key_may_first_appear_in_the_last_json_line(api):
    table = json_lines([*RECORDS, RECORDS[0] | {"note": "late"}])
    assert ignored(api.fit(table, target="group")) == {"note": "constant"}


def test_a_broken_json_line_is_refused_with_its_line(api):
    assert api.refusal(json_lines(RECORDS) + "\n[1]\n", target="group")["line"] == 26
