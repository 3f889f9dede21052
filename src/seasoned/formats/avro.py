"""An Avro message as the JSON that it stands for."""

# mypy: allow-untyped-calls

import json
import math
import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import fastavro
from fastavro.io.binary_decoder import BinaryDecoder
from fastavro.read import LOGICAL_READERS
from pydantic_core import to_json

from seasoned.domain.errors import Unreadable
from seasoned.domain.strict_json import MAX_DEPTH, MAX_EVENT_BYTES, read_json

# Field names take no room in Avro, and most of it in JSON.
_MAX_JSON_BYTES = 4 * MAX_EVENT_BYTES
_MAX_VALUES = 300_000
_MAX_DECIMAL_BYTES = 512
_LONG_BYTES = 10


@dataclass(frozen=True, slots=True)
class Schema:
    root: Any
    named: dict[str, Any]


def parse_schema(texts: Sequence[str]) -> Schema:
    """The last of these schemas, which may use the types that the others name."""
    named: dict[str, Any] = {}
    try:
        loaded = (json.loads(text, object_hook=_without_default) for text in texts)
        return Schema([fastavro.parse_schema(one, named) for one in loaded][-1], named)
    except Exception:  # fastavro raises a dozen kinds, with no common base.
        raise Unreadable("the registry's schema is not valid Avro") from None


def _without_default(schema: dict[str, Any]) -> dict[str, Any]:
    """The registry accepts a default of the wrong type, and reading needs none."""
    return {key: one for key, one in schema.items() if key != "default"}


def read_avro(message: bytes, schema: Schema) -> Any:
    reader = _Reader(message, schema.named)
    try:
        raw = to_json(reader.value(schema.root, 0))
    except (EOFError, LookupError, ValueError, OverflowError, struct.error):
        raise Unreadable("the message does not fit its Avro schema") from None
    if reader.fo.tell() < len(message):
        raise Unreadable("the message is longer than its Avro schema says")
    return read_json(raw, _MAX_JSON_BYTES)


class _Reader(BinaryDecoder):
    """Follows the schema itself, because fastavro's readers have no limits.

    A null or an empty record takes no bytes, so that a short message could fill all memory.
    """

    def __init__(self, message: bytes, named: dict[str, Any]) -> None:
        self.fo = BytesIO(message)
        self._message, self._named = message, named
        self._values = self._name_chars = 0

    def read_long(self) -> int:
        at = self.fo.tell()
        if min(self._message[at : at + _LONG_BYTES]) >= 0x80:
            raise ValueError
        return int(super().read_long())

    def value(self, schema: Any, depth: int) -> Any:
        self._values += 1
        if self._values > _MAX_VALUES:
            raise Unreadable(f"the message is over the limit of {_MAX_VALUES:,} values")
        if depth > MAX_DEPTH:
            raise Unreadable(f"the message is nested deeper than the limit of {MAX_DEPTH}")
        while isinstance(schema, list):
            schema = self._chosen(schema)
        if isinstance(schema, str):
            schema = self._named.get(schema) or {"type": schema}
        match type := schema["type"]:
            case "record" | "error":
                fields = ((self._name(one["name"]), one["type"]) for one in schema["fields"])
                return {name: self.value(inner, depth + 1) for name, inner in fields}
            case "array":
                self.read_array_start()
                return [self.value(schema["items"], depth + 1) for _ in self.iter_array()]
            case "map":
                self.read_map_start()
                inner = schema["values"]
                return {self.read_utf8(): self.value(inner, depth + 1) for _ in self.iter_map()}
            case "enum":
                return self._name(self._chosen(schema["symbols"]))
            case "bytes" | "fixed":
                data = self.read_bytes() if type == "bytes" else self.read_fixed(schema["size"])
                is_decimal = schema.get("logicalType") == "decimal"
                return _decimal(data, schema.get("scale", 0)) if is_decimal else "[binary]"
            case "int" | "long":
                number = self.read_long()
                if logical := LOGICAL_READERS.get(f"{type}-{schema.get('logicalType')}"):
                    with suppress(OverflowError, ValueError):  # Postgres's `infinity` is one.
                        return logical(number, schema, None)
                return number
            case "float" | "double":
                return _finite(self.read_float() if type == "float" else self.read_double())
            case "boolean":
                return self.read_boolean()
            case _:
                return self.read_utf8() if type == "string" else None

    def _chosen(self, choices: list[Any]) -> Any:
        if (index := self.read_long()) < 0:
            raise IndexError
        return choices[index]

    def _name(self, name: str) -> str:
        self._name_chars += len(name)
        if self._name_chars > _MAX_JSON_BYTES:
            raise Unreadable(f"the message is over the limit of {_MAX_JSON_BYTES:,} bytes as JSON")
        return name


def _decimal(data: bytes, scale: int) -> float | None:
    if len(data) > _MAX_DECIMAL_BYTES:
        raise Unreadable(f"a decimal is over the limit of {_MAX_DECIMAL_BYTES} bytes")
    digits = int.from_bytes(data, signed=True)
    if scale <= len(str(digits)) and digits % 10**scale == 0:
        return int(digits // 10**scale)
    return _finite(float(f"{digits}e-{scale}"))


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None
