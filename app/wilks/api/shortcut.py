"""A direct way to the busiest endpoints.

FastAPI's routing, middleware and dependency solving take longer than classifying a row. These endpoints take
only the request, so they need none of it. They stay routes of the app too, which documents them and answers
other methods.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from fastapi import FastAPI, Request
from fastapi.routing import APIRoute
from starlette.routing import BaseRoute
from starlette.types import Receive, Scope, Send

from wilks.api import problems


class Shortcut:
    """Calls the POST `endpoints` among `routes` by itself, and leaves all else to `app`."""

    def __init__(
        self, app: FastAPI, routes: Iterable[BaseRoute], endpoints: Collection[Callable[..., Any]]
    ) -> None:
        self._app = app
        self._routes = [
            route for route in routes if isinstance(route, APIRoute) and route.endpoint in endpoints
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for route in self._routes if scope.get("method") == "POST" else ():
            if found := route.path_regex.fullmatch(scope["path"]):
                scope.update(app=self._app, route=route, path_params=found.groupdict())
                request = Request(scope, receive)
                try:
                    response = await route.endpoint(request)
                except problems.HANDLED as error:
                    response = await problems.handle(request, error)
                await response(scope, receive, send)
                return
        await self._app(scope, receive, send)
