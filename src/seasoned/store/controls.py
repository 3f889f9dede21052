"""What the owner has ordered: pauses, redactions and erasures, and the audit trail of them."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from seasoned.store.database import SLOW_TIMEOUT, Connection, Reader, queries

_SQL = queries("controls")


async def pause(writer: Reader, tenant: str, agent: str | None) -> None:
    await writer.execute(_SQL["pause"], tenant, agent or "")


async def resume(writer: Reader, tenant: str, names: Sequence[str] | None) -> int:
    """Returns how many pauses it lifted."""
    return len(await writer.fetch(_SQL["resume"], tenant, names))


async def pauses(reader: Reader, tenant: str | None = None) -> list[tuple[str, str | None]]:
    """Each tenant with a paused agent's current name, or with None if all are paused."""
    return [(row["tenant"], row["agent"]) for row in await reader.fetch(_SQL["pauses"], tenant)]


async def redactions(reader: Reader) -> dict[int, tuple[str | None, str]]:
    """By its number, each redaction's tenant (None for all) and its fingerprint as JSON."""
    rows = await reader.fetch(_SQL["redactions"])
    return {row["id"]: (row["tenant"], row["fingerprint"]) for row in rows}


async def add_redaction(connection: Connection, fingerprint: object, tenant: str | None) -> None:
    await connection.execute(_SQL["add_redaction"], fingerprint, tenant)


async def deferred_payloads(reader: Reader, tenant: str | None) -> AsyncIterator[str]:
    last = UUID(int=0)
    while rows := await reader.fetch(_SQL["deferred_after"], last, tenant):
        for row in rows:
            yield row["payload"]
        last = rows[-1]["key"]


async def rewrite_deferred(writer: Reader, key: str, payload: str) -> None:
    await writer.execute(_SQL["rewrite_deferred"], key, payload)


async def order_erasure(writer: Reader, tenant: str) -> None:
    """From now on, nothing that the tenant has published so far is filed."""
    await writer.execute(_SQL["order_erasure"], tenant)


async def erase(connection: Connection, tenant: str) -> dict[str, int]:
    """Returns how many agents, episodes and events the tenant had."""
    await connection.execute(_SQL["lock_tenant"], tenant, timeout=SLOW_TIMEOUT)
    (row,) = await connection.fetch(_SQL["erase"], tenant, timeout=SLOW_TIMEOUT)
    await connection.execute(_SQL["drop_counts"], tenant)
    return dict(row)


async def audit(writer: Reader, action: str, by: str, detail: Mapping[str, object]) -> None:
    await writer.execute(_SQL["audit"], action, by, detail)


async def audited(reader: Reader, limit: int) -> list[dict[str, Any]]:
    return [dict(row) for row in await reader.fetch(_SQL["audited"], limit)]
