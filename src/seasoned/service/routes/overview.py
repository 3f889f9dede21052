"""Across a tenant's agents: who they are, what needs a person, what was learned."""

from datetime import date, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from seasoned.domain.fields import Name
from seasoned.review import feed as learning
from seasoned.review import undoing
from seasoned.review.feed import Feed
from seasoned.review.queue import Queue, queue
from seasoned.review.track_record import TrackRecord, track_record
from seasoned.review.undoing import Stretch, Undone
from seasoned.service.access import (
    Anyone,
    NamedAgent,
    Operator,
    Paged,
    Paging,
    Service,
    with_notice,
)
from seasoned.store import agents, controls, reports
from seasoned.store.review_queue import QueueFilter, failing_lessons
from seasoned.store.tokens import Role

router = APIRouter(prefix="/api", tags=["overview"])


class Me(BaseModel):
    name: str
    role: Role
    tenant: str
    agent: str | None
    tenants: list[str] = Field(description="Those with events that this token may choose.")


class AgentSummary(BaseModel):
    name: str
    agent_type: str
    formerly: list[str]
    learns: bool
    paused: bool
    episodes: int = Field(description="Live ones.")
    lessons: int = Field(description="Live ones.")
    to_review: int = Field(description="Episodes with a lesson that needs a person.")
    lessons_to_review: int
    judge: str | None = Field(description="The model that judges its work, or a person's replies.")
    stalled: Literal["model_unavailable", "over_budget"] | None = Field(
        description="Why events of its are deferred, if they are for one of these reasons."
    )
    failing: bool = Field(description="Its last 20 events all ended as `failed`.")
    holdout: float = Field(description="The share of its tickets that get no recall.")
    last_seen: datetime | None


class Agents(BaseModel):
    agents: list[AgentSummary]


@router.get("/me")
async def me(caller: Anyone, services: Service) -> Me:
    """Whose token this is."""
    token = caller.token
    return Me(
        name=token.name,
        role=token.role,
        tenant=caller.tenant,
        agent=caller.agent.name if caller.agent else None,
        tenants=[token.tenant] if token.tenant else await reports.tenants(services.pool),
    )


@router.get("/agents")
async def list_agents(caller: Operator, services: Service) -> Agents:
    """The tenant's agents that have had an event."""
    pauses = await controls.pauses(services.pool)
    paused = {agent for tenant, agent in pauses if tenant == caller.tenant}
    found, roster = [], services.context.roster
    failing = [id for _, id in await failing_lessons(services.pool, caller.tenant)]
    for row in await reports.agents(services.pool, caller.tenant, failing):
        names = row["name"], *row["formerly"]
        entry = roster.agent(names)
        is_paused = not paused.isdisjoint((None, *names))
        person = entry.agent_type == "human"
        found.append(
            AgentSummary(
                **row,
                agent_type=entry.agent_type,
                learns=entry.learns,
                paused=is_paused,
                judge=roster.reply_model(entry, None) if person else roster.work_model(entry),
                holdout=roster.holdout_share(entry),
            )
        )
    return Agents(agents=found)


@router.get("/agents/{agent_name:path}/track-record")
async def read_track_record(
    caller: Operator,
    agent: NamedAgent,
    services: Service,
    since: Annotated[date | None, Query(description="Count from the week of this day.")] = None,
) -> TrackRecord:
    """Outcomes by kind and week, coaching notes, and the holdout's finding."""
    return await with_notice(
        await track_record(services.pool, agent, since), caller, services, agent
    )


@router.post("/agents/{agent_name:path}/undo")
async def undo(caller: Operator, agent: NamedAgent, services: Service, stretch: Stretch) -> Undone:
    """Withdraw the lessons, agreements, blames and replacements of a stretch of work.

    What they had put out of recall comes back. Counts of work and people's reviews stay.
    """
    return await undoing.undo(services.context, agent, stretch, caller.token.name)


class QueueQuery(QueueFilter, Paged):
    pass


@router.get("/review-queue")
async def review_queue(
    caller: Operator, services: Service, asked: Annotated[QueueQuery, Query()]
) -> Queue:
    """What needs a person: failing lessons, contradictions, the most given, held ones, the rest."""
    found = await queue(services.pool, caller.tenant, asked, asked.page)
    agent = await agents.find(services.pool, caller.tenant, asked.agent) if asked.agent else None
    return await with_notice(found, caller, services, agent)


@router.get("/feed")
async def feed(
    caller: Operator,
    services: Service,
    page: Paging,
    agent: Annotated[Name | None, Query(description="Only this agent's.")] = None,
    fold: Annotated[
        bool, Query(description="Each lesson once, however often it was taught.")
    ] = False,
) -> Feed:
    """What was learned lately."""
    only = await agents.find(services.pool, caller.tenant, agent) if agent else None
    agent_id = (only.id or 0) if only else None
    found = await learning.feed(services.pool, caller.tenant, agent_id, page, fold)
    return await with_notice(found, caller, services, only)
