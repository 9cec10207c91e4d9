"""When two spellings are one label."""

import pytest

from tests.calls import problem
from tests.tables.samples import ROWS, comma, groups_of, text, with_column


def labelled(*labels, **dialect):
    return text([[x, y, labels[i % len(labels)]] for i, (x, y, _) in enumerate(ROWS)], **dialect)


@pytest.mark.parametrize(
    ("labels", "groups"),
    [
        (["1", "1.0", "2"], {"1": 16, "2": 8}),
        (["01", "1"], {"01": 12, "1": 12}),
        (['="01"', "01", "1"], {"01": 16, "1": 8}),
        (["10", "9", "-1"], {"-1": 8, "9": 8, "10": 8}),
        ([" a", "a\u00a0", "b"], {"a": 16, "b": 8}),
        (["a b", "a\u00a0b", "c"], {"a b": 16, "c": 8}),
        (["é", "e\u0301", "z"], {"z": 8, "é": 16}),
        (["A+", "A-", "A"], {"A": 8, "A+": 8, "A-": 8}),
    ],
)
def test_groups_and_their_order(api, labels, groups):
    assert list(groups_of(api.fit(labelled(*labels), target="group")).items()) == list(groups.items())


def test_a_label_follows_the_decimal_comma(api):
    model = api.fit(labelled("1,0", "1", "2,50", delimiter=";", number=comma), target="group")
    assert groups_of(model) == {"1": 16, "2.5": 8}


def test_case_alone_is_ambiguous(api):
    table = labelled("Good", "good", "bad")
    found = api.refusal(table, target="group")
    assert (found["code"], found["option"]) == ("ambiguous_input", "label_case")
    assert "'Good', 'good'" in found["detail"]
    assert groups_of(api.fit(table, target="group", label_case="fold")) == {"bad": 8, "good": 16}
    assert groups_of(api.fit(table, target="group", label_case="keep")) == {"Good": 8, "bad": 8, "good": 8}


def test_so_it_is_for_levels(api):
    table = with_column("gene", ["Aa", "aa", "bb"])
    assert api.refusal(table, target="group")["column"] == "gene"
    model = api.fit(table, target="group", label_case="fold")
    assert api.classify(model, with_column("gene", ["AA", "BB"]))["problems"] == []


@pytest.mark.parametrize("twin", ["very good.", "very  good", "ｖｅｒｙ good", "very good\u200b"])
def test_a_slip_of_typing_makes_no_group(api, twin):
    table = labelled("very good", twin, "bad")
    assert api.refusal(table, target="group")["code"] == "ambiguous_input"
    assert len(groups_of(api.fit(table, target="group", label_case="keep"))) == 3


def test_more_rows_do_not_split_a_group_by_case(api):
    model = api.fit(labelled("Good", "Bad"), target="group")
    assert problem(api.post(model["links"]["rows"], labelled("good", "Bad")))["option"] == "label_case"


def test_a_spreadsheet_error_is_no_label(api):
    table = labelled("a", "b", "#VALUE!")
    assert api.refusal(table, target="group")["option"] == "missing_values"
    assert groups_of(api.fit(table, target="group", missing_values="#VALUE!")) == {"a": 8, "b": 8}


def test_booleans_match_in_any_program_s_case(api):
    table = with_column("member", ["TRUE", "FALSE", "FALSE"])
    model = api.fit(table, target="group")
    records = [{"x": x, "y": y, "member": i % 3 == 0} for i, (x, y, _) in enumerate(ROWS)]
    assert api.classify(model, records) == api.classify(model, table)
