"""`events` and `retry`: find what became of events, and have them judged again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from seasoned.cli import options
from seasoned.cli.output import SHORT_ID, AsJson, counted, minute, print_json, say, table
from seasoned.domain.errors import NotFound

app = typer.Typer()

EventId = Annotated[
    str | None, typer.Argument(metavar="ID", help="Only the events sent with this id.")
]
OnlyType = Annotated[
    str | None, typer.Option("--type", metavar="TYPE", help="Such as run-result or feedback.")
]
OnlyReason = Annotated[
    str | None, typer.Option("--reason", metavar="REASON", help="Such as no_kind or paused.")
]


@app.command(rich_help_panel="Operate")
def events(
    id: EventId = None,
    state: Annotated[
        str | None,
        typer.Option("--state", metavar="STATE", help="filed, skipped, deferred or failed."),
    ] = None,
    tenant: options.OnlyTenant = None,
    agent: options.OnlyAgent = None,
    type: OnlyType = None,
    reason: OnlyReason = None,
    since: options.Since = None,
    until: options.Until = None,
    limit: Annotated[int, typer.Option(metavar="N", help="At most 500.")] = 50,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Go on where a list ended.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what became of events and why, or show one by its id, with its verdict."""
    from seasoned.cli.remote import Remote

    query = options.given(id=id, state=state, agent=agent, type=type, reason=reason)
    query |= options.given(since=since, until=until, limit=limit, after=after)
    found = Remote(tenant)("GET", "/api/events", params=query)
    if id is not None and not found["total"]:
        raise NotFound("no event with this id has a state yet; check the id and the filters")
    if as_json:
        print_json(found)
    elif id is not None:
        for event in found["events"]:
            _describe(event)
    else:
        _list(found["events"])
        more = f" For more, add --after {found['next']}" if "next" in found else ""
        say(f"{len(found['events']):,} of {counted(found['total'], 'event')}.{more}")


def _list(events: Sequence[Mapping[str, Any]]) -> None:
    if not events:
        return
    facts = ["tenant", "agent", "type", "state", "reason"]
    rows = [(minute(one["time"]), *(one[name] for name in facts), _detail(one)) for one in events]
    table(["time (UTC)", *facts, "detail"], rows)
    for reason, advice in dict.fromkeys((one["reason"], one["advice"]) for one in events):
        if advice:
            say(f"{reason}: {advice}")


def _detail(event: Mapping[str, Any]) -> str:
    if event["verdicts"]:
        verdict = event["verdicts"][0]
        later = "".join(f" ({one['outcome']} by feedback)" for one in event["feedback"][:1])
        return f"{verdict['kind']}, {verdict['outcome']}{later}: {_lesson(verdict)}"
    place = f" ({_place(event)})" if event["state"] == "failed" else ""
    return f"{event['cause'] or event['meaning'] or ''}{place}"


def _lesson(verdict: Mapping[str, Any]) -> str:
    more = len(verdict["lessons"]) - 1
    return f"{verdict['lesson'] or '(no lesson)'}" + f" (and {more} more)" * (more > 0)


def _taught(lesson: Mapping[str, Any]) -> str:
    return f"{lesson['id'][:SHORT_ID]} ({lesson['basis']}): {lesson['text'] or '(forgotten)'}"


def _place(event: Mapping[str, Any]) -> str:
    if not event["topic"]:
        return "over HTTP"
    return f"{event['topic']}, partition {event['partition']}, offset {event['offset']}"


def _describe(event: Mapping[str, Any]) -> None:
    say(f"{event['type']} of {event['agent']} in tenant {event['tenant']}: {event['state']}")
    waiting = event["waiting_since"]
    lines = [
        ("time", f"{minute(event['time'])} UTC"),
        ("came", _place(event)),
        ("reason", event["reason"] and f"{event['reason']}. {event['meaning']}"),
        ("cause", event["cause"]),
        ("waiting", waiting and f"since {minute(waiting)} UTC"),
        ("advice", event["advice"]),
    ]
    for one in event["verdicts"]:
        judged = f"judged by {one['model']}" if one["model"] else "with no judge"
        lines += [
            ("verdict", f"{one['kind']} for {one['agent']}: {one['outcome']}, {judged}"),
            ("case", one["case"]),
            ("cause", one["cause"]),
            ("followed", ", ".join(id[:SHORT_ID] for id in one["followed"])),
            *(("lesson", _taught(each)) for each in one["lessons"]),
            ("episode", one["episode"]),
        ]
    lines += [
        ("feedback", f"{minute(one['time'])} UTC, {one['outcome']}: {_lesson(one)}")
        for one in event["feedback"]
    ]
    for label, text in lines:
        if text:
            say(f"  {label:<10}{text}")


@app.command(rich_help_panel="Operate")
def retry(
    id: EventId = None,
    state: Annotated[
        str | None, typer.Option("--state", metavar="STATE", help="Only failed, or only deferred.")
    ] = None,
    tenant: options.OnlyTenant = None,
    agent: options.OnlyAgent = None,
    type: OnlyType = None,
    reason: OnlyReason = None,
    since: options.Since = None,
    until: options.Until = None,
    as_json: AsJson = False,
) -> None:
    """Have the workers judge failed and deferred events again. Each still counts once."""
    from seasoned.cli.remote import Remote

    order = options.given(id=id, state=state, agent=agent, type=type, reason=reason)
    order |= options.given(since=since, until=until)
    remote, queued, left = Remote(tenant), 0, Counter[tuple[str, str]]()
    while True:
        answer = remote("POST", "/api/events/retry", json=order)
        queued += answer["queued"]
        left.update({(one["reason"], one["meaning"]): one["events"] for one in answer["left"]})
        if answer["next"] is None:
            break
        order["after"] = answer["next"]
    if as_json:
        rest = [{"reason": why, "meaning": text, "events": n} for (why, text), n in left.items()]
        print_json({"queued": queued, "left": rest})
        return
    if queued:
        say(f"Queued {counted(queued, 'event')} again; `seasoned events` shows the result.")
    for (_, meaning), number in left.items():
        say(f"Not queued: {counted(number, 'event')}. {meaning}")
    if not (queued or left):
        say("No failed or deferred event fits; `seasoned events` shows what there is.")
