"""Users' text, made fit for a page."""

import re
from collections.abc import Sequence
from itertools import accumulate, takewhile
from unicodedata import east_asian_width

# Controls, line separators, overrides of the writing direction, and what XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """As typed, but with an escape such as \\x07 for each character that would act instead of show."""
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def letters(text: str) -> int:
    """Its width, where a Chinese, Japanese or Korean character counts twice."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def shortened(text: str, width: int) -> str:
    """Visible, and at most `width` letters wide. The middle goes, since names often differ at the end."""
    text = visible(text if len(text) <= 2 * width else text[:width] + text[-width:])
    widths = list(map(letters, text))
    if sum(widths) <= width:
        return text
    tail_width = width // 3
    head = sum(total < width - tail_width for total in accumulate(widths))
    tail = sum(total <= tail_width for total in accumulate(reversed(widths)))
    return f"{text[:head]}…{text[len(text) - tail :]}"


def _shared_start(names: list[str]) -> int:
    """How many characters."""
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))))


def distinct(names: Sequence[str], width: int) -> list[str]:
    """Shortened. Those that would become equal keep the part where they differ, or else get a number."""
    alike: dict[str, list[str]] = {}
    for name in sorted(set(names)):
        alike.setdefault(shortened(name, width), []).append(name)
    short = {}
    for text, twins in alike.items():
        if len(twins) == 1:
            short[twins[0]] = text
            continue
        start, end = _shared_start(twins), _shared_start([name[::-1] for name in twins])
        parts = [name[start : len(name) - end] + "…" * (end > 0) for name in twins]
        apart = [f"{shortened(twins[0][:start], width // 2)}{shortened(part, width // 2)}" for part in parts]
        if len(set(apart)) < len(twins):
            apart = [f"{shortened(text, width - 5)} ({place + 1})" for place in range(len(twins))]
        short.update(zip(twins, apart, strict=True))
    return [short[name] for name in names]
