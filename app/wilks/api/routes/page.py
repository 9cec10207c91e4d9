"""The web page."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from starlette.staticfiles import StaticFiles

from wilks.report.policy import POLICY as REPORT_POLICY

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
# The report's styles are inline. It is shown in a document of its own, so that the page need not allow them.
_FRAME = "frame.html"

_files = StaticFiles(directory=Path(__file__).parent.parent / "static")

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    return await asset(request, "index.html")


@router.api_route("/static/{name}", methods=["GET", "HEAD"])
async def asset(request: Request, name: str) -> Response:
    response = await _files.get_response(name, request.scope)
    response.headers["Content-Security-Policy"] = REPORT_POLICY if name == _FRAME else _PAGE_POLICY
    response.headers["Cache-Control"] = "no-cache"  # After an upgrade, old and new modules must not mix.
    return response
