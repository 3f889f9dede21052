"""A Kafka message in, its events out: from Seasoned's own topics, and from a team's."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from seasoned.domain import decoding
from seasoned.domain.decoding import Delivery, InvalidEvent
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event
from seasoned.domain.roster import Roster
from seasoned.domain.sources import EventSource
from seasoned.domain.strict_json import MAX_EVENT_BYTES, read_json
from seasoned.formats.avro import read_avro
from seasoned.formats.framing import SchemaId, unframed
from seasoned.formats.mapping import mapped_event
from seasoned.formats.registry import Registry, RegistryUnavailable
from seasoned.settings import Settings

__all__ = ["Decoded", "Decoder", "RegistryUnavailable"]

_T = TypeVar("_T")

_ON_THE_LOOP_BYTES = 32 * 1024
_NO_REGISTRY = "Avro needs a schema registry, and SEASONED_SCHEMA_REGISTRY_URL is not set"


@dataclass(frozen=True, slots=True)
class Decoded:
    events: list[Event]
    traceparent: str | None = None
    turned_down: list[str] = field(default_factory=list)
    """The sources whose `when` left the message out."""
    fault: str | None = None
    """Why a source could not read it, when another on the same topic could."""
    invalid: list[InvalidEvent] = field(default_factory=list)
    """Those faults whose event can be named."""


class Decoder:
    def __init__(self, settings: Settings) -> None:
        self._own_prefix = settings.mesh_prefix
        url = settings.schema_registry_url
        self._registry = Registry(url, settings) if url else None
        self._threads = ThreadPoolExecutor(2, "decode")

    async def decode(self, delivery: Delivery, roster: Roster) -> Decoded:
        """Raises Unreadable if no event comes of a faulty message, or RegistryUnavailable."""
        if delivery.value and (size := len(delivery.value)) > MAX_EVENT_BYTES:
            raise Unreadable(f"{size:,} bytes is over the limit of {MAX_EVENT_BYTES:,}")
        sources = {name: one for name, one in roster.sources.items() if one.topic == delivery.topic}
        if sources and delivery.topic != f"{self._own_prefix}.{delivery.type}":
            return await self._by_sources(delivery, sources)
        if delivery.value:
            schema, value = unframed(delivery.value, delivery.headers)
            if schema is not None:
                self._check_json(value)
                delivery = replace(delivery, value=value)
        event, traceparent = await self._run(partial(decoding.decode, delivery), delivery.value)
        return Decoded([event], traceparent)

    async def close(self) -> None:
        if self._registry:
            await self._registry.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _run(self, work: Callable[[], _T], value: bytes | None) -> _T:
        """A large message would hold the event loop for a good part of a second."""
        if len(value or b"") <= _ON_THE_LOOP_BYTES:
            return work()
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    async def _by_sources(self, delivery: Delivery, sources: dict[str, EventSource]) -> Decoded:
        if delivery.value is None:  # A change stream follows each delete with a tombstone.
            return Decoded([], turned_down=list(sources))
        schema, value = unframed(delivery.value, delivery.headers)
        messages: dict[str, Any] = {}
        events, turned_down, faults = [], [], []
        for name, source in sources.items():
            try:
                if source.format not in messages:
                    messages[source.format] = await self._message(source, schema, value)
                mapping = partial(mapped_event, name, source, messages[source.format])
                if event := await self._run(mapping, value):
                    events.append(event)
                else:
                    turned_down.append(name)
            except Unreadable as error:
                faults.append(error)
        fault = "; ".join(dict.fromkeys(map(str, faults))) or None
        invalid = [one for one in faults if isinstance(one, InvalidEvent)]
        if fault and not events:
            raise InvalidEvent(fault, invalid[0].event) if invalid else Unreadable(fault)
        parent = delivery.headers.get("traceparent", b"").decode(errors="replace")
        return Decoded(events, parent or None, turned_down, fault, invalid)

    async def _message(self, source: EventSource, schema: SchemaId | None, value: bytes) -> Any:
        if source.format == "json":
            if schema is not None:
                self._check_json(value)
            return await self._run(partial(read_json, value), value)
        if self._registry is None:
            raise Unreadable(_NO_REGISTRY)
        if schema is None:
            raise Unreadable("Avro should start with a zero byte and its schema's id")
        known = await self._registry.schema(schema, source.topic or "")
        return await self._run(partial(read_avro, value, known), value)

    def _check_json(self, value: bytes) -> None:
        """Avro and JSON are framed alike, and "invalid JSON" would not say what to do."""
        if not value.lstrip().startswith((b"{", b"[")):
            cause = "the message is not JSON: Avro is read by a source with `format: avro`"
            raise Unreadable(cause if self._registry else f"{cause}; {_NO_REGISTRY}")
