"""`publish`."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from seasoned.cli import direct, files
from seasoned.cli.output import AsJson, complain, counted, print_json, say, table
from seasoned.domain.decoding import MAX_EVENT_BYTES, parse_event, read_json
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.settings import Settings

if TYPE_CHECKING:
    from seasoned.cli.waiting import Named

app = typer.Typer()

_COMPLAINTS = 50
_IN_FLIGHT = 2000
_NOT_LINES = "should be one whole event a line; `jq -c '.[]'` turns a JSON list into that"


@dataclass(slots=True)
class _Published:
    count: int = 0
    distinct: dict["Named", None] = field(default_factory=dict)
    refused: list[dict[str, object]] = field(default_factory=list)

    def refuse(self, path: Path, line: int, cause: str) -> None:
        self.refused.append({"file": str(path), "line": line, "cause": cause})
        if len(self.refused) <= _COMPLAINTS:
            complain(f"{path}, line {line}: {cause}")
        elif len(self.refused) == _COMPLAINTS + 1:
            complain("there are more bad lines; --json lists them all")


@app.command(rich_help_panel="Learn and recall")
def publish(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", exists=True, dir_okay=False, allow_dash=True, help="JSON Lines."
        ),
    ],
    wait: Annotated[bool, typer.Option("--wait", help="Until each event has a state.")] = False,
    as_json: AsJson = False,
) -> None:
    """Put events on their topics. Bad lines are reported and left out, and the exit code is 1."""
    from seasoned.cli import waiting
    from seasoned.cli.remote import Remote

    remote = Remote() if wait else None
    if remote and remote("GET", "/api/me")["role"] == "agent":
        raise SeasonedError("--wait needs an operator's or the owner's token in SEASONED_TOKEN")
    published = direct.run(lambda settings: _publish(settings, paths, keep_ids=wait))
    report: dict[str, Any] = {"published": published.count, "refused": published.refused}
    if not as_json:
        left_out = f", and left out {counted(len(published.refused), 'bad line')}"
        say(f"Published {counted(published.count, 'event')}{left_out * bool(published.refused)}.")
    if remote:
        report |= waiting.outcome(remote, list(published.distinct))
        report["repeats"] = published.count - len(published.distinct)
    if as_json:
        print_json(report)
    elif remote:
        say(", ".join(f"{report[state]:,} {state}" for state in waiting.STATES) + ".")
        if report["repeats"]:
            say(f"{counted(report['repeats'], 'event')} repeated an earlier id, which counts once.")
        if report["reasons"]:
            headings = ["events", "state", "reason", "cause", "what to do"]
            table(headings, [list(one.values()) for one in report["reasons"]])
    if published.refused:
        raise typer.Exit(1)


async def _publish(settings: Settings, paths: Sequence[Path], *, keep_ids: bool) -> _Published:
    from aiokafka.errors import KafkaError

    from seasoned.kafka import connection, topics
    from seasoned.kafka.publishing import send_event
    from seasoned.telemetry import tracing

    published, sent = _Published(), []
    names = topics.event_topics(settings)
    # A login that may write to only some of the topics sees the others as missing.
    if len(await topics.missing_topics(settings, names)) == len(names):
        await topics.ensure_topics(settings, names)
    async with connection.producer(settings, linger_ms=5, compression_type="lz4") as producer:
        try:
            for path in paths:
                for number, line in enumerate(files.lines(path, MAX_EVENT_BYTES + 1), 1):
                    try:
                        if len(line) > MAX_EVENT_BYTES:
                            raise Unreadable(f"over the limit of {MAX_EVENT_BYTES:,} bytes")
                        if not line.strip():
                            continue
                        if line.lstrip().startswith(b"[") or line.strip() == b"{":
                            raise Unreadable(_NOT_LINES)
                        event = parse_event(data := read_json(line))
                        headers = tracing.carried(data.get("traceparent"))
                        sent.append(await send_event(producer, settings, event, headers))
                    except Unreadable as error:
                        published.refuse(path, number, files.cause(error))
                        continue
                    published.count += 1
                    if keep_ids:
                        published.distinct[event.tenant, event.type, event.id] = None
                    if len(sent) >= _IN_FLIGHT:
                        await asyncio.gather(*sent)
                        sent.clear()
            await asyncio.gather(*sent)
        except KafkaError as error:
            raise SeasonedError(f"{error}; publishing the file again is safe") from None
    return published
