"""The application factory."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from tempfile import gettempdir
from typing import Any

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from wilks.api import problems, spec
from wilks.api.access import Access, entries
from wilks.api.calls import Gate, Shared
from wilks.api.guard import Guard
from wilks.api.metrics import Metrics
from wilks.api.routes import aliases, analysis, inference, models, page, probes, report, scoring
from wilks.api.shortcut import Shortcut
from wilks.services.service import open_registry
from wilks.settings import Settings, read_settings

_ALLOCATIONS_PER_COLLECTION = 10_000
_SUMMARY = (
    "Discriminant analysis: whether and how groups differ, which variables matter, and the class of new rows."
)


def create_app(settings: Settings | None = None) -> ASGIApp:
    """What a server runs."""
    settings = settings or read_settings()
    metrics = Metrics()
    routes = [*scoring.router.routes, *inference.router.routes]
    direct = Shortcut(create_routes(settings, metrics), routes, (scoring.classify, inference.infer))
    app = Guard(direct, Access(settings), metrics, settings.access_log)
    if origins := entries(settings.cors_origins):
        exposed = ["Location", "Retry-After", "X-Request-Id"]
        return CORSMiddleware(app, origins, allow_methods=["*"], allow_headers=["*"], expose_headers=exposed)
    return app


def openapi_document() -> dict[str, Any]:
    return create_routes(read_settings(), Metrics()).openapi()


def create_routes(settings: Settings, metrics: Metrics) -> FastAPI:
    """The database opens when the app starts, not here."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Shared]]:
        gettempdir()  # Settles it: asked first on a full disk, Python would take another folder for good.
        with closing(open_registry(settings)) as registry:
            gates = Gate(settings, "max_fits"), Gate(settings, "max_jobs")
            # What has been imported lives as long as the process, so no collection need look at it again. A
            # parsed document is many small containers in no cycle, so collections may also be rarer.
            gc.freeze()
            gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
            yield {"shared": Shared(settings, registry, metrics, *gates)}

    app = FastAPIOffline(
        title="wilks",
        summary=_SUMMARY,
        version=version("wilks"),
        lifespan=lifespan,
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
    )
    for routes in (models, scoring, analysis, report, aliases, inference, probes, page):
        app.include_router(routes.router)
    problems.install(app)
    spec.complete(app)
    return app
