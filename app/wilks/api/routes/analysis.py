"""The parts of a model's analysis."""

from fastapi import APIRouter, Response

from wilks.api.calls import Caller, Reference
from wilks.api.problems import declared
from wilks.schemas.parts import CanonicalPart, DiagnosticsPart, FunctionsPart, ScatterPart, SelectionPart
from wilks.services import parts

router = APIRouter(prefix="/v1/models/{id}", tags=["analysis"], responses=declared(404))


@router.get("/scatter", response_model=ScatterPart)
async def scatter(call: Caller, reference: Reference) -> Response:
    """Group centres; the scatter, mean square and covariance matrices; their traces and determinants."""
    return await call.part(reference, parts.scatter_part)


@router.get("/canonical", response_model=CanonicalPart)
async def canonical(call: Caller, reference: Reference) -> Response:
    """The canonical axes, and the tests of how many are needed."""
    return await call.part(reference, parts.canonical_part)


@router.get("/functions", response_model=FunctionsPart)
async def functions(call: Caller, reference: Reference) -> Response:
    """Fisher's classification functions."""
    return await call.part(reference, parts.functions_part)


@router.get("/diagnostics", response_model=DiagnosticsPart)
async def diagnostics(call: Caller, reference: Reference) -> Response:
    """The other multivariate tests, Box's M, distances between groups, covariances and tolerances."""
    return await call.part(reference, parts.diagnostics_part)


@router.get("/selection", response_model=SelectionPart)
async def selection(call: Caller, reference: Reference) -> Response:
    """The steps by which the columns were selected."""
    return await call.part(reference, parts.selection_part)
