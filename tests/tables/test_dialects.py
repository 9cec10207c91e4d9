"""Delimited text as people save it."""

import numpy as np
import pytest

from tests.calls import problem
from tests.tables.samples import (
    HEADER,
    PROBABILITIES,
    ROWS,
    assert_clean_everywhere,
    assert_means,
    comma,
    group_means,
    groups_of,
    text,
    with_cell,
    with_column,
)

SAVED = {
    "semicolons and commas": text(delimiter=";", number=comma, end="\r\n"),
    "tabs and commas": text(delimiter="\t", number=comma),
    "bars": text(delimiter="|"),
    "runs of spaces": text(delimiter="   ", end="\n  "),
    "bare CR": text(end="\r"),
    "no last line end": text().rstrip(),
    "quoted decimal commas": text(number=lambda value: f'"{comma(value)}"'),
    "byte-order mark": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t").encode("utf-16"),
    "titles": "Survey, second wave\nExported:,2026-03-01\n\n" + text(),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "blank rows": text(end="\n\n,,\n  \n"),
    "empty trailing columns": text(end=",,\n"),
    "padding": text(delimiter=" , ", end="\u00a0\n"),
    "padded quotes": text(delimiter=", ", number='"{}" '.format),
    "text formulas": text(header=['="x"', "y", "group"], number='="{}"'.format),
    "quoted text formulas": text(number='"=""{}"""'.format),
    "quoted breaks": with_column("id", ['"one,\n""two""\r\n"', '5" nail']),
    "row names of R": text([[f'"{i + 1}"', *row] for i, row in enumerate(ROWS)], delimiter=" "),
    "row names of R, sorted otherwise": text(
        [[f'"{7 * i % 24}"', *row] for i, row in enumerate(ROWS)], delimiter=" "
    ),
}


@pytest.mark.parametrize("kind", SAVED)
def test_every_route_reads(api, clean, kind):
    assert_clean_everywhere(api, clean, SAVED[kind])


def test_read_as_reports_the_choices(api):
    table = ("Title\n\n" + text(delimiter=";", number=comma)).encode("utf-16")
    found = api.fit(table, target="group")["sample"]["read_as"]
    chosen = {"format": "csv", "encoding": "utf-16le", "delimiter": ";", "decimal": ",", "header_line": 3}
    assert {name: found[name] for name in chosen} == chosen


def test_options_override_the_choices(api, clean):
    table = "x:y:group\nan old header\n" + text(delimiter=":")
    assert_clean_everywhere(api, clean, table, delimiter=":", header_line=3)


def test_a_header_that_is_data_is_refused_until_the_option_says_so(api):
    assert api.refusal(text(header=None), target="V3")["option"] == "header"
    model = api.fit(text(header=None), target="V3", header=False)
    assert model["sample"]["variables"] == ["V1", "V2"]
    assert_means(api, model, group_means())


def test_years_are_column_names(api):
    assert api.fit(text(header=[2020, 2021, "group"]), target="group")["sample"]["variables"] == [
        "2020",
        "2021",
    ]


@pytest.mark.parametrize("width", [2, 3])
def test_rows_to_classify_need_no_header(api, clean, width):
    table = text([row[:width] for row in ROWS], header=None)
    assert "header=false" in problem(api.post(clean["links"]["classify"], table))["detail"]
    assert np.array(api.classify(clean, table, header=False)["probabilities"]) == pytest.approx(PROBABILITIES)


@pytest.mark.parametrize(("first", "rows"), [("New clients", 2), ("New clients,", 2), ("NA,", 3)])
def test_without_a_header_a_title_is_told_from_a_row_with_gaps(api, clean, first, rows):
    assert len(api.classify(clean, first + "\n1,5100\n2,5200\n", header=False)["labels"]) == rows


@pytest.mark.parametrize("row", [[1.5, "a"], [1.5, 2.5, "a", 7], ["Source: the 2026 survey"]])
def test_a_short_or_long_row_is_refused_with_its_line(api, clean, row):
    table = "Title\n" + text([[0.5, 1.5, '"a\n"'], [], *ROWS[:5], row, *ROWS[5:]])
    for path, options in (("/v1/models", {"target": "group"}), (clean["links"]["classify"], {})):
        found = problem(api.post(path, table, **options))
        assert (found["code"], found["line"]) == ("malformed_table", 11)


def test_a_table_of_one_column(api):
    model = api.fit(text(), target="group", predictors="x")
    want = api.classify(model, "x\n0.1\n0.9\n")["labels"]
    assert want == ["a", "b"]
    assert api.classify(model, 'x\n0.1\n""\n\n0.9\n')["labels"] == ["a", None, "b"]
    assert problem(api.post(model["links"]["classify"], "0,1\n0,9\n", header=False))["option"] == "decimal"
    assert api.classify(
        api.fit("x,g\n0.0,0\n0.2,0\n0.8,1\n1.1,1\n", target="g"), "0.1,0\n0.9,1\n", header=False
    )["labels"] == ["0", "1"]
    assert api.classify(model, "0,1\n0,9\n", header=False, decimal="comma")["labels"] == want


def test_a_quote_that_never_closes_is_refused_with_its_line(api):
    found = api.refusal(text(with_cell(7, 2, '"b')), target="group")
    assert (found["code"], found["line"]) == ("malformed_table", 9)


@pytest.mark.parametrize("table", ["", "\n\n", "x,y,group\n", "x,x,group\n1,2,a\n"])
def test_a_file_without_a_usable_table_is_refused(api, table):
    assert api.refusal(table, target="group")["code"] == "malformed_table"


def test_a_code_page_is_never_guessed(api):
    table = text([[x, y, {"a": "žena", "b": "muž"}[group]] for x, y, group in ROWS]).encode("cp1250")
    found = api.refusal(table, target="group")
    assert found["code"] == "undecodable_text"
    assert "encoding=cp1250" in found["detail"]
    assert groups_of(api.fit(table, target="group", encoding="cp1250")) == {"muž": 12, "žena": 12}
    headers = {"content-type": "text/csv; charset=windows-1250"}
    declared = api.client.post("/v1/models?target=group", content=table, headers=headers)
    assert groups_of(declared.json()) == {"muž": 12, "žena": 12}


def test_utf_16_without_a_mark_is_refused_with_the_remedy(api, clean):
    table = text().encode("utf-16-le")
    assert "encoding=utf-16le" in api.refusal(table, target="group")["detail"]
    assert_clean_everywhere(api, clean, table, encoding="utf-16le")


def test_names_match_despite_case_padding_and_order(api, clean):
    table = text([row[1::-1] for row in ROWS], [" Y", "X\u00a0"])
    assert np.array(api.classify(clean, table)["probabilities"]) == pytest.approx(PROBABILITIES)
    assert api.fit(text(), target=" GROUP")["sample"]["target"] == "group"


def test_a_name_that_fits_two_columns_is_refused(api):
    table = text(header=["Dose", "DOSE", HEADER[2]])
    assert api.refusal(table, target="group", exclude="dose")["code"] == "ambiguous_input"
    assert api.fit(table, target="group", exclude="Dose")["sample"]["variables"] == ["DOSE"]
