"""Users' text, made fit for a page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from unicodedata import east_asian_width

# Controls, line separators, overrides of the writing direction, and what XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """As typed, but with an escape such as \\x07 for each character that would act instead of show."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shortened(text: str, width: int = 200) -> str:
    """Visible, and at most `width` letters wide. The middle goes, since names often differ at the end."""
    text = visible(text if len(text) <= 2 * width else text[:width] + text[-width:])
    widths = [2 if east_asian_width(character) in "WF" else 1 for character in text]
    if sum(widths) <= width:
        return text
    tail_width = width // 3
    head = sum(total < width - tail_width for total in accumulate(widths))
    tail = sum(total <= tail_width for total in accumulate(reversed(widths)))
    return f"{text[:head]}…{text[len(text) - tail :]}"


def distinct(names: Sequence[str], width: int) -> list[str]:
    """Shortened, with their place in the list added to those that have become equal."""
    short = [shortened(name, width) for name in names]
    times, given = Counter(short), Counter(names)
    return [
        text if times[text] == given[name] else f"{shortened(name, width - 5)} ({place})"
        for place, (name, text) in enumerate(zip(names, short, strict=True), 1)
    ]
