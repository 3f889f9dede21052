"""What recall reads: what changed in an agent's kinds and lessons, and their vectors.

An agent has one vector for each distinct text, under the text's digest. It is deleted when the last
kind or lesson that holds the text lets go of it.
"""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import uuid4

from seasoned.domain.kind import Kind
from seasoned.domain.lesson import Lesson
from seasoned.store.experiences import read_kind, read_lesson
from seasoned.store.queries import SLOW_TIMEOUT, Pool, Reader, queries

_SQL = queries("vectors")


@dataclass(frozen=True, slots=True)
class Changes:
    """The one changed last comes last."""

    version: int
    whole: bool  # if so, whatever else was held is gone
    kinds: list[Kind]
    lessons: list[Lesson]


@dataclass(frozen=True, slots=True)
class Unembedded:
    agent_id: int
    rebuilt: int
    texts: str
    holder: Kind | Lesson


Uses = Sequence[tuple[Unembedded, Sequence[str]]]
"""Kinds and lessons, each with the digests of its texts."""


async def changes(
    reader: Reader, agent_id: int, since: int, *, listed: bool, limit: int
) -> Changes:
    """What changed after version `since`; or everything, if that version is no base to build on."""
    rows = await reader.fetch(_SQL["changes"], agent_id, since, listed, limit)
    if not rows:
        return Changes(-1, True, [], [])
    return Changes(
        rows[0]["version"],
        rows[0]["whole"],
        [read_kind(row["state"]) for row in rows if row["holder"] == "kind"],
        [read_lesson(row["state"]) for row in rows if row["holder"] == "lesson"],
    )


async def read(
    reader: Reader, agent_id: int, digests: Collection[str], embedder: str
) -> dict[str, bytes]:
    rows = await reader.fetch(_SQL["read"], agent_id, list(digests), embedder)
    return {row["digest"]: row["vector"] for row in rows}


async def any_unembedded(reader: Reader, embedder: str) -> bool:
    return bool(await reader.fetchval(_SQL["any_unembedded"], embedder))


@asynccontextmanager
async def taking_unembedded(
    pool: Pool, embedder: str, limit: int
) -> AsyncIterator[list[Unembedded]]:
    """Kinds and lessons whose texts this embedder has not seen, and that no other replica has."""
    query, holder = _SQL["take_unembedded"].format(free=_SQL["free"]), uuid4()
    rows = await pool.fetch(query, embedder, limit, holder)
    try:
        yield [
            Unembedded(agent_id, rebuilt, texts, (read_lesson if is_lesson else read_kind)(state))
            for agent_id, rebuilt, texts, is_lesson, state in rows
        ]
    finally:
        if rows:
            await pool.execute(_SQL["give_back"], holder, timeout=2)


async def missing(reader: Reader, uses: Uses, embedder: str) -> list[str]:
    """The digests for which an agent that needs a vector has none."""
    pairs = {(one.agent_id, digest) for one, digests in uses for digest in digests}
    agents, digests = [agent for agent, _ in pairs], [digest for _, digest in pairs]
    return [row["digest"] for row in await reader.fetch(_SQL["missing"], agents, digests, embedder)]


async def store(pool: Pool, uses: Uses, embedder: str, new: Mapping[str, bytes]) -> bool:
    """Returns whether any kind or lesson took its vectors."""
    holders = [
        {
            "agent_id": one.agent_id,
            "rebuilt": one.rebuilt,
            "texts": one.texts,
            "lesson" if isinstance(one.holder, Lesson) else "kind": one.holder.id,
            "digests": digests,
        }
        for one, digests in uses
    ]
    async with pool.acquire() as writer, writer.transaction():
        await writer.execute(_SQL["lock"])
        return bool(
            await writer.fetchval(_SQL["store"], holders, embedder, [*new], [*new.values()])
        )


async def drop_outdated(writer: Reader, agent_id: int) -> None:
    """Delete the vectors of all whose texts have changed. Those that remain are built again."""
    await writer.execute(_SQL["drop_outdated"], agent_id, timeout=SLOW_TIMEOUT)
