"""How people write numbers and dates, applied to text cells a whole series at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl

from wilks.tables.masks import as_mask
from wilks.tables.table import Codes, Floats, Mark


class Kind(IntEnum):
    """What a cell is. Those after MISSING up to EITHER_COMMA are numbers under some decimal mark."""

    NUMBER = 0
    MISSING = 1
    POINT = 2  # A number only if the mark is a point, as 1.5 and 1,234.5 are.
    COMMA = 3
    EITHER_POINT = 4  # 1.234
    EITHER_COMMA = 5  # 1,234
    HUGE = 6
    DATE = 7
    TEXT = 8
    GARBLED = 9  # Text that is a fraction but for a few signs, as $1.5K and 1.5- are.


_CODES = r"USD|EUR|GBP|CHF|RON|PLN|CZK|HUF|SEK|NOK|DKK|JPY|CNY|INR|CAD|AUD|BRL|Rs\.?|kr\.?"
_RARER_CODES = (
    r"AED|ARS|BDT|BGN|CLP|COP|EGP|GHS|HKD|IDR|ILS|ISK|KES|KRW|KZT|LKR|MDL|MXN|MYR|NGN|NZD|PHP|PKR|RMB|RSD|"
    r"RUB|SAR|SGD|THB|TRY|TWD|UAH|VND|ZAR|Rp\.?|KSh"
)
_CURRENCY = rf"(?:[A-Z]{{0,3}}\p{{Sc}}|(?i:{_CODES})|{_RARER_CODES})"
_MEASURES = (
    "kg|g|mg|lbs?|oz|mm|cm|m|km|in|ft|mi|ml|mL|l|L|ms|s|sec|min|h|hrs?|y|yrs?|years?|months?|days?|"
    "[nµμ][mgl]|[km]?Wh?|k?V|[kMG]?Hz|[kKMG]B|[hk]?Pa|k?J|dB|cc|hp|ha|mph|rpm|ppm|psi|sqft|sqm|"
    "%|mmHg|bpm|kcal|lei|zł|Kč|Ft|m2|m²|°[CF]?|[a-zµμ]+/[a-zA-Z]+[23²³]?"
)
_KNOWN_UNIT = rf"^(?:{_CURRENCY}|{_MEASURES})$"
"""Units that count even with no space before them. Other endings, as in 3rd or 4WD, make a word."""

_SIGN = r"[-+−–]"
_DRESSED = (
    rf"^(?<open>\()?(?<sign>{_SIGN})?\s*(?:(?<prefix>{_CURRENCY}|%)\s*)?(?<inner>{_SIGN})?\s*"
    r"(?<digits>[.,]?[0-9](?:[0-9.,]|['’\s][0-9])*(?:[eE][-+]?[0-9]+)?)"
    r"(?<gap>\s*)(?<suffix>[^\s0-9()+\-.,:<>'’\"][^\s()]*)?(?<close>\))?$"
)
_BARE = r"^-?[0-9.,]+$"
_GARBLED = r"^(?:RM?|[A-Z]{3}\s)?[^\p{L}\d]{0,4}\d[\d,.]*[.,．]\d+(?:[dD][-+]\d+|[^\d]{0,7})$"
_DASH_FOR_ZERO = rf"^({_CURRENCY})\s*[-–]$|^[-–]\s*({_CURRENCY})$"
_TWO_WORD_UNIT = r"(mm|sq|cu|fl)\.? (Hg|ft|in|k?m|oz)\.?$"


def _number(decimal: str, thousands: str) -> str:
    grouped = "|".join(rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+" for mark in (thousands, "_"))
    lakhs = rf"[1-9][0-9]?(?:{thousands}[0-9]{{2}})+{thousands}[0-9]{{3}}"
    fraction = rf"(?:{decimal}[0-9]*)?"
    plain = rf"(?:[0-9]+{fraction}|{decimal}[0-9]+)(?:[eE][-+]?[0-9]+)?"
    return rf"^-?(?:{plain}|(?:{grouped}|{lakhs}){fraction})$"


_POINT_NUMBER, _COMMA_NUMBER = _number(r"\.", ","), _number(",", r"\.")
EITHER_POINT = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"

_DAY, _YEAR, _WORD = "[0-3]?[0-9]", "[12][0-9]{3}", r"[^\s0-9.,/\-]{3,}\.?"
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|"
    r"oct(?:ober)?|nov|dec|(?:sept|nov|dec)ember|mrz|mär|mai|okt|dez|ene|abr|ago|dic|ian|iu[nl]|noi)\.?"
)
_CLOCK = r"[0-2]?[0-9]:[0-5][0-9](?::[0-6][0-9](?:[.,][0-9]+)?)?"
_TIME = _CLOCK + r"\s?(?i:[ap]\.?m\.?)?\s?(?:[A-Z]{1,4}(?:[-+][0-9:]{1,5})?|[-+][0-9:]{2,5})?"
_DAYS = (
    rf"{_YEAR}(?:[-/]|\. ?){_DAY}(?:[-/]|\. ?){_DAY}\.?",
    rf"{_DAY}(?:[-/]|\. ?){_DAY}(?:[-/]|\. ?)(?:{_YEAR}|[0-9]{{2}})(?:\.| ?[гr]\.)?",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[ \-/]?(?:de )?{_WORD},?[ \-/]?(?:de )?{_YEAR}",
    rf"{_DAY}[ \-/]?{_MONTH}(?:[ \-/]?[0-9]{{2}})?",
    rf"{_DAY}-{_WORD}-[0-9]{{2}}",
    rf"{_WORD} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
    rf"{_YEAR}[ \-/]{_MONTH}[ \-/]{_DAY}|{_MONTH}[\-/]{_DAY}[\-/](?:{_YEAR}|[0-9]{{2}})",
    rf"{_MONTH} +{_DAY} {_TIME} {_YEAR}",
    rf"{_MONTH}[ \-/](?:{_YEAR}|[0-9]{{2}})",
    r"(?:19|20)[0-9]{2}[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])[-/](?:19|20)[0-9]{2}",
    rf"{_YEAR}年{_DAY}月{_DAY}日",
)
_DATE = rf"^(?:(?:{_WORD},? )?(?:{'|'.join(_DAYS)})(?:(?:[T:]|,? ){_TIME})?|{_TIME})$"


@dataclass(frozen=True)
class Spelled:
    """For each cell its value under the mark (NaN if none), its kind, and its unit or null."""

    values: Floats
    kinds: Codes
    units: pl.Series | None


def with_zeros(cells: pl.Series) -> pl.Series:
    """The accounting format writes zero as a dash beside the currency."""
    return cells.str.replace(_DASH_FOR_ZERO, "${1}${2}0")


def read_spelled(cells: pl.Series, mark: Mark | None) -> Spelled:
    """Reads trimmed cells that have a digit in them. An undecided mark is read as a point."""
    digits, units = cells, None
    percent = dates = garbled = np.zeros(len(cells), bool)
    if len(others := (~cells.str.contains(_BARE)).arg_true()):
        undressed = _undress(cells.gather(others))
        digits = cells.clone().scatter(others, undressed["digits"])
        units = (
            pl.Series(dtype=pl.String).extend_constant(None, len(cells)).scatter(others, undressed["unit"])
        )
        percent = as_mask(units == "%")
    digits = digits.str.replace(r"^([0-9]+)\.$", "$1")  # An ordinal, which says nothing of the mark.
    point, comma = as_mask(digits.str.contains(_POINT_NUMBER)), as_mask(digits.str.contains(_COMMA_NUMBER))
    if units is not None or not (point | comma).all():
        dates, garbled = as_mask(cells.str.contains(_DATE)), as_mask(cells.str.contains(_GARBLED))
    has_point, has_comma = (as_mask(digits.str.contains(sign, literal=True)) for sign in ".,")
    kinds = np.select(
        [dates, point & comma & has_point, point & comma & has_comma, point & comma, point, comma, garbled],
        [Kind.DATE, Kind.EITHER_POINT, Kind.EITHER_COMMA, Kind.NUMBER, Kind.POINT, Kind.COMMA, Kind.GARBLED],
        Kind.TEXT,
    )
    thousands, readable = (".", comma) if mark == "," else (",", point)
    plain = digits.str.replace_many([thousands, "_", mark or "."], ["", "", "."])
    values = np.where(readable & ~dates, plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)
    if units is not None:
        units = units.set(pl.Series(kinds >= Kind.DATE), None)
    return Spelled(np.where(percent, values / 100, values), kinds, units)


def _undress(cells: pl.Series) -> pl.DataFrame:
    """The signed `digits`, with _ for a space or apostrophe among them, and the `unit`; nulls for a word."""
    part = pl.col
    suffix, prefix, bracketed = part("suffix"), part("prefix"), part("open").is_not_null()
    sign, is_known = pl.coalesce("sign", "inner"), suffix.str.contains(_KNOWN_UNIT)
    sound = (
        (bracketed == part("close").is_not_null())
        & (suffix.is_null() | is_known | ~part("digits").str.ends_with("."))  # As in "1. White".
        & (pl.sum_horizontal(part("open", "sign", "inner").is_not_null()) <= 1)
        & (suffix.is_null() | (prefix.is_null() & ((part("gap") != "") | is_known)))
    )
    minus = pl.when(bracketed | (sign != "+")).then(pl.lit("-")).otherwise(pl.lit(""))
    return (
        cells.str.replace_all(r"\p{Cf}", "")  # Invisible marks, which come with text copied from the web.
        .str.replace(rf"^({_CURRENCY})\s*\(", "($1")
        .str.replace(_TWO_WORD_UNIT, "${1}${2}")
        .str.extract_groups(_DRESSED)
        .struct.unnest()
        .select(
            digits=pl.when(sound).then(minus + part("digits").str.replace_all(r"['’\s]", "_")),
            unit=pl.when(sound).then(pl.coalesce(prefix, suffix)),
        )
    )


def unit_key(unit: str) -> str:
    """What spellings of one unit share: `Years` and `year` are the same."""
    key = unit.casefold().rstrip(".")
    return key.removesuffix("s") if len(key) > 2 and "/" not in key else key


def is_currency(unit: str) -> bool:
    return bool(pl.Series([unit]).str.contains(f"^{_CURRENCY}$").item())


def are_known_units(units: Iterable[str]) -> bool:
    return bool(pl.Series(list(units)).str.contains(_KNOWN_UNIT).all())
