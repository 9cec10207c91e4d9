"""Liveness, readiness and metrics."""

from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from wilks.api.calls import Caller
from wilks.api.problems import declared
from wilks.schemas.base import Schema

router = APIRouter(tags=["service"])


class Status(Schema):
    status: Literal["ok"]


@router.get("/health")
async def health() -> Status:
    """Answers while the process runs."""
    return Status(status="ok")


@router.get("/ready", responses={503: declared()[503]})
def ready(call: Caller) -> Status:
    """Answers 503 while the database or the folder for temporary files cannot be written."""
    call.service.probe()
    return Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse, responses=declared())
def metrics(call: Caller) -> Response:
    """Counts and times of requests, for Prometheus."""
    return Response(call.shared.metrics.text(), media_type=CONTENT_TYPE_LATEST)
