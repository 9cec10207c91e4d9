"""wilks on other shapes and formats, beside pandas and scikit-learn in this process, without HTTP."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from benchmarks import data, servers
from benchmarks.timing import duration, fit, heading, medians, row, upload


def run(folder: Path) -> None:
    heading("Table", "MB", "Fit", "Classify to CSV", "pandas + scikit-learn fit")
    with servers.wilks() as server:
        for name, path, options, read in _cases(folder):
            query = f"target=y&{options}"
            classify = partial(
                upload, f"{fit(server.url, path, query)}/classify?format=csv", path, discard=True
            )
            usual = partial(_usual_fit, read, path, "quadratic" in options)
            fitted, classified, peer = medians(
                partial(fit, server.url, path, query), classify, usual, rounds=3
            )
            ratio = f"{duration(peer)} ({peer / fitted:.1f}×)"
            row(name, f"{path.stat().st_size / 1e6:.0f}", duration(fitted), duration(classified), ratio)


def _usual_fit(read, path: Path, quadratic: bool) -> None:
    table = read(path).dropna()
    rule = QuadraticDiscriminantAnalysis() if quadratic else LinearDiscriminantAnalysis()
    rule.fit(pd.get_dummies(table.drop(columns="y"), drop_first=True), table.y)


def _cases(folder: Path) -> Iterator[tuple]:
    for n, m, q in (
        (50_000, 5, 3),
        (500_000, 5, 3),
        (5_000_000, 5, 3),
        (20_000, 1_000, 3),
        (200_000, 30, 200),
    ):
        yield f"{n:,} × {m:,}, {q} groups", data.plain_csv(folder, n, m, q), "", pd.read_csv
    plain, table = data.plain_csv(folder, 200_000, 30), data.frame(200_000, 30)
    yield "200,000 × 30", plain, "", pd.read_csv
    yield "… quadratic rule", plain, "method=quadratic", pd.read_csv
    yield "… stepwise, cross-validated", plain, "selection=stepwise", pd.read_csv
    yield "… regularized, tuned", plain, "method=regularized", pd.read_csv
    european = partial(data.with_text(table).write_csv, separator=";", decimal_comma=True)
    for name, file, write, read in (
        ("… 5 text predictors", "text.csv", data.with_text(table).write_csv, pd.read_csv),
        ("… and decimal commas", "comma.csv", european, partial(pd.read_csv, sep=";", decimal=",")),
        ("… empty cells", "gaps.csv", data.with_gaps(table).write_csv, pd.read_csv),
        ("… NA cells", "na.csv", partial(data.with_gaps(table).write_csv, null_value="NA"), pd.read_csv),
        (
            "… gzip",
            "plain.csv.gz",
            lambda path: path.write_bytes(gzip.compress(plain.read_bytes(), 6)),
            pd.read_csv,
        ),
        ("… Parquet", "plain.parquet", table.write_parquet, pd.read_parquet),
        ("50,000 × 30 JSON records", "records.json", table[:50_000].write_json, pd.read_json),
        ("… JSON Lines", "lines.jsonl", table[:50_000].write_ndjson, partial(pd.read_json, lines=True)),
        ("… xlsx", "book.xlsx", table[:50_000].write_excel, partial(pd.read_excel, engine="calamine")),
    ):
        yield name, data.stored(folder, file, write), "", read
