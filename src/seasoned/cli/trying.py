"""`try`: what would become of a file's events, with no Kafka and no Postgres."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic_core import to_json

from seasoned.cli.files import EventFiles, SourceNames
from seasoned.cli.output import AsJson, complain, print_json, say
from seasoned.domain import reasons
from seasoned.settings import Settings, load

if TYPE_CHECKING:
    from seasoned.admin.trials import Cost, Trial

app = typer.Typer()

_RESULTS = {
    "filed": "filed",
    "to_judge": "judged",
    "skipped": "skipped",
    "deferred": "deferred",
    "failed": "failed",
    "repeat": "left out as a repeat",
    "turned_down": "turned down by `when`",
}
_LABEL = 9
_VALUE_CHARS = 400
_UNSET: tuple[object, ...] = (None, [], ())


@app.command("try", rich_help_panel="Learn and recall")
def try_(
    paths: EventFiles,
    source: SourceNames = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Ask the model, and show its verdict and cost.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read only this many of each file.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """See what would become of events, with no Kafka or Postgres. Nothing is stored."""
    from seasoned.admin.trials import Cost

    records = asyncio.run(_try(paths, source or [], judge, limit, as_json))
    results = Counter(record.result for record in records)
    totals = Cost.total(records)
    if as_json:
        print_json({"records": records, "results": results} | asdict(totals))
    else:
        counts = [f"{results[name]:,} {words}" for name, words in _RESULTS.items() if results[name]]
        say(f"Would be: {', '.join(counts)}." if counts else "There are no records.")
        if totals.prompt_tokens:
            say(f"In all: {_cost(totals)}.")
        if results["to_judge"]:
            say("No model was asked. Add --judge for the verdicts and their cost.")
    if stopped := bool(records) and records[-1].reason == "model_unavailable":
        complain(f"stopped, since {records[-1].model} is out of reach: {records[-1].cause}")
    if stopped or results["failed"]:
        raise typer.Exit(1)


async def _try(
    paths: Sequence[Path], names: Sequence[str], judged: bool, limit: int | None, as_json: bool
) -> list["Trial"]:
    """Unless it is `as_json`, each record is shown as soon as it is done."""
    from seasoned.admin.trials import try_files
    from seasoned.telemetry import logs

    settings, records = load(Settings), []
    # A warning would only repeat the cause that is shown.
    logs.configure(settings.model_copy(update={"log_level": "error"}), libraries=logging.CRITICAL)
    async for record in try_files(settings, paths, names, judged=judged, limit=limit):
        records.append(record)
        if not as_json:
            _show(record)
            record.event = record.prompt = None  # An export may be large.
    return records


def _show(record: "Trial") -> None:
    by = f", by {record.source}" if record.source else ""
    fate = "fail" if record.result == "failed" else f"be {_RESULTS[record.result]}"
    say(f"{record.file}, line {record.line}{by}: would {fate}")
    for label, lines in _parts(record):
        for at, line in enumerate(filter(None, lines)):
            say(f"  {'' if at else label:<{_LABEL}}{line}")
    say()


def _parts(record: "Trial") -> Iterator[tuple[str, Sequence[str | None]]]:
    reason = record.reason if record.reason != "unreadable" else None
    yield "why", [reason and f"{reason}: {reasons.meaning(reason)}", record.cause]
    if record.result == "repeat":
        yield "why", ["An earlier record has this id, which counts once."]
    yield "to do", [record.advice]
    event = dict(record.event or {})
    steps = [_field("step", step, _VALUE_CHARS) for step in event.pop("steps", [])]
    yield "event", [*_fields(event, _VALUE_CHARS), *steps]
    yield "kind", [record.kind]
    if record.prompt:
        yield "judge", [f"{record.model or 'a model'} would get:", *record.prompt.split("\n")]
    yield "verdict", _taught(record.verdict or {})
    if record.prompt_tokens:
        yield "cost", [_cost(record)]
    for kept in record.kept:
        yield "kept", _taught(kept)
    if record.result == "to_judge":
        yield "", ["with the outcome, the cause and the lessons, which come from the judge"]


def _taught(verdict: dict[str, Any]) -> list[str]:
    """A verdict, or what is kept of it: its fields, and then each lesson with what it rests on."""
    lines = _fields({k: one for k, one in verdict.items() if k not in ("lesson", "lessons")})
    for lesson in verdict.get("lessons", ()):
        tools = f"; about {', '.join(lesson['tools'])}" if lesson["tools"] else ""
        held = ", so it would be held" * (lesson["basis"] == "claimed")
        lines.append(f"lesson: {lesson['text']} ({lesson['basis']}{held}{tools})")
    return lines


def _fields(fields: dict[str, Any], chars: int | None = None) -> list[str]:
    """A line for each that is set, of at most `chars` characters."""
    return [_field(name, value, chars) for name, value in fields.items() if value not in _UNSET]


def _field(name: str, value: object, chars: int | None) -> str:
    text = value if isinstance(value, str) else to_json(value).decode()
    return f"{name}: {text[:chars]}" + "…" * (chars is not None and len(text) > chars)


def _cost(of: "Cost") -> str:
    money = "no price in the roster's `prices`" if of.dollars is None else f"${of.dollars:,.5f}"
    cached = f" ({of.cached_tokens:,} cached)" if of.cached_tokens else ""
    return f"{of.prompt_tokens:,} tokens in{cached} and {of.completion_tokens:,} out, {money}"
