"""Refusals. Each has a stable code; only `wilks.api` knows which HTTP status goes with it."""

from collections.abc import Iterable


class WilksError(Exception):
    """A request that cannot be served. `detail` names the cause and the remedy."""

    def __init__(
        self,
        code: str,
        detail: str,
        line: int | None = None,
        column: str | None = None,
        option: str | None = None,
    ) -> None:
        super().__init__(code, detail, line, column, option)
        self.code = code
        self.detail = detail
        self.line = line
        self.column = column
        self.option = option
        """The option that settles the matter, where there is one."""

    def __str__(self) -> str:
        return self.detail


def over_limit(
    what: str, setting: str, limit: float, remedy: str, code: str = "limit_exceeded"
) -> WilksError:
    """The refusal for input past the limit `Settings.<setting>`."""
    return WilksError(code, f"{what} is past the limit of {limit:,} (WILKS_{setting.upper()}). {remedy}")


def quoted(text: str) -> str:
    """Users' text for a message: short, on one line, with no control characters."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Iterable[str], most: int = 30) -> str:
    """Users' names for a message, cut after `most`."""
    every = list(names)
    shown = ", ".join(map(quoted, every[:most]))
    return shown if len(every) <= most else f"{shown} and {len(every) - most} more"
