"""The report and its plots."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Response
from fastapi.responses import HTMLResponse

from wilks.api.calls import Call, Caller, Reference
from wilks.api.problems import declared
from wilks.report.policy import POLICY
from wilks.services import reporting

router = APIRouter(prefix="/v1/models/{id}", tags=["report"], responses=declared(404))

_HEADERS = {"Content-Security-Policy": f"{POLICY}; frame-ancestors 'self'"}
_MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}

PlotName = Annotated[
    str,
    Path(
        description="scores, structure, variables, distributions, selection, confusion or roc.",
        examples=["scores"],
    ),
]


def _image(kind: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {_MEDIA_TYPES[kind]: {"schema": {"type": "string", "format": "binary"}}}}}


@router.get("/report", response_class=HTMLResponse)
async def report(call: Caller, reference: Reference) -> Response:
    """One self-contained page: the verdict in plain words, the tables and the plots."""
    return await call.shared.jobs.run(
        lambda: HTMLResponse(reporting.report_html(call.service.get(reference)), headers=_HEADERS)
    )


@router.get("/plots/{name}.svg", response_class=Response, responses=_image("svg"))
async def plot_svg(call: Caller, reference: Reference, name: PlotName) -> Response:
    """One plot of the report as SVG. The refusal of a name lists the plots that this model has."""
    return await _plot(call, reference, name, "svg")


@router.get("/plots/{name}.png", response_class=Response, responses=_image("png"))
async def plot_png(call: Caller, reference: Reference, name: PlotName) -> Response:
    """One plot of the report as PNG."""
    return await _plot(call, reference, name, "png")


async def _plot(call: Call, reference: str, name: str, kind: Literal["svg", "png"]) -> Response:
    image = await call.shared.jobs.run(lambda: reporting.plot(call.service.get(reference), name, kind))
    return Response(image, headers=_HEADERS, media_type=_MEDIA_TYPES[kind])
