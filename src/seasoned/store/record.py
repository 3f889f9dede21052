"""Reads an agent's record, and rewrites entries where privacy demands it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from asyncpg import Record
from pydantic import TypeAdapter

from seasoned.domain.record import Entry, LessonTaught, Withdrawn, WorkGraded
from seasoned.domain.teaching import EarlierWork
from seasoned.store.queries import SLOW_TIMEOUT, Connection, Reader, queries

_SQL = queries("record")

read_entry = TypeAdapter[Entry](Entry).validate_json
read_graded = TypeAdapter(WorkGraded).validate_json
read_taught = TypeAdapter(LessonTaught).validate_json

Entries = dict[int, Entry]
"""By their numbers in the record, in commit order."""


class Stored(NamedTuple):
    seq: int
    entry: Entry
    withdrawn: bool


def parsed(rows: Sequence[Record]) -> Entries:
    return {seq: read_entry(entry) for seq, entry in rows}


async def rows(reader: Reader, agent_id: int) -> list[Record]:
    """The whole record as text, for `parsed`, which may run in a thread."""
    return await reader.fetch(_SQL["whole"], agent_id, timeout=SLOW_TIMEOUT)


async def whole(reader: Reader, agent_id: int) -> list[Entry]:
    return list(parsed(await rows(reader, agent_id)).values())


async def of_events(reader: Reader, agent_id: int, events: Collection[str]) -> Entries:
    return parsed(await reader.fetch(_SQL["of_events"], agent_id, list(events)))


async def of_lesson(
    reader: Reader, agent_id: int, id: str, limit: int | None = None
) -> list[Stored]:
    """The first entries of a lesson, and of those that were merged into it."""
    found = await reader.fetch(_SQL["of_lesson"], agent_id, id, limit, timeout=SLOW_TIMEOUT)
    return [Stored(seq, read_entry(entry), withdrawn) for seq, entry, withdrawn in found]


async def notes_about(reader: Reader, agent_id: int, id: str) -> Entries:
    """The entries with a note that are a lesson's, or that name it as a successor."""
    return parsed(await reader.fetch(_SQL["notes_about"], agent_id, id))


async def latest_work(reader: Reader, agent_id: int, episode: str, limit: int) -> list[Stored]:
    found = await reader.fetch(_SQL["latest_work"], agent_id, episode, limit)
    return [Stored(seq, read_entry(entry), withdrawn) for seq, entry, withdrawn in found]


async def of_event(reader: Reader, tenant: str, key: str) -> tuple[dict[int, list[Entry]], bool]:
    """How an event is graded now and what it teaches, by agent id; and whether it was undone."""
    found, undone = defaultdict(list), False
    for agent_id, text in await reader.fetch(_SQL["of_event"], key, tenant):
        if isinstance(entry := read_entry(text), Withdrawn):
            undone |= entry.by.role == "person"
        else:
            found[agent_id].append(entry)
    return dict(found), undone


async def work(
    reader: Reader, agent_id: int, run: str | None, ticket: str | None, kind: str | None
) -> EarlierWork | None:
    row = await reader.fetchrow(_SQL["work"], agent_id, run, ticket, kind)
    return EarlierWork(read_graded(row[0]), tuple(row[1])) if row else None


async def refusals_taught(reader: Reader, tenant: str, events: list[str]) -> list[tuple[str, str]]:
    """The name of each agent that these replies taught a refusal, with that lesson's id."""
    return [(name, id) for name, id in await reader.fetch(_SQL["refusals_taught"], tenant, events)]


async def rewrite(connection: Connection, agent_id: int, entries: Mapping[int, Entry]) -> None:
    if entries:
        new = [{"seq": seq, "entry": entry} for seq, entry in entries.items()]
        await connection.execute(_SQL["rewrite"], agent_id, new, timeout=SLOW_TIMEOUT)


async def mark_withdrawn(connection: Connection, agent_id: int, places: Collection[int]) -> None:
    if places:
        await connection.execute(_SQL["mark_withdrawn"], agent_id, [*places], timeout=SLOW_TIMEOUT)


async def drop(connection: Connection, agent_id: int, numbers: Collection[int]) -> None:
    await connection.execute(_SQL["drop"], agent_id, list(numbers), timeout=SLOW_TIMEOUT)
