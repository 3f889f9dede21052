"""Bytes to events: plain JSON or CloudEvents, within the limits."""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import ValidationError

from seasoned.domain.errors import Unreadable, describe
from seasoned.domain.events import EVENT_MODELS, Event, EventType
from seasoned.domain.fields import DEFAULT_TENANT, Identifier, NameOrNumber, Tolerant
from seasoned.domain.strict_json import MAX_DEPTH, MAX_EVENT_BYTES, read_json

__all__ = ["MAX_DEPTH", "MAX_EVENT_BYTES", "Delivery", "decode", "parse_event", "read_json"]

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


class EventName(Tolerant):
    """The fields that say which event this is, and whose."""

    type: EventType
    id: Identifier
    agent: NameOrNumber
    tenant: NameOrNumber = DEFAULT_TENANT


class InvalidEvent(Unreadable):
    """An event that has a wrong field, but can be named."""

    def __init__(self, cause: str, event: EventName) -> None:
        super().__init__(cause)
        self.event = event


def invalid(cause: str, fields: dict[str, object], type: EventType) -> Unreadable:
    """The error for these fields: an InvalidEvent if they name their event."""
    try:
        return InvalidEvent(cause, EventName.model_validate(fields | {"type": type}))
    except ValidationError:
        return Unreadable(cause)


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
        raise invalid(describe(error), data, type) from None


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
