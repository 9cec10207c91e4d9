import pytest
from playwright.sync_api import expect

from tests.calls import IRIS, NEW, NEW_CLASSES, Api
from tests.page.visitor import file
from tests.servers import Server

PETALS = b"Petal.Length,petal.width\n1.5,0.2\n5.6,2.1\n"


def with_column(name, cell):
    """Iris with a first column more."""
    header, *rows = IRIS.decode().splitlines()
    return "\n".join([f"{name},{header}", *(f"{cell(i)},{row}" for i, row in enumerate(rows))]).encode()


def open_model(visitor, api):
    model_id = visitor.page.locator("#model-summary").inner_text().split()[-1]
    return api.client.get(f"/v1/models/{model_id}").json()


def test_the_whole_path(visit, api):
    visitor = visit()
    visitor.drop(visitor.base, IRIS)
    expect(visitor.base.locator("tbody tr").first.locator("td")).to_have_text(
        ["5.1", "3.5", "1.4", "0.2", "setosa"]
    )
    expect(visitor.base.locator(".badge")).to_have_text(["numeric"] * 4 + ["categorical"])
    visitor.target.select_option("Species")
    expect(visitor.base.locator(".badge").last).to_have_text("target")
    visitor.base.locator("[name=method]").select_option("quadratic")
    visitor.button("Fit").click()

    expect(visitor.report).to_contain_text("0.0234")
    model = open_model(visitor, api)
    assert model["rule"]["method"] == "quadratic"
    assert visitor.download("Download the report") == api.client.get(model["links"]["report"]).content

    visitor.drop(visitor.new, NEW)
    expected = api.classify(model, NEW, include="scores")
    expect(visitor.classes).to_have_text(expected["labels"])
    figures = expected["probabilities"][2] + expected["scores"][2]
    expect(visitor.new.locator("tbody tr").nth(2).locator(".figure")).to_have_text(
        [f"{x:.4f}" for x in figures]
    )
    whole = api.post(model["links"]["classify"], NEW, include="scores", format="csv").content
    assert visitor.download("Download the classes") == whole

    entry = visitor.models.filter(has_text=model["id"])
    visitor.page.once("dialog", lambda question: question.accept())
    entry.get_by_role("button", name="Delete").click()
    expect(entry).to_have_count(0)
    expect(visitor.new).to_be_hidden()
    assert api.client.get(model["links"]["self"]).status_code == 404


def test_the_keyboard_is_enough(visit):
    visitor = visit()
    page, keyboard = visitor.page, visitor.page.keyboard

    def choose(label, content):
        with page.expect_file_chooser() as chooser:
            visitor.tab_to(page.get_by_label(label, exact=True))
            keyboard.press("Space")
        chooser.value.set_files(file(content))

    choose("Base sample", IRIS)
    visitor.tab_to(page.get_by_role("link", name="Skip the columns"))
    keyboard.press("Enter")
    expect(visitor.target).to_be_focused()
    keyboard.press("End")
    visitor.tab_to(visitor.button("Fit"))
    keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Read the report")).to_be_focused()
    choose("Rows to classify", NEW)
    expect(visitor.classes).to_have_text(NEW_CLASSES)
    visitor.tab_to(page.get_by_role("link", name="Download the classes"))
    with page.expect_download() as saved:
        keyboard.press("Enter")
    assert saved.value.suggested_filename == "rows-classes.csv"


def test_labels_stay_text_and_fit_a_phone(visit):
    labels = ["<script>alert(1)</script>", '=1+1, "so"', "<img src=x>" + "long" * 30]
    base = IRIS.replace(b"Species", b"<b>kind</b>").replace(b"setosa", labels[0].encode())
    base = base.replace(b"versicolor", b'"=1+1, ""so"""').replace(b"virginica", labels[2].encode())
    visitor = visit(width=360)
    visitor.fit(base, "<b>kind</b>")
    visitor.choose(visitor.new, NEW, "long" * 30 + ".csv")
    expect(visitor.classes).to_have_text([*labels, labels[2]])
    expect(visitor.report).to_contain_text(labels[0])
    expect(visitor.models.first).to_contain_text("<b>kind</b>")
    expect(visitor.page.locator("main").locator("script, img, b")).to_have_count(0)
    for summary in visitor.page.locator("summary").all():
        summary.click()
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360


def test_refusals_stand_beside_the_controls_that_settle_them(visit, api):
    visitor = visit()
    base = IRIS.replace(b"setosa", b"s\xe9tosa").replace(b"virginica", b"Virginica", 1)
    visitor.choose(visitor.base, base)
    visitor.expect_refusal(encoding := visitor.base.get_by_label("Encoding"), "UTF-8")
    encoding.select_option("cp1252")
    expect(visitor.base.locator("tbody")).to_contain_text("sétosa")
    visitor.button("Fit").click()
    visitor.expect_refusal(visitor.target, "holds the groups")
    visitor.target.select_option("Species")
    visitor.button("Fit").click()
    visitor.expect_refusal(case := visitor.base.get_by_label("Label case"), "'Virginica'")
    case.select_option("fold")
    visitor.page.get_by_text("More options").click()
    (alpha := visitor.base.get_by_label("Level of the tests")).fill("5")
    alpha.press("Enter")
    visitor.expect_refusal(alpha, "0.999")
    alpha.fill("0.01")
    alpha.press("Enter")
    expect(visitor.new).to_be_visible()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
    assert len(open_model(visitor, api)["sample"]["groups"]) == 3

    visitor.choose(visitor.new, NEW.replace(b"\n", b",caf\xe9\n"))
    visitor.expect_refusal(encoding := visitor.new.get_by_label("Encoding"), "UTF-8")
    encoding.select_option("cp1252")
    expect(visitor.classes).to_have_count(4)


@pytest.mark.parametrize(
    ("cell", "words", "role", "predictors"),
    [
        (lambda i: i // 50 + 0.5, "constant within every group", "Leave out", 4),
        (lambda i: i * i, "may be a row id", "Row id", 4),
        (lambda i: i * i, "may be a row id", "Predictor", 5),
    ],
)
def test_a_refusal_about_a_column_is_settled_by_its_role(visit, api, cell, words, role, predictors):
    visitor = visit()
    visitor.try_to_fit(with_column("extra", cell), "Species")
    visitor.expect_refusal(control := visitor.base.get_by_label("Role of extra"), words)
    control.select_option(label=role)
    visitor.button("Fit").click()
    expect(visitor.new).to_be_visible()
    assert len(open_model(visitor, api)["sample"]["predictors"]) == predictors


def test_a_file_that_lacks_predictors_is_offered_a_refit(visit, api):
    visitor = visit()
    visitor.fit(IRIS, "Species")
    visitor.choose(visitor.new, PETALS)
    visitor.button("Refit without Sepal.Length, Sepal.Width").click()
    expect(visitor.classes).to_have_text(["setosa", "virginica"])
    assert open_model(visitor, api)["sample"]["predictors"] == ["Petal.Length", "Petal.Width"]
    expect(visitor.base.locator(".badge").first).to_have_text("excluded")


def test_a_stored_model_classifies_but_needs_its_base_sample_to_refit(visit, api):
    model = api.fit(IRIS, target="Species")
    visitor = visit()
    visitor.models.filter(has_text=model["id"]).get_by_role("button", name="Open").click()
    expect(visitor.new).to_be_visible()
    visitor.choose(visitor.new, NEW.replace(b"5.0,", b","))
    expect(visitor.classes).to_have_text(["", *NEW_CLASSES[1:]])
    expect(visitor.new).to_contain_text("4 rows, 1 without a class")
    expect(visitor.new.locator("td.problem").first).to_contain_text("missing")
    visitor.choose(visitor.new, PETALS)
    expect(visitor.new).to_contain_text("choose the base sample above, leave out Sepal.Length, Sepal.Width")
    expect(visitor.page.get_by_role("button", name="Refit")).to_have_count(0)


def test_a_large_file_is_previewed_by_its_start_and_downloaded_whole(visit, tmp_path):
    header, _, rows = IRIS.partition(b"\n")
    large = tmp_path / "large.csv"
    large.write_bytes(header + b"\n" + rows * 1000)
    visitor = visit()
    visitor.page.evaluate(
        """() => {
          window.shares = [];
          const bar = document.querySelector("#base progress");
          new MutationObserver(() => shares.push(bar.position)).observe(bar, {attributes: true});
        }"""
    )
    network = visitor.page.context.new_cdp_session(visitor.page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 6_000_000}
    network.send("Network.emulateNetworkConditions", slow)
    with visitor.page.expect_request_finished(lambda sent: "preview" in sent.url) as preview:
        visitor.base.locator("[type=file]").set_input_files(large)
    assert int(preview.value.header_value("content-length")) < 2_100_000 < large.stat().st_size
    visitor.target.select_option("Species")
    visitor.button("Fit").click()
    expect(visitor.new).to_be_visible()
    assert any(0 < share < 1 for share in visitor.page.evaluate("shares"))
    visitor.new.locator("[type=file]").set_input_files(large)
    expect(visitor.classes).to_have_count(100)
    expect(visitor.new).to_contain_text("The first 100 rows")
    assert visitor.download("Download the classes").count(b"\n") == 150_001


def test_the_page_asks_for_a_key_and_shows_its_owner_s_models(visit, tmp_path):
    with Server(tmp_path, api_keys="ann:one,bob:two") as server:
        server.client.headers["Authorization"] = "Bearer one"
        for _ in range(21):
            Api(server.client).fit(IRIS, target="Species")
        visitor = visit(server.url)
        dialog = visitor.page.get_by_role("dialog")

        def give(key):
            dialog.get_by_label("Key", exact=True).fill(key)
            visitor.page.keyboard.press("Enter")

        give("wrong")
        expect(dialog.get_by_role("alert")).to_contain_text("does not know that key")
        give("one")
        expect(visitor.models).to_have_count(20)
        visitor.page.reload()
        visitor.button("Show older models").click()
        expect(visitor.models).to_have_count(21)
        visitor.models.last.get_by_role("button", name="Open").click()
        expect(visitor.report).to_contain_text("0.0234")

        visitor.button("Forget the key").click()
        visitor.button("Cancel").click()
        expect(visitor.page.get_by_role("alert")).to_contain_text("needs a valid key")
        visitor.choose(visitor.base, IRIS)
        give("two")
        visitor.target.select_option("Species")
        visitor.button("Fit").click()
        expect(visitor.models).to_have_count(1)
