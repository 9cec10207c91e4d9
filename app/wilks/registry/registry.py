"""Ready models in memory, in front of the store."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

from wilks.registry.database import Database
from wilks.registry.store import Store

M = TypeVar("M")

_TRUSTED_SECONDS = 0.5
"""How long a reference is believed without asking: the time that another worker's delete may go unseen."""
_RENEWAL_SECONDS = 0.1
"""So long before that ends, one caller is sent to ask again, and the others need not all do so at once."""
_MOST_REFERENCES = 10_000


class Registry(Generic[M]):
    """`load` makes a model of its stored document, and `weigh` estimates its bytes in memory."""

    def __init__(
        self, url: str, cache_bytes: int, load: Callable[[bytes], M], weigh: Callable[[M], int]
    ) -> None:
        self._database = Database(url)
        self.store = Store(self._database)
        self._load = load
        self._models: LRUCache[str, M] = LRUCache(cache_bytes, getsizeof=weigh)
        self._references: dict[tuple[str, str], tuple[str, float, float]] = {}
        self._lock = Lock()

    def add(self, owner: str, model_id: str, model: M, brief: str, document: bytes) -> None:
        self.store.add(owner, model_id, brief, document)
        self._keep(model_id, model)

    def peek(self, owner: str, reference: str) -> M | None:
        """From memory alone. After None, call `get`."""
        references, now = self._references, time.monotonic()
        model_id, renewal, until = references.get((owner, reference), ("", 0, 0))
        if renewal <= now < until:
            references[owner, reference] = model_id, until, until
        return self._cached(model_id) if now < renewal else None

    def get(self, owner: str, reference: str) -> M | None:
        while True:
            # A change in this process replaces the dictionary, so an answer from before it is never kept.
            references, until = self._references, time.monotonic() + _TRUSTED_SECONDS
            if (model_id := self.store.resolve(owner, reference)) is None:
                return None
            if len(references) >= _MOST_REFERENCES:
                references.clear()
            references[owner, reference] = model_id, until - _RENEWAL_SECONDS, until
            if (model := self._cached(model_id)) is not None:
                return model
            if document := self.store.document(owner, model_id):
                self._keep(model_id, model := self._load(document))
                return model

    def delete(self, owner: str, reference: str) -> bool:
        model_id = self.store.delete(owner, reference)
        self._references = {}
        with self._lock:
            self._models.pop(model_id or "", None)
        return model_id is not None

    def set_alias(self, owner: str, name: str, reference: str) -> str | None:
        model_id = self.store.set_alias(owner, name, reference)
        self._references = {}
        return model_id

    def delete_alias(self, owner: str, name: str) -> bool:
        deleted = self.store.delete_alias(owner, name)
        self._references = {}
        return deleted

    def close(self) -> None:
        self._database.close()

    def _cached(self, model_id: str) -> M | None:
        with self._lock:
            return self._models.get(model_id)

    def _keep(self, model_id: str, model: M) -> None:
        with self._lock, suppress(ValueError):  # One that is larger than the cache is loaded each time.
            self._models[model_id] = model
