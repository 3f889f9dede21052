"""Waiting for a turn, without letting one agent's queue fill the whole worker."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary, WeakValueDictionary

_PATIENCE = 10


class Busy(Exception):
    """The turn is long in coming, and other events need the room."""


class Locks:
    """A lock for each name, kept for as long as anyone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, name: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(name, asyncio.Lock())


class Queues:
    """While the worker has room, an event waits in memory. Without, a slow queue gives way."""

    def __init__(self, crowded: Callable[[], bool]) -> None:
        self._crowded = crowded
        self._congested: WeakKeyDictionary[asyncio.Lock | asyncio.Semaphore, float]
        self._congested = WeakKeyDictionary()

    @asynccontextmanager
    async def turn(
        self, queue: asyncio.Lock | asyncio.Semaphore, *, may_give_way: bool
    ) -> AsyncIterator[None]:
        if may_give_way and queue.locked():
            await self._wait_or_give_way(queue)
        else:
            await queue.acquire()
        try:
            yield
        finally:
            queue.release()

    async def _wait_or_give_way(self, queue: asyncio.Lock | asyncio.Semaphore) -> None:
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def reconsider() -> None:
            nonlocal timer
            if self._crowded():
                self._congested[queue] = time.monotonic() + _PATIENCE
            if self._is_congested(queue):
                limit.reschedule(loop.time())
            else:
                timer = loop.call_later(1, reconsider)

        if self._is_congested(queue):
            raise Busy
        timer = loop.call_later(_PATIENCE, reconsider)
        try:
            async with asyncio.timeout(None) as limit:
                await queue.acquire()
        except TimeoutError:
            raise Busy from None
        finally:
            timer.cancel()

    def _is_congested(self, queue: asyncio.Lock | asyncio.Semaphore) -> bool:
        return time.monotonic() < self._congested.get(queue, 0)
