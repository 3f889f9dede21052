"""Finding events by what became of them. These queries only read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from seasoned.store.queries import Reader, queries

_SQL = queries("event_log")

Row = dict[str, Any]
Position = tuple[datetime, UUID]
"""A place in the list of events: when one got its state, and its key."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    tenant: str | None = None
    agent_id: int | None = None
    agent: str | None = None  # by any of its names, in every tenant that fits
    state: str | None = None
    unsettled: bool | None = None  # only failed and deferred ones
    type: str | None = None
    reason: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    keys: Sequence[str] | None = None


_CONDITIONS = {
    "tenant": "e.tenant = {}",
    "agent_id": "e.agent_id = {}",
    "agent": _SQL["named_agent"],
    "state": "e.state = {}",
    "unsettled": "(e.state IN ('failed', 'deferred')) = {}",
    "type": "e.type = {}",
    "reason": "e.reason = {}",
    "since": "e.time >= {}",
    "until": "e.time < {}",
    "keys": "e.key = ANY({}::uuid[])",
}


async def _fetch(reader: Reader, name: str, wanted: Filter, *first: object) -> list[Row]:
    """Only the conditions in use are written, so that each mix gets a plan with its own index."""
    values, conditions = list(first), ["true"]
    for field, condition in _CONDITIONS.items():
        if (value := getattr(wanted, field)) is not None:
            values.append(value)
            conditions.append(condition.format(f"${len(values)}"))
    query = _SQL[name].format(fits=" AND ".join(conditions))
    return [dict(row) for row in await reader.fetch(query, *values)]


async def page(
    reader: Reader, wanted: Filter, limit: int, offset: int = 0, after: Position | None = None
) -> list[Row]:
    """The event that got its state last comes first."""
    return await _fetch(reader, "page", wanted, limit, offset, *(after or (None, None)))


async def summary(reader: Reader, wanted: Filter) -> dict[str, int]:
    """How many events fit, by state."""
    return {row["state"]: row["events"] for row in await _fetch(reader, "summary", wanted)}


async def counts(reader: Reader, wanted: Filter) -> list[Row]:
    """How many `events` fit, by `state` and `reason`, the most first."""
    return await _fetch(reader, "counts", wanted)


async def holders(reader: Reader, keys: Sequence[UUID]) -> list[tuple[UUID, int, str, str]]:
    """For each event, the agents that hold a verdict of it, and the events of its piece of work.

    A row has the event's key, an agent's id and name, and the key of one of those events.
    """
    rows = await reader.fetch(_SQL["holders"], keys) if keys else ()
    return [(key, id, name, event.hex) for key, id, name, event in rows]
