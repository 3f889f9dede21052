"""A person's word on a lesson."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from seasoned.context import Context
from seasoned.domain import reviewing
from seasoned.domain.errors import Conflict, NotFound
from seasoned.domain.experience import Experience
from seasoned.domain.fields import NO_NUL
from seasoned.domain.kind import id_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.recall import Episode
from seasoned.domain.record import Provenance
from seasoned.domain.views import episode_view
from seasoned.review.history import NO_SUCH_EPISODE, NO_SUCH_LESSON, ListedLesson
from seasoned.store import agents, episodes, experiences
from seasoned.store.agents import Identity, Locked
from seasoned.store.experiences import Task
from seasoned.store.queries import Connection


class Decision(BaseModel):
    """A person confirms or retires a lesson, and never rewrites it."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["confirm", "retire"]
    revision: int | None = Field(None, ge=0, description="The revision that the person saw.")
    note: str | None = Field(None, max_length=2000, pattern=NO_NUL)
    keep_both: bool = Field(
        False, description="Confirm it without replacing the lessons that it conflicts with."
    )


async def review_episode(
    context: Context, agent: Identity, id: str, decision: Decision, by: str
) -> Episode:
    """Review the lesson that an episode shows."""
    async with context.database.transaction() as connection:
        locked = await agents.lock_one(connection, agent.tenant, agent.name)
        found = locked and await episodes.find(connection, locked.id, id)
        if not (locked and found):
            raise NotFound(NO_SUCH_EPISODE)
        kind, shown = found
        if kind.merged_into:
            raise Conflict(f"this episode was merged into {kind.merged_into}; review that one")
        if shown is None:
            raise Conflict("this episode shows no lesson to review")
        lesson = await _review(context, connection, locked, shown.id, decision, by)
    return episode_view(kind, lesson, locked.name).model_copy(update={"id": id})


async def review_lesson(
    context: Context, agent: Identity, id: str, decision: Decision, by: str
) -> ListedLesson:
    async with context.database.transaction() as connection:
        if (locked := await agents.lock_one(connection, agent.tenant, agent.name)) is None:
            raise NotFound(NO_SUCH_LESSON)
        lesson = await _review(context, connection, locked, id, decision, by)
    return ListedLesson.of(lesson, locked.name)


async def _review(
    context: Context, connection: Connection, agent: Locked, id: str, decision: Decision, by: str
) -> Lesson:
    masker = await context.masker(reader=connection, tenant=agent.tenant)
    note = masker.mask(decision.note) if decision.note else None
    person = Provenance(datetime.now(UTC), "person", by)

    def review(experience: Experience) -> Lesson:
        if (lesson := experience.get_lesson(id)) is None:
            raise NotFound(NO_SUCH_LESSON)
        told = decision.model_dump(include={"revision", "keep_both"})
        reviewing.review(experience, lesson, decision.action, person, note=note, **told)
        return lesson

    return await experiences.change(connection, agent, Task(review, [id_key(id)]))
