"""Generated requests, valid and not, meet no 500 and no reply that the OpenAPI document does not describe."""

import sys

import pytest

from tests.calls import IRIS, Api
from tests.servers import Server, run

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("generated")) as running:
        yield running


def generate(service, folder, *arguments):
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    command += [f"{service.url}/openapi.json", "--checks", ",".join(CHECKS), "--phases", "examples,fuzzing"]
    command += ["--seed", "1", "--generation-database", "none", "--suppress-health-check", "all"]
    command += ["--request-timeout", "120", "--no-shrink", "--no-color", *arguments]
    run(*command, cwd=folder)


def test_every_route(service, tmp_path):
    generate(service, tmp_path, "--max-examples", "8")


def test_the_routes_of_a_real_model(service, tmp_path):
    model = Api(service.client).fit(IRIS, target="Species")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{model["id"]}"\n')
    generate(service, tmp_path, "--include-path-regex", "{id}", "--exclude-method", "DELETE", "-n", "12")
    assert '"route":"/v1/models/{id}/scatter","owner":"default","status":200' in service.log
