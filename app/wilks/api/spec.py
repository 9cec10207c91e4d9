"""The parts of the OpenAPI document that FastAPI cannot see, since routes read their own bodies."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from wilks.schemas.base import Problem
from wilks.schemas.document import Document
from wilks.schemas.inference import InferenceRequest
from wilks.schemas.model import AliasTarget, Merge
from wilks.schemas.options import ReadOptions

_REFERENCE = "#/components/schemas/{model}"
_BODIES: list[type[BaseModel]] = [Problem, Document, Merge, AliasTarget, InferenceRequest]

_CELL = {"type": ["number", "string", "boolean", "null"]}
_RECORD = {"type": "object", "additionalProperties": _CELL}
_ROWS = {"type": "array", "items": {"anyOf": [_RECORD, {"type": "array", "items": _CELL}]}}
_BINARY = {"type": "string", "format": "binary"}
_MAPPINGS = {"priors": '{"bad": 0.2, "good": 0.8}', "costs": '{"bad": {"good": 5}}'}

LABELLED = [
    {"income": income, "debt": debt, "class": label}
    for income, debt, label in (
        (52.5, 4.1, "good"),
        (31.0, 9.4, "bad"),
        (47.2, 6.3, "good"),
        (36.4, 7.2, "bad"),
        (61.8, 5.5, "good"),
        (28.9, 6.8, "bad"),
    )
]
UNLABELLED = [{"income": 44.0, "debt": 5.9}]


def in_path(name: str, description: str) -> dict[str, Any]:
    """A parameter that the endpoint reads by itself."""
    return {
        "name": name,
        "in": "path",
        "required": True,
        "description": description,
        "schema": {"type": "string"},
    }


def takes_table(
    kind: type[ReadOptions], rows: list[dict[str, Any]], path: Sequence[dict[str, Any]] = (), **example: str
) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes a table with options of this kind."""
    typed = {name: _plain(schema) for name, schema in kind.model_json_schema()["properties"].items()}
    as_text = typed | {
        name: {
            "type": "string",
            "description": f"{typed[name]['description']} A mapping is JSON text, as `{text}`.",
        }
        for name, text in _MAPPINGS.items()
        if name in typed
    }
    columns = {"type": "array", "items": {"type": "string"}, "description": "The names, if rows are lists."}
    document = {
        "type": "object",
        "required": ["rows"],
        "properties": {"rows": _ROWS, "columns": columns, **typed},
    }
    form = {"type": "object", "required": ["file"], "properties": {"file": _BINARY, **as_text}}
    query = [
        {"name": name, "in": "query", "description": schema["description"], "schema": schema}
        for name, schema in as_text.items()
    ]
    return {
        "parameters": [*path, *query],
        "requestBody": {
            "required": True,
            "description": "CSV, JSON, JSON Lines, xlsx, Parquet or SPSS, plain or gzipped.",
            "content": {
                "multipart/form-data": {"schema": form},
                "application/json": {"schema": document, "example": {**example, "rows": rows}},
                "application/octet-stream": {"schema": _BINARY},
            },
        },
    }


def takes_json(kind: type[BaseModel], example: dict[str, Any] | None = None) -> dict[str, Any]:
    """Likewise for a JSON body."""
    content = {"schema": {"$ref": _REFERENCE.format(model=kind.__name__)}} | (
        {"example": example} if example else {}
    )
    return {"requestBody": {"required": True, "content": {"application/json": content}}}


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """Without null, and without a default, which a generated client would send as if it were chosen."""
    plain = {key: value for key, value in schema.items() if key not in ("title", "default", "anyOf")}
    choices = [choice for choice in schema.get("anyOf", ()) if choice != {"type": "null"}]
    if (default := schema.get("default")) is not None:
        plain["description"] += f" Default: `{str(default).lower()}`."
    return plain | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})


def complete(app: FastAPI) -> None:
    """Adds the schemas that `takes_json` and the problems refer to, and the key."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        if "security" not in document:
            kinds: list[tuple[type[BaseModel], Any]] = [(kind, "validation") for kind in _BODIES]
            _, bodies = models_json_schema(kinds, ref_template=_REFERENCE)
            components = document["components"]
            components["schemas"] = dict(sorted((bodies["$defs"] | components["schemas"]).items()))
            components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            document["security"] = [{"key": []}, {}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]
