"""`try`: what would become of a file's events, with no Kafka and no Postgres."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic_core import to_json

from seasoned.cli.files import EventFiles, SourceNames
from seasoned.cli.output import AsJson, complain, print_json, say
from seasoned.config import read_roster
from seasoned.domain import reasons
from seasoned.domain.roster import Roster
from seasoned.formats import files
from seasoned.settings import Settings, load

if TYPE_CHECKING:
    from seasoned.ingest.preview import Preview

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
# Where the usual advice is about an event that has been sent.
_ADVICE = {
    "no_model": "Set `manager.model` in the roster that SEASONED_CONFIG names; for a reply, set "
    "the person's `intent_model`.",
}
_LABEL = 9
_VALUE_CHARS = 400
_UNSET: tuple[object, ...] = (None, [], ())


@dataclass(slots=True)
class _Record:
    """One record of a file, by one source. Its fields are the keys that `--json` prints."""

    file: str
    line: int
    source: str | None
    result: str
    reason: str | None = None
    cause: str | None = None
    advice: str | None = None
    event: dict[str, Any] | None = None
    kind: str | None = None
    model: str | None = None
    prompt: str | None = None
    verdict: dict[str, Any] | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    dollars: float | None = None
    kept: list[dict[str, Any]] = field(default_factory=list)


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
    records = asyncio.run(_try(load(Settings), paths, source or [], judge, limit, as_json))
    results = Counter(record.result for record in records)
    asked = [record for record in records if record.prompt_tokens]
    prices = [record.dollars for record in asked if record.dollars is not None]
    dollars = sum(prices) if asked and len(prices) == len(asked) else None
    tokens = sum(one.prompt_tokens for one in asked), sum(one.completion_tokens for one in asked)
    if as_json:
        totals = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "dollars": dollars}
        print_json({"records": records, "results": results} | totals)
    else:
        counts = [f"{results[name]:,} {words}" for name, words in _RESULTS.items() if results[name]]
        say(f"Would be: {', '.join(counts)}." if counts else "There are no records.")
        if asked:
            say(f"In all: {_cost(*tokens, dollars)}.")
        if results["to_judge"]:
            say("No model was asked. Add --judge for the verdicts and their cost.")
    if stopped := bool(records) and records[-1].reason == "model_unavailable":
        complain(f"stopped, since {records[-1].model} is out of reach: {records[-1].cause}")
    if stopped or results["failed"]:
        raise typer.Exit(1)


async def _try(
    settings: Settings,
    paths: Sequence[Path],
    names: Sequence[str],
    judged: bool,
    limit: int | None,
    as_json: bool,
) -> list[_Record]:
    """Unless it is `as_json`, each record is shown as soon as it is done."""
    from seasoned.ingest.preview import Previewer
    from seasoned.telemetry import logs

    # A warning would only repeat the cause that is shown.
    logs.configure(settings.model_copy(update={"log_level": "error"}), libraries=logging.CRITICAL)
    roster, records = read_roster(settings.config), []
    sources = files.chosen_sources(roster, names)
    read = ((path, one) for path in paths for one in files.events(path, sources, limit))
    async with aclosing(Previewer(settings, roster, judged=judged)) as previewer:
        for path, one in read:
            record = _Record(str(path), one.line, one.source, "turned_down")
            if one.fault:
                record.result, record.reason, record.cause = "failed", "unreadable", one.fault
                if one.fault.startswith("type:"):
                    record.advice = "Add a `type`, or read a format of your own with --source."
            elif one.event:
                _fill(record, await previewer.preview(one.event), roster)
            records.append(record)
            if not as_json:
                _show(record)
                record.event = record.prompt = None  # An export may be large.
            if record.reason == "model_unavailable":
                break
    return records


def _fill(record: _Record, preview: "Preview", roster: Roster) -> None:
    from seasoned.judge import cost

    event, row, usage = preview.event, preview.row, preview.usage
    record.event = {"type": event.type, "id": event.id, "agent": event.agent}
    record.event |= event.model_dump(mode="json", exclude_defaults=True)
    if row is None:
        record.result = "repeat"
        return
    unjudged = preview.prompt and not preview.verdict and row.state == "filed"
    record.result = "to_judge" if unjudged else row.state
    record.reason, record.cause = row.reason, row.cause
    if row.state == "skipped" and row.reason:
        record.advice = _ADVICE.get(row.reason) or reasons.advice(row.reason, event.type)
    record.kind, record.model, record.prompt = preview.kind, preview.model, preview.prompt
    record.verdict = preview.verdict.model_dump(mode="json") if preview.verdict else None
    record.kept = [asdict(one) for one in preview.kept]
    record.prompt_tokens, record.completion_tokens = usage.prompt_tokens, usage.completion_tokens
    if preview.model and usage.calls:
        record.dollars = cost(
            preview.model, usage.prompt_tokens, usage.completion_tokens, roster.prices
        )


def _show(record: _Record) -> None:
    by = f", by {record.source}" if record.source else ""
    fate = "fail" if record.result == "failed" else f"be {_RESULTS[record.result]}"
    say(f"{record.file}, line {record.line}{by}: would {fate}")
    for label, lines in _parts(record):
        for at, line in enumerate(filter(None, lines)):
            say(f"  {'' if at else label:<{_LABEL}}{line}")
    say()


def _parts(record: _Record) -> Iterator[tuple[str, Sequence[str | None]]]:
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
    yield "verdict", _fields(record.verdict or {})
    if record.prompt_tokens:
        yield "cost", [_cost(record.prompt_tokens, record.completion_tokens, record.dollars)]
    for kept in record.kept:
        yield "kept", _fields(kept)
    if record.result == "to_judge":
        yield "", ["with the outcome and the lesson, which come from the judge"]


def _fields(fields: dict[str, Any], chars: int | None = None) -> list[str]:
    """A line for each that is set, of at most `chars` characters."""
    return [_field(name, value, chars) for name, value in fields.items() if value not in _UNSET]


def _field(name: str, value: object, chars: int | None) -> str:
    text = value if isinstance(value, str) else to_json(value).decode()
    return f"{name}: {text[:chars]}" + "…" * (chars is not None and len(text) > chars)


def _cost(prompt_tokens: int, completion_tokens: int, dollars: float | None) -> str:
    money = "no price in the roster's `prices`" if dollars is None else f"${dollars:,.5f}"
    return f"{prompt_tokens:,} tokens in and {completion_tokens:,} out, {money}"
