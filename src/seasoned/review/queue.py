"""Across a tenant's agents: the lessons that need a person."""

from pydantic import Field

from seasoned.domain.holdout import Group
from seasoned.recall.unknown_agents import Noticed
from seasoned.review.history import ListedLesson
from seasoned.store import review_queue
from seasoned.store.queries import Reader
from seasoned.store.reports import Page
from seasoned.store.review_queue import Need, QueueFilter


class QueuedLesson(ListedLesson):
    needs: Need = Field(
        description="Why it is here. `failing`: its runs since a person last confirmed it worked "
        "less often than the rest of its kind's, by a 95% interval."
    )
    runs: Group | None = Field(description="If it is failing, those runs.")
    other_runs: Group | None = Field(description="And the rest.")


class Queue(Noticed):
    lessons: list[QueuedLesson]
    lessons_total: int


async def queue(reader: Reader, tenant: str, wanted: QueueFilter, page: Page) -> Queue:
    found, total = await review_queue.page(reader, tenant, wanted, page)
    lessons = [
        QueuedLesson(
            **dict(ListedLesson.of(one.lesson, one.agent)),
            needs=one.needs,
            runs=one.failing and one.failing.with_recall,
            other_runs=one.failing and one.failing.held_out,
        )
        for one in found
    ]
    return Queue(lessons=lessons, lessons_total=total)
