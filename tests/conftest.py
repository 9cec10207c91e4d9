import pytest
from hypothesis import HealthCheck, settings

from tests.calls import Api
from tests.registry.postgres import Postgres
from tests.servers import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One service with default settings, for the tests that need no other."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="session")
def api(server):
    return Api(server.client)


@pytest.fixture(scope="session")
def postgres():
    with Postgres.running() as running:
        yield running
