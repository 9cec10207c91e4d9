"""Requests to one service, with every failure as a `ServiceError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx
from pydantic import ValidationError

from wilks.errors import WilksError
from wilks.loopback import is_loopback
from wilks.schemas.base import Problem, Schema

S = TypeVar("S", bound=Schema)

_CONNECT_SECONDS = 10


class ServiceError(WilksError):
    """The service's refusal, or with the code `unreachable` or `unexpected_reply` the lack of an answer."""

    status: int | None = None
    """The HTTP status, if there was a reply."""


class Connection:
    def __init__(self, url: str, key: str | None, timeout: float | None) -> None:
        address = _address(url)
        self._name = str(address.copy_with(userinfo=b""))
        key = (key or "").strip()
        if not key.isprintable():
            raise ServiceError(
                "invalid_setting", "The key has a line break or the like in it. Copy it again."
            )
        local = is_loopback(address.host) or address.host in ("0.0.0.0", "::")
        self._http = httpx.Client(
            base_url=address,
            headers={b"Authorization": f"Bearer {key}".encode()} if key else None,
            timeout=httpx.Timeout(timeout, connect=min(timeout or _CONNECT_SECONDS, _CONNECT_SECONDS)),
            # Given a transport, httpx disregards the proxy variables.
            transport=httpx.HTTPTransport() if local else None,
        )

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx.Response]:
        """A successful reply whose body is still to be read."""
        try:
            with self._http.stream(method, path, **request) as reply:
                if not reply.is_success:
                    raise self._refusal(reply)
                yield reply
        except httpx.RequestError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            detail = f"The connection to {self._name} failed: {cause}. Check that the service runs there."
            raise ServiceError("unreachable", detail) from error

    def read(self, method: str, path: str, **request: Any) -> bytes:
        with self.stream(method, path, **request) as reply:
            return reply.read()

    def typed(self, kind: type[S], method: str, path: str, **request: Any) -> S:
        with self.stream(method, path, **request) as reply:
            try:
                return kind.model_validate_json(reply.read())
            except ValidationError as error:
                raise self._unexpected(reply) from error

    def close(self) -> None:
        self._http.close()

    def _refusal(self, reply: httpx.Response) -> ServiceError:
        try:
            problem = Problem.model_validate_json(reply.read())
        except ValidationError:
            return self._unexpected(reply)
        error = ServiceError(problem.code, problem.detail, problem.line, problem.column, problem.option)
        error.status = reply.status_code
        return error

    def _unexpected(self, reply: httpx.Response) -> ServiceError:
        error = ServiceError(
            "unexpected_reply",
            f"{self._name} answered {reply.status_code}, but not as this version of wilks would. Check the "
            "address, and any proxy on the way.",
        )
        error.status = reply.status_code
        return error


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or not 0 <= (address.port or 0) < 2**16:
        raise ServiceError("invalid_setting", "The service's address must be like http://127.0.0.1:8000.")
    return address
