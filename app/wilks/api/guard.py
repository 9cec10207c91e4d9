"""What happens around every request: an id, the check of access, a metric and a line in the log."""

import random
import re
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wilks.api import logs
from wilks.api.access import Access
from wilks.api.metrics import Metrics
from wilks.api.problems import refusal
from wilks.errors import WilksError

_REQUEST_ID = re.compile(rb"[\w.-]{1,64}")
_ALWAYS = [(b"x-content-type-options", b"nosniff")]


class Guard:
    """Puts the caller in `scope["owner"]`, and the headers by name in `scope["fields"]`."""

    def __init__(self, app: ASGIApp, access: Access, metrics: Metrics, access_log: bool) -> None:
        self._app, self._access, self._metrics = app, access, metrics
        self._access_log = logs.AccessLog() if access_log else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, headers, status = time.perf_counter(), dict(scope["headers"]), 0
        scope["fields"] = headers
        request_id = headers.get(b"x-request-id")
        if not (request_id and _REQUEST_ID.fullmatch(request_id)):
            request_id = b"%016x" % random.getrandbits(64)

        async def sending(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id), *_ALWAYS]
            await send(message)

        try:
            try:
                scope["owner"], app = self._access.owner(scope, headers), self._app
            except WilksError as error:
                app = refusal(error, scope["path"])
            await app(scope, receive, sending)
        except Exception as error:
            logs.write("error", {"request_id": request_id.decode(), **logs.fault(error)})
            if status:  # Only a broken connection tells the client that the reply is incomplete.
                raise
            detail = "This is a fault in wilks. Report it with the reply's X-Request-Id."
            await refusal(WilksError("internal_error", detail), scope["path"])(scope, receive, sending)
        finally:
            seconds, route = time.perf_counter() - started, getattr(scope.get("route"), "path", "other")
            self._metrics.record(scope["method"], route, status, seconds)
            if self._access_log:
                fields = {
                    "request_id": request_id.decode(),
                    "method": scope["method"],
                    "route": route,
                    "owner": scope.get("owner"),
                    "status": status,
                    "seconds": round(seconds, 6),
                }
                self._access_log.add(fields)
        return None
