"""After a restore: has the workers read again what Kafka holds, with no restart."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from time import monotonic

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CommitFailedError

from seasoned.context import Context
from seasoned.domain.errors import SeasonedError
from seasoned.domain.sources import source_topics
from seasoned.kafka import connection, permissions, topics
from seasoned.store import controls, restores

LEAVE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Rewound:
    messages: int
    partitions: int
    agents: int


async def rewind(context: Context, since: datetime | None, by: str) -> Rewound:
    """Move the workers' group back to `since`, or to the earliest messages. Safe to run again."""
    settings, database = context.settings, context.database
    partitions = await _readable_partitions(context)
    # It subscribes to nothing, so it never joins the group.
    outsider = connection.consumer(
        settings, group_id=settings.kafka_group, enable_auto_commit=False
    )
    async with outsider as consumer, restores.suspending_workers(database.pool):
        async with database.transaction() as writer:
            agents = await restores.raise_counters(writer)
        async with connection.answering(settings, 2 * LEAVE_SECONDS):
            moves = await _move_back(consumer, await _targets(consumer, partitions, since))
        done = Rewound(sum(moves), sum(map(bool, moves)), agents)
        detail = {"since": since, "messages": done.messages}
        await controls.audit(database.pool, "rewind", by, detail)
    return done


async def _readable_partitions(context: Context) -> list[TopicPartition]:
    settings = context.settings
    names = {*topics.event_topics(settings), *source_topics(context.roster.sources)}
    async with connection.admin(settings) as admin, connection.answering(settings):
        denied = await permissions.denied_on_topics(admin, {name: ["Read"] for name in names})
    if partitions := await topics.topic_partitions(settings, names - denied.keys()):
        return partitions
    raise SeasonedError("this Kafka login can read no event topic; check SEASONED_MESH_PREFIX")


async def _targets(
    consumer: AIOKafkaConsumer, partitions: list[TopicPartition], since: datetime | None
) -> dict[TopicPartition, int]:
    if since is None:
        return dict(await consumer.beginning_offsets(partitions))
    milliseconds = max(0, int(since.timestamp() * 1000))
    found = await consumer.offsets_for_times(dict.fromkeys(partitions, milliseconds))
    ends = await consumer.end_offsets(partitions)
    return {one: hit.offset if hit else ends[one] for one, hit in found.items()}


async def _move_back(consumer: AIOKafkaConsumer, targets: dict[TopicPartition, int]) -> list[int]:
    """How far each partition moved. Kafka takes an outsider's commit only for an empty group."""
    consumer.assign(list(targets))
    consumer.pause(*targets)
    deadline = monotonic() + LEAVE_SECONDS
    while True:
        committed = {one: await consumer.committed(one) for one in targets}
        known = {one: offset for one, offset in committed.items() if offset is not None}
        if not known:
            return []
        try:
            await consumer.commit({one: min(at, targets[one]) for one, at in known.items()})
        except CommitFailedError:
            if monotonic() > deadline:
                raise SeasonedError(
                    f"the consumer group still has a member after {LEAVE_SECONDS} s; stop the "
                    "workers that use another database or an older release, and run this again"
                ) from None
            await asyncio.sleep(0.5)
        else:
            return [max(0, at - targets[one]) for one, at in known.items()]
