"""Bytes to events: plain JSON or CloudEvents, within the limits."""

from base64 import b64decode
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from seasoned.domain.errors import Unreadable, describe
from seasoned.domain.events import EVENT_MODELS, Event, EventType

MAX_EVENT_BYTES = 1024 * 1024
MAX_DEPTH = 64

_CLOUD_ATTRIBUTES = ("id", "time", "agent", "tenant", "traceparent")


@dataclass(frozen=True, slots=True)
class Delivery:
    """One Kafka message, as it came."""

    type: EventType
    topic: str
    partition: int
    offset: int
    timestamp: datetime
    value: bytes | None
    headers: Mapping[str, bytes] = field(default_factory=dict)


def read_json(raw: bytes, limit: int = MAX_EVENT_BYTES) -> Any:
    """Parse JSON that Postgres can hold: no NUL, no lone surrogate, no NaN."""
    if len(raw) > limit:
        raise Unreadable(f"{len(raw):,} bytes is over the limit of {limit:,}")
    try:
        value = from_json(raw.removeprefix(BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Unreadable(f"invalid JSON: {error}") from None
    if b"\\u0000" in raw or raw.count(b"{") + raw.count(b"[") > MAX_DEPTH:
        _check(value, depth=1)
    return value


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise Unreadable("the text holds a NUL character")
    elif isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise Unreadable(f"JSON is nested deeper than the limit of {MAX_DEPTH}")
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            _check(part, depth + 1)


def parse_event(data: object, type: EventType | None = None) -> Event:
    """Validate one event. With no `type` from a topic, the event must name its own."""
    if not isinstance(data, dict):
        raise Unreadable("an event must be a JSON object")
    if type is None:
        named = next((str(value) for key, value in data.items() if key.lower() == "type"), "")
        named = named.strip().lower().replace("_", "-")
        type = next((known for known in EVENT_MODELS if known == named), None)
        if type is None:
            raise Unreadable(f"type: should be one of {', '.join(EVENT_MODELS)}")
    try:
        return EVENT_MODELS[type].model_validate(data | {"type": type})
    except ValidationError as error:
        raise Unreadable(describe(error)) from None


def decode(delivery: Delivery) -> tuple[Event, str | None]:
    """Return the message's event and the `traceparent` that it carries."""
    if delivery.value is None:
        raise Unreadable("a tombstone: the message has no value")
    data = read_json(delivery.value)
    if not isinstance(data, dict):
        raise Unreadable("an event must be a JSON object")
    headers = {name: value.decode(errors="replace") for name, value in delivery.headers.items()}
    if "ce_specversion" in headers:
        data = _unwrap({name: headers.get(f"ce_{name}") for name in _CLOUD_ATTRIBUTES}, data)
    elif "specversion" in data:
        data = _unwrap(data, _cloud_data(data))
    parent = headers.get("traceparent") or data.get("traceparent")
    return parse_event(data, delivery.type), parent if isinstance(parent, str) else None


def _cloud_data(envelope: Mapping[str, object]) -> object:
    """The SDKs put data in `data_base64` when it is handed to them as bytes."""
    if not isinstance(encoded := envelope.get("data_base64"), str):
        return envelope.get("data")
    try:
        raw = b64decode(encoded, validate=True)
    except ValueError:
        raise Unreadable("data_base64: should be Base64") from None
    return read_json(raw)


def _unwrap(attributes: Mapping[str, object], data: object) -> dict[str, object]:
    """A CloudEvent's attributes fill in what its data leaves out."""
    if not isinstance(data, dict):
        raise Unreadable("a CloudEvent's data must be a JSON object")
    return data | {n: attributes.get(n) for n in _CLOUD_ATTRIBUTES if data.get(n) is None}
