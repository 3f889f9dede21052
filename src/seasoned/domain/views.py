"""A stored lesson as callers see it."""

from typing import get_args

from seasoned.domain import recall
from seasoned.domain.fields import Outcome
from seasoned.domain.lesson import Lesson


def lesson_view(lesson: Lesson, score: float | None = None) -> recall.Lesson:
    return recall.Lesson(
        id=lesson.id,
        kind=lesson.kind,
        source=lesson.source,
        text=lesson.text or "",
        review=lesson.review,
        seen=lesson.seen,
        given={outcome: lesson.given.get(outcome, 0) for outcome in get_args(Outcome)},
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
