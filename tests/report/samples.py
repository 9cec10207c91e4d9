"""Tables of every shape, and models of them."""

import csv
import io

import numpy as np

from tests.calls import IRIS
from wilks.tables.upload import Upload

AWKWARD = [
    "<script>alert(1)</script>",
    r"$\frac$",
    "_hidden",
    "山鳶尾",
    "زهرة السوسن",
    "bell\x07\u202eend",
    "ดอกไม้ 🌸",
    "A very long label that goes on " * 4 + "one" + " and on" * 9,
    "A very long label that goes on " * 4 + "two" + " and on" * 9,
]


def upload(table, **options):
    return Upload(io.BytesIO(table), list(options.items()), None)


def table(groups, variables, rows=12, gap=2.0):
    """Normal groups with `rows` each, and the target `class`. Give names, or how many."""
    labels = [f"g{k:03}" for k in range(groups)] if isinstance(groups, int) else groups
    names = [f"x{j}" for j in range(variables)] if isinstance(variables, int) else variables
    random, out = np.random.default_rng(1), io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*names, "class"])
    for label in labels:
        centre = gap * random.normal(size=len(names))
        writer.writerows([*row, label] for row in (centre + random.normal(size=(rows, len(names)))).round(3))
    return out.getvalue().encode()


def fit(service, data=IRIS, **options):
    return service.fit(upload(data, **{"target": "Species" if data is IRIS else "class"} | options))
