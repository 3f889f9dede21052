"""`playbook`."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from seasoned.cli import options
from seasoned.cli.output import AsJson, print_json, say
from seasoned.domain.errors import SeasonedError

app = typer.Typer()

_FILES = "SKILL.md", "references/playbook.md"


@app.command(rich_help_panel="Review")
def playbook(
    agent: options.Agent,
    skill: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an Agent Skill to this folder.")
    ] = None,
    tenant: options.OnlyTenant = None,
    as_json: AsJson = False,
) -> None:
    """Print an agent's live lessons as Markdown, or write them as an Agent Skill."""
    from seasoned.cli.remote import Remote, agent_path

    remote, path = Remote(tenant), agent_path(agent)
    if skill is None:
        text = remote("GET", f"{path}/playbook.md")
        if as_json:
            print_json({"markdown": text})
        else:
            sys.stdout.buffer.write(text.encode())
        return
    name = skill.absolute().name
    found = remote("GET", f"{path}/skill", params=options.given(name=name or None))
    folder = skill if found["name"] == name else skill / Path(found["name"]).name
    try:
        _write(folder, found["files"])
    except OSError as error:
        raise SeasonedError(f"cannot write {error.filename}: {error.strerror}") from None
    if as_json:
        print_json({"name": found["name"], "folder": folder, "files": list(found["files"])})
    else:
        say(f"Wrote the skill {found['name']} to {folder}.")


def _write(folder: Path, files: Mapping[str, str]) -> None:
    """It leaves no file of an earlier playbook, and never writes over a person's own skill."""
    paths = {name: folder / name for name in _FILES}
    main = paths["SKILL.md"]
    ours = main.exists() and b"generator: seasoned" in main.read_bytes()
    if not ours and any(path.exists() for path in paths.values()):
        raise SeasonedError(f"{folder} holds another skill; choose another folder")
    for name, path in paths.items():
        if name in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[name].encode())
        else:
            path.unlink(missing_ok=True)
