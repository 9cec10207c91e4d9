import json

import pytest

from tests.tables.samples import arriving, text
from wilks.services.service import Service, open_registry
from wilks.settings import Settings


@pytest.fixture(scope="session")
def clean(api):
    """The model of the sample table, as plain CSV."""
    return api.fit(text(), target="group")


class InBlocks:
    """The service in this process, reading blocks of `block_bytes`."""

    def __init__(self, registry, settings):
        self.service = Service(registry, settings)

    def fit(self, table, cuts=(), **options):
        with arriving(table, cuts, **{"target": "group"} | options) as upload:
            return self.service.fit(upload)

    def classify(self, model, table, cuts=(), **options):
        with arriving(table, cuts, **options) as upload, self.service.classify(model, upload) as reply:
            return json.loads(b"".join(reply))


@pytest.fixture(scope="session")
def in_blocks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blocks")
    registry = open_registry(Settings(data_dir=folder))
    yield lambda size: InBlocks(registry, Settings(data_dir=folder, block_bytes=size))
    registry.close()
