"""Events onto their topics."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import Any

from aiokafka import AIOKafkaProducer
from pydantic_core import PydanticSerializationError

from seasoned.domain.decoding import MAX_EVENT_BYTES
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event
from seasoned.kafka.topics import event_topic
from seasoned.settings import KafkaSettings

TOKEN_HEADER = "seasoned-token"
"""Holds the name of the token that an event came by, if it came over HTTP."""


async def send_event(
    producer: AIOKafkaProducer,
    settings: KafkaSettings,
    event: Event,
    headers: Mapping[str, bytes] | Iterable[tuple[str, bytes]] | None = None,
) -> asyncio.Future[Any]:
    """Queue the event, and return the future that is done once Kafka has it."""
    try:
        value = event.model_dump_json(exclude_none=True).encode()
    except PydanticSerializationError:
        raise Unreadable("the event holds a value that JSON in UTF-8 cannot express") from None
    if len(value) > MAX_EVENT_BYTES:
        raise Unreadable(f"{len(value):,} bytes is over the limit of {MAX_EVENT_BYTES:,}")
    sent: asyncio.Future[Any] = await producer.send(
        event_topic(settings, event.type),
        value,
        key=event.agent.encode(),
        headers=list(dict(headers or {}).items()),
    )
    return sent
