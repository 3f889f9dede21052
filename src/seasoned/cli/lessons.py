"""`list`, `lessons`, `show`, `confirm` and `retire`: the routes, from a terminal."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seasoned.cli import options
from seasoned.cli.output import (
    SHORT_ID,
    AsJson,
    counted,
    minute,
    print_json,
    say,
    table,
    tell_notice,
)
from seasoned.domain.errors import NotFound, SeasonedError

if TYPE_CHECKING:
    from seasoned.cli.remote import Remote

app = typer.Typer()

_PANEL = "Review"
_FULL_ID = 36

Id = Annotated[
    str, typer.Argument(metavar="ID", help="A lesson's or an episode's id, or the start of it.")
]
Note = Annotated[str | None, typer.Option(help="Why, for the history.")]
Revision = Annotated[
    int | None, typer.Option(help="The revision that you read, if not the latest.")
]


def _connect(tenant: str | None, agent: str) -> tuple["Remote", str]:
    from seasoned.cli.remote import Remote, agent_path

    return Remote(tenant), agent_path(agent)


def _standing(one: Mapping[str, Any]) -> str:
    marks = [one["review"], one["archived"] and "archived", one.get("replaced_by") and "replaced"]
    marks += [one.get("held") and f"held: {one['held']}", one.get("always") and "always"]
    marks += [one["contradictions"] and f"contradicted {one['contradictions']}×"]
    return ", ".join(filter(None, marks))


def _runs(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{runs:,} {outcome}" for outcome, runs in counts.items() if runs)


@app.command("list", rich_help_panel=_PANEL)
def list_experience(
    agent: options.Agent,
    query: Annotated[str | None, typer.Option(help="Rank by relevance to this.")] = None,
    outcome: Annotated[str | None, typer.Option(help="worked, failed, corrected, partial")] = None,
    review: Annotated[
        str | None, typer.Option(help="unconfirmed, repeated, confirmed, retired")
    ] = None,
    limit: int = 50,
    offset: int = 0,
    tenant: options.OnlyTenant = None,
    as_json: AsJson = False,
) -> None:
    """List an agent's episodes, each with its newest lesson. `lessons` lists them all."""
    remote, path = _connect(tenant, agent)
    given = {"query": query, "outcome": outcome, "review": review, "limit": limit, "offset": offset}
    found = remote("GET", f"{path}/experience", params=options.given(**given))
    tell_notice(found)
    if as_json:
        print_json(found)
        return
    if found["episodes"]:
        table(
            ["id", "rev", "kind", "source", "outcome", "seen", "review", "lesson"],
            [
                (
                    one["id"][:SHORT_ID],
                    *(one[name] for name in ("revision", "kind", "source", "outcome", "seen")),
                    _standing(one),
                    one["lesson"],
                )
                for one in found["episodes"]
            ],
        )
    say(f"{len(found['episodes']):,} of {counted(found['total'], 'episode')}.")


@app.command(rich_help_panel=_PANEL)
def lessons(
    agent: options.Agent,
    query: Annotated[str | None, typer.Option(help="Rank by relevance to this.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only this kind of work.")] = None,
    review: Annotated[
        str | None, typer.Option(help="unconfirmed, repeated, confirmed, retired")
    ] = None,
    status: Annotated[
        str | None, typer.Option(help="live, held, contradicted, replaced, archived")
    ] = None,
    basis: Annotated[str | None, typer.Option(help="staff, observed, claimed, agent")] = None,
    held: Annotated[
        str | None, typer.Option(help="claimed, challenger, returning; or true, false")
    ] = None,
    version: Annotated[str | None, typer.Option(help="Taught under this `version`.")] = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: int = 50,
    offset: int = 0,
    tenant: options.OnlyTenant = None,
    as_json: AsJson = False,
) -> None:
    """List an agent's lessons, with how the runs went that were given each."""
    remote, path = _connect(tenant, agent)
    filters = options.given(query=query, kind=kind, review=review, status=status, basis=basis)
    filters |= options.given(held=held, version=version, since=since, until=until)
    found = remote("GET", f"{path}/lessons", params=filters | {"limit": limit, "offset": offset})
    tell_notice(found)
    if as_json:
        print_json(found)
        return
    if found["lessons"]:
        table(
            ["id", "rev", "kind", "seen", "basis", "review", "given", "lesson"],
            [
                (
                    one["id"][:SHORT_ID],
                    *(one[name] for name in ("revision", "kind", "seen", "basis")),
                    _standing(one),
                    _runs(one["given"]),
                    one["text"],
                )
                for one in found["lessons"]
            ],
        )
    say(f"{len(found['lessons']):,} of {counted(found['total'], 'lesson')}.")


def _path_of(remote: "Remote", agent_path: str, start: str) -> str:
    """The path of the one episode or lesson whose id starts so."""
    start = start.strip().lower()
    if not start or start.strip("0123456789abcdef-"):
        raise NotFound("an id is made of hexadecimal digits; `seasoned lessons` shows them")
    if len(start) >= _FULL_ID:
        with suppress(NotFound):
            remote("GET", path := f"{agent_path}/lessons/{start}", params={"limit": 1})
            return path
        return f"{agent_path}/experience/{start}"
    # Episodes come first, so that a start which names one never turns ambiguous.
    for route, name in (("experience", "episodes"), ("lessons", "lessons")):
        ids = remote.ids(path := f"{agent_path}/{route}", name, start)
        if len(ids) > 1:
            raise SeasonedError(f"{len(ids)} {name} have an id that starts with {start}; give more")
        if ids:
            return f"{path}/{ids.pop()}"
    notice = remote("GET", path, params={"limit": 1}).get("notice")
    raise NotFound(notice or f"this agent has no episode or lesson whose id starts with {start}")


def _describe(one: Mapping[str, Any]) -> None:
    """An episode or a lesson."""
    say(f"{one['kind']} ({one['source']}), seen {one['seen']:,}, {_standing(one)}")
    say(f"  id        {one['id']}, revision {one['revision']}")
    say(f"  lesson    {one.get('text') or one.get('lesson') or '(none)'}")
    if one["merged_into"]:
        say(f"  merged    into {one['merged_into']}")
    if one.get("replaced_by"):
        say(f"  replaced  by {one['replaced_by']}")
    if "given" in one:
        say(f"  basis     {one['basis']}")
        say(f"  given     {_runs(one['given']) or 'to no run yet'}")
        say(f"  followed  {_runs(one['followed']) or 'by no run yet'}")
    if one.get("tools"):
        say(f"  tools     {', '.join(one['tools'])}")
    for other in (*one.get("would_replace", ()), *one.get("challengers", ())):
        say(f"  conflicts {other['id'][:SHORT_ID]} ({_standing(other)}): {other['text']}")
    if one.get("steps"):
        worked = " (worked)" if one["steps_worked"] else ""
        say(f"  steps     {' → '.join(one['steps'])}{worked}")


@app.command(rich_help_panel=_PANEL)
def show(
    agent: options.Agent,
    id: Id,
    limit: Annotated[int, typer.Option(help="Entries of its history, the newest first.")] = 50,
    offset: int = 0,
    tenant: options.OnlyTenant = None,
    as_json: AsJson = False,
) -> None:
    """Show one lesson or episode with its history."""
    remote, path = _connect(tenant, agent)
    path = _path_of(remote, path, id)
    found = remote("GET", path, params={"limit": limit, "offset": offset})
    if as_json:
        print_json(found)
        return
    _describe(found)
    say()
    table(
        ["when (UTC)", "what", "by", "came by", "version", "outcome", "lesson", "why"],
        [
            (
                minute(one["at"]),
                one["what"] + " (withdrawn)" * one["superseded"],
                one["by"] or one["role"],
                one["token"] or one["topic"],
                *(one[name] for name in ("version", "outcome", "lesson")),
                (one["event"] or {}).get("cause") or one["note"],
            )
            for one in found["history"]
        ],
    )
    if found["history_total"] > len(found["history"]):
        say(f"{len(found['history']):,} of {found['history_total']:,} entries.")


def _add_review(action: str, done: str, help: str) -> None:
    @app.command(action, help=help, rich_help_panel=_PANEL)
    def review(
        agent: options.Agent,
        id: Id,
        note: Note = None,
        revision: Revision = None,
        keep_both: Annotated[
            bool,
            typer.Option("--keep-both", help="Replace no other lesson.", hidden=action == "retire"),
        ] = False,
        tenant: options.OnlyTenant = None,
        yes: options.Yes = False,
        as_json: AsJson = False,
    ) -> None:
        remote, path = _connect(tenant, agent)
        path = _path_of(remote, path, id)
        shown = remote("GET", path, params={"limit": 1})
        if not as_json:
            _describe(shown)
            if sys.stdin.isatty() and not yes:
                typer.confirm(f"{action.capitalize()} it?", abort=True)
        revision = shown["revision"] if revision is None else revision
        decision = {"action": action, "revision": revision, "note": note, "keep_both": keep_both}
        found = remote("PATCH", path, json=decision)
        if as_json:
            print_json(found)
        elif action == "confirm" and not keep_both and shown.get("would_replace"):
            say(f"{done} It replaces {counted(len(shown['would_replace']), 'lesson')}.")
        else:
            say(done)


_add_review("confirm", "Confirmed.", "Confirm a lesson, in place of those that it conflicts with.")
_add_review("retire", "Retired.", "Retire a lesson for good.")
