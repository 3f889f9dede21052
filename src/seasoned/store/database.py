"""The database: its salted hash, its transactions, and which of its errors are outages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import blake2b

import asyncpg

from seasoned.domain.errors import SeasonedError
from seasoned.settings import Settings
from seasoned.store import migrating
from seasoned.store.pool import open_pool
from seasoned.store.queries import SLOW_TIMEOUT, Connection, Pool, Reader, queries

__all__ = [
    "SLOW_TIMEOUT",
    "Connection",
    "Database",
    "Pool",
    "Reader",
    "is_outage",
    "open_database",
    "open_pool",
    "queries",
]

_WRITING = 0x5EA50
_WRITERS = """
SELECT array_agg(virtualtransaction) FROM pg_locks
WHERE locktype = 'advisory' AND classid = 0 AND objid::bigint = $1 AND objsubid = 1
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND ($2::text[] IS NULL OR virtualtransaction = ANY($2))
"""

# SQLSTATE classes and codes that no single event causes.
_OUTAGES = (
    "08",  # connection lost
    "25006",  # a read-only node
    "25P03",  # idle in a transaction for too long
    "25P04",  # transaction timeout
    "26",  # a pooler lost the prepared statement
    "28",  # login refused
    "3D",  # no such database
    "3F",  # no such schema
    "40",  # deadlock, serialization failure
    "42501",  # a missing right
    "42703",  # a missing column
    "42P01",  # a missing table
    "42P05",  # a pooler mixed up prepared statements
    "53",  # out of disk, memory or connections
    "55",  # lock timeout, object in use
    "57",  # shutdown, statement timeout
    "58",  # I/O error
    "F0",  # a broken configuration file
    "XX",  # corruption; also how some poolers report that they have no server
)


def is_outage(error: BaseException) -> bool:
    """Whether the same statement may succeed later, as opposed to being at fault itself."""
    if isinstance(error, asyncpg.PostgresError):
        # A migration that changes a table also invalidates the statements prepared before it.
        stale = isinstance(error, asyncpg.InvalidCachedStatementError)
        return stale or (error.sqlstate or "08").startswith(_OUTAGES)
    if isinstance(error, OSError):  # A failed check of a certificate is also a ValueError.
        return True
    driver = isinstance(error, asyncpg.InterfaceError | asyncpg.InternalClientError)
    return driver and not isinstance(error, ValueError)


class Database:
    def __init__(self, pool: Pool, salt: bytes) -> None:
        self.pool = pool
        self.salt = salt

    def hash(self, *parts: str) -> str:
        return blake2b("\0".join(parts).encode(), key=self.salt, digest_size=16).hexdigest()

    def event_key(self, tenant: str, type: str, id: str) -> str:
        return self.hash("event", tenant, type, id)

    def ticket_key(self, tenant: str, ticket: str) -> str:
        return self.hash("ticket", tenant, ticket)

    def subject_key(self, tenant: str, subject: str) -> str:
        return self.hash("subject", tenant, subject.strip().casefold())

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        """A write. Its shared lock holds up nothing, and only lets `earlier_writes` see it."""
        async with self.pool.acquire() as connection, connection.transaction():
            await connection.execute("SELECT pg_advisory_xact_lock_shared($1)", _WRITING)
            yield connection

    async def earlier_writes(self) -> None:
        """Wait for the writes under way to end. Every later one sees what is committed now."""
        under_way = None
        while under_way := await self.pool.fetchval(_WRITERS, _WRITING, under_way):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


@asynccontextmanager
async def open_database(settings: Settings, *, migrate: bool = True) -> AsyncIterator[Database]:
    """Connect, and bring the schema up to date. Without `migrate`, refuse one that is behind."""
    async with open_pool(settings) as pool:
        if migrate:
            await migrating.migrate(pool)
        elif await migrating.pending(pool):
            raise SeasonedError(
                "the database is not set up for this version of Seasoned; run `seasoned migrate`"
            )
        yield Database(pool, await pool.fetchval("SELECT salt FROM installation"))
