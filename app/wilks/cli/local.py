"""The local database, under the names and types of `Client`, so that one code path serves both."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from wilks.cli import progress
from wilks.schemas.accuracy import Evaluation
from wilks.schemas.document import Document
from wilks.schemas.model import Model, ModelBrief
from wilks.schemas.parts import CanonicalPart, SelectionPart
from wilks.services import partitions, parts
from wilks.services.cluster import Cluster
from wilks.services.describing import describe
from wilks.services.service import Service, open_registry
from wilks.settings import Settings, read_settings
from wilks.tables.json_tables import parse_json
from wilks.tables.text import Text
from wilks.tables.upload import CHUNK, Upload, spool

T = TypeVar("T")

_PAGE = 1000


class Local:
    def __init__(self) -> None:
        self._settings = read_settings()
        self._registry = open_registry(self._settings)
        self._service = Service(self._registry, self._settings)

    def fit(self, table: IO[bytes], **options: Any) -> Model:
        with _upload(table, options) as upload:
            return describe(self._service.fit(upload))

    def fit_parts(self, paths: Sequence[Path], scheduler: str | None, options: dict[str, Any]) -> Model:
        with _runner(scheduler) as run:
            return describe(partitions.fit_parts(self._service, paths, options, run))

    def classify_stream(self, model: str, table: IO[bytes], **options: Any) -> Generator[bytes, None, None]:
        with _upload(table, options) as upload:
            reply = self._service.classify(self._service.get(model), upload)
        with reply:
            yield from reply

    def classify_parts(
        self, model: str, paths: Sequence[Path], scheduler: str | None, options: dict[str, Any]
    ) -> Generator[Iterable[bytes], None, None]:
        """Each part's reply."""
        fitted = self._service.get(model)
        with _runner(scheduler) as run:
            if scheduler:
                yield from partitions.classify_parts(fitted, paths, options, self._settings, run)
            else:
                yield from run(partial(partitions.classify_part, fitted, options), paths, self._settings)

    def evaluate(self, model: str, table: IO[bytes], **options: Any) -> Evaluation:
        with _upload(table, options) as upload:
            return self._service.evaluate(self._service.get(model), upload)

    def list_models(self) -> Iterator[ModelBrief]:
        items, after = self._service.page(_PAGE)
        yield from items
        while after is not None:
            items, after = self._service.page(_PAGE, after)
            yield from items

    def get_model(self, model: str) -> Model:
        return describe(self._service.get(model))

    def delete_model(self, model: str) -> None:
        self._service.delete(model)

    def export_model(self, model: str) -> Document:
        return self._service.get(model).document

    def import_model(self, document: IO[bytes]) -> Model:
        with _upload(document, {}) as upload:
            content = parse_json("".join(Text(upload, None)), self._settings)
        return describe(self._service.import_model(content))

    def canonical(self, model: str) -> CanonicalPart:
        return parts.canonical_part(self._service.get(model))

    def selection(self, model: str) -> SelectionPart:
        return parts.selection_part(self._service.get(model))

    def report(self, model: str) -> str:
        from wilks.services.reporting import report_html

        return report_html(self._service.get(model))

    def close(self) -> None:
        self._registry.close()


def _upload(file: IO[bytes], options: dict[str, Any]) -> Upload:
    """A pipe is copied to a temporary file as it is read, since a job may need a second pass."""
    if file.seekable() and file.tell() == 0:
        return Upload(file, options.items())
    return Upload(spool(), options.items(), arriving=iter(partial(file.read, CHUNK), b""))


@contextmanager
def _runner(scheduler: str | None) -> Iterator[partitions.Runner]:
    with ExitStack() as stack:
        # Dask logs its tracebacks to standard error, beside the one line that tells of the failure.
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        run: partitions.Runner = stack.enter_context(Cluster(scheduler)) if scheduler else partitions.in_turn
        counter = stack.enter_context(progress.counting())

        def counted(
            job: Callable[[Path, Settings], T], paths: Sequence[Path], settings: Settings
        ) -> Iterator[T]:
            return counter.count(run(job, paths, settings), len(paths))

        yield counted
