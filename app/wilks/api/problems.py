"""Refusals as HTTP replies: RFC 9457 problems, or under /v2 the inference protocol's errors."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match

from wilks.errors import WilksError
from wilks.schemas.base import Problem
from wilks.schemas.options import explain
from wilks.services.work import AbandonedError

MEDIA_TYPE = "application/problem+json"
BODY_REFUSALS = (408, 413, 415)
HANDLED = (WilksError, RequestValidationError, HTTPException, OSError, MemoryError, AbandonedError)

_STATUSES = {
    "malformed_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "model_not_found": 404,
    "alias_not_found": 404,
    "plot_not_found": 404,
    "method_not_allowed": 405,
    "idle_upload": 408,
    "too_large": 413,
    "unsupported_format": 415,
    "internal_error": 500,
    "busy": 503,
    "storage_unavailable": 503,
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    413: {"Connection": "close"},
    503: {"Retry-After": "2"},
}
_CLIENT_CLOSED = 499

log = logging.getLogger("wilks")


def refusal(error: WilksError, path: str, headers: Mapping[str, str] | None = None) -> Response:
    status = _STATUSES.get(error.code, 422)
    headers = {**_HEADERS.get(status, {}), **(headers or {})}
    if path.startswith("/v2"):
        return Response(
            orjson.dumps({"error": error.detail}),
            400 if status == 422 else status,
            headers,
            "application/json",
        )
    problem = Problem(
        type=f"urn:wilks:problem:{error.code}",
        title=error.code.replace("_", " ").capitalize(),
        status=status,
        detail=error.detail,
        code=error.code,
        line=error.line,
        column=error.column and error.column[:1000],
        option=error.option,
    )
    return Response(problem.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)


def declared(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that may refuse with these statuses, or as any route may."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    every = sorted({401, 403, 422, 503, *statuses})
    return {
        status: {"description": HTTPStatus(status).name.replace("_", " ").capitalize(), "content": content}
        for status in every
    }


def install(app: FastAPI) -> None:
    for kind in HANDLED:
        app.add_exception_handler(kind, handle)
    app.add_exception_handler(Exception, _leave_to_guard)


async def _leave_to_guard(_: Request, error: Exception) -> Response:
    """Without this, Starlette would answer a fault in plain text."""
    raise error


def _allowed(request: Request) -> str:
    """Starlette names the methods of the first route with this path only."""

    def takes(method: str) -> bool:
        scope = {"type": "http", "path": request.scope["path"], "method": method, "headers": []}
        return any(route.matches(scope)[0] is Match.FULL for route in request.app.routes)

    return ", ".join(filter(takes, ("DELETE", "GET", "POST", "PUT")))


async def handle(request: Request, error: Exception) -> Response:
    path, headers = request.scope["path"], None
    match error:
        case AbandonedError():
            return Response(status_code=_CLIENT_CLOSED)
        case WilksError():
            found = error
        case RequestValidationError():
            found = WilksError("invalid_option", explain(error.errors()))
        case HTTPException(status_code=405):
            found = WilksError("method_not_allowed", f"This route does not take {request.method}. See /docs.")
            headers = {"Allow": _allowed(request)}
        case HTTPException(status_code=404):
            found = WilksError("not_found", "There is no such route. See /docs.")
        case HTTPException():
            found = WilksError("malformed_request", "The request cannot be read. See /docs.")
        case MemoryError():
            found = WilksError("busy", "The service is short of memory. Try again later, or send less.")
        case _:
            log.error("A temporary file failed: %s", getattr(error, "strerror", None))
            found = WilksError(
                "storage_unavailable", "The service's disk is full or failing. Try again later."
            )
    return refusal(found, path, headers)
