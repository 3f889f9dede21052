"""One agent's experience: list, read, review, remember and recall."""

from datetime import UTC, datetime
from typing import Annotated
from uuid import uuid4

from fastapi import APIRouter, Path, Query, Request
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from seasoned.admin import remembering
from seasoned.admin.event_states import EventState
from seasoned.admin.remembering import Remembered
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Remember
from seasoned.domain.fields import AnyCase, Identifier, Name, Outcome, Review
from seasoned.domain.recall import Episode, QueryText, Recalled, RecallQuery
from seasoned.domain.views import episode_view
from seasoned.recall.unknown_agents import Noticed
from seasoned.review import history, reviews
from seasoned.review.history import EpisodeHistory
from seasoned.review.reviews import Decision
from seasoned.service.access import (
    MAX_PAGE,
    Anyone,
    NamedAgent,
    Operator,
    Paging,
    Service,
    with_notice,
)
from seasoned.store import episodes
from seasoned.store.agents import Identity

# An agent's name may hold a slash.
router = APIRouter(prefix="/api/agents/{agent_name:path}/experience", tags=["experience"])

EpisodeId = Annotated[Identifier, Path()]


class Episodes(Noticed):
    episodes: list[Episode]
    total: int


class NewMemory(Remember):
    """A `remember` event, less what the request says already."""

    id: Identifier = Field(
        default_factory=lambda: uuid4().hex, description="With the same id again, it counts once."
    )
    agent: Name = Field(default_factory=str, description="If given, the agent of the path.")
    tenant: Name = Field(default_factory=str, description="If given, the request's tenant.")


class Question(RecallQuery):
    """A recall request, less what the request says already."""

    agent: Name = Field(default_factory=str, description="If given, the agent of the path.")
    tenant: Name = Field(default_factory=str, description="If given, the request's tenant.")


def _check_names(body: NewMemory | Question, agent: Identity) -> None:
    """Ignoring a name in the body would file in, or recall from, a tenant that was not meant."""
    if body.tenant not in ("", agent.tenant):
        raise Unreadable("tenant: differs from that of the token or X-Tenant")
    if body.agent not in ("", *agent.names):
        raise Unreadable("agent: differs from that of the path")


@router.get("")
async def list_experience(
    caller: Anyone,
    agent: NamedAgent,
    services: Service,
    page: Paging,
    query: Annotated[QueryText | None, Query()] = None,
    outcome: Annotated[Outcome | None, AnyCase, Query()] = None,
    review: Annotated[Review | None, AnyCase, Query()] = None,
) -> Episodes:
    """Retired and archived episodes too. By relevance to `query`, else the one seen last first."""
    if query and query.strip():
        found = await services.recaller.search(agent, query, outcome, review)
        (limit, offset), total = page, len(found)
        shown = [episode_view(e.kind, e.lesson, agent.name, s) for e, s in found[offset:][:limit]]
    else:
        listed, total = await episodes.page(services.pool, agent.id or 0, outcome, review, page)
        shown = [episode_view(*one, agent.name) for one in listed]
    return await with_notice(Episodes(episodes=shown, total=total), caller, services, agent)


@router.post(
    "",
    response_model=Remembered,
    responses={202: {"model": EventState, "description": "Paused, or not real work."}},
)
async def remember(
    caller: Anyone, agent: NamedAgent, services: Service, memory: NewMemory, request: Request
) -> Remembered | Response:
    """File a lesson in the agent's own words, masked, with no model call."""
    _check_names(memory, agent)
    told = {"agent": agent.name, "tenant": agent.tenant, "time": memory.time or datetime.now(UTC)}
    event, token = Remember.model_validate(dict(memory) | told), caller.token.name
    await remembering.check(services.context, agent, event)
    await services.pipeline.submit(event, request.state.body_size, token)
    await services.publisher.copy(event, token)  # So that a restore does not lose it.
    if isinstance(answer := await remembering.outcome(services.context, event), EventState):
        return JSONResponse(answer.model_dump(mode="json"), 202)
    return answer


@router.post("/recall")
async def recall(caller: Anyone, agent: NamedAgent, services: Service, query: Question) -> Recalled:
    """The lessons that bear on a piece of work; none if none does."""
    _check_names(query, agent)
    recalled = await services.recaller.recall_for(agent, query)
    if not caller.agent and all(one.always for one in recalled.lessons):
        recalled.notice = await services.recaller.why_empty(agent, query)
    return recalled


@router.get("/{episode_id}")
async def read_episode(
    caller: Anyone,
    agent: NamedAgent,
    services: Service,
    episode_id: EpisodeId,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = MAX_PAGE,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> EpisodeHistory:
    """An episode with its history and contradictions. `limit` and `offset` page the history."""
    return await history.episode(
        services.pool, agent, episode_id, (limit, offset), for_agent=bool(caller.agent)
    )


@router.patch("/{episode_id}")
async def review_episode(
    caller: Operator,
    agent: NamedAgent,
    services: Service,
    episode_id: EpisodeId,
    decision: Decision,
) -> Episode:
    """Confirm or retire the lesson that it shows. The token's name goes on the record."""
    by = caller.token.name
    return await reviews.review_episode(services.context, agent, episode_id, decision, by)
