"""Applying a model to rows."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from starlette.background import BackgroundTask

from wilks.api.calls import ABOUT_REFERENCE, Call, Caller, Reference, as_json
from wilks.api.problems import BODY_REFUSALS, declared
from wilks.api.spec import LABELLED, UNLABELLED, in_path, takes_table
from wilks.schemas.accuracy import Evaluation
from wilks.schemas.classification import Classification
from wilks.schemas.options import ClassifyOptions, EvaluateOptions

router = APIRouter(prefix="/v1/models/{id}", tags=["classification"], responses=declared(404, *BODY_REFUSALS))


@router.post(
    "/classify",
    response_model=Classification,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
    openapi_extra=takes_table(ClassifyOptions, UNLABELLED, [in_path("id", ABOUT_REFERENCE)]),
)
async def classify(request: Request) -> Response:
    """The class and the probabilities of each row, as JSON or, with `Accept: text/csv`, as a table."""
    call = Call(request)
    model = await call.model(request.path_params["id"])
    wants_csv = b"text/csv" in request.scope["fields"].get(b"accept", b"").partition(b"application/json")[0]
    reply = await call.with_upload(
        call.shared.jobs,
        lambda upload: call.service.classify(model, upload, "csv" if wants_csv else "json"),
        model.light,
    )
    if (whole := reply.in_memory()) is not None:
        return Response(whole, media_type=reply.media_type)
    # With its length declared, a reply that breaks off cannot pass for complete.
    headers = {"Content-Length": str(reply.size)}
    return StreamingResponse(reply, 200, headers, reply.media_type, BackgroundTask(reply.close))


@router.post("/evaluate", response_model=Evaluation, openapi_extra=takes_table(EvaluateOptions, LABELLED))
async def evaluate(call: Caller, reference: Reference) -> Response:
    """The model's accuracy on labelled rows, and the rows that it gets wrong."""
    model = await call.model(reference)
    return await call.with_upload(
        call.shared.jobs, lambda upload: as_json(call.service.evaluate(model, upload))
    )
