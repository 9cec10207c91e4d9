"""What the commands do, on the local database or on a service alike."""

import codecs
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wilks.cli import files, joining, progress, terminal, views
from wilks.cli.failures import UsageError, stop_cleanly_on_sigterm
from wilks.cli.files import STANDARD
from wilks.cli.flags import flag
from wilks.schemas.base import Schema
from wilks.schemas.model import Model
from wilks.schemas.options import ClassifyOptions, EvaluateOptions, FitOptions, ReadOptions, parse

if TYPE_CHECKING:
    from wilks.cli.local import Local
    from wilks.client import Client

Options = dict[str, Any]


class Session:
    def __init__(self, url: str | None, key: str | None, as_json: bool = False) -> None:
        self._url, self._key, self._as_json = url, key, as_json
        self._stack = ExitStack()
        stop_cleanly_on_sigterm()

    def fit(
        self,
        names: Sequence[str],
        given: Options,
        apply: str | None,
        output: Path | None,
        report: Path | None,
        scheduler: str | None,
    ) -> None:
        paths, new = files.find(names), [files.one(apply)] if apply else []
        options = _of(FitOptions, given)
        extras = {name: value for name, value in given.items() if name not in options}
        if not new and (extras or output):
            raise UsageError(
                f"{flag(next(iter(extras), 'output'))} needs --apply, with the rows to classify."
            )
        if STANDARD in (output, report):
            raise UsageError("The model goes to standard output. Name files for --output and --report.")
        together = self._as_json and not output
        scoring = _with_format(_of(ReadOptions, given) | extras, output, together)
        parse(FitOptions, options)
        files.check_distinct([*paths, *new], [STANDARD, output, report])
        with ExitStack() as classes:
            write = output and classes.enter_context(files.output(output))
            with ExitStack() as page:
                write_report = report and page.enter_context(files.output(report))
                model = self._fit(paths, options, scheduler)
                if not (new and together):
                    self._show(model)
                if write_report:
                    write_report([self._backend.report(model.id).encode()])
            if not new:
                return
            chunks = self._classes(model.id, new, scoring, None)
            if write:
                write(chunks)
            elif together:
                terminal.write(_pair(model, chunks))
            elif "format" in given:
                terminal.write(_without_mark(chunks))
            else:
                views.classes(chunks)

    def classify(
        self, model: str, names: Sequence[str], given: Options, output: Path, scheduler: str | None
    ) -> None:
        paths, options = files.find(names), _with_format(given, output, self._as_json)
        files.check_distinct(paths, [output])
        chunks = self._classes(model, paths, options, scheduler)
        if output == STANDARD and terminal.is_watched() and not (self._as_json or "format" in given):
            views.classes(chunks)
        else:
            with files.output(output) as write:
                write(_without_mark(chunks) if output == STANDARD else chunks)

    def evaluate(self, model: str, name: str, options: Options) -> None:
        parse(EvaluateOptions, options)
        with progress.reading(files.one(name)) as file:
            found = self._backend.evaluate(model, file, **options)
        self._print(found, lambda: views.evaluation(found))

    def list_models(self) -> None:
        briefs = list(self._backend.list_models())
        if self._as_json:
            terminal.write([b"[", b",".join(map(_json, briefs)), b"]\n"])
        else:
            views.models(briefs)

    def show(self, reference: str, report: Path | None) -> None:
        model = self._backend.get_model(reference)
        if report:
            with files.output(report) as write:
                write([self._backend.report(model.id).encode()])
        if report != STANDARD:
            self._show(model)

    def export(self, model: str, output: Path) -> None:
        with files.output(output) as write:
            write([_json(self._backend.export_model(model)), b"\n"])

    def import_model(self, name: str) -> None:
        with files.open_input(files.one(name)) as file:
            model = self._backend.import_model(file)
        self._print(model, lambda: terminal.say(f"{terminal.inert(model.id)}\n"))

    def delete(self, models: Sequence[str]) -> None:
        for model in models:
            self._backend.delete_model(model)

    @cached_property
    def _backend(self) -> "Local | Client":
        if not self._url:
            return self._local
        from wilks.client import Client

        return self._stack.enter_context(Client(self._url, self._key))

    @cached_property
    def _local(self) -> "Local":
        from wilks.cli.local import Local

        return self._stack.enter_context(closing(Local()))

    def _in_parts(self, paths: Sequence[Path], scheduler: str | None) -> bool:
        if len(paths) == 1 and not scheduler:
            return False
        if self._url:
            raise UsageError(
                "A service takes one file at a time. For several, or --scheduler, leave out --url and "
                "WILKS_URL; models move with wilks models export and import."
            )
        if paths[0] == STANDARD or not paths[0].is_file():
            raise UsageError(
                "--scheduler needs files that the workers can open, not standard input or a pipe."
            )
        return True

    def _fit(self, paths: Sequence[Path], options: Options, scheduler: str | None) -> Model:
        if self._in_parts(paths, scheduler):
            return self._local.fit_parts(paths, scheduler, options)
        with progress.reading(paths[0]) as file:
            return self._backend.fit(file, **options)

    def _classes(
        self, model: str, paths: Sequence[Path], options: Options, scheduler: str | None
    ) -> Iterator[bytes]:
        """Closed with the session, even if not read to the end."""

        def replies() -> Generator[Iterable[bytes], None, None]:
            if self._in_parts(paths, scheduler):
                yield from self._local.classify_parts(model, paths, scheduler, options)
                return
            # The reply starts once the file is read, so the bar is gone before anything is printed.
            with progress.reading(paths[0]) as file:
                chunks = self._stack.enter_context(closing(backend.classify_stream(model, file, **options)))
                first = next(chunks)
            yield chain([first], chunks)

        backend = self._backend
        each = self._stack.enter_context(closing(replies()))
        return joining.json_lines(each) if options["format"] == "json" else joining.one_table(each, paths)

    def _show(self, model: Model) -> None:
        backend = self._backend
        self._print(
            model, lambda: views.model(model, backend.canonical(model.id), backend.selection(model.id))
        )

    def _print(self, content: Schema, view: Callable[[], None]) -> None:
        if self._as_json:
            terminal.write([_json(content), b"\n"])
        else:
            view()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


def _of(kind: type[Schema], given: Mapping[str, Any]) -> Options:
    return {name: value for name, value in given.items() if name in kind.model_fields}


def _with_format(options: Options, output: Path | None, as_json: bool) -> Options:
    """Checked, before any file is read."""
    if as_json and options.get("format", "json") != "json":
        raise UsageError("--json and --format do not agree. Give one of them.")
    named_json = output is not None and output.suffix.lower() in (".json", ".jsonl")
    options = {"format": "json" if as_json or named_json else "csv"} | options
    parse(ClassifyOptions, options)
    return options


def _json(content: Schema) -> bytes:
    return content.model_dump_json().encode()


def _pair(model: Model, lines: Iterator[bytes]) -> Iterator[bytes]:
    """Nothing is written until the classification has succeeded."""
    yield b'{"model":%b,"classification":%b' % (_json(model), next(lines))
    yield from (chunk for chunk in lines if chunk != b"\n")
    yield b"}\n"


def _without_mark(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A spreadsheet needs the byte-order mark, but the next program in a pipe would trip on it."""
    yield next(filter(None, chunks), b"").removeprefix(codecs.BOM_UTF8)
    yield from chunks
