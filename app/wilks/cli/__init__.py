"""The command line."""

import logging
import sys


def main() -> None:
    from typer.main import get_command

    from wilks.cli.commands import app
    from wilks.cli.failures import in_one_line

    # A failure is told in one line, so the libraries' logs have nowhere to go. `serve` sets up its own.
    logging.lastResort = logging.NullHandler()
    arguments = sys.argv[1:]
    if arguments in ([], ["models"]):
        arguments.append("--help")
    command = get_command(app)
    # Typer's own `main` would end in silence on Ctrl-C or a broken pipe.
    with in_one_line(), command.make_context("wilks", arguments) as context:
        command.invoke(context)
