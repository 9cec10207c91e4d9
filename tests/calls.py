"""Short forms of the HTTP calls that tests make."""

import json

from tests.servers import ROOT

IRIS = (ROOT / "examples/iris.csv").read_bytes()
NEW = (ROOT / "examples/new.csv").read_bytes()
NEW_CLASSES = ["setosa", "versicolor", "virginica", "virginica"]


class Api:
    """A `table` is bytes or text, sent raw, or a list or dict, sent as JSON. Options go in the query."""

    def __init__(self, client):
        self.client = client

    def post(self, path, table, **options):
        query = {name: json.dumps(v) if isinstance(v, dict) else v for name, v in options.items()}
        body = {"json": table} if isinstance(table, list | dict) else {"content": table}
        return self.client.post(path, params=query, **body)

    def fit(self, table, **options):
        return expect(self.post("/v1/models", table, **options), 201)

    def refusal(self, table, status=422, **options):
        """The problem with which a fit is refused."""
        return problem(self.post("/v1/models", table, **options), status)

    def classify(self, model, table, **options):
        return expect(self.post(model["links"]["classify"], table, **options))

    def evaluate(self, model, table, **options):
        return expect(self.post(model["links"]["evaluate"], table, **options))

    def part(self, model, name):
        return expect(self.client.get(model["links"][name]))


def expect(reply, status=200):
    assert reply.status_code == status, reply.text
    return reply.json()


def problem(reply, status=422):
    found = expect(reply, status)
    assert reply.headers["content-type"] == "application/problem+json"
    return found
