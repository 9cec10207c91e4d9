"""What a person does on the web page."""

from playwright.sync_api import expect


class Visitor:
    def __init__(self, page, url):
        self.page, self.faults = page, []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda note: "Content Security" in note.text and self.faults.append(note.text))
        page.on("request", lambda sent: url in sent.url or self.faults.append(sent.url))
        page.goto(url)
        self.base, self.new = page.locator("#base"), page.locator("#classify")
        self.report = page.frame_locator("iframe").locator("body")
        self.models = page.locator("#models li")
        self.classes = page.locator("#classes td.label")
        self.target = self.base.get_by_label("Target: the column")

    def choose(self, card, content, name="rows.csv"):
        card.locator("[type=file]").set_input_files(file(content, name))

    def drop(self, card, content):
        """As from a file manager."""
        carried = self.page.evaluate_handle(
            "text => { const d = new DataTransfer(); d.items.add(new File([text], 'rows.csv')); return d }",
            content.decode(),
        )
        card.locator(".drop").dispatch_event("drop", {"dataTransfer": carried})

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def try_to_fit(self, content, target):
        self.choose(self.base, content)
        self.target.select_option(target)
        self.button("Fit").click()

    def fit(self, content, target):
        self.try_to_fit(content, target)
        expect(self.new).to_be_visible()

    def download(self, name):
        with self.page.expect_download() as saved:
            self.page.get_by_role("link", name=name).click()
        return saved.value.path().read_bytes()

    def tab_to(self, control):
        control.wait_for()
        for _ in range(60):
            self.page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        raise AssertionError(f"The Tab key does not reach {control}.")

    def expect_refusal(self, control, words):
        """The control has the focus, and the refusal describes it and stands in its field."""
        field = control.locator("xpath=ancestor::div[@class='field']")
        expect(field.get_by_role("alert")).to_contain_text(words)
        expect(field.get_by_role("alert")).to_be_in_viewport()
        expect(control).to_have_accessible_description(field.get_by_role("alert").inner_text())
        expect(control).to_be_focused()


def file(content, name="rows.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": content}
