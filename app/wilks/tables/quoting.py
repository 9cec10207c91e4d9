"""Quotes in delimited text: where records end, and how to make every quote regular."""

import re
from functools import cache

import numpy as np

from wilks.tables.dialect import SPACES
from wilks.tables.table import Codes, Mask

_QUOTE, _NEWLINE, _SPACE, _TAB = b'"\n \t'
_TEXT_FORMULA = re.compile(rb'="([^"]*)"|"=""([^"]*)"""')
"""How exports keep Excel from reading 001 as 1."""


class StrayQuoteError(Exception):
    """A quote that opens a cell, after this many lines, is not closed at a cell's end."""

    def __init__(self, lines_before: int) -> None:
        self.lines_before = lines_before


def whole_records(data: bytes, delimiter: str) -> tuple[bytes, bytes]:
    """Splits whole lines into whole records, quoted as RFC 4180 has it, and the start of an unfinished one.

    Padding around quoted cells goes, and a cell such as `5" nail` gets quoted, so that afterwards a byte is
    inside a cell's quotes exactly when an odd number of quotes precede it.
    """
    if _QUOTE not in data:
        return data, b""
    separators = b" \t" if delimiter == SPACES else delimiter.encode()
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    borders = np.zeros(256, bool)
    borders[[*separators, _NEWLINE, _QUOTE]] = True
    # Index −1 is the newline that ends the data, as good a border as any for a quote at its start.
    regular = borders[codes[quotes[::2] - 1]].all() and borders[codes[quotes[1::2] + 1]].all()
    if not regular or (b"=" in data and b'"=""' in data):
        data = _cells_with_quotes(separators).sub(_requote, data)
    if data.count(_QUOTE) % 2 == 0:
        return data, b""
    ends = record_ends(data)
    cut = int(ends[-1]) + 1 if len(ends) else 0
    return data[:cut], data[cut:]


@cache
def _cells_with_quotes(separators: bytes) -> re.Pattern[bytes]:
    ends = re.escape(separators) + rb"\n"
    padding = b"" if separators == b" \t" else b"[" + b" \t".replace(separators, b"") + b"]*+"
    opened = rb'"(?:[^"]++|"")*+'
    return re.compile(
        rb'(?<![^%b])(?:%b(?P<quoted>%b(?:"(?=%b[%b])|\Z))%b|(?P<bare>[^%b"]*+"[^%b]*+))'
        % (ends, padding, opened, padding, ends, padding, ends, ends)
    )


def _requote(match: re.Match[bytes]) -> bytes:
    if formula := _TEXT_FORMULA.fullmatch(match[0].strip()):
        return b'"%b"' % (formula[1] or formula[2] or b"")
    if match["quoted"]:
        return match["quoted"]
    if match["bare"].lstrip().startswith(b'"') and match["bare"].count(_QUOTE) % 2:
        raise StrayQuoteError(match.string.count(_NEWLINE, 0, match.start()))
    return b'"' + match["bare"].replace(b'"', b'""') + b'"'


def unquoted(data: bytes, byte: int) -> Mask:
    """Where `byte` stands outside quotes."""
    codes = np.frombuffer(data, np.uint8)
    found: Mask = codes == byte
    return found & ~np.logical_xor.accumulate(codes == _QUOTE) if _QUOTE in data else found


def record_ends(data: bytes) -> Codes:
    return np.flatnonzero(unquoted(data, _NEWLINE))


def single_spaced(data: bytes) -> bytes:
    """Records whose cells are parted by runs of spaces and tabs, with one space between cells."""
    blank = unquoted(data, _SPACE) | unquoted(data, _TAB)
    codes = np.where(blank, _SPACE, np.frombuffer(data, np.uint8))
    keep = ~(blank & np.roll(blank, 1))
    codes, blank = codes[keep], blank[keep]
    newline = codes == _NEWLINE
    return bytes(codes[~(blank & (np.roll(newline, 1) | np.roll(newline, -1)))].data)
