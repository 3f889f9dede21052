"""One agent's lessons: list, read, review and teach."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from seasoned.domain.fields import Identifier
from seasoned.domain.recall import QueryText
from seasoned.recall.unknown_agents import Noticed
from seasoned.review import history, reviews, teaching
from seasoned.review.history import LessonHistory, ListedLesson
from seasoned.review.reviews import Decision
from seasoned.review.teaching import LessonPreview, NewLesson
from seasoned.service.access import (
    MAX_PAGE,
    Anyone,
    NamedAgent,
    Operator,
    Paged,
    Service,
    with_notice,
)
from seasoned.store import reports
from seasoned.store.reports import LessonFilter

# An agent's name may hold a slash.
router = APIRouter(prefix="/api/agents/{agent_name:path}/lessons", tags=["lessons"])

LessonId = Annotated[Identifier, Path()]


class Lessons(Noticed):
    lessons: list[ListedLesson]
    total: int


class LessonQuery(LessonFilter, Paged):
    query: QueryText | None = None


@router.get("")
async def list_lessons(
    caller: Anyone, agent: NamedAgent, services: Service, asked: Annotated[LessonQuery, Query()]
) -> Lessons:
    """Those out of recall too, but no held one for an agent's token.

    By relevance to `query`, else the latest first.
    """
    scores = None
    if asked.query and asked.query.strip():
        scores = {
            one.id: s for one, s in await services.recaller.search_lessons(agent, asked.query)
        }
    among, hide_held = None if scores is None else list(scores), bool(caller.agent)
    found, total = await reports.lessons(
        services.pool, agent.id or 0, asked, asked.page, among=among, hide_held=hide_held
    )
    listed = [ListedLesson.of(one, agent.name, (scores or {}).get(one.id)) for one in found]
    return await with_notice(Lessons(lessons=listed, total=total), caller, services, agent)


@router.post("")
async def teach(
    caller: Operator, agent: NamedAgent, services: Service, lesson: NewLesson
) -> ListedLesson:
    """File a confirmed lesson in a person's own words, masked. It counts no work."""
    return await teaching.teach(services.context, agent, lesson, caller.token.name)


@router.post("/preview")
async def preview_lesson(
    caller: Operator, agent: NamedAgent, services: Service, lesson: NewLesson
) -> LessonPreview:
    """A lesson as it would be taught, beside the live ones nearest to it. Nothing is stored."""
    return await teaching.preview(services.context, services.recaller, agent, lesson)


@router.get("/{lesson_id}")
async def read_lesson(
    caller: Anyone,
    agent: NamedAgent,
    services: Service,
    lesson_id: LessonId,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = MAX_PAGE,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> LessonHistory:
    """A lesson with its history and contradictions. `limit` and `offset` page the history."""
    page = limit, offset
    return await history.lesson(services.pool, agent, lesson_id, page, for_agent=bool(caller.agent))


@router.patch("/{lesson_id}")
async def review_lesson(
    caller: Operator, agent: NamedAgent, services: Service, lesson_id: LessonId, decision: Decision
) -> ListedLesson:
    """Confirm or retire a lesson. The token's name goes on the record."""
    return await reviews.review_lesson(
        services.context, agent, lesson_id, decision, caller.token.name
    )
