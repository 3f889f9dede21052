"""Masks an event's text, and takes its ids out. It needs no database."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from seasoned.domain.admission import named_kind
from seasoned.domain.events import (
    MAX_LESSON_CHARS,
    Event,
    Feedback,
    Remember,
    Step,
    Work,
    request_of,
)
from seasoned.domain.strict_json import MAX_EVENT_BYTES
from seasoned.domain.teaching import MaskedEvent
from seasoned.domain.words import kind_to_mask, normal_kind
from seasoned.masking import Found, Masker

CHARS_A_TOKEN = 4
_WHOLE_CHARS = 100_000
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Every field of an event is masked, but for these: names, words of a fixed set, flags and times,
_SAFE = {"type", "agent", "tenant", "asked_by", "version", "time", "origin", "proposed"}
_SAFE |= {"status", "outcome", "score"}
# and these, which are dropped or masked in a way of their own.
_IDS = {"id": "masked", "run": "masked", "ticket": None, "subject": None, "messages": None}
_OWN_WAY = {"labels", "responsibility", "kind", "recalled", "replaces", "steps", "failure"}
_NOT_TEXT = _SAFE | _IDS.keys() | _OWN_WAY
_KEPT = ("input", "question", "correction")


def mask_event(
    event: Event, masker: Masker, whole_chars: int = _WHOLE_CHARS
) -> tuple[Event, str | None, Found]:
    """The event as a judge is shown it, its kind, and the private values that were found."""
    numbered = not isinstance(event, Remember)
    masked, found = masker.mask_fields(_texts(event), numbered=numbered, whole_chars=whole_chars)
    return *_rebuilt(event, masked, masker), found


def mask_again(masked: MaskedEvent, masker: Masker) -> MaskedEvent:
    """It was cut to its agent's bound the first time, and is cut no further."""
    event, kind, _ = mask_event(masked.event, masker, MAX_EVENT_BYTES)
    return replace(masked, event=event, kind=kind)


def mask_together(
    run: Work, feedback: Feedback, masker: Masker, whole_chars: int
) -> tuple[Work, dict[str, Any], Found]:
    """The run and the feedback's texts. A value that both hold gets the same label in both."""
    # Feedback that was deferred has labels already, whose numbers mean other values here.
    said = {n: _plain(text, masker) for n, text in _texts(feedback).items() if n != "kind"}
    masked, found = masker.mask_fields(_texts(run) | said, numbered=True, whole_chars=whole_chars)
    said = {name: masked.pop(name) for name in said}
    work, _ = _rebuilt(run, masked, masker)
    assert isinstance(work, Work)
    return work, said, found


def _texts(event: Event) -> dict[str, Any]:
    fields = vars(event)
    texts = {
        name: value.model_dump() if isinstance(value, BaseModel) else value
        for name, value in fields.items()
        if value and name not in _NOT_TEXT
    }
    if named := kind_to_mask(named_kind(event) or ""):
        texts["kind"] = named
    if steps := fields.get("steps"):
        texts["steps"] = [_as_written(step) for step in steps]
    if isinstance(event, Work) and event.failure:
        texts["failure"] = event.failure.model_dump(exclude={"kind"})
    return texts


def _rebuilt(event: Event, masked: dict[str, Any], masker: Masker) -> tuple[Event, str | None]:
    kind = masker.redact(normal_kind(masker.plain(masked.pop("kind", "")))) or None
    masked |= {name: value for name, value in _IDS.items() if name in vars(event)}
    masked |= {"labels": [], "responsibility": kind}
    if "steps" in masked:
        masked["steps"] = [
            Step.model_construct(**step if isinstance(step, dict) else {"action": step})
            for step in masked["steps"]
        ]
    if isinstance(event, Work):
        masked["recalled"] = event.recalled and _lesson_ids(event.recalled)
        if event.failure:
            masked["failure"] = event.failure.model_copy(update=masked["failure"])
    elif isinstance(event, Remember):
        masked["kind"] = kind
        masked["lesson"] = masked.get("lesson", "")[:MAX_LESSON_CHARS] or None
        masked["replaces"] = event.replaces and next(iter(_lesson_ids([event.replaces])), None)
    return event.model_copy(update=masked), kind


def as_kept(event: Event, masker: Masker) -> Event:
    """With all of its request in `input`, and with plain labels in whatever may be stored.

    A label's number means something only within one prompt.
    """
    fields = vars(event)
    if isinstance(event, Work | Remember):
        fields = fields | {"input": request_of(event.input, event.steps)}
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
