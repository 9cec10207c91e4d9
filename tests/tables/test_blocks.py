"""A result depends neither on how the bytes arrive nor on where the blocks are cut."""

import csv
import gzip
import io
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.samples import cases, comma, group_means, posteriors, text, with_cell, with_column
from wilks.errors import WilksError

MANY = cases(600)
"""More rows than the reader looks at to make its plan."""


@pytest.fixture(params=[1500, 4_000_000])
def reader(request, in_blocks):
    return in_blocks(request.param)


def means_of(model):
    moments = model.analysis.moments
    return moments.origin + moments.means


def refusal(reader, table, **options):
    with pytest.raises(WilksError) as caught:
        reader.fit(table, **options)
    return caught.value


@pytest.mark.parametrize(
    ("row", "code"), [([1.5, "oops", "a", 1], "invalid_value"), ([1.5], "malformed_table")]
)
def test_a_late_fault_has_its_true_line(reader, row, code):
    table = (
        "Title\r\n"
        + with_column("id", ['"two\nlines"', 7], rows=MANY, end="\r\n")
        + "\r\n"
        + text([row], None)
    )
    found = refusal(reader, table)
    assert (found.code, found.line) == (code, 2 + 900 + 2)


def test_the_first_of_two_faults_is_reported(reader):
    assert refusal(reader, text(with_cell(590, 0, "late", with_cell(300, 1, "early", MANY)))).line == 302


def test_a_late_level_and_a_late_group(reader):
    model = reader.fit(with_column("z", "uvw", rows=MANY) + "0.5,5000,0,a\n1.5,5100,a,a\n")
    assert model.analysis.design.names == ["x", "y", "z=u", "z=v", "z=w"]
    rows = [[x, y, *(i % 3 == j for j in range(3)), group] for i, (x, y, group) in enumerate(MANY)]
    expected = group_means([*rows, [0.5, 5000, 0, 0, 0, "0"], [1.5, 5100, 0, 0, 0, "a"]])
    assert means_of(model) == pytest.approx(expected)


def test_a_late_decimal_comma_makes_thousands_of_the_earlier_points(reader):
    rows = [[round(y), group] for _, y, group in MANY]
    written = [[f"{y:_}".replace("_", "."), group] for y, group in rows]
    table = text([*written, ["5000,5", "a"]], ["y", "group"], ";")
    rows.append([5000.5, "a"])
    model = reader.fit(table)
    assert means_of(model) == pytest.approx(group_means(rows))
    expected = posteriors(rows, [row[:1] for row in rows])
    assert np.array(reader.classify(model, table)["probabilities"]) == pytest.approx(expected)


def test_a_late_point_among_decimal_commas_is_refused(reader):
    assert refusal(reader, text(MANY, delimiter=";", number=comma) + "1.5;5000;a\n").line == 602


@pytest.mark.parametrize("name", ["id", "case"])
def test_a_late_fraction_makes_a_predictor_of_a_counter(reader, name):
    assert reader.fit(with_column(name, range(600), rows=MANY)).predictors == ["x", "y"]
    counter = [*range(599), 1.5]
    model = reader.fit(with_column(name, counter, rows=MANY))
    rows = [[x, y, own, group] for (x, y, group), own in zip(MANY, counter, strict=True)]
    assert means_of(model) == pytest.approx(group_means(rows))


@pytest.mark.parametrize(("late", "variable"), [([1, 2, 4], "z"), ("uvu", "z=v")])
def test_a_column_may_be_empty_at_first(reader, late, variable):
    model = reader.fit(with_column("z", [""] * 450 + list(late) * 50, rows=MANY))
    assert model.analysis.design.names == ["x", "y", variable]
    assert model.document.source.rows_incomplete == 450


def test_most_cells_decide_a_column_not_the_first(reader):
    assert refusal(reader, with_column("z", ["none"] * 280 + [1, 2] * 160, rows=MANY)).line == 2
    model = reader.fit(with_column("z", [1, 2] * 140 + ["none"] * 320, rows=MANY))
    assert model.analysis.design.names[2:] == ["z=2", "z=none"]


def test_a_level_that_comes_after_thousands_of_rows(reader):
    table = (
        text([[i % 7, "uv"[i % 3 > 0], "ab"[i % 2]] for i in range(2100)], ["x", "z", "group"]) + "1,w,a\n"
    )
    assert reader.fit(table).analysis.design.names == ["x", "z=v", "z=w"]


def test_means_fill_the_gaps_of_every_block(reader):
    mean = np.mean([row[0] for i, row in enumerate(MANY) if i % 7])
    gapped, filled = (
        [[x if i % 7 else gap, y, g] for i, (x, y, g) in enumerate(MANY)] for gap in ("NA", mean)
    )
    assert means_of(reader.fit(text(gapped), missing="mean")) == pytest.approx(group_means(filled))


def test_a_unit_in_a_block_of_its_own_is_still_a_stray(in_blocks):
    reader = in_blocks(1)
    reply = reader.classify(reader.fit(text()), text([*MANY[:5], [1.5, "12 months", "a"]]))
    assert [own["row"] for own in reply["problems"]] == [5]


LEVELS = ["north", "St. Gallen", 'the "old" town', "a,b;c|d", "two\nlines", "Zürich €"]


@st.composite
def tables(draw):
    """Rows of numbers, a level and a group, with None in some."""
    rng = random.Random(draw(st.integers(0, 1000)))
    n, width = draw(st.sampled_from([24, 45, 300])), draw(st.integers(1, 3))
    levels = sorted(draw(st.lists(st.sampled_from(LEVELS), min_size=2, max_size=3, unique=True)))
    scales = [rng.choice([1, 3000]) for _ in range(width)]
    rows = [
        [
            *(round(scale * rng.gauss(i % 2, 1), 2) for scale in scales),
            levels[i // 2 % len(levels)],
            "ab"[i % 2],
        ]
        for i in range(n)
    ]
    for i in draw(st.lists(st.integers(12, n - 1), max_size=3)):
        rows[i][rng.randrange(width + 1)] = None
    return rows, levels


@st.composite
def saved(draw, rows):
    delimiter, mark = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    thousands = draw(st.sampled_from(["", "", " ", "." if mark == "," else ","]))
    suffix, gap = (
        draw(st.sampled_from(["", "", " €"])),
        draw(st.sampled_from(["NA", "?", "." if delimiter == " " else ""])),
    )
    trailing = [""] * draw(st.integers(0, 2 * (delimiter != " ")))
    with_ids, blank_every = draw(st.booleans()), draw(st.sampled_from([7, 1000]))

    def cell(value):
        if isinstance(value, float):
            return f"{value:_.2f}".replace(".", mark).replace("_", thousands) + suffix
        return value or gap

    file = io.StringIO()
    end, quoting = (
        draw(st.sampled_from(["\n", "\r\n", "\r"])),
        draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=quoting)
    file.write(draw(st.sampled_from(["", "Survey of 2026, final\n\n", f"sep={delimiter}\n"])))
    writer.writerow(
        ["id"] * with_ids + [f"x{j}" for j in range(len(rows[0]) - 2)] + ["z", "group", *trailing]
    )
    for i, row in enumerate(rows, 1):
        writer.writerow([i] * with_ids + [*map(cell, row), *trailing])
        file.write("\n" * (i % blank_every == 0))
    content = file.getvalue().replace("\n", end).removesuffix(draw(st.sampled_from(["", end])))
    data = content.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))
    return draw(st.sampled_from([bytes, bytes, gzip.compress]))(data)


@settings(max_examples=50)
@given(tables(), st.data())
def test_any_dialect_cut_anywhere_gives_the_clean_result(in_blocks, table, data):
    rows, levels = table
    reader = in_blocks(len(rows) * data.draw(st.sampled_from([2, 9, 1000])))
    cuts = st.lists(st.integers(0, 30_000), max_size=20)
    complete = [
        [*row[:-2], *(row[-2] == level for level in levels[1:]), row[-1]] for row in rows if None not in row
    ]
    model = reader.fit(data.draw(saved(rows)), data.draw(cuts))
    assert model.document.source.rows_read == len(rows)
    assert means_of(model) == pytest.approx(group_means(complete))
    found = reader.classify(model, data.draw(saved(rows)), data.draw(cuts))["probabilities"]
    assert [own is None for own in found] == [None in row for row in rows]
    expected = posteriors(complete, [row[:-1] for row in complete])
    assert np.array(list(filter(None, found))) == pytest.approx(expected)
