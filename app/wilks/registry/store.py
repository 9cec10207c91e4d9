"""The SQL for models and aliases. Every statement is confined to one owner."""

import re
import secrets
import time

from sqlalchemy import (
    Connection,
    Text,
    bindparam,
    column,
    delete,
    func,
    insert,
    select,
    table,
    union_all,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite

from wilks.errors import WilksError
from wilks.registry.database import Database

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
"""What an id or an alias looks like."""

_models = table("models", *map(column, ("number", "id", "owner", "brief", "document")))
_aliases = table("aliases", *map(column, ("owner", "name", "model_id")))
_probe = table("probe", column("written"))

_owner, _reference = bindparam("owner", type_=Text), bindparam("reference", type_=Text)
_RESOLVE = union_all(
    select(_models.c.id).where(_models.c.owner == _owner, _models.c.id == _reference),
    select(_aliases.c.model_id).where(_aliases.c.owner == _owner, _aliases.c.name == _reference),
)
_INSERT = insert(_models)
_TRIAL_BYTES = 1_000_000
_PIECE_BYTES = 32_000_000
"""PostgreSQL stores 1 GB in a cell, but sends it as hexadecimal text, of which it can make only 1 GB."""


class Store:
    """A `reference` is a model's id or an alias."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_doubt = False

    def add(self, owner: str, model_id: str, brief: str, document: bytes) -> None:
        try:
            with self._database.writing() as connection:
                _insert(connection, owner, model_id, brief, document)
        except WilksError:
            self._in_doubt = True
            raise

    def resolve(self, owner: str, reference: str) -> str | None:
        with self._database.reading() as connection:
            return _resolve(connection, owner, reference)

    def document(self, owner: str, model_id: str) -> bytes | None:
        pieces: list[bytes] = []
        with self._database.reading() as connection:
            while not pieces or len(pieces[-1]) == _PIECE_BYTES:
                piece = func.substr(_models.c.document, 1 + len(pieces) * _PIECE_BYTES, _PIECE_BYTES)
                query = select(piece).where(_models.c.owner == owner, _models.c.id == model_id)
                if (found := connection.scalar(query)) is None:
                    return None
                pieces.append(found)
        return b"".join(pieces)

    def page(self, owner: str, limit: int, after: int | None) -> tuple[list[str], int | None]:
        """Briefs, newest first, and the `after` of the next page if there is one."""
        query = select(_models.c.number, _models.c.brief).where(_models.c.owner == owner)
        if after is not None:
            query = query.where(_models.c.number < after)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(_models.c.number.desc()).limit(limit + 1)).all()
        return [row.brief for row in rows[:limit]], rows[limit - 1].number if len(rows) > limit else None

    def delete(self, owner: str, reference: str) -> str | None:
        """The id of the model that was deleted, if any."""
        with self._database.writing() as connection:
            if model_id := _resolve(connection, owner, reference):
                connection.execute(delete(_models).where(_models.c.id == model_id))
            return model_id

    def set_alias(self, owner: str, name: str, reference: str) -> str | None:
        """The id that the alias now has, or None if there is no such model."""
        with self._database.writing() as connection:
            found = select(_models.c.id).where(_models.c.id == _resolve(connection, owner, reference))
            # The lock keeps another replica from deleting the model before this commits.
            model_id: str | None = connection.scalar(found.with_for_update(read=True))
            if model_id:
                dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
                new = dialect.insert(_aliases).values(owner=owner, name=name, model_id=model_id)
                connection.execute(
                    new.on_conflict_do_update(index_elements=["owner", "name"], set_={"model_id": model_id})
                )
            return model_id

    def aliases(self, owner: str) -> list[tuple[str, str]]:
        query = select(_aliases.c.name, _aliases.c.model_id).where(_aliases.c.owner == owner)
        with self._database.reading() as connection:
            return sorted((row.name, row.model_id) for row in connection.execute(query))

    def delete_alias(self, owner: str, name: str) -> bool:
        if not NAME.fullmatch(name):
            return False
        statement = delete(_aliases).where(_aliases.c.owner == owner, _aliases.c.name == name)
        with self._database.writing() as connection:
            return connection.execute(statement).rowcount > 0

    def probe(self) -> None:
        """Writes, since a full disk still reads. It may even rewrite a row, so a failed add is retried."""
        trial = secrets.token_hex() if self._in_doubt else None
        with self._database.writing() as connection:
            connection.execute(update(_probe).values(written=time.time()))
            if trial:
                _insert(connection, "", trial, "", secrets.token_bytes(_TRIAL_BYTES))
                connection.execute(delete(_models).where(_models.c.id == trial))
        if trial:
            self._in_doubt = False


def _insert(connection: Connection, owner: str, model_id: str, brief: str, document: bytes) -> None:
    connection.execute(_INSERT, {"id": model_id, "owner": owner, "brief": brief, "document": document})


def _resolve(connection: Connection, owner: str, reference: str) -> str | None:
    if not NAME.fullmatch(reference):
        return None
    model_id: str | None = connection.scalar(_RESOLVE, {"owner": owner, "reference": reference})
    return model_id
