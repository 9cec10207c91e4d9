"""pandas and polars frames as Parquet, which keeps every bit of a number and every row of gaps."""

from collections.abc import Mapping
from typing import IO, Any

from wilks.client.values import text


def is_frame(table: object) -> bool:
    return hasattr(table, "write_parquet") or hasattr(table, "to_parquet")


def write_frame(frame: Any, file: IO[bytes], options: Mapping[str, Any]) -> str | None:
    """Gives the name of the column that a pandas index became, if that is to be the id."""
    if hasattr(frame, "write_parquet"):
        frame.write_parquet(file)
        return None
    frame = frame.set_axis([text(name) for name in frame.columns], axis="columns")
    name = "/".join(text(level) for level in frame.index.names if level is not None)
    is_id = "id_column" not in options and name not in (options.get("target"), options.get("frequency"))
    if name and name not in frame.columns and (is_id or _mentions(options, name)):
        index = frame.index
        frame.insert(0, name, index if index.nlevels == 1 else ["/".join(map(text, row)) for row in index])
    frame = frame.reset_index(drop=True)
    for j, dtype in enumerate(frame.dtypes):
        # Parquet has no type for mixed objects, or for the intervals of `cut`.
        if dtype.kind not in "biufmM" and dtype.name not in ("str", "string"):
            frame.isetitem(j, frame.iloc[:, j].astype(object).map(text, na_action="ignore"))
    frame.to_parquet(file, index=False)
    return name if name and is_id else None


def _mentions(options: Mapping[str, Any], name: str) -> bool:
    return any(name in value if isinstance(value, list) else name == value for value in options.values())
