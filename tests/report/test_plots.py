from concurrent.futures import ThreadPoolExecutor

import matplotlib
import pytest

from tests.report.pages import texts
from tests.report.samples import AWKWARD, fit, table
from wilks.services.reporting import plot


@pytest.fixture(scope="module")
def awkward(service):
    return fit(service, table(AWKWARD[:7], AWKWARD[:7]), selection="forward")


@pytest.mark.parametrize(
    "name", ["scores", "structure", "variables", "distributions", "selection", "confusion"]
)
def test_names_are_drawn_as_typed_and_without_a_warning(awkward, name):
    drawn = "\n".join(texts(plot(awkward, name, "svg")))
    for label in [*AWKWARD[1:5], "<script>", r"bell\x07\u202eend", AWKWARD[6]]:
        assert label in drawn


def test_a_png_takes_scripts_that_no_font_has(awkward):
    assert plot(awkward, "scores", "png").startswith(b"\x89PNG")


def test_threads_draw_what_one_thread_does(service):
    model, names = fit(service), ["structure", "confusion"]
    alone = [plot(model, name, "svg") for name in names]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: plot(model, name, "svg"), 2 * names)) == 2 * alone


def test_the_callers_matplotlib_settings_neither_act_nor_change(service):
    model = fit(service)
    usual = plot(model, "variables", "svg")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert plot(model, "variables", "svg") == usual
        assert matplotlib.rcParams["text.usetex"]


def test_many_variables_are_cut_to_the_strongest(service):
    model = fit(service, table(3, 200, rows=80))
    assert sum(text.startswith("x") for text in texts(plot(model, "structure", "svg"))) == 12
    assert sum(text.startswith("x") for text in texts(plot(model, "variables", "svg"))) == 40
