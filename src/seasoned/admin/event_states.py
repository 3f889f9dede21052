"""What became of events, as an operator reads it: each state with its advice and its verdicts."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from heapq import nlargest
from typing import Self
from urllib.parse import quote
from uuid import UUID

from pydantic import BaseModel, Field

from seasoned.domain import reasons
from seasoned.domain.events import EventType
from seasoned.domain.fields import Basis, Outcome, Source
from seasoned.domain.record import LessonTaught, WorkGraded
from seasoned.store import controls, event_log
from seasoned.store import verdicts as stored
from seasoned.store.event_log import Filter, Row
from seasoned.store.events import State
from seasoned.store.queries import Reader
from seasoned.store.verdicts import Verdicts

_FEEDBACK_SHOWN = 10


class EventState(BaseModel):
    key: UUID = Field(description="The salted hash of its id, which is not kept itself.")
    type: EventType
    tenant: str | None
    agent: str | None
    state: State
    reason: str | None
    cause: str | None
    meaning: str | None = Field(None, description="The reason, in a sentence.")
    advice: str | None = Field(None, description="What to do; commands stand in backticks.")
    topic: str | None
    partition: int | None
    offset: int | None
    time: datetime
    at: datetime = Field(description="When it got this state.")
    waiting_since: datetime | None = Field(None, description="When it was first deferred.")
    attempts: int | None = Field(None, description="How often a deferred event has been tried.")
    retry_at: datetime | None = Field(None, description="When it is next tried.")


class VerdictLinks(BaseModel):
    episode: str | None
    lesson: str | None


class TaughtLesson(BaseModel):
    id: str
    text: str | None = Field(description="In this verdict's words.")
    basis: Basis
    tools: list[str]


class Verdict(BaseModel):
    """What one event taught one agent."""

    event: UUID = Field(description="The event's `key`.")
    time: datetime
    about: UUID | None = Field(description="For feedback, the `key` of the work.")
    agent: str
    source: Source
    kind: str
    outcome: Outcome
    cause: str | None = Field(description="Why it went poorly. Never shown to an agent's token.")
    followed: list[str] = Field(description="The ids of the lessons that the run followed.")
    lessons: list[TaughtLesson]
    lesson: str | None = Field(description="The text of the first of `lessons`.")
    steps: list[str]
    case: str | None = Field(description="Never shown to an agent's token.")
    model: str | None = Field(description="Null if it was filed with no judge.")
    episode: str | None
    lesson_id: str | None = Field(description="The id of the first of `lessons`.")
    links: VerdictLinks = Field(description="The routes that give the episode and the lesson.")

    @classmethod
    def of(cls, agent: str, work: WorkGraded, taught: Sequence[LessonTaught], whole: bool) -> Self:
        """Unless it is `whole`, it has no case and no cause."""
        lesson_id = taught[0].lesson_id if taught else None
        # A browser would resolve the names `.` and `..`. The routes drop a space before a name.
        base = "/api/agents/" + "%20" * (agent in (".", "..")) + quote(agent, safe="")
        own = ("about", "source", "kind", "outcome", "steps")
        return cls(
            **{name: getattr(work, name) for name in own},
            event=UUID(work.by.event),
            time=work.order.time,
            agent=agent,
            cause=work.cause if whole else None,
            case=work.case if whole else None,
            model=work.by.name,
            episode=work.episode or None,
            followed=list(work.followed),
            lesson=taught[0].text if taught else None,
            lesson_id=lesson_id,
            lessons=[
                TaughtLesson(id=one.lesson_id, text=one.text, basis=one.basis, tools=[*one.tools])
                for one in taught
            ],
            links=VerdictLinks(
                episode=f"{base}/experience/{work.episode}" if work.episode else None,
                lesson=lesson_id and f"{base}/lessons/{lesson_id}",
            ),
        )


class EventDetail(EventState):
    verdicts: list[Verdict] = Field(description="A reply can teach the person and the asker.")
    feedback: list[Verdict] = Field(
        description=f"The latest {_FEEDBACK_SHOWN} on this work. The first decides its outcome."
    )


async def states(reader: Reader, wanted: Filter) -> dict[str, EventState]:
    """The events that `wanted.keys` names, by key."""
    rows = await _explained(reader, await event_log.page(reader, wanted, len(wanted.keys or ())))
    return {row["key"].hex: EventState(**row) for row in rows}


async def details(reader: Reader, rows: Sequence[Row], only: str | None) -> list[EventDetail]:
    """`only` is the agent of an agent's token, which reads its own verdicts and no case."""
    holders = await event_log.holders(reader, [row["key"] for row in rows])
    holders = [one for one in holders if only in (None, one[2])]
    found = await Verdicts.read(reader, ((id, event) for _, id, _, event in holders))
    verdicts, feedback = (defaultdict[UUID, list[Verdict]](list) for _ in range(2))

    def shown(id: int, name: str, one: stored.Verdict) -> Verdict:
        taught = [each for each in one.teachings if only is None or found.is_trusted(id, each)]
        return Verdict.of(name, one.work, taught, whole=only is None)

    for key, id, name, event in holders:
        own = found.standing(id, event) if event == key.hex else []
        verdicts[key] += [shown(id, name, one) for one in own if one.work.episode]
        feedback[key] += [shown(id, name, one) for one in found.feedback(id, event)]
    return [
        EventDetail(
            **row,
            verdicts=sorted(verdicts[row["key"]], key=lambda one: one.source),
            feedback=nlargest(_FEEDBACK_SHOWN, feedback[row["key"]], key=lambda one: one.time)
            if row["type"] != "feedback"
            else [],
        )
        for row in await _explained(reader, rows)
    ]


async def _explained(reader: Reader, rows: Sequence[Row]) -> list[Row]:
    any_paused = any(row["reason"] == "paused" for row in rows)
    pauses = set(await controls.pauses(reader) if any_paused else ())
    return [
        row | {"meaning": reasons.meaning(row["reason"]), "advice": _advice(row, pauses)}
        if row["reason"]
        else row
        for row in rows
    ]


def _advice(row: Row, pauses: set[tuple[str, str | None]]) -> str:
    """For a paused event it names the pause that holds it: the tenant's, else the agent's."""
    tenant, agent = row["tenant"], row["agent"]
    if row["reason"] == "paused":
        if (tenant, None) in pauses:
            agent = None
        elif (tenant, agent) not in pauses:
            return reasons.PAUSE_LIFTED
    return reasons.advice(row["reason"], row["type"], tenant, agent)
