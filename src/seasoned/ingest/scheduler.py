"""When an event is masked, and when it is judged: side by side, alone, or one after another."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from time import monotonic
from typing import TypeVar

from cachetools import LRUCache

from seasoned.domain.admission import named_kind
from seasoned.domain.events import Reply
from seasoned.domain.words import normal_kind
from seasoned.ingest.judges import Model
from seasoned.ingest.limiter import Busy, Limiter, Limiters, WaitingRoom
from seasoned.ingest.values import Identified
from seasoned.store.database import Database
from seasoned.store.leases import Lease

_T = TypeVar("_T")

_KINDS_REMEMBERED = 50_000
_SMALL_EVENT_BYTES = 1024


class Scheduler:
    """With a `database`, an event that is judged alone is alone among all the workers."""

    def __init__(self, database: Database | None) -> None:
        self.room = WaitingRoom()
        self._database = database
        self._alone = Limiters()
        self._in_a_thread = Limiters()
        self._established = LRUCache[int, bool](_KINDS_REMEMBERED)  # kinds that are not new

    def wait(
        self, limiter: Limiter, one: Identified, *, may_defer: bool = True
    ) -> AbstractAsyncContextManager[None]:
        """Only an event that Kafka is waiting for may be deferred to make room."""
        room = self.room if one.received.from_kafka else None
        queue = one.event.tenant, one.agent
        return limiter.turn(one.received.size, queue, room, may_defer=may_defer)

    async def compute(self, work: Callable[[], _T], one: Identified) -> _T:
        """Run work that grows with the event's size, off the loop: one thread for each agent."""
        if one.received.size <= _SMALL_EVENT_BYTES:
            return work()
        own = self._in_a_thread[one.event.tenant, one.agent]
        async with self.wait(own, one, may_defer=False):
            return await asyncio.to_thread(work)

    @asynccontextmanager
    async def in_order(
        self, one: Identified, model: Model, kind_is_new: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[None]:
        """A person's replies are judged one after another, each knowing those before it.

        The first event of a kind is judged alone, so that the others can agree with it.
        """
        event = one.event
        is_reply = isinstance(event, Reply)
        kind = "" if is_reply else normal_kind(named_kind(event) or "")
        name = "person" if is_reply else "kind", event.tenant, one.agent, kind

        async def goes_alone() -> bool:
            if is_reply or (hash(name) not in self._established and await kind_is_new()):
                return True
            self._established[hash(name)] = True
            return False

        if is_reply or (kind and hash(name) not in self._established):
            async with AsyncExitStack() as held:
                await held.enter_async_context(self.wait(self._alone[name], one))
                alone = await goes_alone()
                if alone and self._database:
                    model.breaker.check(one.queue)
                    lease = Lease(self._database, *name)
                    await self._take(lease, one)
                    await held.enter_async_context(lease.held())
                    alone = await goes_alone()
                if alone:
                    yield
                    return
        yield

    async def _take(self, lease: Lease, one: Identified) -> None:
        began = monotonic()
        while not await lease.take():
            waited = monotonic() - began
            if one.received.from_kafka and self.room.full and waited > 1:
                raise Busy
            await asyncio.sleep(min(1, 0.1 + waited / 10))
