"""An OTLP export request, in protobuf or JSON, as plain spans."""

import json
from base64 import b64encode
from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, InstrumentationScope
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1 import trace_pb2

from seasoned.domain.errors import Unreadable
from seasoned.domain.strict_json import parsed
from seasoned.formats.spans import INPUT, OPERATION, OUTPUT, Span, from_openinference

MAX_SPANS = 10_000
MAX_VALUES = 500_000

_FIELDS_A_VALUE = 4  # an attribute, its key, its value, and what that holds
_BYTES_A_VALUE = 100
_READ = (
    *("gen_ai.", "seasoned.", "error.type", "service.name", "user.id", "enduser.id", "session.id"),
    *("openinference.span.kind", "agent.name", "tool.name", "tool.id", "input.value", "metadata"),
    *("output.value", "llm.input_messages.", "llm.output_messages.", "final_result"),
    *("pydantic_ai.all_messages", "traceloop.association.properties."),
)
_UNREAD = ("gen_ai.tool.definitions", "gen_ai.task.")
_DETAILS = "gen_ai.client.inference.operation.details"
# Before version 1.37 the conventions gave each message an event of its own.
_MESSAGE_EVENTS = {
    **{f"gen_ai.{role}.message": (INPUT, role) for role in ("system", "user", "assistant", "tool")},
    "gen_ai.choice": (OUTPUT, "assistant"),
}
_MESSAGE_KEYS = ("content", "message", "tool_calls", "id")
_ID_KEYS = ("traceId", "spanId", "parentSpanId", "trace_id", "span_id", "parent_span_id")
_SHARED_CHARS = 200
_FIXED_BYTES = {1: 8, 5: 4}
_MALFORMED = (
    *(DecodeError, json_format.Error, IndexError, AttributeError, TypeError, ValueError),
    *(OverflowError, RecursionError),
)


class TooLarge(Unreadable):
    """The request is past a limit."""


class Batch(NamedTuple):
    spans: list[Span]
    faults: list[str]
    """One for each span that could not be read."""


def read_spans(body: bytes, *, as_json: bool) -> Batch:
    """Each span is parsed by itself, so that a bad one costs no other."""
    reader = _JsonReader() if as_json else _ProtobufReader()
    batch = Batch([], [])
    try:
        request = json.loads(body) if as_json else memoryview(body)
        for resource in reader.nested(request, 1, "resourceSpans", "resource_spans"):
            attributes = _attributes(reader.header(resource, "resource", Resource).attributes)
            shared = {key: one for key, one in attributes.items() if len(str(one)) <= _SHARED_CHARS}
            for scope in reader.nested(resource, 2, "scopeSpans", "scope_spans"):
                library = reader.header(scope, "scope", InstrumentationScope).name
                for written in reader.nested(scope, 2, "spans"):
                    values = reader.values - len(shared)
                    try:
                        span = reader.parse(written, trace_pb2.Span)
                        size = span.ByteSize() + _BYTES_A_VALUE * (reader.values - values)
                        batch.spans.append(_span(span, shared, library, size))
                    except _MALFORMED:
                        batch.faults.append(f"a span is not valid OTLP {reader.form}")
    except _MALFORMED:
        raise Unreadable(f"the body is not an OTLP trace request {reader.form}") from None
    return batch


class _Reader:
    """Counts what it is about to parse: an empty entry is two bytes, and a hundred once parsed."""

    def __init__(self) -> None:
        self.values = 0
        self._entries: dict[str, int] = {}

    def _count_entry(self, level: str) -> None:
        self._entries[level] = self._entries.get(level, 0) + 1
        if self._entries[level] > MAX_SPANS:
            raise TooLarge(f"the request is over the limit of {MAX_SPANS:,} spans")


class _JsonReader(_Reader):
    form = "in JSON, with ids in hex"

    def nested(self, message: Any, number: int, *keys: str) -> Iterator[Any]:
        for entry in next(filter(None, map(message.get, keys)), ()):
            self._count_entry(keys[0])
            yield entry

    def header(self, message: Any, key: str, type: Any) -> Any:
        return self.parse(message.get(key) or {}, type)

    def parse(self, fields: Any, type: Any) -> Any:
        """OTLP writes ids in hex, where protobuf's own JSON has Base64."""
        fields.pop("links", None)
        for key in fields.keys() & _ID_KEYS:
            fields[key] = b64encode(bytes.fromhex(fields[key] or "")).decode()
        self.values += str(fields).count("{")
        return json_format.ParseDict(fields, type(), ignore_unknown_fields=True)


class _ProtobufReader(_Reader):
    form = "in protobuf, with a trace id of 16 bytes and a span id of 8"
    _fields_read = 0

    def nested(self, message: Any, number: int, *keys: str) -> Iterator[Any]:
        for found, entry in self._fields(message):
            if found == number:
                self._count_entry(keys[0])
                yield entry

    def header(self, message: Any, key: str, type: Any) -> Any:
        first = next((entry for number, entry in self._fields(message) if number == 1), b"")
        return self.parse(first, type)

    def parse(self, message: Any, type: Any) -> Any:
        self._count_values(message, type.DESCRIPTOR)
        return type.FromString(bytes(message))

    def _count_values(self, message: memoryview, descriptor: Any) -> None:
        for number, entry in self._fields(message):
            if field := descriptor.fields_by_number.get(number):
                self.values += field.is_repeated
                if entry and field.message_type:
                    self._count_values(entry, field.message_type)

    def _fields(self, message: memoryview) -> Iterator[tuple[int, memoryview]]:
        """Each text or nested message with its field's number, unparsed."""
        at = 0
        while at < len(message):
            self._fields_read += 1
            if self.values > MAX_VALUES or self._fields_read > _FIELDS_A_VALUE * MAX_VALUES:
                raise TooLarge(f"the request is over the limit of {MAX_VALUES:,} values")
            tag, at = _varint(message, at)
            type = tag & 7
            size, at = (_FIXED_BYTES[type], at) if type in _FIXED_BYTES else _varint(message, at)
            if type not in (0, 1, 2, 5) or (type and at + size > len(message)):
                raise DecodeError
            if type == 2:
                yield tag >> 3, message[at : at + size]
            at += size if type else 0


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    if (value := message[at]) < 0x80:
        return value, at + 1
    value &= 0x7F
    for place in range(1, 10):
        value |= (message[at + place] & 0x7F) << 7 * place
        if message[at + place] < 0x80:
            return value, at + place + 1
    raise DecodeError


def _span(span: trace_pb2.Span, shared: dict[str, Any], library: str, size: int) -> Span:
    ids = span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex()
    if (len(ids[0]), len(ids[1])) != (32, 16) or len(ids[2]) not in (0, 16):
        raise DecodeError
    attributes, name = _attributes(span.attributes), span.name.replace("\0", " ")
    if "openinference.span.kind" in attributes:
        attributes = from_openinference(attributes, name, library)
    if OPERATION not in attributes:
        return Span(*ids)
    exception = None
    details: dict[str, Any] = {}
    messages: dict[str, list[Any]] = {}
    for event in span.events:
        if event.name == _DETAILS:
            details |= _attributes(event.attributes)
        elif event.name in _MESSAGE_EVENTS:
            key, role = _MESSAGE_EVENTS[event.name]
            fields = _attributes(event.attributes, _MESSAGE_KEYS)
            messages.setdefault(key, []).append(_message(role, fields))
        elif event.name == "exception":
            exception = _attributes(event.attributes, ("exception.",)).get("exception.message")
    error = None
    if span.status.code == span.status.STATUS_CODE_ERROR or "error.type" in attributes:
        error = span.status.message or exception or attributes.get("error.type") or "error"
        error = str(error).replace("\0", " ")
    times = span.start_time_unix_nano, span.end_time_unix_nano
    attributes, is_client = messages | details | attributes, span.kind == span.SPAN_KIND_CLIENT
    return Span(*ids, *times, name, attributes, error, size, shared, is_client)


def _message(role: str, fields: dict[str, Any]) -> dict[str, Any]:
    """An event's attributes hold lists and objects as JSON text."""
    message = parsed(fields.pop("message", None))
    if isinstance(message, dict) and not message.keys().isdisjoint(("content", "tool_calls")):
        fields |= message
    elif message:
        fields["content"] = message
    return {"content": None} | {key: parsed(one) for key, one in fields.items()} | {"role": role}


def _attributes(pairs: Any, wanted: tuple[str, ...] = _READ) -> dict[str, Any]:
    kept = (one for one in pairs if one.key.startswith(wanted) and not one.key.startswith(_UNREAD))
    return {one.key: _value(one.value) for one in kept}


def _value(value: AnyValue) -> Any:
    match value.WhichOneof("value"):
        case "string_value":
            return value.string_value.replace("\0", " ")
        case "array_value":
            return [_value(one) for one in value.array_value.values]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values, ("",))
        case "double_value":
            return value.double_value if isfinite(value.double_value) else None
        case "bytes_value":
            return "[binary]"
        case kind:
            return kind and getattr(value, kind)
