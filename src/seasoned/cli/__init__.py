"""The `seasoned` command. Each command imports what it needs when it runs, to start quickly."""

import sys
from importlib.metadata import version
from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Annotated

import typer

from seasoned.cli import (
    evaluate,
    events,
    exports,
    lessons,
    masking,
    pauses,
    playbook,
    privacy,
    processes,
    publishing,
    recall,
    regrade,
    replay,
    setup,
    spend,
    teaching,
    tokens,
    trying,
)
from seasoned.cli.help import RootGroup
from seasoned.cli.output import complain
from seasoned.domain.errors import SeasonedError

app = typer.Typer(
    cls=RootGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)


def _print_version(asked: bool) -> None:
    if asked:
        print(version("seasoned"))
        raise typer.Exit


@app.callback()
def _seasoned(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True)] = False,
) -> None:
    """Experience for a mesh of agents. Settings are the SEASONED_* variables."""


for _group in (
    processes,
    setup,
    trying,
    publishing,
    recall,
    lessons,
    teaching,
    regrade,
    playbook,
    events,
    pauses,
    spend,
    replay,
    exports,
    privacy,
    masking,
):
    app.add_typer(_group.app)
app.add_typer(tokens.app, name="token")
app.add_typer(evaluate.app, name="eval")


def main() -> None:
    # Under PYTHONUNBUFFERED, a write to a pipe that a signal interrupts would lose its rest.
    if (out := sys.__stdout__) and out is sys.stdout and isinstance(out.buffer, FileIO):
        sys.stdout = TextIOWrapper(BufferedWriter(out.buffer), out.encoding, line_buffering=True)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A lesson may be in a script that it lacks.
    try:
        app(prog_name="seasoned")
    except SeasonedError as error:
        complain(str(error))
        sys.exit(1)
