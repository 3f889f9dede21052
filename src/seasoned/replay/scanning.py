"""Finds the events to judge again, with a consumer that belongs to no group."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from pydantic import AwareDatetime, BaseModel

from seasoned.context import Context
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.events import Feedback
from seasoned.domain.experience import Experience
from seasoned.domain.kind import id_key
from seasoned.domain.record import LessonTaught, WorkGraded
from seasoned.ingest.duplicates import identify
from seasoned.ingest.pipeline import admitted
from seasoned.ingest.rereading import topics_read
from seasoned.ingest.values import (
    ASKER_OPTED_OUT,
    IMPORTED,
    PERSON_OPTED_OUT,
    Identified,
    Received,
)
from seasoned.kafka import connection, deliveries, topics
from seasoned.store import events, experiences, forgotten, record
from seasoned.store.batching import Batcher
from seasoned.store.experiences import Task
from seasoned.store.plans import Ends

_SILENCE = 60


class Scope(BaseModel):
    """Which events, by their own time, and which model in place of the roster's."""

    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    tenant: str | None = None
    agent: str | None = None
    model: str | None = None
    limit: int | None = None


async def current_ends(context: Context) -> Ends:
    settings = context.settings
    partitions = await topics.topic_partitions(settings, topics_read(context))
    if not partitions:
        raise SeasonedError("Kafka has none of the event topics; check SEASONED_MESH_PREFIX")
    async with connection.consumer(settings) as consumer, connection.answering(settings):
        ends = await consumer.end_offsets(partitions)
    return [(one.topic, one.partition, end) for one, end in ends.items()]


class Scan:
    """One pass. `left` counts the events in scope that stay as they are, by the reason."""

    def __init__(
        self, context: Context, scope: Scope, ends: Ends, progress: Callable[[int, int], None]
    ) -> None:
        self._context = context
        self._scope = scope
        read = topics_read(context)  # A source may have left the roster since the plan was begun.
        self._ends = {TopicPartition(name, n): end for name, n, end in ends if name in read}
        self._progress = progress
        self._look_up = Batcher(partial(events.look_up, context.database.pool), patient=False)
        self._met: set[int] = set()
        self._with_feedback: set[TopicPartition] = set()
        self.stored = 0  # events in scope that Postgres knows
        self.left: Counter[str] = Counter()

    async def candidates(self) -> AsyncGenerator[Identified]:
        """Feedback comes last, after the work that it is about."""
        settings = self._context.settings
        async with connection.consumer(settings, auto_offset_reset="earliest") as consumer:
            for feedback in (False, True):
                if partitions := list(self._with_feedback if feedback else self._ends):
                    async for records in self._batches(consumer, partitions):
                        for candidate in await self._sift(records, feedback=feedback):
                            yield candidate

    async def _batches(
        self, consumer: AIOKafkaConsumer, partitions: list[TopicPartition]
    ) -> AsyncIterator[list[ConsumerRecord]]:
        async with connection.answering(self._context.settings):
            at = await self._seek(consumer, partitions)
        total = sum(max(0, self._ends[one] - start) for one, start in at.items())
        heard = monotonic()
        while unread := [one for one in at if at[one] < self._ends[one]]:
            self._progress(total - sum(self._ends[one] - at[one] for one in unread), total)
            consumer.pause(*at.keys() - unread)
            async with connection.answering(self._context.settings):
                fetched = await consumer.getmany(*unread, timeout_ms=500, max_records=500)
                now = {one: await consumer.position(one) for one in unread}
            if all(now[one] == at[one] for one in unread) and monotonic() - heard > _SILENCE:
                raise SeasonedError("Kafka has stopped sending; run the same replay to resume")
            for one, records in fetched.items():
                yield [record for record in records if record.offset < self._ends[one]]
                heard = monotonic()
            at |= now
        self._progress(total, total)

    async def _seek(
        self, consumer: AIOKafkaConsumer, partitions: list[TopicPartition]
    ) -> dict[TopicPartition, int]:
        """No event is later than its message, so older messages need not be read."""
        consumer.assign(partitions)
        starts: dict[TopicPartition, int] = await consumer.beginning_offsets(partitions)
        if self._scope.since:
            since = max(0, int(self._scope.since.timestamp() * 1000))
            found = await consumer.offsets_for_times(dict.fromkeys(partitions, since))
            starts = {one: hit.offset if hit else self._ends[one] for one, hit in found.items()}
        for one, start in starts.items():
            consumer.seek(one, start)
        return starts

    async def _sift(self, records: Sequence[ConsumerRecord], *, feedback: bool) -> list[Identified]:
        context, types, decoded = self._context, topics_read(self._context), []
        for message in records:
            with suppress(Unreadable):
                delivery = deliveries.delivery(message, types[message.topic])
                for event in (await context.decoder.decode(delivery, context.roster)).events:
                    if is_feedback := isinstance(event, Feedback):
                        self._with_feedback.add(TopicPartition(message.topic, message.partition))
                    if is_feedback == feedback and self._scope.tenant in (None, event.tenant):
                        decoded.append(Received.of(context.database, event, delivery))
        known = await asyncio.gather(
            *(identify(context.database, r, self._look_up) for r in decoded)
        )
        keys = {one: one.received.row.forgettable_by for one in known}
        since = await forgotten.since(context.database.pool, set[str]().union(*keys.values()))
        found = []
        for one, own in keys.items():
            received, tenant = one.received, one.event.tenant
            one = replace(
                one, received=received.with_row(time=one.stored.time or received.row.time)
            )
            if not self._in_scope(one):
                continue
            orders = (since[tenant, key] for key in own if (tenant, key) in since)
            forgot = any(received.arrived <= at for at in orders)
            if isinstance(candidate := "forgotten" if forgot else await self._admitted(one), str):
                self.left[candidate] += 1
            else:
                found.append(candidate)
        return found

    def _in_scope(self, one: Identified) -> bool:
        """An event that was published twice counts once, and an erased one not at all."""
        scope, row, stored = self._scope, one.received.row, one.stored
        if (
            (short := int(row.key[:20], 16)) in self._met
            or stored.stored_for not in (None, stored.agent_id)
            or (stored.resent and stored.position != row.position)
            or stored.reason == "erased"
            or (stored.erased_at and one.received.arrived <= stored.erased_at)
            or (scope.agent and scope.agent not in stored.agent)
            or (scope.since and row.time < scope.since)
            or (scope.until and row.time >= scope.until)
        ):
            return False
        self._met.add(short)
        self.stored += stored.state is not None
        return True

    async def _admitted(self, one: Identified) -> Identified | str:
        """The event as it is to be judged again, or else the reason why it stays as it is."""
        stored, pool = one.stored, self._context.database.pool
        if stored.reason and stored.reason in ("opted_out", "forgotten", IMPORTED):
            return stored.reason
        if stored.paused and stored.state in (None, "deferred"):
            return "paused"
        if (one := admitted(one, self._context.roster, self._scope.model)).skip:
            return str(one.skip)
        sides = replace(
            one.admitted,
            agent_learns=one.admitted.agent_learns and stored.reason != PERSON_OPTED_OUT,
            asker_learns=one.admitted.asker_learns and stored.reason != ASKER_OPTED_OUT,
        )
        if not (sides.agent_learns or sides.asker_learns):
            return "opted_out"
        received = one.received
        verdicts, undone = await record.of_event(pool, one.event.tenant, received.row.key)
        if undone:
            return "undone"
        for agent_id, entries in verdicts.items():
            ids = [entry.lesson_id for entry in entries if isinstance(entry, LessonTaught)]
            if await experiences.read(
                pool, agent_id, Task(partial(_reviewed, ids), map(id_key, ids))
            ):
                return "reviewed"
            for work in (entry for entry in entries if isinstance(entry, WorkGraded)):
                if work.by.role == "judge" and not sides.model:
                    return "no_model"
                received = replace(received, order=work.order)
        # What an import brought under this key is superseded like any other verdict.
        return Identified(received, stored._replace(imported=None), sides)


def _reviewed(ids: Sequence[str], experience: Experience) -> bool:
    return any(lesson.reviewed for id in ids if (lesson := experience.lesson(id)))
