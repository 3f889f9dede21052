"""The lessons that need a person, by what is at stake."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from seasoned.domain.fields import AnyCase, Basis, Name
from seasoned.domain.holdout import Comparison, compare
from seasoned.domain.lesson import Lesson
from seasoned.domain.recall import QueryText
from seasoned.domain.words import normal_kind
from seasoned.store import agents
from seasoned.store.experiences import read_lesson
from seasoned.store.queries import Reader, queries
from seasoned.store.reports import Page

_SQL = queries("review_queue")

Need = Literal["failing", "contradicted", "held", "repeated", "unconfirmed"]


class QueueFilter(BaseModel):
    agent: Name | None = None
    kind: QueryText | None = None
    basis: Annotated[Basis | None, AnyCase] = None
    query: QueryText | None = Field(None, description="Only lessons that hold these letters.")
    needs: Annotated[Need | None, AnyCase] = Field(None, description="Why it is in the queue.")
    sort: Annotated[Literal["priority", "given", "newest", "oldest"], AnyCase] = "priority"


class Queued(NamedTuple):
    agent: str
    lesson: Lesson
    needs: Need
    failing: Comparison | None  # its runs, against the rest


async def failing_lessons(reader: Reader, tenant: str) -> dict[tuple[int, str], Comparison]:
    """By agent and id, the lessons whose runs fail more often than the rest, by a 95% interval."""
    rows = await reader.fetch(_SQL["suspects"], tenant)
    compared = {
        (agent_id, id): compare((worked, runs), (min(rest_worked, rest), rest))
        for agent_id, id, worked, runs, rest_worked, rest in rows
    }
    return {key: one for key, one in compared.items() if one.finding == "hurts"}


async def page(
    reader: Reader, tenant: str, wanted: QueueFilter, page: Page
) -> tuple[list[Queued], int]:
    failing = await failing_lessons(reader, tenant)
    only = (await agents.find(reader, tenant, wanted.agent)).id or 0 if wanted.agent else None
    rows = await reader.fetch(
        _SQL["page"],
        tenant,
        *([key[at] for key in failing] for at in (0, 1)),
        only,
        normal_kind(wanted.kind or "") or None,
        wanted.basis,
        (wanted.query or "").strip() or None,
        wanted.needs,
        wanted.sort,
        *page,
    )
    found = [(id, name, needs, read_lesson(state)) for _, id, name, needs, state in rows if name]
    queued = [Queued(name, one, needs, failing.get((id, one.id))) for id, name, needs, one in found]
    return queued, rows[0]["total"]
