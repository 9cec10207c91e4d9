"""A classification as JSON or CSV, written block by block to temporary files."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any, Literal, Self, cast

import numpy as np
import orjson

from wilks.schemas.options import ClassifyOptions
from wilks.services.classifying import Classified, Classifier
from wilks.services.fitted import Fitted
from wilks.services.notes import Notes
from wilks.services.scoring import Scorer, Verdicts
from wilks.settings import Settings
from wilks.stats.arrays import Floats
from wilks.tables.table import Factor, Table
from wilks.tables.upload import CHUNK, spool
from wilks.tables.writing import Cells, csv_header, csv_rows

_READ = 4 * CHUNK


class Reply:
    """Bytes, some of them in files, of which all are written before the first is sent."""

    def __init__(self, media_type: str, parts: Sequence[bytes | IO[bytes]]) -> None:
        self.media_type, self._parts = media_type, parts
        self._files = [part for part in parts if not isinstance(part, bytes)]

    @property
    def size(self) -> int:
        return sum(len(p) if isinstance(p, bytes) else p.seek(0, io.SEEK_END) for p in self._parts)

    def in_memory(self) -> bytes | None:
        """The whole reply, unless part of it is in a file."""
        return None if self._files else b"".join(cast("Sequence[bytes]", self._parts))

    def __iter__(self) -> Iterator[bytes]:
        for part in self._parts:
            if isinstance(part, bytes):
                yield part
            else:
                part.seek(0)
                while chunk := part.read(_READ):
                    yield chunk

    def close(self) -> None:
        for file in self._files:
            file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    __del__ = close


def _joined(blocks: Iterator[Sequence[bytes]], width: int, separator: bytes) -> Sequence[bytes | IO[bytes]]:
    """Each block has a piece of each of `width` runs. Those of several blocks are joined in files."""
    first = next(blocks, None) or [b""] * width
    if (second := next(blocks, None)) is None:
        return first
    with ExitStack() as on_failure:
        files = [on_failure.enter_context(spool()) for _ in range(width)]
        for pieces in chain([first, second], blocks):
            for file, piece in zip(files, pieces, strict=True):
                if piece and file.tell():
                    file.write(separator)
                file.write(piece)
        on_failure.pop_all()
    return files


def reply(
    model: Fitted,
    table: Table,
    options: ClassifyOptions,
    settings: Settings,
    form: Literal["json", "csv"] = "json",
) -> Reply:
    """The table's classes, in this `form` unless the option `format` names one."""
    write = _as_csv if (options.format or form) == "csv" else _as_json
    return write(Classifier(Scorer(model, table, options, settings), options))


def _as_csv(classifier: Classifier) -> Reply:
    scorer, figures = classifier.scorer, classifier.figures
    groups = scorer.model.document.groups
    header = [] if scorer.id_column is None else [scorer.table.columns[scorer.id_column]]
    axes = min(len(scorer.model.analysis.design), len(groups) - 1)
    titles = {
        "probabilities": [f"p_{label}" for label in groups],
        "scores": [f"score_{k + 1}" for k in range(axes)],
        "distances": [f"distance_{label}" for label in groups],
        "typicality": ["typicality"],
        "contributions": [f"contribution_{name}" for name in scorer.model.predictors],
    }
    header += ["label", *(title for name in figures for title in titles[name])]
    header += ["runner_up", "problem"] if "contributions" in figures else ["problem"]

    def rows(part: Classified) -> bytes:
        columns: list[Cells] = [] if part.ids is None else [part.ids]
        columns.append(Factor(groups, part.assigned))
        for name in figures:
            columns.extend(np.atleast_2d(part.figures[name].T))
        if part.runner_up is not None:
            columns.append(Factor(groups, part.runner_up))
        return csv_rows([*columns, _messages(part.problems, part.warnings)])

    def collect(blocks: Iterator[list[bytes]]) -> Reply:
        return Reply("text/csv; charset=utf-8", [csv_header(header), *_joined(blocks, 1, b"")])

    return scorer.run(lambda verdicts: [rows(classifier.classify(verdicts))], collect)


def _messages(problems: Notes, warnings: Notes) -> Factor:
    codes = np.full(problems.size, -1) if problems.index is None else problems.index
    if warnings.index is not None:
        codes = np.where(warnings.index >= 0, warnings.index + len(problems.notes), codes)
    return Factor([message for _, message in problems.notes + warnings.notes], codes)


def _as_json(classifier: Classifier) -> Reply:
    scorer, figures = classifier.scorer, classifier.figures
    model = scorer.model
    labels = [*model.document.groups, None]
    fixed: dict[str, Any] = {"model_id": model.id, "groups": model.document.groups}
    names = [*(["ids"] if scorer.id_column is not None else []), "labels", *figures]
    if "contributions" in figures:
        fixed["predictors"] = model.predictors
        names.append("runner_up")
    names += ["problems", "warnings"]

    def fields(verdicts: Verdicts) -> tuple[list[bytes], Classified]:
        """In the order of `names`, but for the notices, which need the number of the rows before."""
        part = classifier.classify(verdicts)
        pieces = [] if part.ids is None else [_items(part.ids)]
        pieces.append(_items([labels[k] for k in part.assigned.tolist()]))
        pieces += [_rows(part.figures[name], verdicts.usable is not None) for name in figures]
        if part.runner_up is not None:
            pieces.append(_items([labels[k] for k in part.runner_up.tolist()]))
        return pieces, part

    def numbered(blocks: Iterator[tuple[list[bytes], Classified]]) -> Iterator[list[bytes]]:
        first = 0
        for pieces, part in blocks:
            yield [*pieces, _notices(part.problems, first), _notices(part.warnings, first)]
            first += len(part.assigned)

    def collect(blocks: Iterator[tuple[list[bytes], Classified]]) -> Reply:
        parts: list[bytes | IO[bytes]] = [orjson.dumps(fixed)[:-1]]
        for name, run in zip(names, _joined(numbered(blocks), len(names), b","), strict=True):
            parts += [b',"%b":[' % name.encode(), run, b"]"]
        return Reply("application/json", [*parts, b"}"])

    return scorer.run(fields, collect)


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
