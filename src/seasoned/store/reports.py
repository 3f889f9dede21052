"""The queries behind lists, histories and reports. They only read."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from seasoned.domain.fields import AnyCase, Basis, Held, Name, Outcome, Review, UtcTime
from seasoned.domain.lesson import Lesson
from seasoned.domain.recall import QueryText
from seasoned.domain.record import LessonTaught
from seasoned.domain.words import normal_kind
from seasoned.store.experiences import read_lesson
from seasoned.store.queries import Reader, queries
from seasoned.store.record import Stored, read_entry, read_taught

_SQL = queries("reports")

Page = tuple[int, int]
"""A limit and an offset."""
Row = dict[str, Any]
LessonStatus = Literal["live", "held", "contradicted", "replaced", "archived"]


class LessonFilter(BaseModel):
    kind: QueryText | None = None
    review: Annotated[Review | None, AnyCase] = None
    outcome: Annotated[Outcome | None, AnyCase] = Field(None, description="Of its newest teacher.")
    status: Annotated[LessonStatus | None, AnyCase] = None
    basis: Annotated[Basis | None, AnyCase] = None
    held: Annotated[Held | Literal["true", "false"] | None, AnyCase] = None
    version: Name | None = Field(None, description="Taught by work with this `version`.")
    since: UtcTime | None = Field(None, description="Taught by work from this event time on.")
    until: UtcTime | None = Field(None, description="Taught by work before this event time.")


async def lessons(
    reader: Reader,
    agent_id: int,
    wanted: LessonFilter,
    page: Page,
    *,
    among: list[str] | None = None,
    hide_held: bool = False,
) -> tuple[list[Lesson], int]:
    """The latest first, or in the order of `among`."""
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        return [], 0
    (row,) = await reader.fetch(
        _SQL["lessons"],
        agent_id,
        normal_kind(wanted.kind or "") or None,
        *(wanted.review, wanted.outcome, wanted.status, wanted.basis, wanted.held),
        *(hide_held, among, wanted.version, wanted.since, wanted.until, *page),
    )
    return [read_lesson(state) for state in row["page"]], row["total"]


async def lessons_by_kind(reader: Reader, agent_id: int, page: Page) -> tuple[list[Lesson], int]:
    (row,) = await reader.fetch(_SQL["lessons_by_kind"], agent_id, *page)
    return [read_lesson(state) for state in row["page"]], row["total"]


async def kinds(reader: Reader, agent_id: int) -> list[tuple[str, int, Outcome | None, int]]:
    """A kind, its live lessons, an outcome, and the pieces of work with that outcome."""
    return [tuple(row) for row in await reader.fetch(_SQL["kinds"], agent_id)]


async def history(
    reader: Reader,
    agent_id: int,
    of: Literal["episode", "lesson"],
    id: str,
    page: Page,
    *,
    contradictions: bool = False,
) -> tuple[list[Stored], int]:
    query = _SQL[f"entries_of_{of}"] + _SQL["history"]
    rows = await reader.fetch(query, agent_id, id, contradictions, *page)
    found = [Stored(seq, read_entry(entry), withdrawn) for _, seq, entry, withdrawn in rows if seq]
    return found, rows[0]["total"]


async def with_feedback(reader: Reader, agent_id: int, id: str) -> list[str]:
    """The latest events that taught a lesson and got feedback."""
    query = _SQL["entries_of_lesson"] + _SQL["with_feedback"]
    return [event for (event,) in await reader.fetch(query, agent_id, id, False)]


async def feed(
    reader: Reader, tenant: str, agent_id: int | None, page: Page, fold: bool
) -> list[tuple[int, str, LessonTaught]]:
    rows = await reader.fetch(_SQL["folded_feed" if fold else "feed"], tenant, agent_id, *page)
    return [(id, name, read_taught(entry)) for id, name, entry in rows]


async def setbacks(
    reader: Reader, agent_id: int, limit: int, since: date | None
) -> list[LessonTaught]:
    rows = await reader.fetch(_SQL["setbacks"], agent_id, limit, since)
    return [read_taught(one) for (one,) in rows]


async def outcomes(
    reader: Reader, agent_id: int, since: date | None
) -> list[tuple[str, date, str, Outcome, int]]:
    """A kind, a week, a version, an outcome, and the pieces of work that have all four."""
    return [tuple(row) for row in await reader.fetch(_SQL["outcomes"], agent_id, since)]


async def holdout(reader: Reader, agent_id: int, since: date | None) -> dict[bool, tuple[int, int]]:
    """Succeeded and all tickets, by whether they were held out."""
    rows = await reader.fetch(_SQL["holdout"], agent_id, since)
    return {row["held_out"]: (row["succeeded"], row["tickets"]) for row in rows}


async def agents(reader: Reader, tenant: str, failing_lessons: list[str]) -> list[Row]:
    return [dict(row) for row in await reader.fetch(_SQL["agents"], tenant, failing_lessons)]


async def tenants(reader: Reader) -> list[str]:
    return [row["tenant"] for row in await reader.fetch(_SQL["tenants"])]
