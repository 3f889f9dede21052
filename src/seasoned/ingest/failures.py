"""Events that fail before they enter the pipeline, and the cause of one that breaks later."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import structlog
from pydantic import BaseModel

from seasoned.domain.decoding import Delivery, InvalidEvent
from seasoned.store import agents, events
from seasoned.store.database import Connection, Database
from seasoned.store.events import EventKey, EventRow
from seasoned.telemetry import metrics

_log = structlog.get_logger()


class _Remains(BaseModel):
    """As much of a deferred event as it takes to fail it."""

    row: EventRow


def logged(event: EventRow | Delivery, error: Exception) -> str:
    """Log a fault of Seasoned's own, and return a cause that quotes nothing of the event."""
    _log.error("event_broke", topic=event.topic, offset=event.offset, exc_info=error)
    sqlstate = getattr(error, "sqlstate", None)
    return type(error).__name__ + (f" (SQLSTATE {sqlstate})" if sqlstate else "")


def unreadable_key(database: Database, delivery: Delivery) -> str:
    """The timestamp tells apart the messages of a topic that was deleted and made again."""
    parts = delivery.topic, delivery.partition, delivery.offset, delivery.timestamp.timestamp()
    return database.hash("unreadable", *map(str, parts))


async def unreadable(
    database: Database, delivery: Delivery, cause: str, invalid: Sequence[InvalidEvent]
) -> None:
    """Fail the message under its event's id if that can be read and has no better state yet."""
    row = EventRow(
        key=unreadable_key(database, delivery),
        type=delivery.type,
        state="failed",
        reason="unreadable",
        cause=cause,
        time=min(delivery.timestamp, datetime.now(UTC)),
        topic=delivery.topic,
        partition=delivery.partition,
        offset=delivery.offset,
    )
    _log.warning(
        "event_unreadable", cause=cause, topic=row.topic, partition=row.partition, offset=row.offset
    )
    for named in (one.event for one in invalid[:1]):
        key = database.event_key(named.tenant, named.type, named.id)
        async with database.transaction() as connection:
            asked = EventKey(key, named.tenant, named.agent, None)
            (stored,) = await events.look_up(connection, [asked])
            erased = stored.erased_at and row.time <= stored.erased_at
            again = stored.reason == "unreadable" and stored.stored_for == stored.agent_id
            if not erased and (stored.state is None or again):
                id = stored.agent_id or await agents.create(connection, named.tenant, named.agent)
                own = replace(row, key=key, type=named.type, tenant=named.tenant)
                await _store(connection, own, id)
                return
            # Like any second copy of an event, it changes nothing.
            is_own = stored.state and stored.stored_for == stored.agent_id
            if is_own and stored.reason not in events.MENDABLE:
                return
    async with database.transaction() as connection:
        await _store(connection, row)


async def outdated(database: Database, payload: str, error: Exception) -> None:
    """Fail a deferred event that this version cannot read."""
    await broken(database, _Remains.model_validate_json(payload).row, error)


async def broken(database: Database, row: EventRow, error: Exception) -> None:
    """Fail an event whose agent is not known."""
    row = replace(row, state="failed", reason="internal_error", cause=logged(row, error))
    async with database.transaction() as connection:
        await _store(connection, row)


async def _store(connection: Connection, row: EventRow, agent_id: int | None = None) -> None:
    if await events.claim(connection, [(row, agent_id)]):
        metrics.EVENTS.labels(row.state, row.reason).inc()
