"""The messages of the Open Inference Protocol, version 2."""

from typing import Annotated, Any, Literal

from pydantic import Field

from wilks.schemas.base import Schema

Datatype = Literal[
    "BOOL",
    "UINT8",
    "UINT16",
    "UINT32",
    "UINT64",
    "INT8",
    "INT16",
    "INT32",
    "INT64",
    "FP16",
    "FP32",
    "FP64",
    "BYTES",
]
Dimension = Annotated[int, Field(strict=True, ge=0)]


class InputTensor(Schema):
    name: str
    """A predictor's name; any name for a matrix of all the predictors."""
    shape: list[Dimension] = Field(min_length=1, max_length=2)
    """[rows] or [rows, 1] for a column, [rows, predictors] for a matrix."""
    datatype: Datatype
    parameters: dict[str, Any] | None = None
    data: list[Any]
    """Row after row, flat or nested. null is a missing value."""


class RequestedOutput(Schema):
    name: str
    parameters: dict[str, Any] | None = None


class InferenceRequest(Schema):
    id: str | None = None
    """Returned in the reply."""
    parameters: dict[str, Any] | None = None
    """Options of the classification, such as `priors`. A mapping may be JSON text."""
    inputs: list[InputTensor] = Field(min_length=1)
    outputs: list[RequestedOutput] | None = None
    """Default: all of the model's."""


class TensorMetadata(Schema):
    name: str
    datatype: Datatype
    shape: list[int]
    """In a model's metadata, −1 stands for the number of rows."""
    parameters: dict[str, str] = Field(default_factory=dict)
    """Of `probabilities`, `groups`: the labels of its columns, as JSON text."""


class OutputTensor(TensorMetadata):
    data: list[float | str | None]
    """Flat, row after row. A row that cannot be classified has an empty label and null figures."""


class InferenceResponse(Schema):
    model_name: str
    model_version: str
    """The id of the model that answered."""
    id: str | None = None
    outputs: list[OutputTensor]


class ModelMetadata(Schema):
    name: str
    versions: list[str]
    platform: str
    inputs: list[TensorMetadata]
    outputs: list[TensorMetadata]


class ModelReady(Schema):
    name: str
    ready: bool


class ServerMetadata(Schema):
    name: str
    version: str
    extensions: list[str]


class ServerLive(Schema):
    live: bool


class ServerReady(ServerLive):
    ready: bool


class InferenceError(Schema):
    error: str
    """The cause, and what to do about it."""
