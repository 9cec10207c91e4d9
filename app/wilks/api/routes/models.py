"""Making, listing and deleting models."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from wilks.api.calls import Caller, Reference, as_json
from wilks.api.problems import BODY_REFUSALS, declared
from wilks.api.spec import LABELLED, takes_json, takes_table
from wilks.schemas.document import Document
from wilks.schemas.model import Merge, Model, ModelPage
from wilks.schemas.options import DecisionOptions, FitOptions, parse
from wilks.schemas.preview import Preview
from wilks.services.describing import describe
from wilks.services.fitted import Fitted

router = APIRouter(prefix="/v1", tags=["models"])


def _created(model: Fitted) -> Response:
    described = describe(model)
    return as_json(described, 201, {"Location": described.links["self"]})


@router.post(
    "/models",
    status_code=201,
    response_model=Model,
    responses=declared(*BODY_REFUSALS),
    openapi_extra=takes_table(FitOptions, LABELLED, target="class"),
)
async def fit(call: Caller) -> Response:
    """Fits a model on a base sample, and stores it."""
    return await call.with_upload(call.shared.fits, lambda upload: _created(call.service.fit(upload)))


@router.post(
    "/preview",
    response_model=Preview,
    responses=declared(*BODY_REFUSALS),
    openapi_extra=takes_table(FitOptions, LABELLED),
)
async def preview(call: Caller) -> Response:
    """A table's first rows, and the role that a fit with these options would give each column."""
    return await call.with_upload(call.shared.jobs, lambda upload: as_json(call.service.preview(upload)))


@router.get("/models", responses=declared())
def list_models(
    call: Caller,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    after: Annotated[int | None, Query(ge=0, lt=2**31, description="From the last page's `next`.")] = None,
) -> ModelPage:
    """Your models, newest first."""
    items, last = call.service.page(limit, after)
    return ModelPage(items=items, next=None if last is None else f"/v1/models?limit={limit}&after={last}")


@router.post(
    "/models/merge",
    status_code=201,
    response_model=Model,
    responses=declared(404, *BODY_REFUSALS),
    openapi_extra=takes_json(Merge, {"ids": ["january", "february"]}),
)
async def merge(call: Caller) -> Response:
    """A new model, equal to a fit on the rows of all these."""

    def job(body: object) -> Response:
        asked = parse(Merge, body)
        return _created(call.service.merge(asked.ids, asked.priors))

    return await call.with_json(call.shared.fits, job)


@router.post(
    "/models/import",
    status_code=201,
    response_model=Model,
    responses=declared(*BODY_REFUSALS),
    openapi_extra=takes_json(Document),
)
async def import_model(call: Caller) -> Response:
    """Stores an exported model under a new id."""
    return await call.with_json(
        call.shared.fits, lambda body: _created(call.service.import_model(body)), "max_moments_bytes"
    )


@router.get("/models/{id}", response_model=Model, responses=declared(404))
async def get_model(call: Caller, reference: Reference) -> Response:
    """The model, as its fit described it."""
    return await call.part(reference, describe)


@router.delete("/models/{id}", status_code=204, responses=declared(404))
def delete_model(call: Caller, reference: Reference) -> None:
    """Deletes the model and its aliases."""
    call.service.delete(reference)


@router.get("/models/{id}/export", response_model=Document, responses=declared(404))
async def export_model(call: Caller, reference: Reference) -> Response:
    """The model as one versioned document, for import."""
    return await call.part(reference, lambda model: model.document)


@router.post(
    "/models/{id}/rows",
    status_code=201,
    response_model=Model,
    responses=declared(404, *BODY_REFUSALS),
    openapi_extra=takes_table(DecisionOptions, LABELLED),
)
async def add_rows(call: Caller, reference: Reference) -> Response:
    """A new model, equal to a fit on the old rows and these."""
    model = await call.model(reference)
    return await call.with_upload(
        call.shared.fits, lambda upload: _created(call.service.add_rows(model, upload))
    )
