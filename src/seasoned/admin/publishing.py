"""Puts a file's events on their topics, and waits until each has its state."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import islice
from time import monotonic
from typing import Any, NamedTuple

from aiokafka import AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Event
from seasoned.kafka import connection, topics
from seasoned.kafka.publishing import send_event
from seasoned.settings import Settings
from seasoned.telemetry import tracing

STATES = ("filed", "skipped", "deferred", "failed")
QUIET_SECONDS = 30

_IN_FLIGHT = 2000
_ASKED_AT_ONCE = 500
_ASKED_A_ROUND = 5000


class EventName(NamedTuple):
    tenant: str
    type: str
    id: str


class Position(NamedTuple):
    topic: str
    partition: int
    offset: int


State = Mapping[str, Any]
ReadStates = Callable[[Sequence[EventName]], Awaitable[list[State | None]]]


class Sender:
    """Sends events. With `track`, `positions` says where the last copy of each was written."""

    def __init__(self, settings: Settings, producer: AIOKafkaProducer, track: bool) -> None:
        self.count = 0
        self.positions: dict[EventName, Position] = {}
        self._settings, self._producer, self._track = settings, producer, track
        self._sent: list[tuple[EventName, asyncio.Future[Any]]] = []

    async def send(self, event: Event, traceparent: object) -> None:
        sent = await send_event(self._producer, self._settings, event, tracing.carried(traceparent))
        self._sent.append((EventName(event.tenant, event.type, event.id), sent))
        self.count += 1
        if len(self._sent) >= _IN_FLIGHT:
            await self.flush()

    async def flush(self) -> None:
        written = await asyncio.gather(*(sent for _, sent in self._sent))
        if self._track:
            for (name, _), at in zip(self._sent, written, strict=True):
                self.positions[name] = Position(at.topic, at.partition, at.offset)
        self._sent.clear()


@asynccontextmanager
async def open_sender(settings: Settings, *, track: bool) -> AsyncIterator[Sender]:
    """When the block has ended, Kafka has every event."""
    ours = topics.event_topics(settings)
    # A login that may write to only some of the topics sees the others as missing.
    if len(await topics.missing_topics(settings, ours)) == len(ours):
        await topics.ensure_topics(settings, ours)
    async with connection.producer(settings, linger_ms=5, compression_type="lz4") as producer:
        try:
            yield (sender := Sender(settings, producer, track))
            await sender.flush()
        except KafkaError as error:
            raise SeasonedError(f"{error}; publishing the file again is safe") from None


async def wait_for_states(
    settings: Settings,
    positions: Mapping[EventName, Position],
    read_states: ReadStates,
    on_progress: Callable[[int, int], None],
    on_quiet: Callable[[], None],
) -> dict[str, Any]:
    """Count the events by state, and those that were not filed by reason, with advice."""
    pending, tally, moved = dict(positions), Counter[tuple[str, ...]](), monotonic()
    async with connection.admin(settings) as admin:
        while pending:
            # Before the states, so that no state is older than the commit that vouches for it.
            committed = await _committed(admin, settings.kafka_group)
            asked, states = list(islice(pending, _ASKED_A_ROUND)), []
            for start in range(0, len(asked), _ASKED_AT_ONCE):
                states += await read_states(asked[start : start + _ASKED_AT_ONCE])
            quiet, left = monotonic() - moved > QUIET_SECONDS, len(asked)
            for name, state in zip(asked, states, strict=True):
                if state and _is_current(state, pending[name], committed, quiet):
                    tally[state["state"], state["reason"], state["cause"], state["advice"]] += 1
                    del pending[name]
                    moved, left = monotonic(), left - 1
            on_progress(len(positions) - len(pending), len(positions))
            if quiet and left == len(asked):
                on_quiet()
                moved = monotonic()
            if left:
                await asyncio.sleep(0.1 + left / 2000)
    reasons = [
        {"events": count, "state": state, "reason": reason, "cause": cause, "advice": advice}
        for (state, reason, cause, advice), count in tally.most_common()
        if state != "filed"
    ]
    totals = {state: sum(n for key, n in tally.items() if key[0] == state) for state in STATES}
    return totals | {"reasons": reasons}


def _is_current(
    state: State, sent: Position, committed: Mapping[TopicPartition, int], quiet: bool
) -> bool:
    """Whether the state is the answer to this copy of the event, and not to an earlier one."""
    if state["reason"] == "model_busy":  # It only waits its turn.
        return False
    if state["state"] not in ("skipped", "failed") or sent == tuple(map(state.get, sent._fields)):
        return True
    # A copy that changes nothing leaves no trace but the workers' commit.
    return committed.get(sent[:2], 0) > sent.offset if committed else quiet


async def _committed(admin: AIOKafkaAdminClient, group: str) -> dict[TopicPartition, int]:
    """The workers' offsets; none if this login may not see them, or Kafka does not answer."""
    with suppress(KafkaError):
        offsets = await admin.list_consumer_group_offsets(group)
        return {partition: one.offset for partition, one in offsets.items()}
    return {}
