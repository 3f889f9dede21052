"""The destination of live and deferred events: Postgres, read and written in batches."""

from functools import partial
from time import monotonic

from seasoned.context import Context
from seasoned.domain.events import Work
from seasoned.domain.teaching import Citation, MaskedEvent
from seasoned.ingest.commit import commit
from seasoned.ingest.duplicates import identify, is_resubmitted
from seasoned.ingest.pipeline import Held
from seasoned.ingest.rereading import read_runs
from seasoned.ingest.shown_lessons import ShownLessons
from seasoned.ingest.values import Ending, Identified, Received, Result
from seasoned.store import events, spend
from seasoned.store.batching import Batcher

_GATHER = 128
_LOOK_AGAIN_AFTER = 5
_WAIT_FOR_WORK = 24 * 3600
_LONGEST_PAUSE = 600


class LiveStore:
    """If `patient`, it waits out an outage of Postgres. Otherwise it passes the error on."""

    def __init__(self, context: Context, *, patient: bool) -> None:
        self._context = context
        pool = context.database.pool
        self._look_up = Batcher(partial(events.look_up, pool), patient=patient, gather=_GATHER)
        self._tokens_today = Batcher(partial(spend.today, pool), patient=patient)
        self._cite = Batcher(ShownLessons(pool).cite, patient=patient)
        self._read_run = Batcher(partial(read_runs, context), patient=patient)
        self._commit = Batcher(partial(commit, context), patient=patient, gather=_GATHER)

    async def identify(self, received: Received) -> Identified | None:
        if received.retried:
            stored = await self._look_up(received.key)
            return Identified(received, stored) if stored.state == "deferred" else None
        one = await identify(self._context.database, received, self._look_up)
        return one if self._is_open(one) else None

    def _is_open(self, one: Identified) -> bool:
        return one.stored.state is None or is_resubmitted(one)

    async def hold(self, one: Identified) -> Ending | None:
        """For a pause, which may have been ordered while the event waited, or for the budget."""
        stale = monotonic() - one.looked_up > _LOOK_AGAIN_AFTER
        if (await self._look_up(one.received.key) if stale else one.stored).paused:
            return Ending("deferred", "paused", wait=_LOOK_AGAIN_AFTER)
        tenant = one.event.tenant
        budget = self._context.roster.daily_tokens(tenant) if one.admitted.model else None
        if budget is not None and await self._tokens_today(tenant) >= budget:
            cause = f"the tenant has used its {budget:,} tokens for today (UTC)"
            return Ending("deferred", "over_budget", cause, _LOOK_AGAIN_AFTER)
        return None

    async def cite(self, one: Identified, masked: MaskedEvent) -> Citation:
        if not one.admitted.agent_learns:
            return Citation()
        return await self._cite((masked, one.stored.agent_id))

    async def run_of(self, event: str) -> Work | None:
        return await self._read_run(event)

    async def without_work(self, one: Identified) -> Ending:
        """The day counts from the first deferral: after downtime, any topic may be read first."""
        waited, coming = 0.0, False
        if one.received.retried:
            pool = self._context.database.pool
            waited, coming = await events.feedback_wait(pool, one.received.row)
        if waited < _WAIT_FOR_WORK or coming:
            return Ending("deferred", "work_not_seen", wait=min(1 + waited / 4, _LONGEST_PAUSE))
        return Ending("skipped", "no_work")

    def pause_before(self, attempt: int, ending: Ending) -> None:
        """The event is deferred, and any worker tries it again."""

    async def file(self, result: Result) -> Result | None:
        free, stored = await self._commit(result)
        if not free:
            raise Held
        return stored
