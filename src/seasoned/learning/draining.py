"""Retries deferred events. A lane is one agent's events for one model, and drains by itself."""

import asyncio

import structlog

from seasoned.learning.context import Context
from seasoned.learning.judging import Judges
from seasoned.learning.learner import Learner
from seasoned.learning.preparing import Job
from seasoned.store import events
from seasoned.store.leases import Lease

_log = structlog.get_logger()
_LOOK_EVERY = 1
_LANES_A_MODEL = 32
_PAGES_A_TURN = 20


class Drainer:
    def __init__(self, context: Context, judges: Judges, learner: Learner) -> None:
        self._database = context.database
        self._largest_page = 4 * context.settings.judge_concurrency
        self._judges = judges
        self._learner = learner
        self._draining: dict[str, str | None] = {}  # lane to model

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                try:
                    for lane, model in await events.due_lanes(self._database.pool):
                        if lane not in self._draining and self._has_room(model):
                            self._draining[lane] = model
                            tasks.create_task(self._drain(lane))
                except Exception as error:
                    _log.warning("drain_interrupted", error=type(error).__name__)
                await asyncio.sleep(_LOOK_EVERY)

    def _has_room(self, model: str | None) -> bool:
        busy = sum(other == model for other in self._draining.values())
        return busy < _LANES_A_MODEL and not (model and self._judges.line(model).resting)

    async def _drain(self, lane: str) -> None:
        try:
            lease = Lease(self._database, "lane", lane)
            if await lease.take():
                async with lease.held():
                    await self._retry_pages(lane)
        except Exception as error:
            _log.warning("drain_interrupted", error=type(error).__name__)
        finally:
            del self._draining[lane]

    async def _retry_pages(self, lane: str) -> None:
        """One event finds out whether the way is clear; pages grow for as long as it is."""
        size = 1
        for _ in range(_PAGES_A_TURN):
            page = await events.due(self._database.pool, lane, size)
            async with asyncio.TaskGroup() as tasks:
                done = [tasks.create_task(self._learner.retry(Job.read(one))) for one in page]
            if not any(task.result() for task in done):
                return
            size = min(size * 8, self._largest_page)
