"""Kinds and lessons as callers see them. An episode is a kind with its newest lesson."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import get_args

from seasoned.domain import recall
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Outcome
from seasoned.domain.kind import Counts, Kind
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import EventOrder


def newest(lessons: Iterable[Lesson]) -> Lesson | None:
    """The one that an episode shows: the last taught that is not held, and if possible current."""
    shown = (one for one in lessons if not (one.holds or one.empty or one.merged_into))
    return max(shown, key=newness, default=None)


def newness(lesson: Lesson) -> tuple[bool, EventOrder, str]:
    return not lesson.replaced_by, lesson.order or EventOrder(lesson.last_seen), lesson.id


def episodes(experience: Experience) -> Iterator[tuple[Kind, Lesson | None]]:
    """Each kind of a whole experience, with the lesson that its episode shows."""
    lessons: defaultdict[str, list[Lesson]] = defaultdict(list)
    for one in experience.lessons.values():
        for key in (
            [f"work:{name}" for name in one.kinds] if one.source == "work" else [one.episode]
        ):
            lessons[key].append(one)
    for kind in experience.kinds.values():
        yield kind, newest(lessons[f"work:{kind.name}" if kind.source == "work" else kind.id])


def episode_view(
    kind: Kind, lesson: Lesson | None, agent: str, score: float | None = None
) -> recall.Episode:
    return recall.Episode(
        id=kind.id,
        agent=agent,
        kind=kind.name,
        source=kind.source,
        lesson=lesson.text if lesson else None,
        steps=list(kind.steps),
        steps_worked=kind.steps_worked,
        outcome=kind.outcome,
        outcomes=_each_outcome(kind.outcomes),
        seen=kind.seen,
        review=lesson.review if lesson else "unconfirmed",
        archived=kind.archived,
        merged_into=kind.merged_into,
        contradictions=lesson.contradictions if lesson else 0,
        revision=lesson.revision if lesson else 0,
        first_seen=kind.first_seen,
        last_seen=kind.last_seen,
        score=score,
    )


def lesson_view(lesson: Lesson, score: float | None = None) -> recall.Lesson:
    return recall.Lesson(
        id=lesson.id,
        kind=lesson.kind,
        source=lesson.source,
        text=lesson.text or "",
        review=lesson.review,
        basis=lesson.basis,
        held=lesson.held,
        seen=lesson.seen,
        given=_each_outcome(lesson.given),
        followed=_each_outcome(lesson.followed),
        tools=list(lesson.tools),
        always=lesson.always,
        archived=lesson.archived,
        replaced_by=lesson.replaced_by,
        merged_into=lesson.merged_into,
        contradictions=lesson.contradictions,
        revision=lesson.revision,
        first_seen=lesson.first_seen,
        last_seen=lesson.last_seen,
        score=score,
    )


def _each_outcome(counts: Counts) -> Counts:
    return {outcome: counts.get(outcome, 0) for outcome in get_args(Outcome)}
