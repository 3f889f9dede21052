import asyncio
from contextlib import AsyncExitStack

import pytest

from seasoned.domain.errors import SeasonedError
from seasoned.settings import Settings
from seasoned.store.database import open_database, open_pool
from seasoned.store.migrating import migrate, pending


async def test_of_processes_that_start_at_once_one_migrates_and_all_go_on(database_url):
    settings = Settings(database_url=database_url)
    async with AsyncExitStack() as opened:
        pools = [await opened.enter_async_context(open_pool(settings)) for _ in range(6)]
        wanted = list(await pending(pools[0]))
        applied = await asyncio.gather(*map(migrate, pools))
        assert wanted
        assert sorted(applied) == [[]] * 5 + [wanted]
        assert await pools[0].fetchval("SELECT count(*) FROM installation") == 1


async def test_a_migration_that_fails_leaves_nothing_behind_and_can_run_again(database_url):
    async with open_pool(Settings(database_url=database_url)) as pool:
        await pool.execute("CREATE TABLE jobs (ours boolean)")
        with pytest.raises(SeasonedError, match='"jobs" already exists'):
            await migrate(pool)
        assert await pool.fetchval("SELECT to_regclass('agents')") is None
        await pool.execute("DROP TABLE jobs")
        assert await migrate(pool)


async def test_a_newer_database_serves_but_one_that_ran_another_text_is_refused(database_url):
    async with open_database(Settings(database_url=database_url)) as database:
        await database.pool.execute("INSERT INTO migrations VALUES ('9999_later.sql', '')")
        assert await migrate(database.pool) == []
        await database.pool.execute("UPDATE migrations SET checksum = 'other'")
        with pytest.raises(SeasonedError, match="differs from the one that this database ran"):
            await migrate(database.pool)
