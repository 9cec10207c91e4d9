"""The option models as flags, and messages that name options reworded to name those flags."""

import re
from collections.abc import Mapping
from functools import cache
from inspect import Parameter, Signature
from typing import Annotated, Any

from typer import Option, Typer
from typer.core import TyperCommand
from typer.main import get_command

_OWN_HELP = {"format": "Of the classes. Default: CSV, or JSON with --json or an output named *.json."}
_METAVARS = {"number": "NUMBER", "integer": "N", "boolean": "true|false", "object": "JSON", "string": "TEXT"}
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def with_flags(*models: str) -> type[TyperCommand]:
    """A command with a flag for each field of these models. Those that are given become `context.obj`.

    The models go by name, and are imported only when the command runs: pydantic would slow `wilks --help`.
    """

    class Command(TyperCommand):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            fields = _fields(*models)
            self.params = [*self.params, *_flags(fields)]
            rest = super().parse_args(ctx, args)
            values = {name: ctx.params.pop(name) for name in fields}
            ctx.obj = {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in values.items()
                if value not in (None, False, (), [])
            }
            return rest

    return Command


@cache
def _fields(*models: str) -> dict[str, Any]:
    """JSON schemas by name. A model's own fields come before those that it inherits."""
    from wilks.schemas import options

    found: dict[str, Any] = {}
    for name in models:
        model = getattr(options, name)
        schemas = model.model_json_schema()["properties"]
        for base in model.__mro__:
            for field in vars(base).get("__annotations__", ()):
                if field in schemas:
                    found.setdefault(field, schemas[field])
    return found


def _flags(fields: Mapping[str, Any]) -> list[Any]:
    """By way of a function's signature, since the constructors of Typer's options change between versions."""

    def holder() -> None: ...

    vars(holder)["__signature__"] = Signature([_parameter(*field) for field in fields.items()])
    app = Typer(add_completion=False, rich_markup_mode=None)
    app.command()(holder)
    return get_command(app).params


def _parameter(name: str, schema: Mapping[str, Any]) -> Parameter:
    kinds = [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]
    default, repeats = schema.get("default"), kinds[0].get("type") == "array"
    said = _OWN_HELP.get(name) or reworded(schema["description"].replace("`", ""))
    if repeats:
        kinds, said = [kinds[0]["items"]], f"{said} May be repeated."
    elif default is not None and default is not False:
        said += f" Default: {default}."
    words = [word for kind in kinds for word in kind.get("enum") or [_METAVARS[kind.get("type", "string")]]]
    option = Option(flag(name), metavar="|".join(words), help=said)
    holds = bool if default is False else list[str] if repeats else str
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[holds, option])


def reworded(message: str, option: str | None = None) -> str:
    """`label_case=fold` becomes `--label-case=fold`, and so on. What stands in quotes is the user's own."""
    if option and message.startswith(own := f"'{option}': "):
        message = f"{flag(option)}: {message.removeprefix(own)}"
    message = _mentions().sub(lambda found: flag(found[1]) if found[1] else found[0], message)
    return f"{message} See {flag(option)}." if option and flag(option) not in message else message


@cache
def _mentions() -> re.Pattern[str]:
    names = _fields("FitOptions", "ClassifyOptions", "EvaluateOptions")
    every, compound = "|".join(names), "|".join(name for name in names if "_" in name)
    mention = rf"(?:{every})(?==| names )|(?:{compound})|(?<=\bin )(?:{every})"
    return re.compile(rf"{_QUOTED}|(?<![\w/=-])({mention})(?![\w/]|\.\w)")
