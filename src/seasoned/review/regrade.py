"""Puts the live lessons to the manager's model, to merge, replace or retire some."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from typing import get_args

from pydantic import BaseModel, Field

from seasoned.context import Context
from seasoned.domain import regrading
from seasoned.domain.errors import Conflict
from seasoned.domain.fields import Source
from seasoned.domain.kind import id_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import Provenance
from seasoned.domain.regrading import Regrading
from seasoned.domain.teaching import Cited
from seasoned.domain.verdicts import RegradeVerdict, Shown
from seasoned.ingest.judges import Judges, spent
from seasoned.judge import Answer, BadVerdict, Endpoint, ModelUnavailable, Usage
from seasoned.recall.embedding import Embedding
from seasoned.recall.grouping import similar_batches
from seasoned.store import agents, experiences, lessons, spend
from seasoned.store.agents import Identity
from seasoned.store.experiences import Task

_BATCH = 40
_AGENTS_AT_ONCE = 8
_EMBED_TIMEOUT = 120

Question = Callable[[Endpoint, Sequence[Shown]], Awaitable[Answer[RegradeVerdict]]]


class Action(BaseModel):
    tenant: str
    agent: str
    episode: str = Field(description="Of the lesson's own kind.")
    lesson_id: str = ""
    revision: int = Field(0, description="That the model saw. Earlier releases did not keep it.")
    kind: str
    lesson: str | None
    action: regrading.Action
    into: str | None = Field(description="The episode of the lesson that stays in its place.")
    into_lesson: str | None = Field(None, description="That lesson.")
    reason: str

    @property
    def regrading(self) -> Regrading:
        return Regrading(self.lesson_id, self.revision, self.action, self.reason, self.into_lesson)


class RegradeReport(BaseModel):
    dry_run: bool
    model: str
    kept: int = 0
    merged: int = 0
    replaced: int = 0
    retired: int = 0
    unanswered: int = Field(0, description="Lessons kept because the model gave no verdict.")
    tokens: int = 0
    error: str | None = Field(None, description="Why it failed, if no call got a verdict.")
    actions: list[Action] = []

    def tally(self) -> None:
        self.actions.sort(key=lambda one: (one.tenant, one.agent, one.kind, one.episode))
        counts = Counter(one.action for one in self.actions)
        self.kept, self.merged = counts["keep"], counts["merge"]
        self.replaced, self.retired = counts["replace"], counts["retire"]


@dataclass(frozen=True, slots=True)
class Graded:
    """A model's answer on one batch of lessons."""

    regradings: list[Regrading]
    usage: Usage
    unanswered: int
    fault: ModelUnavailable | BadVerdict | None = None


class Regrade:
    """One run over all tenants and agents."""

    def __init__(
        self, context: Context, judges: Judges, embedding: Embedding, *, dry_run: bool
    ) -> None:
        model = context.roster.manager.model
        if model is None:
            raise Conflict("regrade needs a model: set manager.model in the roster")
        self._context = context
        self._judges = judges
        self._embedding = embedding
        self._report = RegradeReport(dry_run=dry_run, model=model)
        self._faults: list[Exception | None] = []  # of each call

    async def run(self) -> RegradeReport:
        everyone = iter(await agents.every(self._context.database.pool))

        async def work() -> None:
            for agent in everyone:
                if agent.id and self._context.roster.agent(agent.names).learns:
                    await self._regrade(agent, agent.id)

        try:
            async with asyncio.TaskGroup() as tasks:
                for _ in range(_AGENTS_AT_ONCE):
                    tasks.create_task(work())
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        report = self._report
        if self._faults and all(self._faults):
            report.error = f"{report.model} gave no verdict: {self._faults[0]}"
        report.tally()
        return report

    async def _regrade(self, agent: Identity, id: int) -> None:
        context, report, judges = self._context, self._report, self._judges
        live = {
            one.id: one for one in await lessons.live(context.database.pool, id) if not one.settled
        }
        batches = []
        for source in get_args(Source):
            batches += await self._batches([one for one in live.values() if one.source == source])
        answers = await asyncio.gather(
            *(
                ask(context, judges, agent, report.model, one, judges.judge.regrade)
                for one in batches
            )
        )
        for answer in answers:
            report.tokens += answer.usage.prompt_tokens + answer.usage.completion_tokens
            report.unanswered += answer.unanswered
            self._faults.append(answer.fault)
        actions = [
            Action(
                tenant=agent.tenant,
                agent=agent.name,
                episode=live[one.lesson_id].episode,
                lesson_id=one.lesson_id,
                revision=one.revision,
                kind=live[one.lesson_id].kind,
                lesson=live[one.lesson_id].text,
                action=one.action,
                into=live[one.into].episode if one.into else None,
                into_lesson=one.into,
                reason=one.reason,
            )
            for answer in answers
            for one in answer.regradings
        ]
        if not report.dry_run:
            actions = await _applied(context, agent, actions, report.model)
        report.actions += actions

    async def _batches(self, of_source: Sequence[Lesson]) -> list[list[Lesson]]:
        """Lessons that say the same must meet in one prompt."""
        texts = [lesson.text or "" for lesson in of_source]
        vectors = None
        if len(texts) > _BATCH:
            vectors = await self._embedding.embed(texts, _EMBED_TIMEOUT)
        places = await asyncio.to_thread(similar_batches, texts, vectors, _BATCH)
        return [[of_source[place] for place in batch] for batch in places]


async def apply(context: Context, preview: RegradeReport) -> RegradeReport:
    """Carry out a dry run's actions, with no model call. A lesson that has changed is kept."""
    report = RegradeReport(dry_run=False, model=preview.model, unanswered=preview.unanswered)
    for (tenant, name), actions in groupby(preview.actions, lambda one: (one.tenant, one.agent)):
        agent = await agents.find(context.database.pool, tenant, name)
        report.actions += await _applied(context, agent, list(actions), preview.model)
    report.tally()
    return report


async def _applied(
    context: Context, agent: Identity, actions: list[Action], model: str
) -> list[Action]:
    """One agent's actions as they were carried out."""
    if all(one.action == "keep" for one in actions):
        return actions
    done = await carry_out(context, agent, [one.regrading for one in actions], model)
    kept = {"action": "keep", "into": None, "into_lesson": None}
    return [
        action.model_copy(update={"reason": one.reason} | (kept if one.action == "keep" else {}))
        for action, one in zip(actions, done, strict=False)
    ]


async def ask(
    context: Context,
    judges: Judges,
    agent: Identity,
    name: str,
    batch: Sequence[Lesson],
    question: Question,
) -> Graded:
    """One call to a model, which counts as the agent's spend whatever is done with its answer."""
    masker, model = await context.masker(tenant=agent.tenant), judges.model(name)
    shown = [judges.masked_again(Cited.of(one).shown, masker) for one in batch]
    try:
        async with model.limiter.turn():
            answer = await model.call(lambda endpoint: question(endpoint, shown))
    except (ModelUnavailable, BadVerdict) as error:
        kept = [Regrading(one.id, one.revision, "keep", f"no verdict: {error}") for one in batch]
        graded = Graded(kept, error.usage, len(batch), error)
    else:
        decisions = [
            one.model_copy(update={"reason": masker.mask(one.reason)})
            for one in answer.verdict.decisions
        ]
        unanswered = set(range(1, len(batch) + 1)) - {one.lesson for one in decisions}
        graded = Graded(regrading.read_regrade(batch, decisions), answer.usage, len(unanswered))
    if cost := spent(agent.tenant, agent.name, name, graded.usage):
        async with context.database.transaction() as connection:
            if (await agents.find(connection, agent.tenant, agent.name)).id:  # Else it was erased.
                await spend.add(connection, [cost])
    return graded


async def carry_out(
    context: Context, agent: Identity, regradings: list[Regrading], model: str
) -> list[Regrading]:
    async with context.database.transaction() as connection:
        locked = await agents.lock_one(connection, agent.tenant, agent.name)
        if locked is None:  # Its tenant was erased meanwhile.
            return []
        # A redaction may have been ordered while the model was asked.
        masker = await context.masker(reader=connection, tenant=agent.tenant)
        regradings = [replace(one, reason=masker.redact(one.reason)) for one in regradings]
        by = Provenance(datetime.now(UTC), "regrade", model)
        keys = [id_key(id) for one in regradings for id in (one.lesson_id, one.into) if id]
        task = Task(partial(regrading.regrade, regradings=regradings, by=by), keys)
        return await experiences.change(connection, locked, task)
