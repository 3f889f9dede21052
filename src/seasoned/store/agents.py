"""Agents' permanent ids, their names, and their locks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from asyncpg import Record

from seasoned.domain.experience import Totals
from seasoned.store.queries import SLOW_TIMEOUT, Connection, Reader, queries

_SQL = queries("agents")

Named = tuple[str, str]
"""A tenant, and an agent's name in it."""


@dataclass(frozen=True, slots=True)
class Identity:
    tenant: str
    names: tuple[str, ...]  # the current one first
    id: int | None  # None until an event names the agent
    version: int = 0
    redactions: int = 0  # the number of the newest, read here to spare a recall a round trip

    @property
    def name(self) -> str:
        return self.names[0]


@dataclass(frozen=True, slots=True)
class Locked:
    """An agent that this transaction alone may write for."""

    id: int
    tenant: str
    name: str
    version: int
    totals: Totals


async def find(reader: Reader, tenant: str, name: str) -> Identity:
    (row,) = await reader.fetch(_SQL["find"], tenant, name)
    names = row["name"], *row["formers"]
    return Identity(tenant, names, row["id"], row["version"] or 0, row["redactions"])


async def every(reader: Reader, tenant: str | None = None) -> list[Identity]:
    return [
        Identity(row["tenant"], (row["name"], *row["formers"]), row["id"], row["version"])
        for row in await reader.fetch(_SQL["every"], tenant)
    ]


async def lock(
    connection: Connection, wanted: Collection[Named], *, create: bool = False
) -> dict[Named, Locked]:
    """Lock agents by any of their names. Call it once a transaction, before other writes."""
    tenants, names = [tenant for tenant, _ in wanted], [name for _, name in wanted]
    if create:
        await connection.execute(_SQL["create"], tenants, names, False)
    return _locked(await connection.fetch(_SQL["lock"], tenants, names, timeout=SLOW_TIMEOUT))


async def create(connection: Connection, tenant: str, name: str) -> int | None:
    await connection.execute(_SQL["create"], [tenant], [name], False)
    return (await find(connection, tenant, name)).id


async def lock_free(connection: Connection, wanted: Collection[Named]) -> dict[Named, Locked]:
    """Lock the agents that no other transaction holds, and create those that are new."""
    tenants, names = [tenant for tenant, _ in wanted], [name for _, name in wanted]
    rows = await connection.fetch(_SQL["lock_free"], tenants, names)
    if len(rows) < len(wanted):
        await connection.execute(_SQL["create"], tenants, names, True)
        rows = await connection.fetch(_SQL["lock_free"], tenants, names)
    return _locked(rows)


def _locked(rows: Sequence[Record]) -> dict[Named, Locked]:
    return {(row["tenant"], row["asked"]): _agent(row) for row in rows}


def _agent(row: Record) -> Locked:
    totals = Totals(row["entries"], row["live_kinds"], row["live_lessons"])
    return Locked(row["id"], row["tenant"], row["name"], row["version"], totals)


async def lock_id(connection: Connection, id: int | None) -> Locked | None:
    row = await connection.fetchrow(_SQL["lock_id"], id, timeout=SLOW_TIMEOUT)
    return _agent(row) if row else None


async def lock_one(
    connection: Connection, tenant: str, name: str, *, create: bool = False
) -> Locked | None:
    return (await lock(connection, [(tenant, name)], create=create)).get((tenant, name))


async def former_names(reader: Reader) -> dict[str, str]:
    return {row["former"]: row["name"] for row in await reader.fetch(_SQL["former_names"])}


async def lock_names(connection: Connection) -> None:
    await connection.execute(_SQL["lock_names"], timeout=SLOW_TIMEOUT)


async def rename(connection: Connection, former: str, name: str) -> int:
    """Returns in how many tenants both names have an agent. Those two are not joined yet."""
    await connection.execute(_SQL["reserve"], former, name)
    return int(await connection.fetchval(_SQL["rename"], former, name, timeout=SLOW_TIMEOUT))


async def under_former_names(reader: Reader) -> list[tuple[str, int, str]]:
    """The tenant and id of each agent that is yet to be joined with the one of its new name."""
    return [tuple(row) for row in await reader.fetch(_SQL["under_former_names"])]


async def absorb(connection: Connection, former_id: int, id: int) -> None:
    await connection.execute(_SQL["absorb"], former_id, id, timeout=SLOW_TIMEOUT)
