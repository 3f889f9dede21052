"""A `remember` event over HTTP: what is refused at the door, and what the caller is told."""

from functools import partial

from pydantic import Field

from seasoned.admin import event_states
from seasoned.admin.event_states import EventState
from seasoned.context import Context
from seasoned.domain.admission import named_kind
from seasoned.domain.errors import Conflict, Unreadable
from seasoned.domain.events import Remember
from seasoned.domain.fields import Held
from seasoned.domain.recall import Episode
from seasoned.domain.reviewing import named_lessons
from seasoned.domain.views import episode_view
from seasoned.store import agents, episodes, events, experiences
from seasoned.store.agents import Identity
from seasoned.store.event_log import Filter
from seasoned.store.experiences import Task
from seasoned.store.verdicts import Verdicts


class Remembered(Episode):
    lesson_id: str | None = Field(description="Of the lesson that was remembered.")
    held: Held | None = Field(description="Why that lesson stays out of recall for now.")


async def check(context: Context, agent: Identity, event: Remember) -> None:
    if not context.roster.agent(agent.names).learns:
        raise Conflict("the roster turns experience off for this agent")
    if not named_kind(event):
        raise Unreadable("kind: should name the kind of work")
    if event.replaces:
        task = Task(partial(named_lessons, ids=[event.replaces.strip().lower()]))
        await experiences.read(context.database.pool, agent.id, task)


async def outcome(context: Context, event: Remember) -> Remembered | EventState:
    """The event's episode, or its state if it waits or is not real work."""
    database, pool = context.database, context.database.pool
    agent = await agents.find(pool, event.tenant, event.agent)
    keys = [database.event_key(event.tenant, "remember", event.id)]
    keys += events.own_keys(database, event.tenant, event.id, agent.names)
    states = await event_states.states(pool, Filter(agent_id=(id := agent.id or 0), keys=keys))
    if not states:
        raise Conflict("the event with this id was skipped: erased")
    key, state = next(iter(states.items()))
    if state.state == "deferred" or state.reason in ("notice", "playground"):
        return state
    verdicts = await Verdicts.read(pool, [(id, key)])
    for verdict in verdicts.standing(id, key):
        if shown := await episodes.find(pool, id, verdict.work.episode):
            lesson = next((verdicts.lesson(id, one.lesson_id) for one in verdict.teachings), None)
            view = dict(episode_view(*shown, agent.name))
            return Remembered(**view, lesson_id=lesson and lesson.id, held=lesson and lesson.held)
    raise Conflict(f"the event with this id was {state.state}: {state.reason}")
