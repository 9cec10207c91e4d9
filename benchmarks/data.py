"""Seeded tables with the target `y`, written once into a folder."""

from pathlib import Path

import numpy as np
import polars as pl

IRIS = Path(__file__).parent.parent / "examples/iris.csv"


def frame(n: int, m: int, q: int = 3, seed: int = 0, informative: int = 30) -> pl.DataFrame:
    """Gaussian groups that overlap. Only the first `informative` variables tell them apart."""
    centres = np.random.default_rng(0).normal(scale=0.4, size=(q, m)) * (np.arange(m) < informative)
    generator = np.random.default_rng(seed + 1)
    groups = generator.integers(q, size=n)
    x = (generator.normal(size=(n, m)) + centres[groups]).round(5)
    return pl.DataFrame(x, [f"x{j}" for j in range(m)]).with_columns(
        y="g" + pl.Series(groups).cast(pl.String)
    )


def with_text(table: pl.DataFrame, columns: int = 5, levels: int = 6) -> pl.DataFrame:
    """The first columns become categories."""
    generator, names = np.random.default_rng(7), pl.Series([f"level {k}" for k in range(levels)])
    return table.with_columns(
        **{f"x{j}": names.gather(generator.integers(levels, size=len(table))) for j in range(columns)}
    )


def with_gaps(table: pl.DataFrame, share: float = 0.005) -> pl.DataFrame:
    generator = np.random.default_rng(8)
    return table.with_columns(
        table[name].set(pl.Series(generator.random(len(table)) < share), None) for name in table.columns[:-1]
    )


def stored(folder: Path, name: str, write) -> Path:
    """`write(path)` makes the file if it is not there."""
    if not (path := folder / name).exists():
        write(draft := folder / f"draft-{name}")
        draft.rename(path)
    return path


def plain_csv(folder: Path, n: int, m: int, q: int = 3) -> Path:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            for start in range(0, n, 500_000):
                frame(min(n - start, 500_000), m, q, seed=start).write_csv(file, include_header=not start)

    return stored(folder, f"{n}x{m}x{q}.csv", write)
