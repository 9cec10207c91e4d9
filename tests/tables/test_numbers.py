"""Numbers as they are written, and the cells that are none."""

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
    text,
    with_cell,
    with_column,
)

SPELLINGS = {
    "commas for thousands": "{:,}".format,
    "points for thousands": lambda value: f"{value:,}".translate(str.maketrans(",.", ".,")),
    "spaces for thousands": lambda value: comma(f"{value:_}").replace("_", "\u202f"),
    "apostrophes for thousands": lambda value: f"{value:_}".replace("_", "'"),
    "percent": lambda value: f"{100 * value:.0f}%",
    "currency before": "${:,.2f}".format,
    "currency after": lambda value: f"{comma(value)}\u00a0€",
    "unit": "{} kg".format,
    "unit of two words": "{} mm Hg".format,
    "currency code": "MXN {}".format,
    "brackets": lambda value: f"({-value})" if value < 0 else str(value),
    "accounting": lambda value: f"$ ({-value})" if value < 0 else f"$ {value}",
    "unit without a space": "{}kWh".format,
    "invisible marks": "\u200e{}".format,
    "minus sign": lambda value: f"{value:+}".replace("-", "−"),
    "exponent": lambda value: comma(f"{value:.6E}"),
}
DOUBTFUL = [[f"{1 + i % 7}.{100 + 37 * i}", "ab"[i % 2]] for i in range(24)]
AS_DECIMALS = group_means([[float(cell), group] for cell, group in DOUBTFUL])


@pytest.mark.parametrize("kind", SPELLINGS)
def test_every_route_reads(api, clean, kind):
    assert_clean_everywhere(api, clean, text(delimiter=";", number=SPELLINGS[kind]))


def test_three_digits_after_a_point_are_decimals_between_commas(api):
    assert_means(api, api.fit(text(DOUBTFUL, ["x", "group"]), target="group"), AS_DECIMALS)


def test_elsewhere_they_need_the_option(api):
    table = text(DOUBTFUL, ["x", "group"], ";")
    assert api.refusal(table, target="group")["option"] == "decimal"
    assert_means(api, api.fit(table, target="group", decimal="comma"), 1000 * AS_DECIMALS)
    model = api.fit(table, target="group", decimal="point")
    assert_means(api, model, AS_DECIMALS)
    assert problem(api.post(model["links"]["classify"], table))["code"] == "ambiguous_input"


@pytest.mark.parametrize(("cell", "scale"), [("0,5", 1000), ("0.5", 1), ("1.234.567", 1000)])
def test_one_cell_of_any_column_settles_the_mark(api, cell, scale):
    rows = [[*row, cell if i == 20 else i % 3] for i, row in enumerate(DOUBTFUL)]
    model = api.fit(text(rows, ["x", "group", "other"], ";"), target="group", exclude="other")
    assert_means(api, model, scale * AS_DECIMALS)


def test_a_column_with_the_other_mark_is_refused(api):
    found = api.refusal(with_column("z", ["1,5", "2,25", "0,5"], delimiter=";"), target="group")
    assert (found["code"], found["line"], found["column"]) == ("invalid_value", 2, "z")


@pytest.mark.parametrize(
    "cell", ["lost", "inf", "-1e999", "#DIV/0!", "<0.5", "12 months", "1.2.3", "2026-01-05"]
)
def test_a_stray_cell_refuses_a_base_sample_but_costs_one_new_row(api, clean, cell):
    table = text(with_cell(9, 1, cell))
    for found in (api.refusal(table, target="group"), problem(api.post(clean["links"]["rows"], table))):
        assert (found["code"], found["line"], found["column"]) == ("invalid_value", 11, "y")
    reply = api.classify(clean, table)
    assert [(own["row"], own["code"]) for own in reply["problems"]] == [(9, "invalid_value")]
    assert reply["probabilities"].pop(9) is None
    assert np.array(reply["probabilities"]) == pytest.approx(np.delete(PROBABILITIES, 9, axis=0))


def test_a_column_of_infinities_is_refused(api):
    assert api.refusal(with_column("z", ["inf"]), target="group")["column"] == "z"


@pytest.mark.parametrize("form", ["{}-", "${}K", "'{}", "{}D+02", "１{}", "R {}", "RM{}"])
def test_unreadable_numbers_do_not_pass_for_names(api, form):
    table = with_column("z", [form.format(i + 0.25) for i in range(24)])
    assert api.refusal(table, target="group")["column"] == "z"
    assert_means(api, api.fit(table, target="group", exclude="z"), group_means())


def test_open_ended_counts_are_categories_on_request(api):
    table = with_column("children", [0, 1, 2, "3+", 1])
    assert "categorical" in api.refusal(table, target="group")["detail"]
    variables = api.fit(table, target="group", categorical="children")["sample"]["variables"]
    assert variables[2:] == ["children=1", "children=2", "children=3+"]


def test_units_must_agree(api):
    assert api.refusal(with_column("z", ["5 kg", "7 kg", "300 g"]), target="group")["line"] == 4
    model = api.fit(with_column("z", ["$5", "$7", "$12"]), target="group")
    assert model["sample"]["read_as"]["units"] == {"z": "$"}
    labels = api.classify(model, with_column("z", ["$5", "5", "€5"], rows=ROWS[:3]))["labels"]
    assert [label is None for label in labels] == [False, False, True]


@pytest.mark.parametrize(
    "cells", [["1 Low", "2 Mid", "3 High"], ["1 Low"] * 11 + ["2 High"], ["1. White"] * 11 + ["3. Asian"]]
)
def test_numbered_words_are_levels(api, cells):
    model = api.fit(with_column("risk", cells), target="group")
    assert model["sample"]["variables"][2:] == [f"risk={level}" for level in sorted(set(cells))[1:]]


def test_a_dash_beside_the_currency_is_zero(api):
    model = api.fit(with_column("z", [" $-   ", "$-", "$1.50"]), target="group")
    assert [means[2] for means in api.part(model, "scatter")["group_means"]] == pytest.approx([0.5, 0.5])


def test_ordinals_do_not_show_the_mark(api, clean):
    table = text([[f"{i}.", *row] for i, row in enumerate(DOUBTFUL, 1)], ["Nr.", "x", "group"], ";")
    assert api.refusal(table, target="group")["option"] == "decimal"
    table = with_column("Nr.", [f"{i}." for i in range(1, 25)], first=True, delimiter=";", number=comma)
    assert_clean_everywhere(api, clean, table)


def test_a_percent_sign_may_stand_beside_shares_but_may_not_be_forgotten(api):
    model = api.fit(with_column("z", ["4%", "0.05", "6%"]), target="group")
    assert [means[2] for means in api.part(model, "scatter")["group_means"]] == pytest.approx([0.05, 0.05])
    found = api.refusal(with_column("z", ["4%", "5%", "4.5"]), target="group")
    assert (found["code"], found["line"], found["column"]) == ("ambiguous_input", 4, "z")


@pytest.mark.parametrize(("cells", "total"), [([25.2, 30.1, 7.5], "100%"), (["25%", "30%", "7%"], 19.5)])
def test_an_unlabelled_total_may_differ_in_its_percent_sign(api, cells, total):
    model = api.fit(with_column("z", cells) + f"3,4,,{total}\n", target="group")
    assert model["global_test"] == api.fit(with_column("z", cells), target="group")["global_test"]


def test_percentages_are_not_joined_to_a_hundred_times_their_value(api):
    bare, signed, shares = (
        with_column("z", c) for c in ([40, 50, 65], ["40%", "50%", "65%"], [0.4, 0.5, 0.65])
    )
    model = api.fit(bare, target="group")
    assert api.classify(model, signed)["labels"] == [None] * 24
    assert api.classify(model, with_column("z", ["140%"]))["labels"] == [None] * 24
    assert api.classify(api.fit(signed, target="group"), bare)["labels"] == [None] * 24
    assert problem(api.post(model["links"]["rows"], signed))["code"] == "cannot_merge"
    model = api.fit(shares, target="group")
    assert api.classify(model, signed)["labels"] == api.classify(model, shares)["labels"]
    assert api.post(model["links"]["rows"], signed).json()["sample"]["rows_used"] == 48


@pytest.mark.parametrize(("row", "said"), [(["cm", "kg", ""], "units"), (HEADER, "header comes again")])
def test_a_row_of_words_is_refused_with_its_line(api, row, said):
    found = api.refusal(text([row, *ROWS]), target="group")
    assert found["line"] == 2
    assert said in found["detail"]


def test_a_second_header_among_words_is_refused(api):
    table = text([["uvw"[i % 3], "ab"[i % 2]] for i in range(12)], ["kind", "group"])
    assert "header comes again" in api.refusal(table + table, target="group")["detail"]


@pytest.mark.parametrize(
    ("label", "divisor"),
    [("Total", 1), ("Összesen", 1), ("36", 1), ("Average", 24), ("1.5", 24), ("a Total", 2)],
)
def test_a_row_of_totals_is_no_group(api, clean, label, divisor):
    table = text([*ROWS, [*(round(sum(row[j] for row in ROWS) / divisor, 3) for j in (0, 1)), label]])
    for found in (api.refusal(table, target="group"), problem(api.post(clean["links"]["rows"], table))):
        assert f"{label!r} in 'group' holds totals" in found["detail"]


@pytest.mark.parametrize("label", ["Average", "Total"])
def test_a_single_case_may_have_such_a_name(api, label):
    assert api.fit(text([*ROWS, [3.5, 4000.5, label]]), target="group")["sample"]["rows_used"] == 25


def test_totals_without_a_label_leave_the_fit_alone(api):
    assert_means(api, api.fit(text([*ROWS, [12.5, 123456.5, ""]]), target="group"), group_means())
