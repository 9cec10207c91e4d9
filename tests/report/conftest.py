from contextlib import closing

import pytest

from wilks.services.service import Service, open_registry
from wilks.settings import Settings


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """In this process, where a warning is an error."""
    settings = Settings(data_dir=tmp_path_factory.mktemp("report"), database_url=None)
    with closing(open_registry(settings)) as registry:
        yield Service(registry, settings)
