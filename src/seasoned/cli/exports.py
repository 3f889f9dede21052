"""`export` and `import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seasoned.cli import direct, options
from seasoned.cli.output import AsJson, counted, print_json, say, whom
from seasoned.domain.errors import SeasonedError
from seasoned.domain.fields import DEFAULT_TENANT
from seasoned.formats import files

if TYPE_CHECKING:
    from seasoned.context import Context

app = typer.Typer()


@app.command(rich_help_panel="Operate")
def export(
    agent: options.Agent,
    tenant: options.Tenant = DEFAULT_TENANT,
    no_salt: Annotated[
        bool,
        typer.Option(
            "--no-salt",
            help="Leave out the salt of its hashes. Another database then cannot tell that it "
            "holds these events, or whom they are about.",
        ),
    ] = False,
    lessons_only: Annotated[
        bool,
        typer.Option(
            "--lessons-only",
            help="Only the live lessons, with no case, count or history: to start another agent.",
        ),
    ] = False,
) -> None:
    """Print an agent's episodes and lessons as JSON Lines, with their standing and history."""
    from seasoned.admin import exports

    lines = direct.with_context(
        lambda context: exports.export(
            context, tenant, agent, salt=not no_salt, lessons_only=lessons_only
        ),
        read_only=True,
    )
    for line in lines:
        sys.stdout.buffer.write(line.encode() + b"\n")


@app.command("import", rich_help_panel="Operate")
def import_experience(
    agent: options.Agent,
    path: Annotated[
        Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, allow_dash=True)
    ],
    tenant: options.Tenant = DEFAULT_TENANT,
    as_json: AsJson = False,
) -> None:
    """Add an export to an agent's experience, all or nothing. What it holds already counts once."""
    from seasoned.admin import exports

    try:
        export = exports.read_export(files.lines(path))
    except SeasonedError as error:
        raise SeasonedError(f"{path}, {error}; nothing was imported") from None
    if not export.record:
        raise SeasonedError(f"{path} holds no episode; `seasoned export` writes such a file")

    async def work(context: "Context") -> tuple[int, int]:
        return await exports.import_record(context, tenant, agent, export, direct.user())

    entries, episodes = direct.with_context(work)
    if as_json:
        print_json({"episodes": episodes, "entries": entries})
    elif entries:
        history = counted(entries, "history item")
        say(f"Imported {counted(episodes, 'new episode')} and {history}.")
    else:
        say(f"Nothing to import: {whom(tenant, agent)} holds all of this already.")
