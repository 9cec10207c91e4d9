"""A model under the Open Inference Protocol: its metadata, and a classification as output tensors."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson

from wilks.errors import WilksError, listed, over_limit, quoted
from wilks.schemas.inference import InferenceRequest, ModelMetadata, RequestedOutput, TensorMetadata
from wilks.schemas.options import ClassifyOptions, parse
from wilks.services.classifying import Classified, Classifier
from wilks.services.fitted import Fitted
from wilks.services.notes import Notes
from wilks.services.scoring import Scorer
from wilks.services.tensors import as_table
from wilks.settings import Settings

_OPTIONS = (
    "priors",
    "costs",
    "min_probability",
    "min_typicality",
    "axes",
    "label_case",
    "decimal",
    "missing_values",
)
# Clients of other servers add these unasked, and none of them bears on the result.
_HINTS = ("binary_data_output", "content_type", "headers", "priority", "timeout")
_OUTPUT_EXTENSIONS = ("classification", "shared_memory_region")
_VALUE_BYTES = 8
_PLAIN = {False: ClassifyOptions(), True: ClassifyOptions(include=["scores"])}
"""The options of a request without parameters, by whether it wants scores."""


def versions(model: Fitted) -> list[str]:
    """A model never changes, so it has one version: its id, or 1 for clients that need a number."""
    return [model.id, "1"]


def check_version(model: Fitted, name: str, version: str) -> None:
    if version not in versions(model):
        raise WilksError(
            "model_not_found",
            f"The model {quoted(name)} has no version {quoted(version)}. Ask for {model.id}, or leave the "
            "version out.",
        )


def metadata(model: Fitted, name: str) -> ModelMetadata:
    inputs = [
        TensorMetadata(name=column, datatype="BYTES" if column in model.levels else "FP64", shape=[-1])
        for column in model.predictors
    ]
    outputs = [TensorMetadata(**tensor) for tensor in _outputs(model, -1).values()]
    return ModelMetadata(
        name=name, versions=versions(model), platform="wilks", inputs=inputs, outputs=outputs
    )


def infer(model: Fitted, name: str, content: Any, settings: Settings) -> bytes:
    """An `InferenceResponse` as JSON, for the parsed `content` of an `InferenceRequest`."""
    if not isinstance(content, dict):
        raise WilksError("malformed_request", 'The body is not a JSON object. Send {"inputs": [...]}.')
    request = parse(InferenceRequest, content)
    table, height = as_table(request.inputs, model.predictors, settings)
    outputs = _requested(_outputs(model, height), request.outputs or ())
    _check_size(outputs, settings)
    options = _options(request.parameters or {}, "scores" in outputs)
    classifier = Classifier(Scorer(model, table, options, settings), options)
    parts = classifier.scorer.run(classifier.classify, list)
    reply: dict[str, Any] = {"model_name": name, "model_version": model.id}
    if request.id is not None:
        reply["id"] = request.id
    reply["outputs"] = [tensor | {"data": _data(output, parts, model)} for output, tensor in outputs.items()]
    return orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY)


def _outputs(model: Fitted, height: int) -> dict[str, dict[str, Any]]:
    """The model's output tensors by name, without their data."""
    groups, canonical = model.document.groups, model.analysis.canonical
    text = {"datatype": "BYTES", "shape": [height]}
    tensors: dict[str, dict[str, Any]] = {
        "labels": text,
        "probabilities": {
            "datatype": "FP64",
            "shape": [height, len(groups)],
            "parameters": {"groups": orjson.dumps(groups).decode()},
        },
    }
    if canonical:
        tensors["scores"] = {"datatype": "FP64", "shape": [height, len(canonical.eigenvalues)]}
    tensors |= {"problems": text, "warnings": text}
    return {name: {"name": name, **tensor} for name, tensor in tensors.items()}


def _requested(
    outputs: dict[str, dict[str, Any]], requests: Sequence[RequestedOutput]
) -> dict[str, dict[str, Any]]:
    for request in requests:
        if request.name not in outputs:
            detail = f"This model has no output {quoted(request.name)}. Its outputs are {listed(outputs)}."
            raise WilksError("invalid_option", detail)
        if extensions := [name for name in _OUTPUT_EXTENSIONS if name in (request.parameters or ())]:
            detail = f"The output parameter {listed(extensions)} is not supported. Leave it out."
            raise WilksError("invalid_option", detail)
    return {request.name: outputs[request.name] for request in requests} or outputs


def _check_size(outputs: dict[str, dict[str, Any]], settings: Settings) -> None:
    """The reply is held whole, and with many groups it is far larger than the request."""
    values = sum(math.prod(tensor["shape"]) for tensor in outputs.values())
    if values * _VALUE_BYTES > settings.max_json_bytes:
        raise over_limit(
            f"The size of the outputs, at {_VALUE_BYTES} bytes a value,",
            "max_json_bytes",
            settings.max_json_bytes,
            "Send fewer rows, ask for fewer outputs, or use the classify route, which streams.",
            "too_large",
        )


def _options(parameters: dict[str, Any], scores: bool) -> ClassifyOptions:
    given = {name: value for name, value in parameters.items() if name not in _HINTS}
    if unknown := [name for name in given if name not in _OPTIONS]:
        detail = f"No such parameter: {listed(unknown)}. The parameters are {', '.join(_OPTIONS)}."
        raise WilksError("invalid_option", detail)
    if not given:
        return _PLAIN[scores]
    return parse(ClassifyOptions, given | {"include": _PLAIN[scores].include})


def _data(output: str, parts: list[Classified], model: Fitted) -> Any:
    if output == "labels":
        labels = [*model.document.groups, ""]
        return [labels[k] for part in parts for k in part.assigned.tolist()]
    if output in ("problems", "warnings"):
        return [message for part in parts for message in _messages(getattr(part, output))]
    return np.concatenate([part.figures[output].ravel() for part in parts]) if parts else []


def _messages(notes: Notes) -> list[str]:
    messages = [""] * notes.size
    for row, code, message in notes.entries():
        messages[row] = f"{code}: {message}"
    return messages
