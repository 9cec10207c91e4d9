"""A client that openapi-python-client writes from the committed document."""

import importlib
import io
import sys

import pytest

from tests.calls import IRIS, NEW
from tests.servers import ROOT, run

# The generator knows no image types.
CONFIGURATION = """
post_hooks: []
content_type_overrides:
  image/png: application/octet-stream
  image/svg+xml: application/octet-stream
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("generated")


@pytest.fixture(scope="module")
def generated(server, folder):
    """Imports a module of the client. Generating it must give no warning, since each is a route left out."""
    (folder / "openapi.json").write_bytes((ROOT / "openapi/openapi.json").read_bytes())
    (folder / "config.yml").write_text(CONFIGURATION)
    options = ["--path", "openapi.json", "--config", "config.yml", "--meta", "none", "--fail-on-warning"]
    command = [sys.executable, "-m", "openapi_python_client", "generate", *options, "--output-path", "made"]
    run(*command, cwd=folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield lambda name: importlib.import_module(f"made.{name}")


@pytest.fixture
def client(generated, server):
    with generated("client").Client(server.url, httpx_args={"trust_env": False}) as connected:
        yield connected


def test_it_fits_and_classifies_files(generated, client):
    models, file = generated("models"), generated("types").File
    body = models.FitFilesBody(
        file=file(io.BytesIO(IRIS), "iris.csv"), target="Species", exclude=["Sepal.Width"]
    )
    model = generated("api.models.fit").sync(client=client, body=body)
    assert model.sample.predictors == ["Sepal.Length", "Petal.Length", "Petal.Width"]
    found = generated("api.classification.classify").sync(model.id, client=client, body=file(io.BytesIO(NEW)))
    assert found.labels[:2] == ["setosa", "versicolor"]


def test_it_fits_and_classifies_json(generated, client):
    models = generated("models")
    header, *rows = (line.split(",") for line in IRIS.decode().splitlines())
    body = models.FitJsonBody(columns=header, rows=rows, target="Species")
    model = generated("api.models.fit").sync(client=client, body=body, priors="equal")
    assert model.global_test.f == pytest.approx(199.145, abs=1e-3)
    body = models.ClassifyJsonBody.from_dict({"rows": [dict(zip(header, [6.5, 3, 5.8, 2.2], strict=False))]})
    assert generated("api.classification.classify").sync(model.id, client=client, body=body).labels == [
        "virginica"
    ]


def test_it_reads_a_refusal(generated, client):
    problem = generated("api.models.fit").sync(client=client, body=generated("types").File(io.BytesIO(IRIS)))
    assert (problem.status, problem.code, problem.option) == (422, "invalid_option", "target")
