"""Retries deferred events. A queue is one agent's events for one model, and drains by itself."""

import asyncio
from time import monotonic

import structlog

from seasoned.context import Context
from seasoned.ingest.judges import Judges
from seasoned.ingest.limiter import Limiter, Limiters
from seasoned.ingest.pipeline import Pipeline
from seasoned.store import events
from seasoned.store.leases import Lease

_log = structlog.get_logger()
_LOOK_EVERY = 1
_QUEUES_A_MODEL = 32
_BYTES_A_MODEL = 16 * 1024 * 1024
_TURN_SECONDS = 20

_InFlight = dict[asyncio.Task[bool], tuple[str, int]]  # to the event's key and size


class Drainer:
    def __init__(self, context: Context, judges: Judges, pipeline: Pipeline) -> None:
        self._database = context.database
        self._events_a_model = 3 * context.settings.judge_concurrency
        self._judges = judges
        self._pipeline = pipeline
        self._draining: set[str] = set()
        self._queues_of = Limiters(_QUEUES_A_MODEL)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                try:
                    for queue, model, reason in await events.due_queues(self._database.pool):
                        if queue not in self._draining and not self._breaker_open(queue, model):
                            self._draining.add(queue)
                            tasks.create_task(self._drain(queue, model, reason))
                except Exception as error:
                    _log.warning("drain_interrupted", error=type(error).__name__)
                await asyncio.sleep(_LOOK_EVERY)

    def _breaker_open(self, queue: str, model: str | None) -> bool:
        return model is not None and self._judges.model(model).breaker.remaining(queue) > 0

    async def _drain(self, queue: str, model: str | None, reason: str | None) -> None:
        window = self._events_a_model if reason == "model_busy" else 1
        lease, queues = Lease(self._database, "queue", queue), self._queues_of[model]
        try:
            async with queues.turn():
                if await lease.take():
                    async with lease.held(), asyncio.TaskGroup() as tasks:
                        await self._feed(tasks, queue, model, queues, window)
        except Exception as error:
            _log.warning("drain_interrupted", error=type(error).__name__)
        finally:
            self._draining.remove(queue)

    async def _feed(
        self, tasks: asyncio.TaskGroup, queue: str, model: str | None, queues: Limiter, window: int
    ) -> None:
        """`window` events find out whether the way is clear, and more follow for as long as it is.

        Each is replaced as it ends, so a call that hangs holds up only its own event.
        """
        flying: _InFlight = {}
        ends = monotonic() + _TURN_SECONDS
        while (window or flying) and not (queues.contended and monotonic() > ends):
            window = min(window, max(2, self._events_a_model // queues.taken))
            room = _BYTES_A_MODEL // queues.taken - sum(size for _, size in flying.values())
            wants_more = window and room > 0 and len(flying) <= window * 2 // 3
            if wants_more and not self._breaker_open(queue, model):
                await self._top_up(tasks, flying, queue, window - len(flying), room)
            if not flying:
                return
            done, _ = await asyncio.wait(
                flying, timeout=_LOOK_EVERY, return_when=asyncio.FIRST_COMPLETED
            )
            if not done:
                window = 2 * window + 1
            for task in done:
                del flying[task]
                window = window + 7 if task.result() else window // 2

    async def _top_up(
        self, tasks: asyncio.TaskGroup, flying: _InFlight, queue: str, count: int, room: int
    ) -> None:
        taken = [key for key, _ in flying.values()]
        for key, payload, timeouts in await events.due(self._database.pool, queue, count, taken):
            flying[tasks.create_task(self._pipeline.retry(payload, timeouts))] = key, len(payload)
            if (room := room - len(payload)) <= 0:
                return
