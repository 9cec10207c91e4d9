"""The commands and their arguments. What they need is imported when they run, so that help is quick."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from wilks.cli.flags import with_flags

if TYPE_CHECKING:
    from wilks.cli.session import Session

app = Typer(
    help="Discriminant analysis: whether groups differ, which variables matter, and the class of new rows.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
models = Typer(help="List, show, export, import and delete models.", rich_markup_mode=None)
app.add_typer(models, name="models")

_FILE = "A file, or - for standard input."
Reference = Annotated[str, Argument(metavar="MODEL", help="A model's id, or an alias.")]
File = Annotated[str, Argument(metavar="FILE", help=_FILE)]
Files = Annotated[
    list[str],
    Argument(metavar="FILE...", help=f"{_FILE} Several files, or a pattern, are parts of one table."),
]
Url = Annotated[
    str | None,
    Option("--url", envvar="WILKS_URL", metavar="URL", help="Use this service, not the local database."),
]
Key = Annotated[str | None, Option("--key", envvar="WILKS_KEY", metavar="KEY", help="The service's key.")]
Json = Annotated[bool, Option("--json", help="Print JSON, as the service gives it.")]
Output = Annotated[
    Path, Option("--output", "-o", metavar="FILE", show_default=False, help="Default: standard output.")
]
Report = Annotated[Path | None, Option(metavar="FILE", help="Write the HTML report here.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Read the parts on this Dask cluster.")]


def _session(url: str | None, key: str | None, as_json: bool = False) -> "Session":
    from wilks.cli.session import Session

    return Session(url, key, as_json)


@app.command(cls=with_flags("FitOptions", "ClassifyOptions"))
def fit(
    context: Context,
    files: Files,
    apply: Annotated[str | None, Option(metavar="FILE", help="Then classify these rows.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the classes of --apply here.")
    ] = None,
    report: Report = None,
    as_json: Json = False,
    scheduler: Scheduler = None,
    url: Url = None,
    key: Key = None,
) -> None:
    """Fit a model on a base sample, and store it."""
    with _session(url, key, as_json) as session:
        session.fit(files, context.obj, apply, output, report, scheduler)


@app.command(cls=with_flags("ClassifyOptions"))
def classify(
    context: Context,
    model: Reference,
    files: Files,
    output: Output = Path("-"),
    as_json: Json = False,
    scheduler: Scheduler = None,
    url: Url = None,
    key: Key = None,
) -> None:
    """Give each row a class and probabilities."""
    with _session(url, key, as_json) as session:
        session.classify(model, files, context.obj, output, scheduler)


@app.command(cls=with_flags("EvaluateOptions"))
def evaluate(
    context: Context, model: Reference, file: File, as_json: Json = False, url: Url = None, key: Key = None
) -> None:
    """Measure a model's accuracy on labelled rows."""
    with _session(url, key, as_json) as session:
        session.evaluate(model, file, context.obj)


@models.command("list")
def list_models(as_json: Json = False, url: Url = None, key: Key = None) -> None:
    """List the models, newest first."""
    with _session(url, key, as_json) as session:
        session.list_models()


@models.command()
def show(
    model: Reference, report: Report = None, as_json: Json = False, url: Url = None, key: Key = None
) -> None:
    """Show a model as its fit did."""
    with _session(url, key, as_json) as session:
        session.show(model, report)


@models.command()
def export(model: Reference, output: Output = Path("-"), url: Url = None, key: Key = None) -> None:
    """Write a model as one JSON document."""
    with _session(url, key) as session:
        session.export(model, output)


@models.command("import")
def import_model(file: File, as_json: Json = False, url: Url = None, key: Key = None) -> None:
    """Store an exported model, and print its new id."""
    with _session(url, key, as_json) as session:
        session.import_model(file)


@models.command()
def delete(
    references: Annotated[list[str], Argument(metavar="MODEL...", help="Ids or aliases.")],
    url: Url = None,
    key: Key = None,
) -> None:
    """Delete models and their aliases."""
    with _session(url, key) as session:
        session.delete(references)


@app.command()
def serve(
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N")] = 8000,
    workers: Annotated[int, Option(min=1, metavar="N", help="Processes.")] = 1,
) -> None:
    """Run the service."""
    from wilks.api import server

    server.serve(host, port, workers)


@app.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    from wilks.api.app import openapi_document

    print(json.dumps(openapi_document(), indent=2), flush=True)
