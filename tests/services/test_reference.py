"""The figures in reference/ are R 4.2's (lm, manova, MASS 7.3, rstatix) on the data set that each names."""

import json
from pathlib import Path

import pytest

from tests.calls import IRIS
from tests.comparing import assert_agrees
from tests.services.samples import csv, public

CASES = sorted(Path(__file__).with_name("reference").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_figures_are_those_of_r(api, path):
    case = json.loads(path.read_text())
    table = public(case["source"])
    model = api.fit(csv(table), **case["options"])
    for name, want in case["replies"].items():
        assert_agrees(model if name == "model" else api.part(model, name), want, 1e-7, name)
    classes = api.classify(model, csv(table.iloc[case["classify"]["rows"]]))
    assert_agrees(classes, case["classify"]["reply"], 1e-7)


def test_default_gives_the_tables_of_islr(api):
    table = csv(public("ISLR/Default"))
    options = {"target": "default", "predictors": ["balance", "student"]}
    costs = {"Yes": {"No": 4}}
    plain, costly = api.fit(table, **options), api.fit(table, **options, costs=costs)
    assert plain["validation"]["resubstitution"]["confusion"] == [[9644, 23], [252, 81]]
    assert costly["validation"]["resubstitution"]["confusion"] == [[9432, 235], [138, 195]]
    assert api.evaluate(plain, table, costs=costs)["confusion"] == [[9432, 235], [138, 195]]
    assert round(plain["validation"]["resubstitution"]["auc"], 2) == 0.95


def test_pairwise_tests_are_those_of_the_sas_candisc_manual(api):
    pairs = api.part(api.fit(IRIS, target="Species"), "diagnostics")["pairwise_tests"]
    assert [round(pair["squared_distance"], 5) for pair in pairs] == [89.86419, 179.38471, 17.20107]
    assert [(round(pair["f"], 5), pair["df1"], pair["df2"]) for pair in pairs[::2]] == [
        (550.18889, 4, 144),
        (105.31265, 4, 144),
    ]
