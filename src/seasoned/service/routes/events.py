"""What became of events, and why."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Body, Path, Query
from pydantic import AfterValidator, BaseModel, Field

from seasoned.admin import event_states
from seasoned.admin.event_states import EventDetail, EventState
from seasoned.domain import reasons
from seasoned.domain.errors import NotFound
from seasoned.domain.events import EVENT_MODELS, EventType
from seasoned.domain.fields import AnyCase, Identifier, Name, UtcTime
from seasoned.service.access import MAX_BATCH, Anyone, Caller, Paged, Service
from seasoned.service.services import Services
from seasoned.store import event_log
from seasoned.store.agents import Identity, every
from seasoned.store.database import Database
from seasoned.store.event_log import Filter, Position, Row
from seasoned.store.events import State, own_keys

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

router = APIRouter(prefix="/api/events", tags=["events"])


def _known_reason(reason: str) -> str:
    if reason not in reasons.REASONS:
        raise ValueError(f"should be one of {', '.join(reasons.REASONS)}")
    return reason


Reason = Annotated[str, AnyCase, AfterValidator(_known_reason)]
Cursor = Annotated[str, Field(pattern=r"^[0-9]{1,17}-[0-9a-f]{32}$")]


def cursor_at(row: Row) -> str:
    return f"{(row['at'] - _EPOCH) // _MICROSECOND}-{row['key'].hex}"


def position_of(cursor: str | None) -> Position | None:
    if cursor is None:
        return None
    microseconds, key = cursor.split("-")
    return _EPOCH + int(microseconds) * _MICROSECOND, UUID(key)


def _keys_of_id(database: Database, id: str, agents: Sequence[Identity]) -> list[str]:
    """Each key under which one of these agents may have an event with this id."""
    tenants = {agent.tenant for agent in agents}
    keys = [database.event_key(tenant, type, id) for tenant in tenants for type in EVENT_MODELS]
    return keys + [key for one in agents for key in own_keys(database, one.tenant, id, one.names)]


class EventFilter(BaseModel):
    id: Identifier | None = Field(None, description="The id that the event was sent with.")
    key: UUID | None = Field(None, description="An event's `key`, from a list.")
    state: Annotated[State | None, AnyCase] = None
    agent: Name | None = None
    type: Annotated[EventType | None, AnyCase] = None
    reason: Reason | None = None
    since: UtcTime | None = Field(
        None, description="From this event time; UTC if it names no zone."
    )
    until: UtcTime | None = Field(None, description="Before this event time.")

    async def within(self, caller: Caller, services: Services) -> Filter:
        """These conditions, held to what the caller may see."""
        keys = [self.key.hex] if self.key else None
        if self.id is not None:
            seen = [caller.agent] if caller.agent else await every(services.pool, caller.chosen)
            named = _keys_of_id(services.context.database, self.id, seen)
            keys = [key for key in named if keys is None or key in keys]
        plain = self.model_dump(include={"state", "agent", "type", "reason", "since", "until"})
        return replace(_visible(caller), keys=keys, **plain)


class EventQuery(EventFilter, Paged):
    after: Cursor | None = Field(
        None,
        description="A page's `next`. Unlike `offset`, it misses no row while events come and go.",
    )


class Events(BaseModel):
    events: list[EventDetail]
    total: int
    next: str | None = Field(
        None,
        description="Send it as `after` for the next page. The last page has none.",
        exclude_if=lambda cursor: cursor is None,
    )


class Summary(BaseModel):
    filed: int = 0
    skipped: int = 0
    deferred: int = 0
    failed: int = 0


class ReasonCount(BaseModel):
    state: State
    reason: str | None
    meaning: str | None
    events: int


class Reasons(BaseModel):
    reasons: list[ReasonCount]


class EventName(BaseModel):
    type: EventType
    id: Identifier
    tenant: Name | None = None


def _visible(caller: Caller) -> Filter:
    return Filter(tenant=caller.chosen, agent_id=caller.agent_id)


def _keys(caller: Caller, services: Services, name: EventName) -> list[str]:
    """For an agent, also where its `remember` is if another agent had used the id."""
    database, tenant = services.context.database, caller.tenant_for(name.tenant)
    keys = [database.event_key(tenant, name.type, name.id)]
    if caller.agent and name.type == "remember":
        keys += own_keys(database, tenant, name.id, caller.agent.names)
    return keys


@router.get("")
async def list_events(
    caller: Anyone, services: Service, query: Annotated[EventQuery, Query()]
) -> Events:
    """What became of events, the latest first. For the owner with no `X-Tenant`, of all tenants."""
    pool, wanted = services.pool, await query.within(caller, services)
    rows = await event_log.page(
        pool, wanted, query.limit + 1, query.offset, position_of(query.after)
    )
    events = await event_states.details(pool, rows[: query.limit], caller.agent_name)
    found = Events(events=events, total=sum((await event_log.summary(pool, wanted)).values()))
    if len(rows) > query.limit:
        found.next = cursor_at(rows[query.limit - 1])
    return found


@router.get("/summary", summary="Count Events")
async def summary(caller: Anyone, services: Service) -> Summary:
    """Counts of distinct events. For the owner with no `X-Tenant`, unreadable ones too."""
    return Summary(**await event_log.summary(services.pool, _visible(caller)))


@router.get("/reasons")
async def count_reasons(
    caller: Anyone, services: Service, query: Annotated[EventFilter, Query()]
) -> Reasons:
    """Counts of the events that fit, by state and reason, the most first."""
    rows = await event_log.counts(services.pool, await query.within(caller, services))
    counted = [
        ReasonCount(**row, meaning=row["reason"] and reasons.meaning(row["reason"])) for row in rows
    ]
    return Reasons(reasons=counted)


@router.post("/states", summary="Read States")
async def states(
    caller: Anyone, services: Service, asked: Annotated[list[EventName], Body(max_length=MAX_BATCH)]
) -> list[EventState | None]:
    """The state of each of these events, in order; null for one that has none yet."""
    keys = [_keys(caller, services, one) for one in asked]
    wanted = Filter(agent_id=caller.agent_id, keys=list(chain.from_iterable(keys)))
    found = await event_states.states(services.pool, wanted)
    return [next((found[key] for key in each if key in found), None) for each in keys]


@router.get("/{type}/{id:path}")
async def read_event(
    caller: Anyone, services: Service, type: EventType, id: Annotated[Identifier, Path()]
) -> EventDetail:
    """What became of one event, and why. A filed one has its verdict, with links."""
    keys = _keys(caller, services, EventName(type=type, id=id))
    rows = await event_log.page(services.pool, Filter(agent_id=caller.agent_id, keys=keys), 1)
    if not rows:
        raise NotFound("no event with this type and id has a state yet")
    return (await event_states.details(services.pool, rows, caller.agent_name))[0]
