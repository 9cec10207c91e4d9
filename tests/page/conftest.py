import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.page.visitor import Visitor

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running while it is open, so it must not outlive a module."""
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if "CI" in os.environ else pytest.skip)("The page's tests need chromium on PATH.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, server):
    """Opens the page. A script error, a breach of its policy or a request to elsewhere fails the test."""
    visitors = []

    def opened(url=server.url, width=1200):
        visitors.append(Visitor(browser.new_page(viewport={"width": width, "height": 800}), url))
        return visitors[-1]

    yield opened
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
