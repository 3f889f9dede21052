"""`teach` and `undo`."""

import sys
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

import typer

from seasoned.cli import options
from seasoned.cli.output import SHORT_ID, AsJson, counted, print_json, say, table, tell_notice
from seasoned.domain.errors import SeasonedError

app = typer.Typer()

_PANEL = "Review"


@app.command(rich_help_panel=_PANEL)
def teach(
    words: Annotated[
        list[str], typer.Argument(metavar="AGENT... TEXT", help="The agents, then the lesson.")
    ],
    kind: Annotated[str, typer.Option(help="The kind of work.")] = "general",
    tools: Annotated[
        list[str] | None, typer.Option("--tool", "--tools", help="A tool that it is about.")
    ] = None,
    always: Annotated[bool, typer.Option("--always", help="Give it in every recall.")] = False,
    replaces: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A lesson that no longer holds.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show it.")] = False,
    tenant: options.OnlyTenant = None,
    yes: options.Yes = False,
    as_json: AsJson = False,
) -> None:
    """Teach a confirmed lesson in your own words. Each agent gets its own copy."""
    from seasoned.cli.remote import Remote, agent_path

    *names, text = words
    # Without quotes, each word of the lesson but the last would be taken for an agent.
    if not names or (names[1:] and text.isascii() and " " not in text):
        raise SeasonedError('give the agents, then the lesson in quotes: teach AGENT "the lesson"')
    remote, paths = Remote(tenant), {name: agent_path(options.name(name)) for name in names}
    replaced = {name: list[str]() for name in paths}
    for start in replaces or ():
        found = {
            name: remote.ids(f"{path}/lessons", "lessons", start) for name, path in paths.items()
        }
        if not any(found.values()) or any(len(ids) > 1 for ids in found.values()):
            raise SeasonedError(f"--replaces {start} should name one lesson of one of these agents")
        for name, ids in found.items():
            replaced[name] += ids
    lesson = {"text": text, "kind": kind, "tools": tools or [], "always": always}
    bodies = {paths[name]: lesson | {"replaces": ids} for name, ids in replaced.items()}
    previews = [remote("POST", f"{path}/lessons/preview", json=one) for path, one in bodies.items()]
    for name, preview in zip(paths, previews, strict=True):
        tell_notice(preview)
        if not as_json:
            _show(name, preview)
    if dry_run:
        if as_json:
            print_json({"previews": previews})
        else:
            say("This was a dry run.")
        return
    if sys.stdin.isatty() and not (yes or as_json):
        typer.confirm("Teach it?", abort=True)
    taught = [remote("POST", f"{path}/lessons", json=one) for path, one in bodies.items()]
    if as_json:
        print_json({"lessons": taught})
    else:
        named = ", ".join(f"{one['agent']} ({one['id'][:SHORT_ID]})" for one in taught)
        say(f"Taught {named}.")


def _show(agent: str, preview: Mapping[str, Any]) -> None:
    say(f"For {agent}, in the kind {preview['kind']}: {preview['text']}")
    replaced = {one["id"] for one in preview["replaces"]}
    others = {one["id"]: one for one in (*preview["replaces"], *preview["nearest"])}
    rows = [
        (
            id[:SHORT_ID],
            "goes" if id in replaced else "stays",
            one["kind"],
            one["review"],
            one["text"],
        )
        for id, one in others.items()
    ]
    if rows:
        table(["id", "beside it", "kind", "review", "lesson"], rows)


def _filed(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=options.time, metavar="TIME", help=help)
    return option


@app.command(rich_help_panel=_PANEL)
def undo(
    agent: options.Agent,
    since: Annotated[datetime | None, _filed("Work filed from this time on.")] = None,
    until: Annotated[datetime | None, _filed("Work filed before this time.")] = None,
    version: Annotated[str | None, typer.Option(help="Work with this `version`.")] = None,
    token: Annotated[str | None, typer.Option(help="Work sent by the token of this name.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Without it, nothing changes.")] = False,
    tenant: options.OnlyTenant = None,
    as_json: AsJson = False,
) -> None:
    """Withdraw what an agent learned from a stretch of work. Its counts and reviews stay."""
    from seasoned.cli.remote import Remote, agent_path

    if not (chosen := options.given(since=since, until=until, version=version, token=token)):
        raise SeasonedError("choose the work by --since, --until, --version or --token")
    done = Remote(tenant)("POST", f"{agent_path(agent)}/undo", json=chosen | {"dry_run": not apply})
    if as_json:
        print_json(done)
    elif not done["events"]:
        say(f"{agent} has no such work, or it is undone already.")
    else:
        if rows := [_change(one) for one in done["lessons"]]:
            table(["id", "kind", "was", "becomes", "lesson"], rows)
        events = counted(done["events"], "event")
        say(
            f"Undid what {events} taught."
            if apply
            else f"Add --apply to undo what {events} taught."
        )


def _change(difference: Mapping[str, Any]) -> list[str]:
    states = difference["before"], difference["after"]
    standings = [
        f"{'held' if one['held'] else one['review']}, seen {one['seen']:,}" if one else "gone"
        for one in states
    ]
    text = next(one["text"] for one in states if one)
    return [difference["lesson"][:SHORT_ID], difference["kind"], *standings, text]
