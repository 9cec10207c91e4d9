import re
from collections import Counter

import numpy as np
import pytest

from tests.calls import IRIS
from tests.report.pages import Page
from tests.report.samples import AWKWARD, fit, table, upload
from tests.services.samples import csv, public
from wilks.services.reporting import report_html


@pytest.fixture(scope="module")
def read(service):
    return lambda *data, **options: Page(report_html(fit(service, *data, **options)))


@pytest.fixture(scope="module")
def iris(read):
    return read()


def test_the_verdict_answers_in_plain_words(iris):
    assert "Yes. The centres of the 3 groups differ" in iris.verdict
    assert "Λ = 0.0234, F(8, 288) = 199.15, p < 0.0001" in iris.verdict
    assert "Petal.Length most of all" in iris.verdict
    assert "98.0% right" in iris.verdict
    assert "It is better than always answering the largest group, which gives 33.3%" in iris.verdict
    assert "covariances differ" in iris.verdict


@pytest.mark.parametrize(
    ("title", "row"),
    [
        ("Group means", ["Sepal.Length", "5.0060", "5.9360", "6.5880"]),
        ("All variables together", ["Pillai's trace", "1.1919", "53.47", "8", "290", "< 0.0001"]),
        ("Each variable on its own", ["Sepal.Width", "0.6688", "0.5992", "49.16", "< 0.0001", "yes"]),
        ("Eigenvalues", ["1", "32.1919", "0.9699", "99.1%", "99.1%", "0.9848"]),
        ("Raw coefficients", ["Petal.Width", "2.8105", "2.8392"]),
        ("Centroids", ["setosa", "−7.6076", "0.2151"]),
        ("Classification functions", ["Sepal.Length", "23.544", "15.698", "12.446"]),
        ("Confusion matrix (leave-one-out)", ["versicolor", "0", "48", "2", "96.0%"]),
        ("Total scatter, SST", ["Sepal.Length", "102.17", "−6.32", "189.87", "76.92"]),
    ],
)
def test_the_tables_hold_the_known_figures_of_iris(iris, title, row):
    assert row in iris.tables[title]


def test_the_printed_functions_and_coefficients_reproduce_the_model(service):
    glass = public("MASS/fgl")
    model = fit(service, csv(glass).encode(), target="type")
    tables, analysis = Page(report_html(model)).tables, model.analysis
    x = glass.drop(columns="type").to_numpy()

    def applied(title):
        cells = [[cell.replace(",", "").replace("−", "-") for cell in row[1:]] for row in tables[title][1:]]
        return np.column_stack([x, np.ones(len(x))]) @ np.array(cells, float)

    classes = model.stakes.posterior(analysis.rule.distances(x).differs, 0).scores.argmax(axis=1)
    assert (applied("Classification functions").argmax(axis=1) == classes).mean() > 0.99
    assert applied("Raw coefficients") == pytest.approx(analysis.canonical.scores(x), abs=0.02)


def test_a_least_probability_is_mentioned(read):
    assert "undecided if its class has a probability under 0.999" in read(min_probability="0.999").verdict


def test_the_page_needs_nothing_from_outside(iris):
    attributes = [pair for _, own in iris.tags for pair in own.items()]
    addresses = [value for name, value in attributes if name.endswith(("href", "src"))]
    assert addresses
    assert all(address.startswith(("#", "data:")) for address in addresses)
    assert set(Counter(value for name, value in attributes if name == "id").values()) == {1}
    assert set(iris.captions) == {"scores", "distributions", "variables", "structure", "confusion"}


def test_noise_is_not_called_a_difference(read):
    page = read(table(2, 2, gap=0), alpha="0.001")
    assert "Not shown. The centres of the 2 groups are no further apart" in page.verdict
    assert "None on its own" in page.verdict
    assert "roc" in page.captions


def test_what_was_dropped_is_named_with_its_reason(read):
    rows = [f"{k},{k % 7},{2 * (k % 7)},1,{'ab'[k % 2]},{'uv'[k % 3 == 0]}" for k in range(20)]
    data = "\n".join(["id,x,twice,flat,class,kind", *rows, "20,1,2,1,,u", "21,,2,1,a,u"])
    page = read(data.encode())
    assert "3 columns and 2 rows." in page.verdict
    assert "An identifier: id. Constant: flat. A linear function of other variables: twice." in page.verdict
    assert "missing values in 'x' (1)" in page.verdict
    assert "the share of the group that has it" in page.captions["distributions"]


def test_a_grown_model_has_centroids_but_no_rows(service):
    page = Page(report_html(service.add_rows(fit(service), upload(IRIS))))
    assert "Not known." in page.verdict
    assert set(page.captions) == {"scores", "variables", "structure"}
    assert "The rows are not kept" in page.captions["scores"]


def test_a_model_of_no_variables_says_so(read):
    page = read(table(3, 3, gap=0), selection="forward", p_enter="0.00001")
    assert "answers with the priors" in page.verdict
    assert "It is no better than" in page.verdict
    assert set(page.captions) == {"confusion"}


def test_one_variable_has_one_axis(read):
    page = read(table(3, 1))
    assert "It is the model's only variable" in page.verdict
    assert "densities" in page.captions["scores"]


def test_rules_are_compared_and_a_refused_one_is_explained(read):
    page = read(table(2, 4, rows=4), compare="true", costs='{"g000": {"g001": 5}}')
    header, *rows = page.tables["The rules compared"]
    assert [row[0] for row in rows] == ["linear", "quadratic", "naive Bayes", "regularized"]
    assert set(rows[1][1:]) == {"–"}
    assert "Mean cost" in header
    assert "No quadratic rule: The covariance" in page.text
    assert "priors and costs" in page.captions["scores"]


def test_a_thousand_variables_are_cut_to_the_strongest(service):
    model = fit(service, table(2, 1000, rows=5), method="naive_bayes")
    page = Page(report_html(model))
    assert "Not tested." in page.verdict
    assert set(page.captions) == {"distributions", "variables", "confusion", "roc"}
    rows = page.tables["Each variable on its own"][1:]
    assert len(rows) == 60
    assert re.search(r"(x\d+) most of all", page.verdict)[1] in [row[0] for row in rows]
    assert "Shown: the 60 of 1,000 variables with the largest F" in page.text
    assert "Too large to print" in page.tables


def test_26_groups_are_all_shown_in_pieces_that_fit(read):
    labels = list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    page = read(table(labels, 3))
    headers = [row[1:] for row in page.tables["Group means"] if row[0] == "Variable"]
    assert len(headers) > 1
    assert [label for header in headers for label in header] == labels
    assert "knowing only these two scores" in page.captions["scores"]
    assert "uses all 3 axes" in page.captions["scores"]


def test_a_thousand_groups_are_cut_to_the_largest(read):
    page = read(table(1000, 2, rows=3) + b"0,0,g999\r\n")
    assert [row[0] for row in page.tables["Groups"][1:]] == [f"g{k:03}" for k in [*range(29), 999]]
    assert "too many groups to draw the rule's regions" in page.captions["scores"]
    assert "the 30 largest of 1,000 groups" in page.captions["confusion"]


def test_names_stay_text(read):
    page = read(table(AWKWARD, AWKWARD), method="quadratic", selection="forward")
    shown = {name.replace("\x07\u202e", r"\x07\u202e") for name in AWKWARD}
    assert {row[0] for row in page.tables["Groups"][1:]} == shown
    assert "script" not in {tag for tag, _ in page.tags}
    assert {"\x07", "\u202e"}.isdisjoint(page.text)
    assert "selection" in page.captions
    assert "the quadratic rule would assign knowing only" in page.captions["scores"]
