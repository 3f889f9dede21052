"""Holding a tenant's or an agent's events back, and letting them go. Each returns all pauses."""

from seasoned.learning.context import Context
from seasoned.store import agents, controls

Pauses = list[tuple[str, str | None]]


async def pause(context: Context, tenant: str, agent: str | None, by: str) -> Pauses:
    async with context.database.transaction() as connection:
        name = (await agents.find(connection, tenant, agent)).name if agent else None
        await controls.pause(connection, tenant, name)
        await controls.audit(connection, "pause", by, {"tenant": tenant, "agent": name})
        return await controls.pauses(connection)


async def resume(context: Context, tenant: str, agent: str | None, by: str) -> Pauses:
    async with context.database.transaction() as connection:
        names = (await agents.find(connection, tenant, agent)).names if agent else None
        if await controls.resume(connection, tenant, names):
            await controls.audit(connection, "resume", by, {"tenant": tenant, "agent": agent})
        return await controls.pauses(connection)
