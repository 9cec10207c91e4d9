"""Missing cells."""

import numpy as np
import pytest

from tests.tables.samples import (
    ROWS,
    assert_means,
    group_means,
    groups_of,
    ignored,
    posteriors,
    text,
    with_cell,
    with_column,
)


def test_the_usual_words_drop_their_rows(api):
    words = ["", "NA", "N/A", "NaN", "null", "?", ".", "#N/A", " NA "]
    model = api.fit(text([*ROWS, *([word, 1.5, "a"] for word in words)]), target="group")
    assert model["sample"]["rows_incomplete"] == len(words)
    assert_means(api, model, group_means())


def test_none_is_a_word(api):
    model = api.fit(with_column("pain", ["Mild", "None", "Severe"]), target="group")
    assert model["sample"]["variables"][2:] == ["pain=None", "pain=Severe"]


def test_missing_values_replaces_the_list_and_stays_with_the_model(api):
    table = text([*ROWS, ["-999.0", 1.5, "a"], ["lost", 1.5, "b"]])
    model = api.fit(table, target="group", missing_values=["-999", "lost"])
    assert_means(api, model, group_means())
    assert [own["code"] for own in api.classify(model, table)["problems"]] == ["missing_value"] * 2
    assert api.refusal(text(with_cell(3, 0, "NA")), target="group", missing_values="lost")["line"] == 5


@pytest.mark.parametrize("codes", [["EU", "NA", "APAC"], ["EU", "NA", "NA"], ["EU", "NA", "Asia"]])
def test_na_among_codes_is_ambiguous(api, codes):
    table = with_column("region", codes)
    found = api.refusal(table, target="group")
    assert (found["code"], found["option"]) == ("ambiguous_input", "missing_values")
    assert "region=NA" in api.fit(table, target="group", missing_values="")["sample"]["variables"]


def test_na_in_a_row_without_numbers_settles_it(api):
    model = api.fit(with_column("region", ["EU", "NA", "APAC"]) + "NA,NA,a,NA\n", target="group")
    assert groups_of(model) == {"a": 8, "b": 8}


def test_gaps_in_ignored_columns_drop_no_row(api):
    rows = [
        [*row, "", "" if i % 2 else i, "" if i % 3 else "x", "" if i % 5 else i] for i, row in enumerate(ROWS)
    ]
    table = text(rows, ["x", "y", "group", "blank", "id", "flag", "z"])
    model = api.fit(table, target="group", exclude="z")
    assert ignored(model) == {"blank": "empty", "id": "identifier", "flag": "constant", "z": "excluded"}
    assert_means(api, model, group_means())


def test_error_refuses_with_the_place(api):
    found = api.refusal(text(with_cell(6, 1, "?")), target="group", missing="error")
    assert (found["line"], found["column"], found["option"]) == (8, "y", "missing")


def test_mean_fills_the_base_sample_and_new_rows(api):
    mean = np.mean([row[0] for row in ROWS[1:]])
    filled = with_cell(0, 0, mean)
    model = api.fit(text(with_cell(0, 0, "")), target="group", missing="mean")
    assert_means(api, model, group_means(filled))
    reply = api.classify(model, [{"x": None, "y": 5200}])
    assert np.array(reply["probabilities"]) == pytest.approx(posteriors(filled, [[mean, 5200]]))
