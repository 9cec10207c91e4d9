"""From a function that draws to the bytes of an image."""

import io
import re
from collections.abc import Callable
from html import escape
from threading import Lock
from typing import Any, Literal

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from wilks.report.drawing.style import INK, MUTED

_FONT = "DejaVu Sans"
# Comes with matplotlib and has a box for every character. When it is named, its use raises no warning.
_LAST_RESORT = "Last Resort High-Efficiency"
_PNG_DPI = 150
_SETTINGS: dict[Any, Any] = {
    "font.family": _FONT,
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9,
    "axes.formatter.limits": (-4, 6),
    "legend.frameon": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
}

# matplotlib's settings and caches belong to the whole process.
_lock = Lock()


def render(draw: Callable[[Figure], None], title: str, kind: Literal["svg", "png"]) -> bytes:
    """The image grows around the axes to hold their labels, so no label can squeeze a plot."""
    out = io.BytesIO()
    with _lock, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS | {"svg.hashsalt": title})
        figure = Figure()
        draw(figure)
        _find_fonts(figure)
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"] if kind == "svg" else ["Software"])
        figure.savefig(out, format=kind, dpi=_PNG_DPI, bbox_inches="tight", metadata=metadata)
    return _embeddable(out.getvalue().decode(), title).encode() if kind == "svg" else out.getvalue()


def _find_fonts(figure: Figure) -> None:
    """Adds the installed fonts that have the characters which the usual one lacks."""
    texts = figure.findobj(Text)
    usual = font_manager.get_font(font_manager.findfont(_FONT))
    missing = {c for text in texts for c in text.get_text() if not usual.get_char_index(ord(c))}
    if not missing:
        return
    families = [_FONT]
    for entry in sorted(
        font_manager.fontManager.ttflist, key=lambda e: ("Sans" not in e.name, len(e.name), e.name)
    ):
        if missing and (entry.weight, entry.style) == (400, "normal") and entry.name != _LAST_RESORT:
            try:
                font = FT2Font(entry.fname, face_index=entry.index)
            except (OSError, RuntimeError):  # Removed or damaged since matplotlib listed it.
                continue
            if covered := {c for c in missing if font.get_char_index(ord(c))}:
                families.append(entry.name)
                missing -= covered
    for text in texts:
        text.set_fontfamily([*families, _LAST_RESORT])


def _embeddable(svg: str, title: str) -> str:
    """Fit to stand in a page beside others: no prolog, no counted ids, no style for every element.

    The viewer chooses fonts and smooths images. Users' text matches no pattern here: its < is escaped.
    """
    svg = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
    svg = re.sub(r"<style.*?</style>", "", svg, count=1, flags=re.DOTALL)
    svg = re.sub(r'(<text [^>]*?)font-family: [^;"]*;? ?', r"\1", svg)
    svg = re.sub(r"(<image [^>]*?)image-rendering:[^\"]*", r"\1", svg)
    root = f"""font-family="'{_FONT}', Verdana, sans-serif" stroke-linejoin="round" role="img\""""
    return svg.replace("<svg", f'<svg {root} aria-label="{escape(title)}"', 1)
