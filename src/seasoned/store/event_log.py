"""Finding events by what became of them. These queries only read."""

from collections import Counter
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


_NOT_COUNTED = ("since", "until", "keys")


def _conditions(wanted: Filter, values: list[object]) -> dict[str, str]:
    """Only the conditions in use are written, so that each mix gets a plan with its own index."""
    conditions = {"": "true"}
    for field, condition in _CONDITIONS.items():
        if (value := getattr(wanted, field)) is not None:
            values.append(value)
            conditions[field] = condition.format(f"${len(values)}")
    return conditions


async def page(
    reader: Reader, wanted: Filter, limit: int, offset: int = 0, after: Position | None = None
) -> list[Row]:
    """The event that got its state last comes first."""
    values: list[object] = [limit, offset, *(after or (None, None))]
    used = _conditions(wanted, values)
    candidates = _SQL["by_group" if wanted.keys is None else "by_key"].format(
        counted=_SQL["counted"],
        after=_SQL["after"],
        whose="agent_id" if used.keys() & {"agent", "agent_id"} else "tenant",
        fits=" AND ".join(used.values()),
        sort=" AND ".join(one for field, one in used.items() if field not in _NOT_COUNTED),
        rest=" AND ".join(
            used[field] for field in ("", "type", "reason", "since", "until") if field in used
        ),
    )
    rows = await reader.fetch(_SQL["page"].format(candidates=candidates), *values)
    return [dict(row) for row in rows]


async def counts(reader: Reader, wanted: Filter) -> list[Row]:
    """How many `events` fit, by `state` and `reason`, the most first."""
    values: list[object] = []
    used = _conditions(wanted, values)
    each = used.keys() & _NOT_COUNTED
    counted = "(SELECT *, 1 AS events FROM events)" if each else _SQL["counted"]
    query = _SQL["counts"].format(counted=counted, fits=" AND ".join(used.values()))
    return [dict(row) for row in await reader.fetch(query, *values)]


async def summary(reader: Reader, wanted: Filter) -> Counter[str]:
    """How many events fit, by state."""
    states: Counter[str] = Counter()
    for row in await counts(reader, wanted):
        states[row["state"]] += row["events"]
    return states


async def holders(reader: Reader, keys: Sequence[UUID]) -> list[tuple[UUID, int, str, str]]:
    """For each event, the agents that hold a verdict of it, and the events of its piece of work.

    A row has the event's key, an agent's id and name, and the key of one of those events.
    """
    rows = await reader.fetch(_SQL["holders"], keys) if keys else ()
    return [(key, id, name, event.hex) for key, id, name, event in rows]
