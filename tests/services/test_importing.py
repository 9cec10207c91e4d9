import base64
import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.calls import expect, problem
from tests.services.samples import csv, gaussian, with_text

TABLE = with_text(gaussian(60, 3, q=2))


@pytest.fixture(scope="module")
def exported(api):
    return api.part(api.fit(csv(TABLE), target="y", selection="stepwise", force="kind"), "export")


def doubles(text):
    return np.frombuffer(base64.b64decode(text), "<f8").copy()


def without_identity(model):
    return {key: value for key, value in model.items() if key not in ("id", "created_at", "links")}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (TABLE, {"compare": True, "costs": {"g0": {"g1": 3}}}),
        (TABLE, {"method": "regularized", "selection": "backward"}),
        (TABLE, {"selection": "forward", "f_enter": 1e6}),
        (gaussian(12, 20), {"method": "naive_bayes"}),
        (TABLE.assign(sum=TABLE.x0 + TABLE.x1, flat=3.5, y=["one", *TABLE.y[1:]]), {}),
    ],
)
def test_an_import_is_the_same_model_under_a_new_id(api, table, options):
    model = api.fit(csv(table), target="y", **options)
    again = expect(api.post("/v1/models/import", api.part(model, "export")), 201)
    assert again["id"] != model["id"]
    assert without_identity(again) == without_identity(model)
    assert (
        api.classify(again, csv(table))["probabilities"] == api.classify(model, csv(table))["probabilities"]
    )


def test_an_export_holds_no_row(exported):
    assert doubles(exported["moments"]["origin"])[:3] == pytest.approx(TABLE.iloc[:, :3].mean().to_numpy())


def test_impossible_figures_for_a_plot_are_refused(api, exported):
    step, curve = copy.deepcopy(exported), copy.deepcopy(exported)
    step["decisions"]["steps"][0]["wilks_lambda"] = 1e9
    curve["validation"]["cross_validation"]["roc"][1] = [1e308, -1e308]
    for document in (step, curve):
        assert "outside 0 to 1" in problem(api.post("/v1/models/import", document))["detail"]


def test_a_newer_format_is_refused_as_such(api, exported):
    assert problem(api.post("/v1/models/import", exported | {"format": 2}))["code"] == "newer_format"


@pytest.mark.parametrize(("place", "value"), [(0, -1.0), (0, np.nan), (1, 1e6)])
def test_an_impossible_scatter_is_refused(api, exported, place, value):
    scatter = doubles(exported["moments"]["scatter"])
    scatter[place] = value
    moments = exported["moments"] | {"scatter": base64.b64encode(scatter.tobytes()).decode()}
    assert problem(api.post("/v1/models/import", exported | {"moments": moments}))["code"] == "invalid_model"


@settings(max_examples=150)
@given(st.data())
def test_an_edited_export_is_refused_or_works(api, exported, data):
    node = document = copy.deepcopy(exported)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(
        st.sampled_from([None, 0, -1, 1, 7, 10**15, 0.5, True, "", "x0", "AAAA", [], [0], {}])
    )
    reply = api.post("/v1/models/import", document)
    assert reply.status_code in (201, 422), reply.text
    if reply.status_code == 201:
        links = reply.json()["links"]
        for name in ("scatter", "canonical", "functions", "diagnostics", "selection"):
            expect(api.client.get(links[name]))
        assert api.client.get(links["self"] + "/plots/selection.svg").status_code in (200, 404)
        assert api.post(links["classify"], csv(TABLE)).status_code in (200, 422)
