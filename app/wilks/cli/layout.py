"""Paragraphs and tables for the terminal. All their text is made inert here."""

import shutil
import textwrap
from collections.abc import Collection, Iterable, Sequence

from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from wilks.cli.terminal import inert, is_watched, say

_WIDEST_CELL = 70
_WIDEST_PARAGRAPH = 110
# A table takes the room it needs: squeezed to fit the terminal, it would lose digits.
_ROOM = 10_000


def paragraph(text: str) -> None:
    width = min(shutil.get_terminal_size((_WIDEST_PARAGRAPH, 24)).columns, _WIDEST_PARAGRAPH)
    say(textwrap.fill(inert(text), width, break_long_words=False, break_on_hyphens=False) + "\n")


def table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], words: Collection[int] = (0,)
) -> None:
    """The columns `words` are set flush left, and the others flush right. A blank line follows."""
    grid = Table(box=None, padding=(0, 0, 0, 2))
    for j, name in enumerate(header):
        justify: JustifyMethod = "left" if j in words else "right"
        grid.add_column(Text(inert(name)), justify=justify, max_width=_WIDEST_CELL, overflow="fold")
    for row in rows:
        grid.add_row(*(Text(inert(str(cell))) for cell in row))
    console = Console(width=_ROOM, force_terminal=is_watched())
    with console.capture() as captured:
        console.print(Text(inert(title), "bold"), grid)
    say("".join(line.rstrip() + "\n" for line in captured.get().splitlines()) + "\n")
