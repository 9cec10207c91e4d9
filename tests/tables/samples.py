"""Small tables whose right answers are computed here, and ways to send them."""

import random
from itertools import pairwise

import numpy as np
import pytest

from wilks.tables.upload import Upload, spool


def cases(n=24, seed=0):
    """Rows of x, y and the group. x has two decimals; y is past 1,000, with one."""
    draw = random.Random(seed)
    return [
        [round(draw.gauss(i % 2, 1), 2), round(draw.gauss(5000 + 300 * (i % 2), 400), 1), "ab"[i % 2]]
        for i in range(n)
    ]


HEADER = ["x", "y", "group"]
ROWS = cases()
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def text(rows=ROWS, header=HEADER, delimiter=",", end="\n", number=str):
    lines = [header, *rows] if header else rows
    return "".join(
        delimiter.join(number(c) if isinstance(c, float) else str(c) for c in line) + end for line in lines
    )


def comma(value):
    return str(value).replace(".", ",")


def with_column(name, cells, first=False, rows=ROWS, **dialect):
    """The table with one more column, whose cells repeat if there are too few."""
    cells = list(cells)
    own = [[cells[i % len(cells)]] for i in range(len(rows))]
    joined = [more + row if first else row + more for more, row in zip(own, rows, strict=True)]
    return text(joined, [name, *HEADER] if first else [*HEADER, name], **dialect)


def with_cell(row, column, cell, rows=ROWS):
    changed = [list(own) for own in rows]
    changed[row][column] = cell
    return changed


def group_means(rows=ROWS):
    """Of rows that end in their group."""
    groups = sorted({row[-1] for row in rows})
    return np.array([np.mean([row[:-1] for row in rows if row[-1] == group], axis=0) for group in groups])


def posteriors(rows, new):
    """Linear discriminant analysis by the textbook, on rows that end in their group."""
    groups, means = sorted({row[-1] for row in rows}), group_means(rows)
    codes = [groups.index(row[-1]) for row in rows]
    residuals = np.array([row[:-1] for row in rows]) - means[codes]
    precision = np.linalg.inv(residuals.T @ residuals / (len(rows) - len(groups)))
    offsets = np.array(new)[:, None] - means
    scores = np.log(np.bincount(codes)) - np.einsum("ngi,ij,ngj->ng", offsets, precision, offsets) / 2
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


PROBABILITIES = posteriors(ROWS, [row[:-1] for row in ROWS])


def assert_means(api, model, expected):
    assert np.array(api.part(model, "scatter")["group_means"]) == pytest.approx(expected, rel=1e-9)


def assert_clean_everywhere(api, clean, table, **options):
    """`table` holds ROWS, and each route that takes rows reads them so. Gives the model fitted on it."""
    model = api.fit(table, target="group", **options)
    assert (model["sample"]["variables"], model["sample"]["rows_read"]) == (["x", "y"], len(ROWS))
    assert_means(api, model, group_means())
    assert np.array(api.classify(clean, table, **options)["probabilities"]) == pytest.approx(PROBABILITIES)
    right = np.mean(PROBABILITIES.argmax(axis=1) == np.arange(len(ROWS)) % 2)
    evaluation = api.evaluate(clean, table, **options)
    assert (evaluation["rows"], evaluation["accuracy"]) == (len(ROWS), pytest.approx(right))
    grown = api.post(clean["links"]["rows"], table, **options).json()
    assert grown["sample"]["rows_used"] == 2 * len(ROWS)
    assert_means(api, grown, group_means())
    preview = api.post("/v1/preview", table, target="group", **options).json()
    assert [column["name"] for column in preview["columns"] if column["role"] == "numeric"] == ["x", "y"]
    return model


def groups_of(model):
    return {group["label"]: group["count"] for group in model["sample"]["groups"]}


def ignored(model):
    return {left["column"]: left["reason"] for left in model["sample"]["ignored"]}


def arriving(table, cuts=(), **options):
    """An upload whose bytes come in pieces, cut at these offsets."""
    data = table.encode() if isinstance(table, str) else table
    bounds = [0, *sorted(cut % len(data) for cut in cuts), len(data)]
    pieces = (data[start:stop] for start, stop in pairwise(bounds))
    return Upload(spool(), options.items(), arriving=pieces)
