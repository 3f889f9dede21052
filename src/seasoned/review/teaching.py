"""A person teaches an agent a lesson, after seeing how it would be stored."""

from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from seasoned.context import Context
from seasoned.domain import reviewing
from seasoned.domain.errors import Conflict, Unreadable
from seasoned.domain.events import MAX_LESSON_CHARS
from seasoned.domain.fields import NO_NUL, Identifier, Name
from seasoned.domain.lesson import MAX_TOOLS
from seasoned.domain.record import Provenance
from seasoned.domain.words import kind_to_mask, normal_kind, says_something
from seasoned.masking import Masker
from seasoned.recall.recaller import Recaller
from seasoned.recall.unknown_agents import Noticed, unknown_agent_notice
from seasoned.review.history import ListedLesson
from seasoned.store import agents, experiences
from seasoned.store.agents import Identity
from seasoned.store.experiences import Task

_NEAREST = 5
_Words = StringConstraints(strip_whitespace=True, max_length=MAX_LESSON_CHARS, pattern=NO_NUL)


class NewLesson(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[str, _Words]
    kind: Name = "general"
    tools: list[Name] = Field([], max_length=MAX_TOOLS, description="The tools that it is about.")
    always: bool = Field(False, description="Give it in every recall, whatever the query.")
    replaces: list[Identifier] = Field([], max_length=50, description="Ids of lessons.")


class LessonPreview(Noticed):
    text: str = Field(description="As it would be stored: masked.")
    kind: str
    tools: list[str]
    nearest: list[ListedLesson] = Field(description="The live lessons that are most like it.")
    replaces: list[ListedLesson] = Field(description="Those that its `replaces` names.")


def _masked(lesson: NewLesson, masker: Masker) -> NewLesson:
    text = masker.mask(lesson.text)[:MAX_LESSON_CHARS]
    kind = normal_kind(masker.mask(kind_to_mask(lesson.kind)))
    if not says_something(text):
        raise Unreadable("text: once it is masked, no word is left")
    if not kind:
        raise Unreadable("kind: should name the kind of work")
    tools = [masker.mask(one) for one in lesson.tools]
    return lesson.model_copy(update={"text": text, "kind": kind, "tools": tools})


def _check_learns(context: Context, agent: Identity) -> None:
    if not context.roster.agent(agent.names).learns:
        raise Conflict("the roster turns experience off for this agent")


async def preview(
    context: Context, recaller: Recaller, agent: Identity, lesson: NewLesson
) -> LessonPreview:
    _check_learns(context, agent)
    lesson = _masked(lesson, await context.masker(tenant=agent.tenant))
    found = await recaller.search_lessons(agent, lesson.text, lambda one: one.live)
    task = Task(partial(reviewing.named_lessons, ids=lesson.replaces))
    named = await experiences.read(context.database.pool, agent.id, task)
    return LessonPreview(
        text=lesson.text,
        kind=lesson.kind,
        tools=lesson.tools,
        replaces=[ListedLesson.of(one, agent.name) for one in named],
        nearest=[ListedLesson.of(one, agent.name, score) for one, score in found[:_NEAREST]],
        notice=await unknown_agent_notice(context, agent),
    )


async def teach(context: Context, agent: Identity, lesson: NewLesson, by: str) -> ListedLesson:
    _check_learns(context, agent)
    async with context.database.transaction() as connection:
        named = agent.tenant, agent.name
        locked = (await agents.lock(connection, [named], create=True))[named]
        lesson = _masked(lesson, await context.masker(reader=connection, tenant=agent.tenant))
        person = Provenance(datetime.now(UTC), "person", by, token=by)
        task = Task(partial(reviewing.teach, by=person, ids=reviewing.new_ids(), **dict(lesson)))
        return ListedLesson.of(await experiences.change(connection, locked, task), locked.name)
