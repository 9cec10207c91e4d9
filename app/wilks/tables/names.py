"""Column names: checking a header, and finding the columns that options name."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from wilks.errors import WilksError, listed, over_limit, quoted
from wilks.settings import Settings
from wilks.tables.table import Expected


def name_key(name: str) -> str:
    """What two spellings of a name share, whatever their case and padding."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def check_width(width: int, settings: Settings) -> None:
    if width > settings.max_columns:
        remedy = "Send fewer columns, and check that each case is a row."
        raise over_limit(f"The number of columns, {width:,},", "max_columns", settings.max_columns, remedy)


def column_names(header: Sequence[str], settings: Settings) -> tuple[list[str], frozenset[int]]:
    """Trimmed names, and the positions of those that were empty and got one."""
    check_width(len(header), settings)
    names = list(map(str.strip, header))
    unnamed = frozenset(j for j, name in enumerate(names) if not name) if "" in names else frozenset()
    for j in unnamed:
        names[j] = f"Unnamed: {j}"
        while names.count(names[j]) > 1:
            names[j] += "_"
    if len(set(names)) < len(names):
        twins = [name for name, count in Counter(names).items() if count > 1]
        raise WilksError(
            "malformed_table",
            f"The header has {listed(twins)} more than once. Give each column a name of its own.",
            column=twins[0],
        )
    return names, unnamed


def names_by_position(width: int, expected: Expected, settings: Settings) -> list[str]:
    """Names for a table without a header: those of the expected layout that is as wide, else V1, V2, …"""
    check_width(width, settings)
    for layout in expected.layouts:
        if len(layout) == width:
            return list(layout)
    if expected.layouts:
        raise WilksError(
            "missing_columns",
            f"The rows have {width} values and no column names. Name the columns, or send exactly these, "
            f"in this order: {listed(expected.layouts[0])}.",
        )
    return [f"V{j + 1}" for j in range(width)]


class Names:
    """Finds columns by their exact name, else despite case and padding where only one fits."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns

    @cached_property
    def _exact(self) -> dict[str, int]:
        return dict(zip(self._columns, range(len(self._columns)), strict=True))

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        loose: dict[str, list[int]] = {}
        for j, name in enumerate(self._columns):
            loose.setdefault(name_key(name), []).append(j)
        return loose

    def get(self, name: str) -> int | None:
        if (found := self._exact.get(name)) is not None:
            return found
        alike = self._loose.get(name_key(name), [])
        if len(alike) > 1:
            raise WilksError(
                "ambiguous_input",
                f"{quoted(name)} could be any of {listed(self._columns[j] for j in alike)}. Spell it "
                "exactly.",
                column=name,
            )
        return alike[0] if alike else None

    def named(self, name: str, option: str) -> str:
        """The table's own spelling of the column that `option` names."""
        if (found := self.get(name)) is None:
            raise WilksError(
                "unknown_column",
                f"{option} names {quoted(name)}, but the table's columns are {listed(self._columns, 100)}.",
                column=name,
                option=option,
            )
        return self._columns[found]

    def all_named(self, names: Iterable[str], option: str) -> list[str]:
        """Likewise for a list, in which `a,b` is two names unless a column is called so."""
        parts = (
            part for name in names for part in ([name] if self.get(name) is not None else name.split(","))
        )
        return list(dict.fromkeys(self.named(part, option) for part in parts))

    def require(self, names: Sequence[str]) -> list[int]:
        """The positions of the columns that a model needs."""
        if names == self._columns:
            return list(range(len(names)))
        found = list(map(self.get, names))
        positions = [j for j in found if j is not None]
        if len(set(positions)) < len(names):
            own = [
                j is not None and (found.count(j) == 1 or n in self._exact)
                for n, j in zip(names, found, strict=True)
            ]
            absent = [name for name, there in zip(names, own, strict=True) if not there]
            raise WilksError(
                "missing_columns",
                f"The table lacks {listed(absent)}; its columns are {listed(self._columns)}. Add what it "
                "lacks, or fit again with that in exclude. If the table has no header, say header=false.",
                column=absent[0],
            )
        return positions
