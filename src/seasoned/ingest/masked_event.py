"""Masks an event's text, and takes its ids out. It needs no database."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import from_json, to_json

from seasoned.domain.admission import named_kind
from seasoned.domain.events import (
    MAX_LESSON_CHARS,
    Event,
    Feedback,
    Remember,
    Reply,
    Step,
    Work,
    request_of,
)
from seasoned.domain.record import Filing
from seasoned.domain.words import kind_to_mask, normal_kind
from seasoned.masking import Found, Masker

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TEXTS: dict[type, Sequence[str]] = {
    Work: ("title", "input", "output", "context", "expected"),
    Reply: ("question", "reply"),
    Remember: ("lesson", "input"),
    Feedback: ("comment", "correction"),
}
_KEPT = ("input", "question", "comment", "correction")


def mask_event(event: Event, masker: Masker) -> tuple[Event, str | None, Found]:
    """The event as a judge is shown it, its kind, and the private values that were found."""
    fields = vars(event)
    texts: dict[str, Any] = {name: fields[name] for name in _TEXTS[type(event)] if fields[name]}
    if named := kind_to_mask(named_kind(event) or ""):
        texts["kind"] = named
    if steps := fields.get("steps"):
        texts["steps"] = [_as_written(step) for step in steps]
    if isinstance(event, Work) and event.failure:
        texts["failure"] = {"reason": event.failure.reason}
    masked, found = masker.mask_fields(texts, numbered=not isinstance(event, Remember))

    kind = masker.redact(normal_kind(masker.plain(masked.pop("kind", "")))) or None
    masked |= {"id": "masked", "ticket": None, "subject": None, "labels": []}
    masked["responsibility"] = kind
    if steps:
        masked["steps"] = [
            Step.model_construct(**step if isinstance(step, dict) else {"action": step})
            for step in masked["steps"]
        ]
    if isinstance(event, Work):
        masked["recalled"] = _lesson_ids(event.recalled)
        if event.failure:
            masked["failure"] = event.failure.model_copy(update=masked["failure"])
    elif isinstance(event, Remember):
        masked["kind"] = kind
        masked["lesson"] = masked.get("lesson", "")[:MAX_LESSON_CHARS] or None
        masked["replaces"] = event.replaces and next(iter(_lesson_ids([event.replaces])), None)
    elif isinstance(event, Feedback):
        masked["run"] = "masked"
    return event.model_copy(update=masked), kind, found


def mask_kept_work(work: Filing, masker: Masker) -> Filing:
    """What was kept of earlier work may be older than a masking rule."""
    texts = {"case": work.case, "steps": list(work.steps), "lesson": work.lesson}
    masked, _ = masker.mask_fields(texts)
    return replace(work, case=masked["case"], steps=tuple(masked["steps"]), lesson=masked["lesson"])


def with_plain_labels(event: Event, masker: Masker) -> Event:
    """Numbered labels mean something only within one prompt, so what is kept has none."""
    if isinstance(event, Work | Remember):
        event = event.model_copy(update={"input": request_of(event.input, event.steps)})
    if isinstance(event, Remember):
        return event
    fields = vars(event)
    plain = {name: _plain(fields[name], masker) for name in _KEPT if fields.get(name)}
    if isinstance(event, Work):
        plain["steps"] = [
            step.model_copy(update={"action": masker.plain(step.action)})
            if "[" in step.action
            else step
            for step in event.steps
        ]
        if event.failure:
            reason = masker.plain(event.failure.reason)
            plain["failure"] = event.failure.model_copy(update={"reason": reason})
    return event.model_copy(update=plain)


def _as_written(step: Step) -> str | dict[str, Any]:
    """An action alone is far quicker to mask as a string."""
    return step.action if step.input is None and step.result is None else dict(vars(step))


def _plain(value: Any, masker: Masker) -> Any:
    if isinstance(value, str):
        return masker.plain(value)
    return from_json(masker.plain(to_json(value).decode()))


def _lesson_ids(ids: Iterable[str]) -> list[str]:
    """Anything but an id that Seasoned made might be private."""
    return list(dict.fromkeys(filter(_UUID.fullmatch, (id.strip().lower() for id in ids))))
