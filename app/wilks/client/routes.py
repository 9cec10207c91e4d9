"""A method for each route."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any, Self
from urllib.parse import quote

from pydantic_core import to_json

from wilks.client.bodies import File, Table, file_content, table_request
from wilks.client.connection import Connection, S
from wilks.client.values import plain
from wilks.schemas.accuracy import Evaluation
from wilks.schemas.classification import Classification
from wilks.schemas.document import Document
from wilks.schemas.model import Alias, Aliases, Model, ModelBrief, ModelPage
from wilks.schemas.parts import CanonicalPart, DiagnosticsPart, FunctionsPart, ScatterPart, SelectionPart
from wilks.schemas.preview import Preview

Reference = str | Model | ModelBrief
"""A model, its id, or an alias."""


class Client:
    """Calls the service at `url`. It may be shared between threads.

    `timeout` is the longest silence, in seconds, to put up with; by default a fit may take as long as it
    needs. The `options` of a method are those of its route, and None stands for the default. A refusal is
    raised as a `ServiceError`.
    """

    def __init__(
        self, url: str = "http://127.0.0.1:8000", key: str | None = None, *, timeout: float | None = None
    ) -> None:
        self._connection = Connection(url, key, timeout)

    def fit(self, table: Table, **options: Any) -> Model:
        """Fits a model on a base sample, and stores it. The option `target` is required."""
        return self._send(Model, "/v1/models", table, options)

    def preview(self, table: Table, **options: Any) -> Preview:
        """The first rows, and the role that a fit would give each column."""
        return self._send(Preview, "/v1/preview", table, options)

    def classify(self, model: Reference, table: Table, **options: Any) -> Classification:
        """The class and the probabilities of each row."""
        if options.get("format") == "csv":
            raise ValueError("classify gives objects. For CSV, call classify_stream.")
        return self._send(Classification, _model(model, "classify"), table, options)

    def classify_stream(self, model: Reference, table: Table, **options: Any) -> Generator[bytes, None, None]:
        """The same as the bytes of CSV, or with `format="json"` of JSON, in flat memory."""
        with (
            table_request(table, options, takes_id=True) as request,
            self._connection.stream(
                "POST", _model(model, "classify"), headers={"Accept": "text/csv"}, **request
            ) as reply,
        ):
            yield from reply.iter_bytes()

    def evaluate(self, model: Reference, table: Table, **options: Any) -> Evaluation:
        """The accuracy on labelled rows."""
        return self._send(Evaluation, _model(model, "evaluate"), table, options)

    def add_rows(self, model: Reference, table: Table, **options: Any) -> Model:
        """A new model, equal to a fit on the old rows and these."""
        return self._send(Model, _model(model, "rows"), table, options, takes_id=False)

    def merge(self, *models: Reference, priors: str | Mapping[str, float] | None = None) -> Model:
        """A new model, equal to a fit on the rows of all these."""
        body = {"ids": list(map(_id, models)), "priors": plain(priors)}
        return self._connection.typed(Model, "POST", "/v1/models/merge", json=body)

    def list_models(self, page_size: int = 100) -> Iterator[ModelBrief]:
        """All your models, newest first. Pages are fetched as they are needed."""
        path: str | None = f"/v1/models?limit={page_size}"
        while path:
            page: ModelPage = self._get(ModelPage, path)
            yield from page.items
            path = page.next

    def get_model(self, model: Reference) -> Model:
        return self._get(Model, _model(model))

    def delete_model(self, model: Reference) -> None:
        """Its aliases go with it."""
        self._connection.read("DELETE", _model(model))

    def export_model(self, model: Reference) -> Document:
        """`model_dump_json()` of the result is the text to keep in a file."""
        return self._get(Document, _model(model, "export"))

    def import_model(self, document: Document | Mapping[str, Any] | File) -> Model:
        """Stores an exported model under a new id."""
        file = to_json(document) if isinstance(document, Document | Mapping) else document
        with file_content(file) as content:
            return self._connection.typed(Model, "POST", "/v1/models/import", content=content)

    def scatter(self, model: Reference) -> ScatterPart:
        return self._get(ScatterPart, _model(model, "scatter"))

    def canonical(self, model: Reference) -> CanonicalPart:
        return self._get(CanonicalPart, _model(model, "canonical"))

    def functions(self, model: Reference) -> FunctionsPart:
        return self._get(FunctionsPart, _model(model, "functions"))

    def diagnostics(self, model: Reference) -> DiagnosticsPart:
        return self._get(DiagnosticsPart, _model(model, "diagnostics"))

    def selection(self, model: Reference) -> SelectionPart:
        return self._get(SelectionPart, _model(model, "selection"))

    def report(self, model: Reference) -> str:
        """One self-contained HTML page."""
        return self._connection.read("GET", _model(model, "report")).decode()

    def plot_svg(self, model: Reference, name: str) -> bytes:
        return self._connection.read("GET", _model(model, "plots", f"{name}.svg"))

    def plot_png(self, model: Reference, name: str) -> bytes:
        return self._connection.read("GET", _model(model, "plots", f"{name}.png"))

    def list_aliases(self) -> list[Alias]:
        return self._get(Aliases, "/v1/aliases").items

    def set_alias(self, name: str, model: Reference) -> Alias:
        """Makes the alias, or moves it to this model in one step."""
        return self._connection.typed(Alias, "PUT", _path("aliases", name), json={"id": _id(model)})

    def get_alias(self, name: str) -> Alias:
        return self._get(Alias, _path("aliases", name))

    def delete_alias(self, name: str) -> None:
        self._connection.read("DELETE", _path("aliases", name))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _get(self, kind: type[S], path: str) -> S:
        return self._connection.typed(kind, "GET", path)

    def _send(
        self, kind: type[S], path: str, table: Table, options: Mapping[str, Any], takes_id: bool = True
    ) -> S:
        with table_request(table, options, takes_id) as request:
            return self._connection.typed(kind, "POST", path, **request)


def _id(model: Reference) -> str:
    return model if isinstance(model, str) else model.id


def _model(model: Reference, *rest: str) -> str:
    return _path("models", _id(model), *rest)


def _path(*segments: str) -> str:
    """No name can lead to another route: one that is empty, all dots or has a slash just finds nothing."""
    safe = (
        name if name.strip(".") and "/" not in name else repr(name).replace("/", "|") for name in segments
    )
    return "/v1/" + "/".join(quote(name, errors="replace") for name in safe)
