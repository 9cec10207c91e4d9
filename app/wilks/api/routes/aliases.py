"""Stable names for models."""

from typing import Annotated

from fastapi import APIRouter, Path

from wilks.api.calls import Caller
from wilks.api.problems import BODY_REFUSALS, declared
from wilks.api.spec import takes_json
from wilks.schemas.model import Alias, Aliases, AliasTarget
from wilks.schemas.options import parse

router = APIRouter(prefix="/v1/aliases", tags=["aliases"])

Name = Annotated[str, Path(examples=["credit-score"])]


@router.get("", responses=declared())
def list_aliases(call: Caller) -> Aliases:
    """Your aliases, by name."""
    return Aliases(items=call.service.aliases())


@router.put(
    "/{name}",
    responses=declared(404, *BODY_REFUSALS),
    openapi_extra=takes_json(AliasTarget, {"id": "m_5f0c1b7e9d2a4c68b3e1f7a09c4d2e86"}),
)
async def set_alias(call: Caller, name: Name) -> Alias:
    """Makes the alias, or moves it to another model in one step."""
    return await call.with_json(
        call.shared.jobs, lambda body: call.service.set_alias(name, parse(AliasTarget, body).id)
    )


@router.get("/{name}", responses=declared(404))
def get_alias(call: Caller, name: Name) -> Alias:
    """The id that the alias stands for."""
    return call.service.alias(name)


@router.delete("/{name}", status_code=204, responses=declared(404))
def delete_alias(call: Caller, name: Name) -> None:
    """Deletes the alias, and leaves the model."""
    call.service.delete_alias(name)
