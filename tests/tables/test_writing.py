"""The CSV replies."""

import csv
import io

import numpy as np
import pytest

from tests.tables.samples import PROBABILITIES, ROWS, text


def written(api, ids, labels, name="id"):
    """The reply's bytes and rows, for the sample table under these ids and labels."""
    rows = [
        {name: ids[i % len(ids)], "x": x, "y": y, "group": labels[i % 2]} for i, (x, y, _) in enumerate(ROWS)
    ]
    model = api.fit(rows, target="group", id_column=name)
    content = api.post(model["links"]["classify"], rows, format="csv").content
    return content, list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_formulas_stay_text(api):
    ids = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "＝1"]
    _, (header, *rows) = written(api, ids, ["=a", "=b"], name="=id")
    assert header == ["'=id", "label", "p_=a", "p_=b", "problem"]
    assert [row[0] for row in rows[:5]] == ["'" + own for own in ids]
    assert {row[1] for row in rows} == {"'=a", "'=b"}


def test_negative_numbers_stay_numbers(api):
    _, (_, *rows) = written(api, ["-5", "-1.5e-3"], ["-1", "1"])
    assert [row[0] for row in rows[:2]] == ["-5", "-1.5e-3"]
    assert [row[1] for row in rows] == [["-1", "1"][k] for k in PROBABILITIES.argmax(axis=1)]
    assert np.array([row[2:4] for row in rows], float) == pytest.approx(PROBABILITIES)


def test_accents_and_delimiters_survive(api):
    content, (_, *rows) = written(api, ['Zoë, "Z"\nB'], ["bună", "rău"])
    assert content.startswith(b"\xef\xbb\xbfid,label,")
    assert rows[0][0] == 'Zoë, "Z"\nB'
    assert {row[1] for row in rows} == {"bună", "rău"}


def test_a_row_with_a_problem_has_empty_cells(api, clean):
    reply = api.post(clean["links"]["classify"], text([["", 1.5, "a"]]), format="csv")
    assert reply.text.splitlines()[1] == ",,,Column 'x': the value is missing."
