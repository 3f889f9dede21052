"""What would become of the records of files, with no Kafka and no Postgres."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from seasoned.config import read_roster
from seasoned.domain import reasons
from seasoned.domain.roster import Roster
from seasoned.formats import files
from seasoned.ingest.preview import Preview, Previewer
from seasoned.judge import cost
from seasoned.settings import Settings

# Where the usual advice is about an event that has been sent.
_ADVICE = {
    "no_model": "Set `manager.model` in the roster that SEASONED_CONFIG names; for a reply, set "
    "the person's `intent_model`.",
}


@dataclass(slots=True, kw_only=True)
class Cost:
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    dollars: float | None = None

    @staticmethod
    def total(costs: Sequence["Cost"]) -> "Cost":
        """It has no price unless every call has one."""
        asked = [one for one in costs if one.prompt_tokens]
        prices = [one.dollars for one in asked if one.dollars is not None]
        return Cost(
            prompt_tokens=sum(one.prompt_tokens for one in asked),
            completion_tokens=sum(one.completion_tokens for one in asked),
            cached_tokens=sum(one.cached_tokens for one in asked),
            dollars=sum(prices) if asked and len(prices) == len(asked) else None,
        )


@dataclass(slots=True)
class Trial(Cost):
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
    kept: list[dict[str, Any]] = field(default_factory=list)


async def try_files(
    settings: Settings,
    paths: Sequence[Path],
    source_names: Sequence[str],
    *,
    judged: bool,
    limit: int | None,
) -> AsyncIterator[Trial]:
    """It stops after a record whose model is out of reach."""
    roster = read_roster(settings.config)
    sources = files.chosen_sources(roster, source_names)
    read = ((path, one) for path in paths for one in files.events(path, sources, limit))
    async with aclosing(Previewer(settings, roster, judged=judged)) as previewer:
        for path, one in read:
            trial = Trial(str(path), one.line, one.source, "turned_down")
            if one.fault:
                trial.result, trial.reason, trial.cause = "failed", "unreadable", one.fault
                if one.fault.startswith("type:"):
                    trial.advice = "Add a `type`, or read a format of your own with --source."
            elif one.event:
                _fill(trial, await previewer.preview(one.event), roster)
            yield trial
            if trial.reason == "model_unavailable":
                return


def _fill(trial: Trial, preview: Preview, roster: Roster) -> None:
    event, row, usage = preview.event, preview.row, preview.usage
    trial.event = {"type": event.type, "id": event.id, "agent": event.agent}
    trial.event |= event.model_dump(mode="json", exclude_defaults=True)
    if row is None:
        trial.result = "repeat"
        return
    unjudged = preview.prompt and not preview.verdict and row.state == "filed"
    trial.result = "to_judge" if unjudged else row.state
    trial.reason, trial.cause = row.reason, row.cause
    if row.state == "skipped" and row.reason:
        trial.advice = _ADVICE.get(row.reason) or reasons.advice(row.reason, event.type)
    trial.kind, trial.model, trial.prompt = preview.kind, preview.model, preview.prompt
    trial.verdict = preview.verdict.model_dump(mode="json") if preview.verdict else None
    trial.kept = [asdict(one) for one in preview.kept]
    trial.prompt_tokens, trial.completion_tokens = usage.prompt_tokens, usage.completion_tokens
    trial.cached_tokens = usage.cached_tokens
    if preview.model and usage.calls:
        trial.dollars = cost(
            preview.model,
            usage.prompt_tokens,
            usage.completion_tokens,
            roster.prices,
            cached_tokens=usage.cached_tokens,
            providers=roster.providers,
        )
