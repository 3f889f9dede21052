"""The pipeline's destination in a replay: verdicts go into a plan, and nothing else changes."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from seasoned.context import Context
from seasoned.domain.events import Reply, Work
from seasoned.domain.teaching import Citation, MaskedEvent
from seasoned.ingest.commit import add_spend, after_privacy_orders
from seasoned.ingest.rereading import read_runs
from seasoned.ingest.shown_lessons import work_of
from seasoned.ingest.values import Ending, Identified, Received, Result
from seasoned.judge import Usage
from seasoned.replay.planned_experience import PlannedExperience
from seasoned.store import plans, record
from seasoned.store.batching import Batcher
from seasoned.store.plans import Item

_ATTEMPTS = 3
_LONGEST_WAIT = 60


class PlanWriter:
    """Saves each verdict as it comes, so that none is paid for twice.

    `judged` are the keys of all the events that a model is to judge for this plan.
    """

    def __init__(
        self,
        context: Context,
        plan: str,
        judged: Collection[str],
        stop: asyncio.Event,
        *,
        undo_blame: bool,
    ) -> None:
        self.usage = Usage()
        self.unavailable: Counter[str] = Counter()  # events that were not judged, by the cause
        self._context = context
        self._plan, self._judged, self._undo_blame = plan, judged, undo_blame
        self._stop = stop
        self._given_up: dict[str | None, str] = {}  # model to cause
        self._agents: dict[tuple[str, str], PlannedExperience] = {}
        self._loading = asyncio.Lock()
        self._read_run = Batcher(partial(read_runs, context), patient=False)
        self._save = Batcher(self._save_all, patient=False)

    async def identify(self, received: Received) -> None:
        """A replay's scan identifies its events, and hands them straight to `Pipeline.learn`."""

    async def hold(self, one: Identified) -> Ending | None:
        """What is held back stays out of the plan, for the next run of the same replay."""
        model = one.admitted.model
        held = model and (self._stop.is_set() or model in self._given_up)
        return Ending("deferred", "model_unavailable") if held else None

    async def cite(self, one: Identified, masked: MaskedEvent) -> Citation:
        if not one.admitted.agent_learns:
            return Citation()
        work = await work_of(self._context.database.pool, masked, one.stored.agent_id or 0)
        return (await self.experience_of(one)).cite(masked, work)

    async def run_of(self, event: str) -> Work | None:
        return await self._read_run(event)

    async def without_work(self, one: Identified) -> Ending:
        return Ending("skipped", "no_work")

    def pause_before(self, attempt: int, ending: Ending) -> float | None:
        return ending.wait if attempt < _ATTEMPTS and ending.wait <= _LONGEST_WAIT else None

    async def file(self, result: Result) -> Result:
        one, model = result.of, result.of.admitted.model
        if result.ending.state == "deferred" and result.ending.cause:
            self._given_up.setdefault(model, f"{model}: {result.ending.cause}")
        if result.ending.state == "deferred" and model in self._given_up:
            self.unavailable[self._given_up[model]] += 1
        if result.taught.own:
            (await self.experience_of(one)).file(result.taught.own)
        self.usage += result.cost.usage
        return await self._save(result)

    async def experience_of(self, one: Identified) -> PlannedExperience:
        """With the verdicts that an earlier, interrupted run had planned."""
        name, pool = (one.event.tenant, one.agent), self._context.database.pool
        async with self._loading:
            if name not in self._agents:
                entries = await record.whole(pool, one.stored.agent_id or 0)
                planned = PlannedExperience(entries, self._judged, self._undo_blame)
                for item in await plans.of_agent(pool, self._plan, *name, take=False):
                    if item.learning and not item.kept:
                        planned.file(item.learning)
                self._agents[name] = planned
        return self._agents[name]

    async def _save_all(self, batch: Sequence[Result]) -> list[Result]:
        async with self._context.database.transaction() as connection:
            results = await after_privacy_orders(self._context, connection, batch)
            await plans.add(connection, self._plan, [i for one in results for i in _items(one)])
            await add_spend(connection, results)
        return results


def _items(result: Result) -> Iterator[Item]:
    """The first item is the event's own agent's, and carries the event's new state."""
    one, row, taught = result.of, result.row, result.taught
    if row.state == "deferred" or row.reason in ("erased", "forgotten"):
        return
    kept = row.reason if row.state == "failed" or row.reason == "no_work" else None
    yield Item(
        row=row,
        agent=one.agent,
        source="decision" if isinstance(one.event, Reply) else "work",
        learning=taught.own,
        teaches=one.admitted.agent_learns,
        kept=kept,
    )
    if one.asker and one.admitted.asker_learns and not kept:
        yield Item(row=row, agent=one.asker, source="refusal", learning=taught.refusal)
