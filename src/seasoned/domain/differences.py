"""How an agent's episodes and lessons differ before and after a change."""

from typing import Literal, Self

from pydantic import BaseModel

from seasoned.domain.experience import Experience
from seasoned.domain.fields import Held, Outcome, Review, Source
from seasoned.domain.kind import Kind
from seasoned.domain.lesson import Lesson
from seasoned.domain.views import episodes


class EpisodeState(BaseModel):
    lesson: str | None
    review: Review
    outcome: Outcome
    seen: int

    @classmethod
    def of(cls, kind: Kind, lesson: Lesson | None) -> Self | None:
        if not kind.outcomes:
            return None
        text, review = (lesson.text, lesson.review) if lesson else (None, "unconfirmed")
        return cls(lesson=text, review=review, outcome=kind.outcome, seen=kind.seen)


class LessonState(BaseModel):
    text: str
    review: Review | Literal["replaced", "archived"]
    held: Held | None
    seen: int

    @classmethod
    def of(cls, lesson: Lesson | None) -> Self | None:
        if lesson is None or not lesson.text or lesson.empty or lesson.merged_into:
            return None
        out: Literal["replaced", "archived"] = "replaced" if lesson.replaced_by else "archived"
        review = lesson.review if lesson.current or lesson.retired else out
        return cls(text=lesson.text, review=review, held=lesson.held, seen=lesson.seen)


class _Difference(BaseModel):
    tenant: str
    agent: str
    kind: str
    source: Source


class Difference(_Difference):
    episode: str
    before: EpisodeState | None
    after: EpisodeState | None


class LessonDifference(_Difference):
    lesson: str
    before: LessonState | None
    after: LessonState | None


class Differences(BaseModel):
    changes: list[Difference] = []
    lessons: list[LessonDifference] = []

    def add(self, tenant: str, agent: str, before: Experience, after: Experience) -> None:
        whose = {"tenant": tenant, "agent": agent}
        shown = {kind.id: EpisodeState.of(kind, lesson) for kind, lesson in episodes(before)}
        for kind, newest in sorted(episodes(after), key=lambda one: one[0].name):
            if (was := shown.get(kind.id)) != (now := EpisodeState.of(kind, newest)):
                named = {"kind": kind.name, "source": kind.source, "episode": kind.id}
                self.changes.append(Difference(**whose, **named, before=was, after=now))
        for lesson in sorted(after.lessons.values(), key=lambda one: (one.kind, one.first_seen)):
            old, new = LessonState.of(before.lessons.get(lesson.id)), LessonState.of(lesson)
            if old != new:
                named = {"kind": lesson.kind, "source": lesson.source, "lesson": lesson.id}
                self.lessons.append(LessonDifference(**whose, **named, before=old, after=new))
