"""Reads messages from Kafka once more, by the positions that are stored with their events."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import suppress

import structlog
from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from seasoned.context import Context
from seasoned.domain.decoding import Delivery
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.events import EventType, Work
from seasoned.domain.sources import source_topics
from seasoned.kafka import connection, deliveries, topics
from seasoned.store import events
from seasoned.store.events import Position

_log = structlog.get_logger()


def topics_read(context: Context) -> dict[str, EventType]:
    return source_topics(context.roster.sources) | topics.event_topics(context.settings)


async def read_runs(context: Context, keys: Sequence[str]) -> list[Work | None]:
    """The work with each of these keys, if Kafka still holds it."""
    database, found = context.database, {}
    positions = await events.positions(database.pool, keys)
    try:
        async for batch in read_again(context, [one for one in positions.values() if one]):
            for delivery in batch:
                with suppress(Unreadable):
                    for event in (await context.decoder.decode(delivery, context.roster)).events:
                        if isinstance(event, Work):
                            found[database.event_key(event.tenant, event.type, event.id)] = event
    except (SeasonedError, KafkaError) as error:
        _log.warning("work_not_read_again", error=type(error).__name__)
    return [found.get(key) for key in keys]


async def read_again(
    context: Context, wanted: Collection[Position]
) -> AsyncIterator[list[Delivery]]:
    """Those of these messages that Kafka still holds."""
    settings, types = context.settings, topics_read(context)
    names = {topic for topic, _, _ in wanted} & types.keys()
    partitions = await topics.topic_partitions(settings, names) if names else []
    if not partitions:
        return
    options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 20}
    async with connection.consumer(settings, **options) as consumer:
        for one in partitions:
            offsets = {at for topic, number, at in wanted if TopicPartition(topic, number) == one}
            if not offsets:
                continue
            consumer.assign([one])
            async with connection.answering(settings):
                at = (await consumer.beginning_offsets([one]))[one]
                end = (await consumer.end_offsets([one]))[one]
            while offsets := {offset for offset in offsets if at <= offset < end}:
                consumer.seek(one, at := min(offsets))
                records = []
                async with connection.answering(settings):
                    while await consumer.position(one) == at:
                        records = (await consumer.getmany(timeout_ms=500)).get(one, [])
                    at = await consumer.position(one)
                found = [record for record in records if record.offset in offsets]
                yield [deliveries.delivery(record, types[one.topic]) for record in found]
