"""The state of each event, and the masked events that wait for a model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from seasoned.domain.events import EventType, Status
from seasoned.domain.fields import Source
from seasoned.store.database import SLOW_TIMEOUT, Connection, Database, Reader, queries

_SQL = queries("events")
_WORK = ("run-result", "ticket-closed")

State = Literal["filed", "skipped", "deferred", "failed"]
Position = tuple[str, int, int]
"""A topic, a partition and an offset."""

MENDABLE = (
    "no_kind",
    "no_output",
    "no_model",
    "blank_reply",
    "no_work",
    "invalid_verdict",
    "timed_out",
    "internal_error",
    "unreadable",
)
"""The reasons after which an event may be sent again under its id."""


class EventKey(NamedTuple):
    key: str
    tenant: str
    agent: str
    asker: str | None


class EventContext(NamedTuple):
    """What Postgres knows of an event and its agents before it is worked on."""

    state: State | None
    reason: str | None
    time: datetime | None
    agent_id: int | None
    agent: list[str]  # all its names, the current one first
    asker: list[str]
    paused: bool
    erased_at: datetime | None
    redactions: int
    stored_for: int | None = None  # the agent that the event with this id was stored for
    position: Position | None = None
    resent: bool | None = None
    imported: list[Source] | None = None  # what its agents hold of it, though it was never filed
    imported_salts: list[tuple[bytes, str]] | None = None  # each with the exporter's tenant
    imported_ungraded: bool | None = None  # another database counted it for its lessons


@dataclass(frozen=True, slots=True)
class Deferral:
    key: str
    queue: str
    model: str | None
    wait: float
    payload: str
    timeouts: int = 0
    awaits: str | None = None  # the run or the ticket that feedback is about


@dataclass(frozen=True, slots=True, kw_only=True)
class EventRow:
    """What became of an event: its row in `events`, less the agent's id."""

    key: str
    type: EventType
    state: State
    time: datetime
    tenant: str | None = None
    reason: str | None = None
    cause: str | None = None
    topic: str | None = None
    partition: int | None = None
    offset: int | None = None
    ticket: str | None = None
    subject: str | None = None
    status: Status | None = None
    held_out: bool | None = None
    run: str | None = None  # the key of the run that feedback names; it has no column

    @property
    def position(self) -> Position | None:
        return (self.topic, self.partition or 0, self.offset or 0) if self.topic else None

    @property
    def forgettable_by(self) -> set[str]:
        """An order to forget any of these covers the event."""
        return set(filter(None, (self.key, self.subject, self.ticket, self.run)))


def own_keys(database: Database, tenant: str, id: str, names: Sequence[str]) -> list[str]:
    """Where an agent's `remember` is stored if another agent used its id first: one a name."""
    return [database.hash("event", tenant, "remember", id, name) for name in names]


async def look_up(reader: Reader, keys: Sequence[EventKey]) -> list[EventContext]:
    rows = await reader.fetch(_SQL["look_up"], *zip(*keys, strict=True))
    return [EventContext._make(row) for row in rows]


async def guards(
    connection: Connection, tenants: Collection[str]
) -> tuple[int, dict[str, datetime]]:
    """The number of the newest redaction, and when each of these tenants was erased."""
    ((redactions, erased),) = await connection.fetch(_SQL["guards"], list(tenants))
    return redactions, {tenant: datetime.fromisoformat(at) for tenant, at in (erased or {}).items()}


async def claim(
    connection: Connection, rows: Sequence[tuple[EventRow, int | None]], *, overrule: bool = False
) -> set[str]:
    """Store each row with its agent's id; return the keys of those that had no lasting state.

    A replay may `overrule` a lasting state, except that of an erased event.
    """
    if not rows:
        return set()
    states, agents = zip(*rows, strict=True)
    claimed = await connection.fetch(
        _SQL["claim"],
        states,
        agents,
        overrule,
        MENDABLE,
        timeout=SLOW_TIMEOUT if overrule else None,
    )
    waiting = {row.key for row in states if row.state == "deferred"}
    if over := [key for key, existed in claimed if existed and key.hex not in waiting]:
        await connection.execute(_SQL["undefer"], over)
    keys = {key.hex for key, _ in claimed}
    if feedback := [row for row in states if row.type == "feedback" and row.key in keys]:
        await connection.execute(_SQL["join_holdout"], [row for row in feedback if row.status])
    work = [row for row in states if row.type in _WORK and row.state != "deferred"]
    if awaited := [key for row in work for key in (row.key, row.ticket) if key]:
        await connection.execute(_SQL["hasten_feedback"], awaited)
    return keys


async def feedback_wait(reader: Reader, row: EventRow) -> tuple[float, bool]:
    """The seconds that feedback has been deferred, and whether its work is about to be filed."""
    found = await reader.fetchrow(_SQL["feedback_wait"], row.key, row.run, row.ticket)
    return (found[0], found[1]) if found else (0, False)


async def defer(connection: Connection, deferrals: Sequence[Deferral]) -> None:
    if deferrals:
        await connection.execute(_SQL["defer"], deferrals)


async def due_queues(reader: Reader) -> list[tuple[str, str | None, str | None]]:
    """Each queue that has an event to retry, with its model and why that event was deferred."""
    rows = await reader.fetch(_SQL["due_queues"])
    return [(queue.hex, model, reason) for queue, model, reason in rows]


async def due(
    reader: Reader, queue: str, limit: int, taken: Sequence[str]
) -> list[tuple[str, str, int]]:
    """The keys, payloads and timeouts of a queue's next events, other than those `taken`."""
    rows = await reader.fetch(_SQL["due"], queue, limit, taken)
    return [(key.hex, payload, timeouts) for key, payload, timeouts in rows]


async def hasten(writer: Reader, keys: Sequence[str]) -> int:
    """Make those of these events that are deferred due now. Returns how many there are."""
    return len(await writer.fetch(_SQL["hasten"], keys))


async def positions(
    reader: Reader, keys: Sequence[str], state: State | None = None
) -> dict[str, Position | None]:
    """Where each of these events lay on Kafka. None for one that came over HTTP."""
    rows = await reader.fetch(_SQL["positions"], keys, state)
    return {key.hex: None if at[0] is None else (at[0], at[1], at[2]) for key, *at in rows}


async def drop_unreadable(writer: Reader, key: str) -> None:
    """The message can be read now, and its events have states of their own."""
    await writer.execute(_SQL["drop_unreadable"], key)


async def add_imported_salt(writer: Reader, agent_id: int, salt: bytes, tenant: str) -> None:
    await writer.execute(_SQL["add_imported_salt"], agent_id, salt, tenant)


async def backlog(reader: Reader) -> tuple[int, float]:
    """How many events are deferred, and the seconds that the oldest has waited."""
    ((events, age),) = await reader.fetch(_SQL["backlog"])
    return events, age
