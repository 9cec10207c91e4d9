"""The Open Inference Protocol, version 2."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response

from wilks.api.calls import ABOUT_REFERENCE, Call, Caller, as_json
from wilks.api.problems import BODY_REFUSALS, declared
from wilks.api.spec import in_path, takes_json
from wilks.errors import WilksError
from wilks.schemas.base import Schema
from wilks.schemas.inference import (
    InferenceError,
    InferenceRequest,
    InferenceResponse,
    ModelMetadata,
    ModelReady,
    ServerLive,
    ServerMetadata,
    ServerReady,
)
from wilks.services import inference
from wilks.services.fitted import Fitted

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_EXAMPLE = {"inputs": [{"name": "rows", "shape": [1, 2], "datatype": "FP64", "data": [44.0, 5.9]}]}

router = APIRouter(prefix="/v2", tags=["inference protocol"])


def _errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """As `declared`, in the protocol's shape. It has 400 where the other routes have 422."""
    return {
        status: {"description": response["description"], "model": InferenceError}
        for status, response in declared(*statuses).items()
        if status != 422
    }


def _model_route(
    method: str, suffix: str, reply: type[Schema], *statuses: int, **extra: Any
) -> Callable[[Endpoint], Endpoint]:
    """Adds an endpoint at a model's path, and at that of its version. It reads the path by itself."""
    name, version = in_path("name", ABOUT_REFERENCE), in_path("version", "The model's id, or 1.")

    def add(endpoint: Endpoint) -> Endpoint:
        for path, ending, parameters in (
            ("", "", [name]),
            ("/versions/{version}", "_at_version", [name, version]),
        ):
            router.add_api_route(
                f"/models/{{name}}{path}{suffix}",
                endpoint,
                methods=[method],
                name=endpoint.__name__ + ending,
                response_model=reply,
                responses=_errors(404, *statuses),
                openapi_extra={"parameters": parameters, **extra},
            )
        return endpoint

    return add


async def _named_model(call: Call) -> tuple[Fitted, str]:
    path = call.request.path_params
    model = await call.model(path["name"])
    if "version" in path:
        inference.check_version(model, path["name"], path["version"])
    return model, path["name"]


@_model_route(
    "POST", "/infer", InferenceResponse, 400, *BODY_REFUSALS, **takes_json(InferenceRequest, _EXAMPLE)
)
async def infer(request: Request) -> Response:
    """Classifies one matrix of the predictors, under any name, or one named tensor for each column."""
    call, headers = Call(request), request.scope["fields"]
    model, name = await _named_model(call)
    if b"inference-header-content-length" in headers:
        raise WilksError(
            "malformed_request",
            "The binary tensor extension is not supported. Send each tensor's values as JSON in data; with "
            "tritonclient, call set_data_from_numpy(array, binary_data=False).",
        )
    if headers.get(b"content-encoding", b"identity") != b"identity":
        raise WilksError("unsupported_format", "The body is compressed. Send it as plain JSON.")

    def job(body: Any) -> Response:
        return Response(
            inference.infer(model, name, body, call.shared.settings), media_type="application/json"
        )

    return await call.with_json(call.shared.jobs, job, "max_json_bytes", model.light)


@_model_route("GET", "", ModelMetadata)
async def model_metadata(call: Caller) -> Response:
    """The model's input and output tensors."""
    model, name = await _named_model(call)
    return await call.shared.jobs.run(lambda: as_json(inference.metadata(model, name)))


@_model_route("GET", "/ready", ModelReady)
async def model_ready(call: Caller) -> ModelReady:
    """A model that exists is ready."""
    _, name = await _named_model(call)
    return ModelReady(name=name, ready=True)


@router.get("", responses=_errors())
@router.get("/", include_in_schema=False)
async def server_metadata(request: Request) -> ServerMetadata:
    """The server's name and version. It has none of the protocol's extensions."""
    return ServerMetadata(name=request.app.title, version=request.app.version, extensions=[])


@router.get("/health/live")
async def server_live() -> ServerLive:
    """Answers while the process runs."""
    return ServerLive(live=True)


@router.get("/health/ready", responses={503: _errors()[503]})
def server_ready(call: Caller) -> ServerReady:
    """Answers 503 while the database or the folder for temporary files cannot be written."""
    call.service.probe()
    return ServerReady(live=True, ready=True)
