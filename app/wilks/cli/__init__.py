"""The command line."""

import json
import sys

import typer

from wilks.errors import WilksError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def serve(host: str = "127.0.0.1", port: int = 8000, workers: int = 1) -> None:
    """Run the service."""
    from wilks.api import server

    server.serve(host, port, workers)


@app.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from wilks.api.app import create_app

    print(json.dumps(create_app().openapi(), indent=2))


def main() -> None:
    try:
        app()
    except WilksError as error:
        sys.exit(f"wilks: {error}")
