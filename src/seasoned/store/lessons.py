"""Reads the lessons that a judge is shown."""

from collections.abc import Sequence
from typing import NamedTuple

from seasoned.domain.fields import Source
from seasoned.domain.kind import kind_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.words import digest
from seasoned.store.experiences import read_lesson
from seasoned.store.queries import Reader, queries

_SQL = queries("lessons")


class KindChanges(NamedTuple):
    version: int
    whole: bool  # `lessons` takes the place of all that was known
    known: bool  # the kind has an episode
    lessons: list[Lesson]


async def of_kinds(reader: Reader, asked: Sequence[tuple[int, str, int]]) -> list[KindChanges]:
    """For each agent and kind, its lessons that changed after a version; for -1, all of them."""
    keyed = [(agent, kind, digest(kind_key(kind)), version) for agent, kind, version in asked]
    rows = await reader.fetch(_SQL["of_kinds"], *zip(*keyed, strict=True)) if asked else ()
    return [
        KindChanges(
            -1 if version is None else version, whole, known, list(map(read_lesson, states))
        )
        for version, whole, known, states in rows
    ]


async def live(
    reader: Reader, agent_id: int, source: Source | None = None, kind: str | None = None
) -> list[Lesson]:
    """The one seen last comes first."""
    return [read_lesson(one) for (one,) in await reader.fetch(_SQL["live"], agent_id, source, kind)]


async def decisions(reader: Reader, agent_id: int) -> list[Lesson]:
    """A person's live and held decisions, and those retired lately."""
    return [read_lesson(one) for (one,) in await reader.fetch(_SQL["decisions"], agent_id)]


async def untidy(reader: Reader) -> list[tuple[str, str, str, int]]:
    """Each tenant, agent and kind with 20 or more new judged lessons, and how many it has."""
    return [tuple(row) for row in await reader.fetch(_SQL["untidy"])]


async def tidied(writer: Reader, agent_id: int, kind: str, lessons: int) -> None:
    await writer.execute(_SQL["tidied"], agent_id, kind, lessons)
