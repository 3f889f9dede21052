"""An episode or a lesson as a reviewer reads it: with its history and what speaks against it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from seasoned.domain import lesson as stored
from seasoned.domain import record
from seasoned.domain.errors import NotFound
from seasoned.domain.events import EventType
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Basis, Outcome
from seasoned.domain.kind import id_key
from seasoned.domain.recall import Episode, Lesson
from seasoned.domain.reviewing import conflicts_of
from seasoned.domain.standing import challengers_of
from seasoned.domain.views import episode_view, lesson_view
from seasoned.store import episodes, experiences, reports
from seasoned.store.agents import Identity
from seasoned.store.experiences import Task
from seasoned.store.queries import Reader
from seasoned.store.record import Stored
from seasoned.store.reports import Page
from seasoned.store.verdicts import Verdict, Verdicts

NO_SUCH_EPISODE = "this agent has no such episode"
NO_SUCH_LESSON = "this agent has no such lesson"

_LATEST = 50


class Evidence(BaseModel):
    """What is kept of one event."""

    key: str = Field(description="`GET /api/events?key=` finds the event by it.")
    about: str | None = Field(description="For feedback, the key of the work that it is about.")
    type: EventType
    kind: str
    time: datetime
    outcome: Outcome
    cause: str | None = Field(description="Why it went poorly. Null for an agent's token.")
    case: str | None = Field(description="Null for an agent's token.")
    lesson: str | None = Field(description="What it taught; of several, this lesson or the first.")
    lesson_id: str | None
    episode: str | None


class Change(BaseModel):
    """One entry of a history."""

    what: str = Field(
        description="filed, taught (by a person), followed, confirmed, retired, demoted, "
        "contradicted, blamed (with no effect), challenged, released, replaced, reinstated, "
        "merged, archived, restored, superseded (by a replay) or undone."
    )
    at: datetime
    episode: str
    lesson_id: str | None = None
    role: record.Role
    by: str | None = Field(description="The name of the person's token, or of the model.")
    token: str | None = Field(description="The name of the token that the event came by.")
    topic: str | None = Field(description="Else the topic that it came by.")
    version: str | None = Field(description="The event's.")
    basis: Basis | None = Field(None, description="What this teaching rests on.")
    proposed: bool = Field(False, description="A model remembered it through the tools.")
    lesson: str | None
    note: str | None = Field(
        None, description="Why; for blame, what the run taught instead. Null for an agent's token."
    )
    outcome: Outcome | None = None
    time: datetime | None = Field(None, description="When the work was done.")
    successor: str | None = Field(None, description="The lesson that took its place, or would.")
    superseded: bool = Field(False, description="A replay or an undo withdrew it.")
    event: Evidence | None = Field(None, description="That was filed, or that led to this.")
    feedback: Evidence | None = Field(None, description="The newest on this piece of work.")


class _History(BaseModel):
    cases: list[str] = Field(description="Of the latest inputs, masked. None for an agent's token.")
    contradicted_by: list[Change] = Field(description=f"The latest {_LATEST}.")
    history: list[Change] = Field(description="The newest first.")
    history_total: int


class EpisodeHistory(_History, Episode):
    lesson_id: str | None = Field(None, description="Of the lesson that it shows.")


class ListedLesson(Lesson):
    agent: str
    episode: str = Field(description="Of its own kind.")
    contradicted: bool = Field(description="Since a person last confirmed it.")

    @classmethod
    def of(cls, lesson: stored.Lesson, agent: str, score: float | None = None) -> "ListedLesson":
        own = dict(lesson_view(lesson, score), agent=agent, episode=lesson.episode)
        return ListedLesson(**own, contradicted=lesson.contradicted)


class WorkFeedback(BaseModel):
    work: Evidence
    feedback: Evidence = Field(description="The newest on that work.")


class LessonHistory(_History, ListedLesson):
    replaces: list[Lesson] = Field(description=f"The latest {_LATEST} that it has replaced.")
    would_replace: list[Lesson] = Field(description="If it were confirmed without `keep_both`.")
    challengers: list[Lesson] = Field(description="That wait to replace it.")
    successor: Lesson | None = Field(description="That replaced it, or that it was merged into.")
    work: Episode | None = Field(description="The episode of its kind.")
    feedback: list[WorkFeedback] = Field(description="On the work that taught it: the latest 20.")


@dataclass(frozen=True, slots=True)
class _Telling:
    """Turns entries into changes. An agent's token reads no case, cause or held lesson."""

    agent: int
    verdicts: Verdicts
    for_agent: bool

    def words(self, teaching: record.LessonTaught) -> str | None:
        hidden = self.for_agent and not self.verdicts.is_trusted(self.agent, teaching)
        return None if hidden else teaching.text

    def text(self, id: str | None) -> str | None:
        lesson = self.verdicts.lesson(self.agent, id)
        return lesson.text if lesson and not (self.for_agent and lesson.holds) else None

    def evidence(self, verdict: Verdict, lesson_id: str | None = None) -> Evidence:
        work = verdict.work
        taught = max(verdict.teachings, key=lambda one: one.lesson_id == lesson_id, default=None)
        return Evidence(
            key=work.by.event or "",
            about=work.about,
            type=work.type,
            kind=work.kind,
            time=work.order.time,
            outcome=work.outcome,
            cause=None if self.for_agent else work.cause,
            case=None if self.for_agent else work.case,
            lesson=taught and self.words(taught),
            lesson_id=taught and taught.lesson_id,
            episode=work.episode or None,
        )

    def change(self, row: Stored) -> Change:
        entry, by = row.entry, row.entry.by
        lesson_id, successor = getattr(entry, "lesson_id", None), _successor(entry)
        verdict = self.verdicts.behind(self.agent, _event(entry), row.seq)
        event = verdict and self.evidence(verdict, lesson_id)
        change = Change(
            what=_what(entry),
            at=by.at,
            episode=entry.episode,
            lesson_id=lesson_id,
            role=by.role,
            by=by.name,
            token=by.token,
            topic=by.topic,
            version=by.version,
            lesson=self.text(lesson_id),
            note=getattr(entry, "note", None),
            successor=successor,
            superseded=row.withdrawn,
            event=event,
        )
        if isinstance(entry, record.LessonTaught):
            change.lesson, change.basis = self.words(entry), entry.basis
            change.proposed = entry.proposed
        elif isinstance(entry, record.WorkGraded) and event:
            change.lesson, change.lesson_id = event.lesson, event.lesson_id
        elif isinstance(entry, record.LessonChallenged):
            change.note = self.text(successor)
        elif isinstance(entry, record.LessonBlamed) and event:
            change.note = entry.note or event.lesson
        if change.what == "filed" and verdict:
            change.outcome, change.time = verdict.work.outcome, verdict.work.done.time
            feedback = self.verdicts.feedback(self.agent, by.event)
            change.feedback = self.evidence(feedback[0]) if feedback else None
        if self.for_agent:  # A note may quote any of them.
            change.note = None
        return change


def _what(entry: record.Entry) -> str:
    match entry:
        case record.WorkGraded() | record.LessonTaught() if entry.by.event:
            return "filed"
        case record.LessonBlamed() if entry.effect:
            return entry.effect
        case record.LessonChallenged() if entry.contradicts:
            return "contradicted"
        case record.Withdrawn():
            return "undone" if entry.by.role == "person" else "superseded"
        case record.KindArchived():
            return "archived"
    return entry.what


def _event(entry: record.Entry) -> str | None:
    return entry.event if isinstance(entry, record.Withdrawn) else entry.by.event


def _successor(entry: record.Entry) -> str | None:
    return getattr(entry, "successor", None) or getattr(entry, "challenger", None)


async def episode(
    reader: Reader, agent: Identity, id: str, page: Page, *, for_agent: bool
) -> EpisodeHistory:
    if (found := await episodes.find(reader, agent.id, id)) is None:
        raise NotFound(NO_SUCH_EPISODE)
    kind, shown = found
    if for_agent and shown and shown.holds:  # An id of an earlier storage format may name it.
        shown = None
    history, _ = await _history(reader, agent.id or 0, "episode", kind.id, page, for_agent)
    history.cases = [] if for_agent else kind.cases
    view = dict(episode_view(kind, shown, agent.name), id=id)
    return EpisodeHistory(**view, **dict(history), lesson_id=shown and shown.id)


async def lesson(
    reader: Reader, agent: Identity, id: str, page: Page, *, for_agent: bool
) -> LessonHistory:
    def views(*lessons: stored.Lesson | None) -> list[Lesson]:
        shown = {one.id: one for one in lessons if one and not one.empty}
        return [lesson_view(one) for one in shown.values() if not (for_agent and one.holds)]

    def related(experience: Experience) -> tuple[stored.Lesson, list[list[Lesson]]]:
        own = experience.get_lesson(id)
        if own is None or own.empty or (for_agent and own.holds):
            raise NotFound(NO_SUCH_LESSON)
        return own, [
            views(*experience.replaced_by(own)[:_LATEST]),
            views(*conflicts_of(experience, own)),
            views(*challengers_of(experience, own).values()),
            views(experience.lesson(own.merged_into or own.replaced_by)),
        ]

    agent_id = agent.id or 0
    found, others = await experiences.read(reader, agent_id, Task(related, [id_key(id)]))
    commented = await reports.with_feedback(reader, agent_id, id)
    history, telling = await _history(reader, agent_id, "lesson", id, page, for_agent, commented)
    history.cases = [] if for_agent else found.cases
    work = await episodes.find(reader, agent_id, found.episode)
    return LessonHistory(
        **dict(ListedLesson.of(found, agent.name)),
        **dict(history),
        replaces=others[0],
        would_replace=others[1],
        challengers=others[2],
        successor=next(iter(others[3]), None),
        work=episode_view(*work, agent.name) if work and work[0].outcomes else None,
        feedback=[
            WorkFeedback(work=telling.evidence(run, id), feedback=telling.evidence(later))
            for event in commented
            for run in telling.verdicts.standing(agent_id, event)
            for later in telling.verdicts.feedback(agent_id, event)[:1]
        ],
    )


async def _history(
    reader: Reader,
    agent: int,
    of: Literal["episode", "lesson"],
    id: str,
    page: Page,
    for_agent: bool,
    events: list[str] | None = None,
) -> tuple[_History, _Telling]:
    """The verdicts of further `events` are read along."""
    rows, total = await reports.history(reader, agent, of, id, page)
    against, _ = await reports.history(reader, agent, of, id, (_LATEST, 0), contradictions=True)
    entries = [row.entry for row in (*rows, *against)]
    named = [id for one in entries for id in (getattr(one, "lesson_id", None), _successor(one))]
    keys = [*map(_event, entries), *(events or ())]
    verdicts = await Verdicts.read(reader, ((agent, k) for k in keys), ((agent, n) for n in named))
    telling = _Telling(agent, verdicts, for_agent)
    history = _History(
        cases=[],
        contradicted_by=[telling.change(one) for one in against if not one.withdrawn],
        history=list(map(telling.change, rows)),
        history_total=total,
    )
    return history, telling
