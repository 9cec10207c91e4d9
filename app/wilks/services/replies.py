"""A classification as JSON or CSV, written block by block to temporary files."""

import io
from collections.abc import Iterator, Sequence
from typing import IO, Any, Self

import numpy as np
import orjson

from wilks.services.classifying import Classified, Classifier
from wilks.services.scoring import Notes
from wilks.stats.arrays import Floats, Indices
from wilks.tables.table import Factor
from wilks.tables.upload import CHUNK, spool
from wilks.tables.writing import Cells, csv_header, csv_rows

_READ = 4 * CHUNK


class Reply:
    """Bytes, some of them in files, of which all are written before the first is sent."""

    def __init__(self, media_type: str, parts: Sequence[bytes | IO[bytes]]) -> None:
        self.media_type, self._parts = media_type, parts
        self.size = sum(len(part) if isinstance(part, bytes) else part.seek(0, io.SEEK_END) for part in parts)

    def __iter__(self) -> Iterator[bytes]:
        for part in self._parts:
            if isinstance(part, bytes):
                yield part
            else:
                part.seek(0)
                while chunk := part.read(_READ):
                    yield chunk

    def close(self) -> None:
        for part in self._parts:
            if not isinstance(part, bytes):
                part.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    __del__ = close


class _Run:
    """Pieces with a `separator` between them: in memory while there is one, in a file once there are more."""

    def __init__(self, separator: bytes) -> None:
        self._separator = separator
        self.content: bytes | IO[bytes] = b""

    def add(self, piece: bytes) -> None:
        if not piece:
            return
        if self.content == b"":
            self.content = piece
            return
        if isinstance(self.content, bytes):
            first, self.content = self.content, spool()
            self.content.write(first)
        self.content.write(self._separator)
        self.content.write(piece)

    def abandon(self) -> None:
        if not isinstance(self.content, bytes):
            self.content.close()


def as_csv(classifier: Classifier) -> Reply:
    scorer, figures = classifier.scorer, classifier.figures
    groups = scorer.model.document.groups
    header = [] if scorer.id_column is None else [scorer.table.columns[scorer.id_column]]
    header += ["label", *(name for names in figures.values() for name in names)]
    header += ["runner_up", "problem"] if "contributions" in figures else ["problem"]

    def rows(part: Classified) -> bytes:
        columns: list[Cells] = [] if part.ids is None else [part.ids]
        columns.append(Factor(groups, part.assigned))
        for name in figures:
            columns.extend(np.atleast_2d(part.figures[name].T))
        if part.runner_up is not None:
            columns.append(Factor(groups, part.runner_up))
        return csv_rows([*columns, _messages(part.problems, part.warnings)])

    def collect(pieces: Iterator[bytes]) -> Reply:
        body = _Run(b"")
        try:
            for piece in pieces:
                body.add(piece)
        except BaseException:
            body.abandon()
            raise
        return Reply("text/csv; charset=utf-8", [csv_header(header), body.content])

    return scorer.run(lambda verdicts: rows(classifier.classify(verdicts)), collect)


def _messages(problems: Notes, warnings: Notes) -> Factor:
    codes = np.full(problems.size, -1) if problems.index is None else problems.index
    if warnings.index is not None:
        codes = np.where(warnings.index >= 0, warnings.index + len(problems.notes), codes)
    return Factor([message for _, message in problems.notes + warnings.notes], codes)


def as_json(classifier: Classifier) -> Reply:
    scorer = classifier.scorer
    model = scorer.model
    labels = [*model.document.groups, None]
    fixed: dict[str, Any] = {"model_id": model.id, "groups": model.document.groups}
    names = ["labels", *classifier.figures, "problems", "warnings"]
    if scorer.id_column is not None:
        names.insert(0, "ids")
    if "contributions" in names:
        fixed["predictors"] = model.predictors
        names.insert(-2, "runner_up")

    def named(groups: Indices) -> bytes:
        return _items([labels[k] for k in groups.tolist()])

    def fields(part: Classified) -> tuple[dict[str, bytes], Notes, Notes]:
        found = {
            name: _rows(values, part.problems.index is not None) for name, values in part.figures.items()
        }
        found["labels"] = named(part.assigned)
        if part.ids is not None:
            found["ids"] = _items(part.ids)
        if part.runner_up is not None:
            found["runner_up"] = named(part.runner_up)
        return found, part.problems, part.warnings

    def collect(pieces: Iterator[tuple[dict[str, bytes], Notes, Notes]]) -> Reply:
        runs, first = {name: _Run(b",") for name in names}, 0
        try:
            for found, problems, warnings in pieces:
                found |= {"problems": _notices(problems, first), "warnings": _notices(warnings, first)}
                for name, piece in found.items():
                    runs[name].add(piece)
                first += problems.size
        except BaseException:
            for run in runs.values():
                run.abandon()
            raise
        parts: list[bytes | IO[bytes]] = [orjson.dumps(fixed)[:-1]]
        for name, run in runs.items():
            parts += [b',"%b":[' % name.encode(), run.content, b"]"]
        return Reply("application/json", [*parts, b"}"])

    return scorer.run(lambda verdicts: fields(classifier.classify(verdicts)), collect)


def _items(values: Any) -> bytes:
    """A JSON list without its brackets."""
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def _rows(values: Floats, gaps: bool) -> bytes:
    """A row of NaN becomes one null."""
    items = _items(np.ascontiguousarray(values))
    if gaps and values.ndim == 2 and values.shape[1]:
        return items.replace(orjson.dumps([None] * values.shape[1]), b"null")
    return items


def _notices(notes: Notes, first: int) -> bytes:
    if notes.index is None:
        return b""
    return _items(
        [{"row": first + row, "code": code, "message": text} for row, code, text in notes.entries()]
    )
