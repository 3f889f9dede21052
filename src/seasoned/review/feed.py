"""Across a tenant's agents: what was learned lately."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field

from seasoned.domain.events import EventType
from seasoned.domain.fields import Basis, Held, Outcome, Review, Source
from seasoned.domain.record import LessonTaught
from seasoned.recall.unknown_agents import Noticed
from seasoned.store import reports
from seasoned.store.queries import Reader
from seasoned.store.reports import Page
from seasoned.store.verdicts import Verdicts


class Learned(BaseModel):
    """A lesson as one event taught it."""

    agent: str
    episode: str
    lesson_id: str
    kind: str
    source: Source
    type: EventType | None = Field(description="Null if a person taught it, or an import.")
    outcome: Outcome
    feedback: Outcome | None = Field(description="The outcome that later feedback gave the work.")
    lesson: str | None
    review: Review = Field(description="Of the lesson, now.")
    basis: Basis
    held: Held | None
    contradicted: bool
    archived: bool
    replaced_by: str | None
    seen: int = Field(description="The pieces of work that have taught the lesson.")
    last_seen: datetime = Field(description="When the newest of those was done.")
    time: datetime
    at: datetime


class Feed(Noticed):
    lessons: list[Learned]


async def feed(reader: Reader, tenant: str, agent_id: int | None, page: Page, fold: bool) -> Feed:
    return Feed(
        lessons=await learned(reader, await reports.feed(reader, tenant, agent_id, page, fold))
    )


async def learned(reader: Reader, taught: Sequence[tuple[int, str, LessonTaught]]) -> list[Learned]:
    """Each teaching, given with its agent's id and name, beside its lesson's standing now."""
    verdicts = await Verdicts.read(
        reader,
        ((id, one.by.event) for id, _, one in taught),
        ((id, one.lesson_id) for id, _, one in taught),
    )
    standing = "review", "basis", "held", "contradicted", "archived", "replaced_by", "seen"
    return [
        Learned(
            **{name: getattr(one, name) for name in ("episode", "kind", "source", "outcome")},
            **{name: getattr(lesson, name) for name in (*standing, "last_seen")},
            agent=agent,
            type=next((each.work.type for each in verdicts.standing(id, one.by.event)), None),
            feedback=next((f.work.outcome for f in verdicts.feedback(id, one.by.event)), None),
            lesson_id=lesson.id,
            lesson=one.text,
            time=one.order.time,
            at=one.by.at,
        )
        for id, agent, one in taught
        if (lesson := verdicts.lesson(id, one.lesson_id))
    ]
