"""Labels and levels: when two spellings are the same one, and their order."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal

from wilks.errors import WilksError, listed, quoted
from wilks.tables.style import Style
from wilks.tables.table import Factor

_FRACTION = re.compile(r"(-?(?:0|[1-9][0-9]*))([.,])([0-9]+)")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")
_CODE = re.compile(r"[A-Z]{2,}")
_REGIONS = frozenset({"EU", "EMEA", "APAC", "LATAM", "MENA", "ROW"})
_SHEET_ERROR = re.compile(r"#(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|ERROR)!|#NAME\?|Err:5\d\d")


def canonical(text: str, comma: bool = False, fold_case: bool = False) -> str:
    """Trimmed, with 1.0 as 1 and 1.50 as 1.5; 01 stays. `comma` is whether that is the decimal mark."""
    label = unicodedata.normalize("NFC", text.strip().replace("\N{NO-BREAK SPACE}", " "))
    if parts := _FRACTION.fullmatch(label):
        whole, mark, digits = parts.groups()
        # The other mark may part thousands or a list, but 1,0 and 1.00 can only be whole numbers.
        if (mark == ",") == comma or (len(digits) != 3 and (mark == "." or not digits.strip("0"))):
            label = f"{whole}.{digits}".rstrip("0").removesuffix(".")
    return label.lower() if fold_case else label


def read_labels(written: Factor, style: Style) -> Factor:
    """A column with its canonical labels, and −1 for the words that mean a missing cell."""
    index: dict[str, int] = {}
    coded = {canonical(repr(number)) for number in style.missing_numbers}
    codes = []
    for text in written.levels:
        label = canonical(text, style.mark == ",", style.fold_case)
        absent = text.strip() in style.missing or label in coded
        codes.append(-1 if absent else index.setdefault(label, len(index)))
    return Factor(list(index), written.recode(codes))


def in_order(labels: Iterable[str]) -> list[str]:
    """By value if every label is a number, else by code point."""
    ordered = sorted(labels)
    return sorted(ordered, key=Decimal) if all(map(_NUMBER.fullmatch, ordered)) else ordered


class Known:
    """Finds a model's labels or levels under the spellings that another file may have for them."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._index = {label: j for j, label in enumerate(labels)}
        self._folded: dict[str, list[int]] = {}
        for j, label in enumerate(labels):
            self._folded.setdefault(label.lower(), []).append(j)

    def find(self, text: str, fold_case: bool) -> int | None:
        if (found := self._index.get(text)) is not None:
            return found
        for comma in (False, True):
            if (found := self._index.get(canonical(text, comma))) is not None:
                return found
        return self._despite_case(text) if fold_case else self.find_truth(text)

    def find_truth(self, text: str) -> int | None:
        """Each program has its own case for true and false."""
        return self._despite_case(text) if text.strip().lower() in ("true", "false") else None

    def _despite_case(self, text: str) -> int | None:
        alike = self._folded.get(canonical(text, fold_case=True), [])
        return alike[0] if len(alike) == 1 else None

    def case_hint(self, text: str) -> str:
        """A remedy for a label that is unknown only by its case."""
        return (
            " If case does not matter, say label_case=fold." if text.strip().lower() in self._folded else ""
        )


def check_distinct(column: str, labels: Collection[str], folded: bool) -> None:
    """Refuses labels that are nearly the same: they may be typing, or genotypes."""
    if not folded and (alike := _alike(labels, str.lower)):
        how, remedy = "letter case", "Say label_case=fold"
    elif alike := _alike(labels, _skeleton):
        how, remedy = "case, spaces, invisible or wide characters, or a final stop", "Write them alike"
    else:
        return
    raise WilksError(
        "ambiguous_input",
        f"Column {quoted(column)} has values that differ only in {how}: {listed(alike)}. "
        f"{remedy} if they mean the same, or say label_case=keep if they do not.",
        column=column,
        option="label_case",
    )


def _alike(labels: Iterable[str], key: Callable[[str], str]) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for label in labels:
        spellings.setdefault(key(label), []).append(label)
    return [label for same in spellings.values() if len(same) > 1 for label in same]


def _skeleton(label: str) -> str:
    words = unicodedata.normalize("NFKC", label).lower().split()
    visible = "".join(sign for sign in " ".join(words) if unicodedata.category(sign) not in ("Cc", "Cf"))
    return visible.removesuffix(".")


def check_no_errors(column: str, labels: Iterable[str]) -> None:
    if errors := list(filter(_SHEET_ERROR.fullmatch, labels)):
        raise WilksError(
            "invalid_value",
            f"Column {quoted(column)} has the spreadsheet error {listed(errors)}. Correct those cells, or "
            "list it in missing_values.",
            column=column,
            option="missing_values",
        )


def check_na(column: str, labels: Collection[str]) -> None:
    """Refuses a column that has NA among codes like it."""
    codes = sorted(filter(_CODE.fullmatch, labels))
    if 2 * len(codes) > len(labels) or not _REGIONS.isdisjoint(codes):
        raise WilksError(
            "ambiguous_input",
            f"Column {quoted(column)} has NA among codes such as {listed(codes[:3])}, so it may be "
            "a code too, as for North America. Say missing_values=NA if it means missing, or "
            "missing_values= (empty) if it is a code.",
            column=column,
            option="missing_values",
        )
