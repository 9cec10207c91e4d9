"""A report as its reader meets it."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree


class Page(HTMLParser):
    """`tables` by title, as rows of cells; `captions` by plot; every element in `tags`; the `text`."""

    def __init__(self, html):
        super().__init__()
        self.tables, self.captions, self.tags, self.text = {}, {}, [], ""
        self.feed(html.replace("\u00a0", " "))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("h3", "th", "td", "figcaption", "dl"):
            self._start = len(self.text)
        elif tag == "tr":
            self._rows.append([])
        elif tag == "figure":
            self._plot = dict(attributes)["id"].removeprefix("plot-")

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        if tag == "h3":
            self._rows = self.tables[self.text[self._start :]] = []
        elif tag in ("th", "td"):
            self._rows[-1].append(self.text[self._start :])
        elif tag == "figcaption":
            self.captions[self._plot] = self.text[self._start :]
        elif tag == "dl":
            self.verdict = re.sub(r"\s+", " ", self.text[self._start :])


def texts(svg):
    """Fails unless it is well-formed."""
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]
