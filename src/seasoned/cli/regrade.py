"""`regrade`."""

import time
from typing import Annotated
from urllib.parse import quote

import typer

from seasoned.cli.output import SHORT_ID, AsJson, counted, print_json, say, table
from seasoned.domain.errors import SeasonedError

app = typer.Typer()

_PATH = "/api/experience/regrade"
_AS_JOB = {"Prefer": "respond-async"}
_LINKS = {"merge": "into", "replace": "by"}


@app.command(rich_help_panel="Review")
def regrade(
    id: Annotated[
        str | None,
        typer.Argument(metavar="[PREVIEW]", help="An earlier dry run's id. No model is asked."),
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Without it, nothing changes.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have manager.model merge repeated lessons, replace outdated ones and retire the useless."""
    from seasoned.cli.remote import Remote

    remote = Remote()
    if not id:
        job = remote("POST", _PATH, json={"dry_run": not apply}, headers=_AS_JOB)
    else:
        job = remote("GET", f"{_PATH}/{quote(id, safe='')}")
    while job["state"] == "running":
        time.sleep(0.3)
        job = remote("GET", job["url"])
    if job["state"] == "failed":
        raise SeasonedError(f"the regrade failed: {job['error']}; it is safe to run it again")
    report = remote("POST", f"{job['url']}/apply") if id and apply else job["report"]
    if as_json:
        print_json(report | {"preview": job["id"] if job["dry_run"] else None})
        return
    rows = [
        (
            *(one[name] for name in ("tenant", "agent")),
            one["lesson_id"][:SHORT_ID],
            f"{one['action']} {_LINKS[one['action']]} {one['into_lesson'][:SHORT_ID]}"
            if one["into_lesson"]
            else one["action"],
            *(one[name] for name in ("lesson", "reason")),
        )
        for one in report["actions"]
    ]
    done_to = "kept", "merged", "replaced", "retired"
    if rows:
        table(["tenant", "agent", "id", "action", "lesson", "why"], rows)
    say(", ".join(f"{report[done]:,} {done}" for done in done_to) + ".")
    if report["unanswered"]:
        say(f"The model gave no verdict on {counted(report['unanswered'], 'lesson')}.")
    if report["dry_run"] and job["stale"]:
        say("Some of these lessons have changed since. Those would be kept.")
    if report["dry_run"]:
        say(f"This was a dry run. To carry it out as shown: seasoned regrade --apply {job['id']}")
