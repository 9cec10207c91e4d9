"""Everything that one owner can do, for the HTTP routes and the command line alike."""

from collections.abc import Callable, Sequence
from functools import partial
from tempfile import TemporaryFile
from typing import Any, Literal

from wilks.errors import WilksError, quoted
from wilks.registry.registry import Registry
from wilks.registry.store import NAME
from wilks.schemas.accuracy import Evaluation
from wilks.schemas.model import Alias, ModelBrief
from wilks.schemas.options import ClassifyOptions, DecisionOptions, EvaluateOptions, FitOptions, Priors
from wilks.schemas.preview import Preview
from wilks.services import fitting, growing
from wilks.services.base_sample import Passes
from wilks.services.evaluating import Evaluator, expected_with_labels
from wilks.services.fitted import ID_PREFIX, Fitted
from wilks.services.importing import import_model
from wilks.services.previewing import preview
from wilks.services.reading import with_table
from wilks.services.replies import Reply, reply
from wilks.services.scoring import Scorer
from wilks.services.work import checkpoint, prepare_for_threads
from wilks.settings import Settings
from wilks.tables.table import Table
from wilks.tables.upload import Upload

LOCAL_OWNER = "default"
"""Owns the models of a service without keys, and those of the command line."""


def open_registry(settings: Settings) -> Registry[Fitted]:
    """Also prepares the process for the work."""
    prepare_for_threads()
    return Registry(settings.database, settings.cache_bytes, Fitted.load, Fitted.weight)


class Service:
    """A `reference` is a model's id or an alias."""

    def __init__(self, registry: Registry[Fitted], settings: Settings, owner: str = LOCAL_OWNER) -> None:
        self._registry, self.settings, self._owner = registry, settings, owner

    def fit(self, upload: Upload, passes: Callable[[Table, Settings], Passes] = Passes) -> Fitted:
        def job(table: Table, options: FitOptions) -> Fitted:
            return fitting.fit(passes(table, self.settings), options)

        return self._store(with_table(upload, FitOptions, fitting.expected_in_base, job, self.settings))

    def preview(self, upload: Upload) -> Preview:
        return with_table(upload, FitOptions, fitting.expected_in_base, preview, self.settings)

    def classify(self, model: Fitted, upload: Upload, form: Literal["json", "csv"] = "json") -> Reply:
        job = partial(reply, model, settings=self.settings, form=form)
        return with_table(upload, ClassifyOptions, lambda _: model.expected, job, self.settings)

    def evaluate(self, model: Fitted, upload: Upload) -> Evaluation:
        def job(table: Table, options: EvaluateOptions) -> Evaluation:
            return Evaluator(Scorer(model, table, options, self.settings), options).evaluate()

        return with_table(
            upload, EvaluateOptions, lambda given: expected_with_labels(model, given), job, self.settings
        )

    def add_rows(self, model: Fitted, upload: Upload) -> Fitted:
        def job(table: Table, options: DecisionOptions) -> Fitted:
            return growing.add_rows(model, table, options, self.settings)

        expected = growing.expected_like_base(model)
        return self._store(with_table(upload, DecisionOptions, lambda _: expected, job, self.settings))

    def merge(self, references: Sequence[str], priors: Priors | None = None) -> Fitted:
        return self._store(growing.merge_models(list(map(self.get, references)), priors, self.settings))

    def import_model(self, content: Any) -> Fitted:
        return self._store(import_model(content, self.settings))

    def peek(self, reference: str) -> Fitted | None:
        """The model, if it can be had without waiting for the database."""
        return self._registry.peek(self._owner, reference)

    def get(self, reference: str) -> Fitted:
        if model := self._registry.get(self._owner, reference):
            return model
        raise _no_model(reference)

    def page(self, limit: int, after: int | None = None) -> tuple[list[ModelBrief], int | None]:
        """The newest models, and what to pass as `after` for the next ones."""
        briefs, last = self._registry.store.page(self._owner, limit, after)
        return list(map(ModelBrief.model_validate_json, briefs)), last

    def delete(self, reference: str) -> None:
        """Its aliases go with it."""
        if not self._registry.delete(self._owner, reference):
            raise _no_model(reference)

    def set_alias(self, name: str, reference: str) -> Alias:
        if not NAME.fullmatch(name) or name.startswith(ID_PREFIX) or name in ("merge", "import"):
            raise WilksError(
                "invalid_option",
                "An alias has up to 64 letters, digits, dots, dashes and underscores, starts with a letter "
                f"or digit but not with {ID_PREFIX}, and is not 'merge' or 'import'. Choose another name.",
            )
        if (model_id := self._registry.set_alias(self._owner, name, reference)) is None:
            raise _no_model(reference)
        return Alias(name=name, id=model_id)

    def aliases(self) -> list[Alias]:
        return [Alias(name=name, id=model_id) for name, model_id in self._registry.store.aliases(self._owner)]

    def alias(self, name: str) -> Alias:
        if (model_id := self._registry.store.resolve(self._owner, name)) in (None, name):
            raise _no_alias(name)
        return Alias(name=name, id=model_id)

    def delete_alias(self, name: str) -> None:
        if not self._registry.delete_alias(self._owner, name):
            raise _no_alias(name)

    def probe(self) -> None:
        """Raises unless the database and the folder for temporary files can be written."""
        self._registry.store.probe()
        with TemporaryFile(buffering=0) as file:
            file.write(b"\0")

    def _store(self, model: Fitted) -> Fitted:
        checkpoint()
        self._registry.add(self._owner, model.id, model, model.brief.model_dump_json(), model.export())
        return model


def _no_model(reference: str) -> WilksError:
    return WilksError(
        "model_not_found", f"There is no model {quoted(reference)}. List the models to find its id."
    )


def _no_alias(name: str) -> WilksError:
    return WilksError(
        "alias_not_found", f"There is no alias {quoted(name)}. List the aliases to find its name."
    )
