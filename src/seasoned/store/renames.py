"""Experience follows an agent that the roster renames."""

import asyncio
from collections.abc import Mapping

import structlog

from seasoned.domain.errors import Conflict
from seasoned.domain.rebuilding import lacking
from seasoned.domain.roster import Roster
from seasoned.store import agents, controls, record
from seasoned.store.database import Database
from seasoned.store.queries import Connection
from seasoned.store.rebuilding import rebuild

_log = structlog.get_logger()


def _next_rename(roster: Roster, reserved: Mapping[str, str]) -> tuple[str, str] | None:
    """A former name that Postgres does not know of yet, with the name that it stands for."""
    for declared, agent in roster.agents.items():
        name = reserved.get(declared, declared)
        for former in agent.formerly:
            holder = reserved.get(former, former)
            if holder != name and holder not in agent.formerly:
                raise Conflict(
                    f"agents.{declared}.formerly: {former!r} is reserved for the agent {holder!r}"
                )
            if holder != name:
                return holder, name
    return None


async def follow_renames(database: Database, roster: Roster) -> None:
    """Record the roster's renames, all or none. Then join the agents that now share a name."""
    reserved = await agents.former_names(database.pool)
    for name in sorted(reserved.keys() & roster.agents.keys()):
        _log.warning("former_name_declared", name=name, stands_for=reserved[name])
    if _next_rename(roster, reserved):
        async with database.transaction() as connection:
            await agents.lock_names(connection)
            while rename := _next_rename(roster, await agents.former_names(connection)):
                former, name = rename
                joined = await agents.rename(connection, former, name)
                detail = {"former": former, "name": name, "tenants_joined": joined}
                await controls.audit(connection, "rename", "roster", detail)
                _log.info("agent_renamed", former=former, name=name)
        await database.earlier_writes()  # One of them may have made an agent of a former name.
    for tenant, id, name in await agents.under_former_names(database.pool):
        async with database.transaction() as connection:
            await _join(connection, tenant, id, name)


async def _join(connection: Connection, tenant: str, former_id: int, name: str) -> None:
    agent = (await agents.lock(connection, [(tenant, name)], create=True))[tenant, name]
    if not await agents.lock_id(connection, former_id):  # Another process has done it.
        return
    rows = [await record.rows(connection, id) for id in (agent.id, former_id)]
    own, former = [await asyncio.to_thread(record.parsed, some) for some in rows]
    # Where one had imported the other's experience, the earlier copy stays.
    (_, first), (later_id, later) = sorted(
        [(agent.id, own), (former_id, former)], key=lambda one: min(one[1], default=0)
    )
    new = set(map(id, await asyncio.to_thread(lacking, first.values(), later.values())))
    await record.drop(connection, later_id, [n for n, one in later.items() if id(one) not in new])
    await agents.absorb(connection, former_id, agent.id)
    await rebuild(connection, agent)
