"""After a kind has gained many lessons, its judge merges those alike and marks those replaced."""

import asyncio
from collections.abc import Sequence

import structlog

from seasoned.context import Context
from seasoned.domain.lesson import Lesson
from seasoned.ingest.judges import Judges
from seasoned.ingest.similar_lessons import SimilarLessons
from seasoned.judge import ModelUnavailable
from seasoned.review.regrade import ask, carry_out
from seasoned.store import agents, controls, lessons, spend
from seasoned.store.leases import Lease

_log = structlog.get_logger()
_MAX_SHOWN = 60
_MAX_NEW = 40
_KINDS_AT_ONCE = 8
_LOOK_EVERY = 1
_PAUSE_AFTER_A_FAULT = 15


async def keep_tidy(context: Context, judges: Judges) -> None:
    """Runs until cancelled. Of several workers, one tidies at a time."""
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        try:
            await tidy_due(context, judges)
        except Exception as error:
            _log.warning("tidy_interrupted", error=type(error).__name__)
            await asyncio.sleep(_PAUSE_AFTER_A_FAULT)


async def tidy_due(context: Context, judges: Judges) -> None:
    pool, lease = context.database.pool, Lease(context.database, "tidy")
    if not (await lessons.untidy(pool) and await lease.take()):
        return
    async with lease.held(), asyncio.TaskGroup() as tasks:
        due = iter(await lessons.untidy(pool))

        async def work() -> None:
            for one in due:
                await _tidy(context, judges, *one)

        for _ in range(_KINDS_AT_ONCE):
            tasks.create_task(work())


async def _tidy(
    context: Context, judges: Judges, tenant: str, name: str, kind: str, new: int
) -> None:
    pool, roster = context.database.pool, context.roster
    agent = await agents.find(pool, tenant, name)
    entry, agent_id = roster.agent(agent.names), agent.id or 0
    model = roster.work_model(entry)
    if model and entry.learns and roster.tidies(entry):
        if judges.model(model).breaker.remaining() or await _must_wait(context, agent):
            return
        live = [one for one in await lessons.live(pool, agent_id, "work", kind) if not one.settled]
        if len(shown := _to_show(live, new)) > 1:
            answer = await ask(context, judges, agent, model, shown, judges.judge.tidy)
            if isinstance(answer.fault, ModelUnavailable) and not answer.fault.timed_out:
                return
            allowed = [one for one in answer.regradings if one.action != "retire"]
            await carry_out(context, agent, allowed, model)
    await lessons.tidied(pool, agent_id, kind, new)


async def _must_wait(context: Context, agent: agents.Identity) -> bool:
    """A pause and a spent budget hold this call back like any other."""
    pool, budget = context.database.pool, context.roster.daily_tokens(agent.tenant)
    paused = {name for tenant, name in await controls.pauses(pool) if tenant == agent.tenant}
    if not paused.isdisjoint((None, *agent.names)):
        return True
    return budget is not None and (await spend.today(pool, [agent.tenant]))[0] >= budget


def _to_show(live: Sequence[Lesson], new: int) -> list[Lesson]:
    """The newest lessons, and the older ones that are most like any of them."""
    if len(live) <= _MAX_SHOWN:
        return list(live)
    newest = sorted(live, key=lambda one: one.first_seen, reverse=True)[: min(new, _MAX_NEW)]
    shown = {one.id: one for one in newest}
    older = SimilarLessons()
    for lesson in reversed(live):
        if lesson.id not in shown:
            older.put(lesson)
    texts = ("\n".join([one.text or "", *one.cases[-1:]]) for one in newest)
    for rank in zip(*(older.most_like(text, 3, lambda _: True) for text in texts), strict=False):
        shown |= {one.id: one for one in rank}
    return list(shown.values())[:_MAX_SHOWN]
