"""Identifiers and text predictors."""

import numpy as np
import pytest

from tests.tables.samples import (
    HEADER,
    ROWS,
    assert_means,
    group_means,
    ignored,
    posteriors,
    text,
    with_column,
)

REPEATS = [3, 1, 4, 1, 5]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, REPEATS) for name in ("", "id", "No.", "Nr. crt.", "index", "rownames", "Unnamed: 0")),
        *((name, REPEATS) for name in ("customer_id", "Loan ID", "PassengerId")),
        *((name, REPEATS) for name in ("Case No", "ID number", "N°", "_N_", "...1")),
        ("case", range(101, 125)),
        ("case", [(7 * i) % 24 - 3 for i in range(24)]),
        ("gene", [f"NM_{1000 + 7 * i}.1" for i in range(24)]),
        ("who", [f"Person {chr(65 + i)}" for i in range(24)]),
    ],
)
def test_an_identifier_is_no_predictor_and_comes_back(api, name, cells):
    table = with_column(name, cells, first=True)
    model = api.fit(table, target="group")
    assert ignored(model) == {name or "Unnamed: 0": "identifier"}
    assert_means(api, model, group_means())
    assert api.classify(model, table)["ids"][:5] == [str(cell) for cell in cells][:5]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("seen", ["2026-01-05", "2026-02-01T10:00:00Z", "2025-12-31"]),
        ("seen", ["05.01.2026", "1/2/26", "3 March 2026"]),
        ("seen", ["5-Jan-26", "Sept 2026", "20 December"]),
        ("seen", [20260105, 20260201, 20251231]),
        ("seen", ["05JAN2026:00:00:00", "06JAN2026:10:30:00"]),
        ("seen", ["2026/01/02 12:00:00 AM GMT+2", "2026/01/03 1:00:00 PM GMT+2"]),
        ("seen", ["Fri Jan 10 00:00:00 2020", "Sat Jan  4 00:00:00 2020"]),
        ("seen", ["02.01.2026 г.", "2026-Jan-02", "Jan-02-2026", "Okt 11"]),
        ("start_date", [45560, 45542, 45301]),
        ("timestamp", [1767600000, 1767686400, 1767000000]),
    ],
)
def test_dates_are_no_predictors(api, name, cells):
    assert ignored(api.fit(with_column(name, cells), target="group")) == {name: "identifier"}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *(
            (name, REPEATS)
            for name in ("NrApartamente", "glycemic_index", "No. of children", "uric acid", "NO")
        ),
        ("index", [3, 1, 4.5]),
        ("score", [23, 0, 2, 2, 2, *range(4, 23)]),
        ("income", [45560, 45542, 45301]),
        ("paid_to_date", [45560, 45542, 45301]),
        ("score", ["10 marks", "12 marks", "7 marks"]),
        ("band", ["Decile 10", "Junior 12", "Market 14"]),
    ],
)
def test_a_measurement_is_not_taken_for_one(api, name, cells):
    assert api.fit(with_column(name, cells, first=True), target="group")["sample"]["predictors"][0] == name


@pytest.mark.parametrize("summary", [sum, np.mean])
@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("case", range(1, 25), "identifier"),
        ("id", REPEATS * 4 + [2] * 4, "identifier"),
        ("seen", [20260105, 20260201, 20251231] * 8, "identifier"),
        ("spare", [""] * 24, "empty"),
    ],
)
def test_an_unlabelled_row_of_totals_changes_no_role(api, summary, name, cells, reason):
    totals = [1.5, 5000.5, "", summary([cell or 0 for cell in cells])]
    table = with_column(name, cells) + text([totals], header=None)
    model = api.fit(table, target="group")
    assert (ignored(model), model["sample"]["rows_unlabelled"]) == ({name: reason}, 1)
    assert_means(api, model, group_means())
    assert api.post("/v1/preview", table, target="group").json()["columns"][-1]["role"] == reason


def test_a_count_runs_through_unlabelled_rows(api):
    rows = [[*row[:-1], "" if i % 5 == 2 else row[-1]] for i, row in enumerate(ROWS)]
    model = api.fit(with_column("case", range(24), first=True, rows=rows), target="group")
    assert ignored(model) == {"case": "identifier"}


def test_a_count_may_start_again_in_the_rows_to_classify(api):
    table = with_column("case", range(24), rows=ROWS + [[x, y, ""] for x, y, _ in ROWS[:9]])
    assert ignored(api.fit(table, target="group")) == {"case": "identifier"}


def test_a_rising_column_behind_an_id_needs_a_word_too(api):
    rows = [[i, i + (i > 9), *row] for i, row in enumerate(ROWS)]
    table = text(rows, ["", "X", *HEADER])
    assert api.refusal(table, target="group")["column"] == "X"
    assert_means(api, api.fit(table, target="group", id_column="X"), group_means())


def test_a_sparse_column_is_named_when_too_few_rows_are_left(api):
    found = api.refusal(with_column("note", ["moved", "recheck", *[""] * 22]), target="group")
    assert (found["column"], found["option"]) == ("note", "exclude")


def test_a_constant_may_be_spelled_in_two_ways(api):
    table = with_column("town", ["Brașov", "Bras\u0326ov", "BRAȘOV", ""])
    assert ignored(api.fit(table, target="group", label_case="fold")) == {"town": "constant"}


def test_a_short_count_is_a_predictor(api):
    assert ignored(api.fit(with_column("dose", range(19), rows=ROWS[:19]), target="group")) == {}


def test_predictors_may_name_an_identifier(api):
    model = api.fit(with_column("id", REPEATS), target="group", predictors=["x", "id"])
    assert model["sample"]["variables"] == ["x", "id"]


@pytest.mark.parametrize("start", [3, 10**18])
def test_a_rising_first_column_needs_a_word_from_the_user(api, start):
    table = with_column("account", [start + 7 * i * i for i in range(24)], first=True)
    found = api.refusal(table, target="group")
    assert found["code"] == "ambiguous_input"
    assert "id_column" in found["detail"]
    assert "predictors" in found["detail"]
    assert api.fit(table, target="group", id_column="account")["sample"]["variables"] == ["x", "y"]
    assert api.fit(table, target="group", predictors=["account"])["sample"]["rows_used"] == 24


@pytest.mark.parametrize(
    ("levels", "options"), [(["east", "north", "west"], {}), ([2, 10, 30], {"categorical": "z"})]
)
def test_levels_become_indicators(api, levels, options):
    table = with_column("z", levels)
    model = api.fit(table, target="group", **options)
    assert model["sample"]["variables"] == ["x", "y", f"z={levels[1]}", f"z={levels[2]}"]
    rows = [[x, y, i % 3 == 1, i % 3 == 2, group] for i, (x, y, group) in enumerate(ROWS)]
    expected = posteriors(rows, [row[:-1] for row in rows])
    assert np.array(api.classify(model, table)["probabilities"]) == pytest.approx(expected)


def test_levels_and_groups_come_only_from_the_rows_used(api):
    table = with_column("z", "uvw") + "1.5,5000,,unlabelled\n,5000,c,incomplete\n"
    model = api.fit(table, target="group")
    assert model["sample"]["variables"] == ["x", "y", "z=v", "z=w"]
    assert [group["label"] for group in model["sample"]["groups"]] == ["a", "b"]
    reply = api.classify(model, table)
    assert [(own["row"], own["code"]) for own in reply["problems"]] == [
        (24, "unseen_level"),
        (25, "missing_value"),
    ]
    assert None not in reply["labels"][:24]


def test_unlabelled_rows_are_counted_and_then_classified(api):
    table = text([*ROWS, [0.3, 5100.5, ""], [1.2, 4800.5, "NA"]], HEADER)
    model = api.fit(table, target="group")
    assert [model["sample"][name] for name in ("rows_read", "rows_used", "rows_unlabelled")] == [26, 24, 2]
    expected = posteriors(ROWS, [[0.3, 5100.5], [1.2, 4800.5]])
    assert np.array(api.classify(model, table)["probabilities"][24:]) == pytest.approx(expected)
