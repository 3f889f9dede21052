"""Estimates a replay, and runs its events through the pipeline into a plan."""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import aclosing

from pydantic import BaseModel, Field

from seasoned.context import Context
from seasoned.domain.admission import named_kind
from seasoned.domain.events import Feedback, Remember
from seasoned.ingest.judges import Judges
from seasoned.ingest.pipeline import Pipeline
from seasoned.ingest.scheduler import Scheduler
from seasoned.judge import prompt_tokens
from seasoned.replay.plan_writer import PlanWriter
from seasoned.replay.scanning import Scan, Scope, current_ends
from seasoned.store import agents, plans

Progress = Callable[[int, int], None]

_TOKENS_A_VERDICT = 150


class Estimate(BaseModel):
    events: int = Field(0, description="That would be filed anew.")
    model_calls: int = 0
    tokens: int = 0
    past_retention: int = Field(0, description="Stored events that Kafka no longer holds.")
    left: dict[str, int] = Field({}, description="Events that stay as they are, by the reason.")


class Planned(BaseModel):
    plan: str
    complete: bool = Field(description="If not, the same command goes on where this one stopped.")
    events: int
    resumed: int = Field(description="Events that an earlier, interrupted run had judged.")
    model_calls: int = Field(description="In this run.")
    tokens: int
    left: dict[str, int]
    unavailable: dict[str, int] = Field(description="Events not judged yet, by the model's fault.")


async def estimate(context: Context, scope: Scope, progress: Progress) -> Estimate:
    pool = context.database.pool
    name = (await agents.find(pool, "", scope.agent)).name if scope.agent else None
    stored = await plans.came_by_kafka(pool, scope.since, scope.until, scope.tenant, name)
    scan, result = Scan(context, scope, await current_ends(context), progress), Estimate()
    async for one in scan.candidates():
        if scope.limit is None or result.events < scope.limit:
            result.events += 1
            if one.admitted.model and not isinstance(one.event, Remember):
                result.model_calls += 1
                bound = context.roster.prompt_tokens_of(context.roster.agent(one.stored.agent))
                result.tokens += prompt_tokens(one.event, named_kind(one.event), bound)
                result.tokens += _TOKENS_A_VERDICT
    result.past_retention, result.left = max(0, stored - scan.stored), dict(scan.left)
    return result


class Planner:
    """Once `stop` is set, it takes no more events, and saves the verdicts that are under way."""

    def __init__(
        self, context: Context, judges: Judges, scope: Scope, *, undo_blame: bool = False
    ) -> None:
        self._context = context
        self._judges = judges
        self._scope = scope
        self._undo_blame = undo_blame
        self.stop = asyncio.Event()

    async def run(self, progress: Progress) -> Planned:
        context, pool = self._context, self._context.database.pool
        options = self._scope.model_dump(mode="json") | {"undo_blame": self._undo_blame}
        plan, ends = await plans.open_plan(pool, options, await current_ends(context))
        planned = await plans.keys(pool, plan)
        chosen, left = await self._choose(Scan(context, self._scope, ends, progress), planned)
        judged = [key for key, by_model in chosen.items() if by_model]
        writer = PlanWriter(context, plan, judged, self.stop, undo_blame=self._undo_blame)
        pipeline = Pipeline(context, self._judges, Scheduler(None), writer)
        scan = Scan(context, self._scope, ends, progress)
        room = asyncio.Semaphore(4 * context.settings.judge_concurrency)
        work: set[asyncio.Task[object]] = set()  # under way, and so not known to feedback yet
        try:
            async with asyncio.TaskGroup() as tasks, aclosing(scan.candidates()) as candidates:
                async for one in candidates:
                    if self.stop.is_set():
                        break
                    if (key := one.received.row.key) in planned or key not in chosen:
                        continue
                    # Loaded here, so that the tasks reach the judge in the order of the topics.
                    await context.masker(one.stored.redactions)
                    await writer.experience_of(one)
                    if work and isinstance(one.event, Feedback):
                        await asyncio.wait(work)
                    await room.acquire()
                    task = tasks.create_task(pipeline.learn(one))
                    task.add_done_callback(lambda _: room.release())
                    if not isinstance(one.event, Feedback):
                        work.add(task)
                        task.add_done_callback(work.discard)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

        complete = not (self.stop.is_set() or writer.unavailable)
        if complete:
            await plans.set_state(pool, plan, "ready")
        events, kept = await plans.count(pool, plan)
        return Planned(
            plan=plan,
            complete=complete,
            events=events,
            resumed=len(planned),
            model_calls=writer.usage.calls,
            tokens=writer.usage.prompt_tokens + writer.usage.completion_tokens,
            left=dict(left + kept),
            unavailable=dict(writer.unavailable),
        )

    async def _choose(self, scan: Scan, planned: set[str]) -> tuple[dict[str, bool], Counter[str]]:
        """By its key, whether a model judges each event of the plan; and the events that stay.

        All must be known before the first is judged, so that no judge is shown an old verdict.
        """
        limit, chosen = self._scope.limit, {}
        room = None if limit is None else limit - len(planned)
        async with aclosing(scan.candidates()) as candidates:
            async for one in candidates:
                if (key := one.received.row.key) not in planned and room is not None:
                    room -= 1
                if key in planned or room is None or room >= 0:
                    chosen[key] = bool(one.admitted.model)
        return chosen, scan.left
