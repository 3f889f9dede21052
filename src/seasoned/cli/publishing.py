"""`publish`: events from files onto their topics."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seasoned.cli import direct
from seasoned.cli.files import EventFiles, SourceNames
from seasoned.cli.output import AsJson, complain, counted, print_json, progress, say, table
from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.formats import files
from seasoned.settings import Settings

if TYPE_CHECKING:
    from seasoned.admin.publishing import EventName, Sender
    from seasoned.cli.remote import Remote

app = typer.Typer()

_COMPLAINTS = 50
_OUTAGE_SECONDS = 120


@app.command(rich_help_panel="Learn and recall")
def publish(
    paths: EventFiles,
    source: SourceNames = None,
    wait: Annotated[bool, typer.Option("--wait", help="Until each event has a state.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put events on their topics. Bad lines are reported and left out, and the exit code is 1."""
    from seasoned.admin.publishing import QUIET_SECONDS, STATES, wait_for_states
    from seasoned.cli.remote import Remote

    remote = Remote() if wait else None
    if remote and remote("GET", "/api/me")["role"] == "agent":
        raise SeasonedError("--wait needs an operator's or the owner's token in SEASONED_TOKEN")
    sender, refused, turned_down = direct.run(partial(_send_files, paths, source or [], wait))
    report: dict[str, Any] = {"published": sender.count, "refused": refused}
    if source:
        report["turned_down"] = turned_down
    if not as_json:
        left_out = f", and left out {counted(len(refused), 'bad line')}"
        say(f"Published {counted(sender.count, 'event')}{left_out * bool(refused)}.")
        if turned_down:
            say(f"`when` turned down {counted(turned_down, 'record')}.")
    if remote:
        quiet = f"no event got a state in {QUIET_SECONDS} s: is the model slow, or no worker up?"
        read, warn = partial(_read_states, remote), partial(complain, quiet)
        with progress("events with a state") as tell:
            report |= direct.run(
                lambda settings: wait_for_states(settings, sender.positions, read, tell, warn)
            )
        report["repeats"] = sender.count - len(sender.positions)
    if as_json:
        print_json(report)
    elif remote:
        say(", ".join(f"{report[state]:,} {state}" for state in STATES) + ".")
        if report["repeats"]:
            say(f"{counted(report['repeats'], 'event')} repeated an earlier id, which counts once.")
        if report["reasons"]:
            headings = ["events", "state", "reason", "cause", "what to do"]
            table(headings, [list(one.values()) for one in report["reasons"]])
    if refused:
        raise typer.Exit(1)


async def _send_files(
    paths: Sequence[Path], names: Sequence[str], track: bool, settings: Settings
) -> tuple["Sender", list[dict[str, object]], int]:
    """Returns the sender, the bad lines, and how many records a source's `when` turned down."""
    from seasoned.admin.publishing import open_sender

    sources = files.chosen_sources(read_roster(settings.config), names) if names else {}
    refused, turned_down = list[dict[str, object]](), 0
    async with open_sender(settings, track=track) as sender:
        for path in paths:
            for line, _, event, fault, parent in files.events(path, sources):
                try:
                    if fault:
                        raise Unreadable(fault)
                    if event:
                        await sender.send(event, parent)
                    else:
                        turned_down += 1
                except Unreadable as error:
                    refused.append({"file": str(path), "line": line, "cause": str(error)})
                    if len(refused) <= _COMPLAINTS:
                        complain(f"{path}, line {line}: {error}")
                    elif len(refused) == _COMPLAINTS + 1:
                        complain("there are more bad lines; --json lists them all")
    return sender, refused, turned_down


async def _read_states(remote: "Remote", names: Sequence["EventName"]) -> Any:
    """Ask the service, through a short outage."""
    from seasoned.cli.remote import Unreachable

    asked, deadline = [name._asdict() for name in names], monotonic() + _OUTAGE_SECONDS
    while True:
        try:
            return await asyncio.to_thread(remote, "POST", "/api/events/states", json=asked)
        except Unreachable:
            if monotonic() > deadline:
                raise
            await asyncio.sleep(1)
