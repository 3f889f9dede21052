"""Turns the values that an agent passes into valid events, queries and headers."""

import re
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from pydantic_core import to_json

from seasoned.domain.conversation import request_text
from seasoned.domain.decoding import MAX_EVENT_BYTES, parse_event, read_json
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event, Remember, Work
from seasoned.domain.recall import MAX_QUERY_CHARS
from seasoned.domain.words import normal_kind

_TRACEPARENT = re.compile(r"[0-9a-f-]{55,200}")
LESSON_ID = re.compile(r"\s*[0-9a-f-]{36}\s*", re.IGNORECASE)
# A conversation may hold images. They are reduced to a mention before the event is measured.
_MAX_GIVEN_BYTES = 32 * 1024 * 1024
_SPARE_BYTES = 1024  # For the brackets around a posted event.
_LEFT_OUT = "[an answer too large to report]"


def event(fields: Mapping[str, Any], tenant: str, agent: str, *, shorten: bool = False) -> Event:
    """Copy and validate the event as the worker will, so that a fault is raised at once.

    With `shorten`, work that is over the size limit loses its largest tool answers.
    """
    own = {"type": "run-result", "id": uuid4().hex, "agent": agent, "tenant": tenant}
    given = {name.lower(): value for name, value in fields.items() if value is not None}
    checked = parse_event(read_json(json_text(own | given).encode(), _MAX_GIVEN_BYTES))
    if shorten and isinstance(checked, Work):
        checked = _shortened(checked)
    if (size := _size(checked)) > MAX_EVENT_BYTES:
        raise Unreadable(f"{size:,} bytes is over the limit of {MAX_EVENT_BYTES:,}")
    if (checked.tenant, checked.agent) != (tenant, agent):
        raise Unreadable("the event is for another agent or tenant than this client")
    if isinstance(checked, Remember) and not normal_kind(checked.kind):
        raise Unreadable("kind: should name the kind of work")
    return checked


def _size(event: Event) -> int:
    return len(event.model_dump_json(exclude_none=True).encode())


def _shortened(work: Work) -> Work:
    if (excess := _size(work) + _SPARE_BYTES - MAX_EVENT_BYTES) <= 0:
        return work
    steps = list(work.steps)
    sizes = [len(to_json(one.result)) for one in steps]
    for at in sorted(range(len(steps)), key=lambda at: -sizes[at]):
        if excess > 0:
            steps[at] = steps[at].model_copy(update={"result": _LEFT_OUT})
            excess -= sizes[at] - len(to_json(_LEFT_OUT))
    return work.model_copy(update={"steps": steps})


def check_lesson_id(replaces: str | None) -> None:
    """On a topic, Seasoned would silently pass over a shortened id, or a lesson's words."""
    if replaces and not LESSON_ID.fullmatch(str(replaces)):
        raise Unreadable("replaces: should be the whole id of a lesson, as `Lesson.id` gives it")


def query(input: Any) -> str | None:
    """A chat request as JSON, which `RecallQuery` reads. Of any other input, its start as text."""
    if input is None:
        return None
    try:
        text = (input if isinstance(input, str) else json_text(input)).replace("\0", " ")
    except Unreadable:
        return None
    return text[:MAX_QUERY_CHARS] if request_text(text) is None else text


def words(input: Any) -> str | None:
    """What the user said in the input."""
    text = query(input)
    return text and (request_text(text) or text).strip()


def traceparent(header: str | None) -> str | None:
    """Drop a malformed header: it comes from another's request, and must not fail the event."""
    return header if header and _TRACEPARENT.fullmatch(header) else None


def json_text(value: Any) -> str:
    try:
        return to_json(value, inf_nan_mode="null", fallback=str).decode()
    except ValueError:
        raise Unreadable("the event holds a value that JSON in UTF-8 cannot express") from None


def as_sent(event: Event) -> bytes:
    """Only the fields that were given, so that the service's own defaults hold for the rest."""
    return event.model_dump_json(exclude_none=True, exclude_unset=True).encode()
