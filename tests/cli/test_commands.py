"""What the commands do, on the local database and on a service."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.calls import IRIS, NEW
from tests.servers import Server
from wilks.schemas.options import ClassifyOptions, EvaluateOptions, FitOptions

FIT = ("fit", "iris.csv", "--target", "Species")


@pytest.fixture(params=["local", "service"])
def either(request, wilks, monkeypatch):
    if request.param == "service":
        monkeypatch.setenv("WILKS_URL", request.getfixturevalue("server").url)
    return wilks


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_one_command_fits_reports_and_classifies(either):
    out = rows(either(*FIT, "--apply", "new.csv", "--report", "report.html"))
    assert ["Wilks", "0.0234", "199.15", "8,", "288", "<0.0001"] in out
    assert ["Leave-one-out", "150", "98.0%", "33.3%", "0.970"] in out
    assert ["versicolor", "0", "48", "2", "96.0%"] in out
    assert ["1", "setosa", "1.0000", "0.0000", "0.0000"] in out
    assert "versicolor" in Path("report.html").read_text()


def test_a_label_that_looks_like_a_formula_is_shown_as_typed(wilks):
    Path("signs.csv").write_text("x,y\n1.5,+\n2.5,+\n7.5,=a\n8.5,=a\n")
    out = rows(wilks("fit", "signs.csv", "--target", "y", "--apply", "signs.csv").partition("Classes")[2])
    assert [row[1] for row in out if row] == ["label", "+", "+", "=a", "=a"]


def test_the_database_and_a_service_print_alike(wilks, server):
    here, there = (
        wilks(*FIT, "--selection", "stepwise", "--compare", "--apply", "new.csv", *url).splitlines()
        for url in ([], ["--url", server.url])
    )
    assert "Selection" in here
    assert here[1:] == there[1:]
    assert server.client.get(f"/v1/models/{there[0].split()[1]}").status_code == 200


def test_json_is_what_the_service_gives(either, api):
    flags = ["--priors", "equal", "--costs", '{"setosa": {"virginica": 3}}', "--cross-validation"]
    flags += ["--exclude", "Sepal.Width", "--exclude", "Sepal.Length", "--include", "scores"]
    found = json.loads(either(*FIT, *flags, "--apply", "new.csv", "--json"))
    options = {"priors": "equal", "costs": {"setosa": {"virginica": 3}}, "cross_validation": True}
    model = api.fit(IRIS, target="Species", exclude=["Sepal.Width", "Sepal.Length"], **options)
    for name in ("options", "sample", "global_test", "validation"):
        assert found["model"][name] == model[name]
    expected = api.classify(model, NEW, include="scores")
    assert found["classification"] == expected | {"model_id": found["model"]["id"]}


def test_classes_go_to_a_pipe_or_a_file(either):
    model = either.fit()
    piped = either("classify", model, "new.csv")
    assert piped.startswith("label,p_setosa,p_versicolor,p_virginica,problem\nsetosa,")
    assert either("classify", model, "new.csv", "-o", "classes.csv") == ""
    assert Path("classes.csv").read_text() == "\ufeff" + piped
    either("classify", model, "new.csv", "-o", "classes.json")
    assert Path("classes.json").read_text() == either("classify", model, "new.csv", "--json")
    labels = json.loads(Path("classes.json").read_text())["labels"]
    assert labels == [row["label"] for row in csv.DictReader(piped.splitlines())]


def test_evaluate_lists_the_wrong_rows_from_1(either):
    model = either.fit()
    out = rows(either("evaluate", model, "iris.csv"))
    assert ["150", "98.0%", "33.3%", "0.970"] in out
    assert ["71", "versicolor", "virginica", "0.7468"] in out
    assert json.loads(either("evaluate", model, "iris.csv", "--json"))["accuracy"] == 0.98


def test_a_model_is_listed_shown_exported_deleted_and_imported(either):
    fitted = either(*FIT)
    model = fitted.split()[1]
    assert either("models", "show", model) == fitted
    assert model in either("models", "list")
    either("models", "export", model, "-o", "model.json")
    either("models", "delete", model)
    assert "There is no model" in either.refusal("models", "show", model)
    copy = either("models", "import", "model.json").strip()
    assert either("models", "show", copy) == fitted.replace(model, copy)
    listed = [brief["id"] for brief in json.loads(either("models", "list", "--json"))]
    assert copy in listed
    assert model not in listed


def test_a_key_comes_from_a_flag_or_the_environment(wilks, tmp_path, monkeypatch):
    with Server(tmp_path / "keyed", api_keys="ann:secret") as server:
        listing = ("models", "list", "--url", server.url)
        assert "WILKS_KEY" in wilks.refusal(*listing)
        assert wilks(*listing, "--key", "secret") == "There are no models.\n"
        monkeypatch.setenv("WILKS_KEY", "secret")
        assert wilks(*listing, "--json") == "[]\n"


@pytest.mark.parametrize(
    ("command", "kind"), [("fit", FitOptions), ("classify", ClassifyOptions), ("evaluate", EvaluateOptions)]
)
def test_every_option_has_a_flag(wilks, command, kind):
    flags = re.findall(r"^  --([a-z-]+)", wilks(command, "--help"), re.MULTILINE)
    assert {name.replace("_", "-") for name in kind.model_fields} <= set(flags)


@pytest.mark.parametrize(
    ("table", "target", "advice"),
    [
        (IRIS.replace(b"setosa", b"Setosa", 1), "Species", "--label-case=fold"),
        (IRIS.replace(b"setosa", b"s\xe9tosa"), "Species", "--encoding=cp1252"),
        (IRIS.partition(b"\n")[2], "V5", "--header=false"),
        (
            re.sub(b"versicolor", b"EU", IRIS).replace(b"setosa", b"NA").replace(b"virginica", b"AS"),
            "Species",
            "--missing-values=",
        ),
    ],
    ids=["case", "encoding", "header", "empty value"],
)
def test_the_advice_of_a_refusal_can_be_typed_as_it_stands(either, table, target, advice):
    Path("odd.csv").write_bytes(table)
    fit = ("fit", "odd.csv", "--target", target)
    assert advice in either.refusal(*fit).replace(",", " ").split()
    assert len(json.loads(either(*fit, advice, "--json"))["sample"]["groups"]) == 3


def test_users_names_are_not_taken_for_options(wilks):
    Path("odd.csv").write_text("label_case,in exclude,it's id_column\n1,2,a\n")
    line = wilks.refusal("fit", "odd.csv")
    assert "--target=NAME" in line
    assert """'label_case', 'in exclude', "it's id_column\"""" in line
    assert "--alpha: Input should be" in wilks.refusal(*FIT, "--alpha", "2")


def test_markup_and_escape_sequences_stay_text(wilks):
    odd = IRIS.replace(b"setosa", b"[/bold]:smile:").replace(b"virginica", "\x1b[2J\x9b\u202ex".encode())
    Path("odd.csv").write_bytes(odd.replace(b"Sepal.Width", b"\x1b]0;[red]\x07"))
    out = wilks("fit", "odd.csv", "--target", "Species", "--apply", "odd.csv")
    out += wilks("evaluate", out.split()[1], "odd.csv") + wilks.refusal("fit", "\x1b[2J\n.csv")
    assert "[/bold]:smile:" in out
    assert r"\u001b[2J\u009b\u202ex" in out
    assert r"\u001b]0;[red]\u0007" in out
    assert out.replace("\n", "").isprintable()


def test_a_long_table_of_classes_says_that_it_is_cut(wilks):
    out = wilks(*FIT, "--apply", "iris.csv")
    assert rows(out)[-3][:2] == ["100", "versicolor"]
    assert "--output" in out.splitlines()[-1]


def test_parts_need_no_cluster(wilks):
    header, *lines = IRIS.splitlines(keepends=True)
    for number, start in ((1, 0), (2, 50), (10, 100)):
        Path(f"part-{number}.csv").write_bytes(b"".join([header, *lines[start : start + 50]]))
    Path("part-0.csv").touch()
    whole, model = wilks(*FIT), wilks.fit("part-*.csv", "--target", "Species")
    assert wilks("models", "show", model).splitlines()[1:] == whole.splitlines()[1:]
    joined, alone = (
        [row[:1] + [round(float(p), 9) for p in row[1:4]] for row in list(csv.reader(out.splitlines()))[1:]]
        for out in (wilks("classify", model, name) for name in ("part-*.csv", "iris.csv"))
    )
    assert joined == alone
    replies = wilks("classify", model, "part-*.csv", "--json").splitlines()
    assert [json.loads(reply)["labels"][0] for reply in replies] == ["setosa", "versicolor", "virginica"]


def test_parts_with_and_without_ids_are_not_joined(wilks):
    Path("named.csv").write_text("id,x,y\n" + "".join(f"r{i},{i % 7}.5,{i % 2}\n" for i in range(30)))
    Path("bare.csv").write_text("x\n1.5\n")
    model = wilks.fit("named.csv", "--target", "y")
    assert "bare.csv: Some parts" in wilks.refusal(
        "classify", model, "named.csv", "bare.csv", "-o", "out.csv"
    )
    assert not Path("out.csv").exists()
