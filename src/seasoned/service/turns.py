"""Shares one replica among tenants: each has its own queue, so a backlog delays only its owner."""

import asyncio
import types
from collections.abc import Awaitable, Callable, Generator, MutableMapping
from dataclasses import dataclass, field
from time import monotonic, process_time, thread_time
from typing import Any, Literal, NamedTuple, TypeVar

from cachetools import TTLCache

from seasoned.domain.errors import SeasonedError

T = TypeVar("T")
Work = Literal["recalls", "reads"]

MAX_WAIT_SECONDS = 2  # The client's default timeout.
MAX_WAITING = 1000

_ACTIVE_SECONDS = 60
_USUAL_COST_SECONDS = 0.02
_CREDIT_SECONDS = 2  # A tenant that has been idle may use its share of this long at once.
_MAX_COST_SECONDS = 0.1  # One slow request, such as an agent's first, must not starve the next.
_SMOOTHING = 0.1


class Busy(SeasonedError):
    """The tenant has more requests waiting than can be answered in time."""


class _Limit(NamedTuple):
    at_once: int
    longest_turn: float  # A request that takes more seconds goes on, but lets the next one start.


@dataclass(slots=True)
class _Queue:
    slots: asyncio.Semaphore
    front: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    next_start: float = 0
    cost: float = 0  # Recent requests' mean seconds of work.
    duration: float = 0  # Their mean seconds from start to end.


class Turns:
    """Runs a few recalls and a few reads of each tenant at a time, in the order of arrival."""

    def __init__(self, *, remote_embedder: bool) -> None:
        # A local embedder takes one query at a time, so more recalls would only queue before it.
        self._limits: dict[Work, _Limit] = {
            "recalls": _Limit(at_once=32 if remote_embedder else 2, longest_turn=0.5),
            "reads": _Limit(at_once=2, longest_turn=5),
        }
        self._tenants: MutableMapping[str, dict[Work, _Queue]] = TTLCache(10_000, _ACTIVE_SECONDS)

    async def take(self, tenant: str, kind: Work, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work` in the tenant's turn. Raises `Busy` at once if that is too far off."""
        queues = self._tenants[tenant] = self._tenants.get(tenant, {})
        at_once, longest_turn = self._limits[kind]
        queue = queues.setdefault(kind, _Queue(asyncio.Semaphore(at_once)))
        pace = max(self._spacing(queue.cost), queue.duration / at_once)
        if queue.waiting >= MAX_WAITING or queue.waiting * pace > MAX_WAIT_SECONDS:
            raise Busy(f"this tenant sends more {kind} than its share; try again in a second")
        advance = await self._wait(queue)
        started, elsewhere, steps = monotonic(), _other_threads_time(), list[float]()
        turn = asyncio.create_task(asyncio.sleep(longest_turn))
        turn.add_done_callback(lambda _: queue.slots.release())
        try:
            return await _timed(work(), steps)
        finally:
            turn.cancel()
            if kind == "recalls":  # A read that waits for Postgres has not caused this work.
                steps.append(_other_threads_time() - elsewhere)
            cost = min(sum(steps), _MAX_COST_SECONDS)
            queue.next_start += self._spacing(cost) - advance
            queue.cost += _SMOOTHING * (cost - queue.cost)
            duration = min(monotonic() - started, longest_turn)
            queue.duration += _SMOOTHING * (duration - queue.duration)

    async def _wait(self, queue: _Queue) -> float:
        """Take a slot, and put off the next start by an estimate, which is returned."""
        queue.waiting += 1
        try:
            async with queue.front:
                if (early := queue.next_start - monotonic()) > 0:
                    await asyncio.sleep(early)
                await queue.slots.acquire()
        finally:
            queue.waiting -= 1
        advance = self._spacing(queue.cost)
        queue.next_start = max(queue.next_start, monotonic() - _CREDIT_SECONDS) + advance
        return advance

    def _spacing(self, cost: float) -> float:
        """Seconds from one start to the next: none for a tenant that is alone.

        Else it gets half of the time, and down to a sixth if its requests are long.
        """
        return 2 * cost + 4 * max(0, cost - _USUAL_COST_SECONDS) if len(self._tenants) > 1 else 0


def _other_threads_time() -> float:
    """CPU seconds spent off the event loop, which is where the local embedder works."""
    return process_time() - thread_time()


@types.coroutine
def _timed(work: Awaitable[T], steps: list[float]) -> Generator[Any, Any, T]:
    """Await `work`, and add to `steps` each stretch for which it holds the event loop."""
    running = work.__await__()
    resume: Callable[[Any], Any] = running.send
    value = None
    while True:
        started = monotonic()
        try:
            awaited = resume(value)
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            steps.append(monotonic() - started)
        try:
            resume, value = running.send, (yield awaited)
        except BaseException as error:
            resume, value = running.throw, error
