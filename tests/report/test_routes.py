import subprocess
import sys

import pytest

from tests.calls import IRIS, problem
from tests.report.pages import Page, texts
from tests.report.samples import table


@pytest.fixture(scope="module")
def links(api):
    return api.fit(IRIS, target="Species")["links"]


def test_the_report_is_served_and_saved_under_a_policy_without_scripts(api, links):
    reply = api.client.get(links["report"])
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    policy = reply.headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert "script-src" not in policy
    (saved,) = [own["content"] for _, own in Page(reply.text).tags if "http-equiv" in own]
    assert policy == f"{saved}; frame-ancestors 'self'"


def test_a_plot_is_served_in_both_formats(api, links):
    svg, png = (api.client.get(f"{links['self']}/plots/scores.{kind}") for kind in ("svg", "png"))
    assert (svg.headers["content-type"], png.headers["content-type"]) == ("image/svg+xml", "image/png")
    assert "versicolor" in texts(svg.content)
    assert svg.headers["content-security-policy"].startswith("default-src 'none';")
    assert png.content.startswith(b"\x89PNG")


def test_a_missing_plot_is_refused_with_those_that_exist(api, links):
    found = problem(api.client.get(f"{links['self']}/plots/roc.svg"), 404)
    assert found["code"] == "plot_not_found"
    assert "'scores', 'structure', 'variables', 'distributions', 'confusion'." in found["detail"]


def test_a_model_without_any_plot_says_so(api):
    data, options = table(2, 2, gap=0), {"selection": "forward", "p_enter": 1e-6}
    grown = api.post(api.fit(data, target="class", **options)["links"]["rows"], data).json()["links"]
    assert "no plots at all" in problem(api.client.get(f"{grown['self']}/plots/scores.png"), 404)["detail"]
    assert api.client.get(grown["report"]).status_code == 200


@pytest.mark.parametrize("path", ["report", "plots/scores.svg"])
def test_an_unknown_model_is_refused(api, path):
    assert problem(api.client.get(f"/v1/models/nothing/{path}"), 404)["code"] == "model_not_found"


def test_matplotlib_is_not_loaded_until_something_is_drawn():
    code = "import sys, wilks.api.routes.report; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
