from hypothesis import given
from hypothesis import strategies as st

from wilks.report.text import distinct, letters, shortened, visible


def test_only_characters_that_would_act_are_escaped():
    assert visible("a\x00\n\u202eb") == r"a\x00\n\u202eb"
    assert visible("می\u200cخواهم é $\\x$") == "می\u200cخواهم é $\\x$"


def test_a_long_name_keeps_both_ends():
    assert shortened("present_employment_since=A74", 18) == "present_emp…ce=A74"


@given(st.text() | st.text("山a\x07", min_size=20), st.integers(10, 40))
def test_a_shortened_name_fits(name, width):
    assert letters(shortened(name, width)) <= width


def test_names_that_differ_in_the_middle_keep_that_part():
    first, second = distinct([f"{'a' * 30} {word} {'z' * 30}" for word in ("left", "over")], 20)
    assert "left" in first
    assert "over" in second


def test_names_that_differ_in_several_places_are_numbered():
    names = [f"{'a' * 30}{x}{'m' * 30}{y}{'m' * 30}{x}{'z' * 30}" for x in "12" for y in "12"]
    assert len(set(distinct(names, 20))) == 4
