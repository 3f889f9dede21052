"""Applies the files in `migrations/`, each once and in order."""

from hashlib import sha256
from importlib.resources import files

import asyncpg

from seasoned.domain.errors import SeasonedError
from seasoned.store.queries import SLOW_TIMEOUT, Pool, Reader
from seasoned.store.upgrade.tables import convert_old_tables


async def pending(reader: Reader) -> dict[str, str]:
    """The name and text of each migration that this database lacks."""
    applied = {}
    if await reader.fetchval("SELECT to_regclass('migrations') IS NOT NULL"):
        rows = await reader.fetch("SELECT name, checksum FROM migrations")
        applied = {row["name"]: row["checksum"] for row in rows}
    found = files("seasoned.store").joinpath("migrations").iterdir()
    shipped = {one.name: one.read_text("utf-8") for one in found if one.name.endswith(".sql")}
    for name in applied.keys() & shipped.keys():
        if applied[name] != _checksum(shipped[name]):
            raise SeasonedError(f"migration {name} differs from the one that this database ran")
    return {name: shipped[name] for name in sorted(shipped.keys() - applied.keys())}


async def migrate(pool: Pool) -> list[str]:
    """Returns the migrations that it applied. Of processes that start at once, one does."""
    if not await pending(pool):
        return []
    try:
        async with pool.acquire() as connection, connection.transaction():
            lock = "SELECT pg_advisory_xact_lock(hashtext('seasoned.migrations'))"
            await connection.execute(lock, timeout=SLOW_TIMEOUT)
            await connection.execute(
                "CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY,"
                " checksum text NOT NULL, at timestamptz NOT NULL DEFAULT now())"
            )
            missing = await pending(connection)
            for name, text in missing.items():
                await connection.execute(text, timeout=SLOW_TIMEOUT)
                await connection.execute(
                    "INSERT INTO migrations VALUES ($1, $2)", name, _checksum(text)
                )
            await convert_old_tables(connection)
    except asyncpg.PostgresError as error:
        raise SeasonedError(f"cannot migrate the database: {error}") from error
    return list(missing)


def _checksum(text: str) -> str:
    return sha256(text.encode()).hexdigest()
