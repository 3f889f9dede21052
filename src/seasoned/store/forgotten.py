"""The people who were forgotten, as hashes, and where their text can be."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from seasoned.store.queries import SLOW_TIMEOUT, Reader, queries

_SQL = queries("forgotten")
_TAKE_OVER_AFTER = 60


class Reach(NamedTuple):
    keys: set[str]  # of subjects, tickets and events
    events: dict[int, set[str]]  # those on the record, by their agent's id


async def add(
    writer: Reader, tenant: str, keys: Collection[str], by: str | None = None, *, now: bool = False
) -> None:
    """Order these subjects, tickets or events forgotten. With `now`, a worker carries that out."""
    await writer.execute(_SQL["add"], tenant, list(keys), by, 0 if now else _TAKE_OVER_AFTER)


async def since(reader: Reader, keys: Collection[str]) -> dict[tuple[str, str], datetime]:
    """By tenant and key, when each of these keys was last forgotten, if it was."""
    rows = await reader.fetch(_SQL["since"], list(keys)) if keys else []
    return {(tenant, key.hex): at for key, tenant, at in rows}


async def take_due(writer: Reader) -> dict[str, set[str]]:
    """By tenant, the keys of the orders that nobody is carrying out."""
    due = defaultdict(set)
    for tenant, key in await writer.fetch(_SQL["due"], _TAKE_OVER_AFTER):
        due[tenant].add(key.hex)
    return dict(due)


async def done(writer: Reader, tenant: str, keys: Collection[str]) -> list[str]:
    """Returns who had given the orders."""
    return [by for (by,) in await writer.fetch(_SQL["done"], tenant, list(keys))]


async def salts_of(reader: Reader, agent_id: int) -> list[tuple[bytes, str]]:
    """Each salt and tenant that an import brought to this agent."""
    return [(salt, name) for salt, name in await reader.fetch(_SQL["salts_of"], agent_id)]


async def hashers(reader: Reader, tenant: str) -> list[tuple[bytes, str]]:
    """Each salt and tenant that has hashed the ids of work which this tenant imported."""
    return [(salt, name) for salt, name in await reader.fetch(_SQL["hashers"], tenant)]


async def reach(reader: Reader, tenant: str, keys: Collection[str]) -> Reach:
    """These keys, with their events, all other events on the same tickets, and the feedback."""
    found, new = Reach(set(keys), defaultdict(set)), set(keys)
    while new:
        rows = await reader.fetch(_SQL["reach"], tenant, list(new), timeout=SLOW_TIMEOUT)
        new = {key.hex for event, ticket, _ in rows for key in (event, ticket) if key} - found.keys
        found.keys.update(new)
        for event, _, agent_id in rows:
            if agent_id:
                found.events[agent_id].add(event.hex)
    return found


async def waiting(reader: Reader, tenant: str, events: Collection[str]) -> tuple[int, int]:
    """How many of these events are deferred, and how many are in saved plans."""
    ((deferred, planned),) = await reader.fetch(_SQL["waiting"], tenant, list(events))
    return deferred, planned


async def drop_waiting(writer: Reader, tenant: str, events: Collection[str]) -> None:
    await writer.execute(_SQL["drop_waiting"], tenant, list(events), timeout=SLOW_TIMEOUT)
