"""Work that one process at a time should do. A lease runs out soon after its holder dies."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

from seasoned.store.database import Database, queries

_SQL = queries("leases")
_RENEW_EVERY = 4


class Lease:
    def __init__(self, database: Database, *name: str) -> None:
        self._pool = database.pool
        self._row = database.hash("lease", *name), uuid4()

    async def take(self) -> bool:
        """Take the lease if it is free, or renew it."""
        return bool(await self._pool.fetchval(_SQL["take"], *self._row))

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """Keep a lease that was taken, and give it back at the end."""
        renewing = asyncio.create_task(self._renew())
        try:
            yield
        finally:
            renewing.cancel()
            with suppress(Exception):  # It runs out by itself.
                await asyncio.wait_for(self._pool.execute(_SQL["give_back"], *self._row), 2)

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(_RENEW_EVERY)
            with suppress(Exception):  # The holder meets the same outage in its own work.
                await self.take()
