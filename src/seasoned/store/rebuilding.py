"""The one way to derive an agent again from its whole record. It holds up that agent alone."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from asyncpg import Record

from seasoned.domain.experience import Experience
from seasoned.domain.rebuilding import derive, mend, withdrawn_places
from seasoned.domain.record import Entry
from seasoned.store import experiences, record, vectors
from seasoned.store.agents import Locked
from seasoned.store.queries import Connection, Reader

Edit = Callable[[Sequence[Entry]], Sequence[Entry]]
"""Gives the same entries, some of them with other text."""
Change = Callable[[Sequence[Entry]], Experience]
"""Gives the experience of a record, with whatever entries it adds."""


class Rebuilt(NamedTuple):
    experience: Experience
    edited: record.Entries
    withdrawn: set[int]


async def preview(
    reader: Reader, agent_id: int | None, change: Change = derive, edit: Edit = list
) -> Rebuilt:
    """What `rebuild` would store."""
    return await asyncio.to_thread(_rebuilt, await record.rows(reader, agent_id or 0), change, edit)


async def rebuild(
    connection: Connection, agent: Locked, change: Change = derive, edit: Edit = list
) -> Rebuilt:
    rebuilt = await preview(connection, agent.id, change, edit)
    await record.rewrite(connection, agent.id, rebuilt.edited)
    await experiences.replace(connection, agent, rebuilt.experience)
    await record.mark_withdrawn(connection, agent.id, rebuilt.withdrawn)
    if rebuilt.edited:
        await vectors.drop_outdated(connection, agent.id)
    return rebuilt


async def edited(reader: Reader, agent_id: int | None, edit: Edit) -> record.Entries:
    """The entries that an edit would change."""
    return (await asyncio.to_thread(_edited, await record.rows(reader, agent_id or 0), edit))[1]


def _edited(rows: Sequence[Record], edit: Edit) -> tuple[Sequence[Entry], record.Entries]:
    stored = record.parsed(rows)
    entries = edit(list(stored.values()))
    pairs = zip(stored.items(), entries, strict=True)
    return entries, {seq: new for (seq, old), new in pairs if new != old}


def _rebuilt(rows: Sequence[Record], change: Change, edit: Edit) -> Rebuilt:
    entries, changed = _edited(rows, edit)
    experience = mend(change(entries), datetime.now(UTC))
    return Rebuilt(experience, changed, withdrawn_places([*entries, *experience.written]))
