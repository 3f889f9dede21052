"""Publishing events over HTTP."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any, cast

from aiokafka.errors import KafkaTimeoutError
from fastapi import APIRouter, Body, HTTPException, Request
from pydantic import BaseModel, SkipValidation
from pydantic_core import to_json

from seasoned.domain.decoding import MAX_EVENT_BYTES, parse_event
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event, Reply
from seasoned.kafka.publishing import TOKEN_HEADER, send_event
from seasoned.service.access import MAX_BATCH, Anyone, Caller, Service
from seasoned.service.services import Services
from seasoned.telemetry import tracing

_KAFKA_TIMEOUT = 15

router = APIRouter(prefix="/api/events", tags=["events"])


class Accepted(BaseModel):
    accepted: int


@router.post("", status_code=202)
async def publish(
    caller: Anyone,
    services: Service,
    request: Request,
    events: Annotated[list[SkipValidation[Event]], Body(max_length=MAX_BATCH)],
) -> Accepted:
    """Put events on their topics, if all are valid. The token fills in `tenant` and `agent`."""
    parent = tracing.current() or request.headers.get("traceparent")
    checked = []
    for place, data in enumerate(cast(list[Any], events)):
        try:
            event = own_event(caller, services, data)
        except Unreadable as error:
            raise Unreadable(f"event {place}: {error}") from None
        except HTTPException as error:
            raise HTTPException(error.status_code, f"event {place}: {error.detail}") from None
        checked.append((event, tracing.carried(data.get("traceparent"), parent)))
    await send_all(caller, services, checked)
    return Accepted(accepted=len(checked))


def own_event(caller: Caller, services: Services, data: Any) -> Event:
    """The event, if this caller may publish it. The token fills in `tenant` and `agent`."""
    if isinstance(data, dict):
        given = {key.lower() for key, value in data.items() if value is not None}
        own = {"tenant": caller.tenant, "agent": caller.agent and caller.agent.name}
        data = data | {name: value for name, value in own.items() if name not in given}
    event = parse_event(data)
    caller.check(event.tenant, event.agent)
    if len(to_json(event, exclude_none=True)) > MAX_EVENT_BYTES:
        raise HTTPException(413, f"an event is limited to {MAX_EVENT_BYTES:,} bytes")
    if caller.agent and isinstance(event, Reply) and event.asked_by:
        # A reply teaches the agent that asked, and no agent may plant lessons in another.
        is_person = services.context.roster.agent(caller.agent.names).agent_type == "human"
        if not (is_person or event.asked_by in caller.agent.names):
            raise HTTPException(403, "only a person, by the roster, may answer another agent")
    return event


async def send_all(
    caller: Caller, services: Services, events: Sequence[tuple[Event, dict[str, bytes]]]
) -> None:
    """Returns once Kafka has each event, with its headers and the name of the caller's token."""
    token = {TOKEN_HEADER: caller.token.name.encode()}
    settings = services.context.settings
    await services.publisher.check_topics(event.type for event, _ in events)
    try:
        async with asyncio.timeout(_KAFKA_TIMEOUT):
            sent = [
                await send_event(services.producer, settings, one, own | token)
                for one, own in events
            ]
            await asyncio.gather(*sent)
    except TimeoutError:
        raise KafkaTimeoutError from None
