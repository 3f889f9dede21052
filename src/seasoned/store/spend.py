"""Model tokens by tenant, agent, model and UTC day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from seasoned.store.queries import Reader, queries

_SQL = queries("spend")


@dataclass(frozen=True, slots=True)
class Spend:
    tenant: str
    agent: str
    model: str
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int = 0


async def add(writer: Reader, spent: Sequence[Spend]) -> None:
    if spent:
        await writer.execute(_SQL["add"], spent)


async def today(reader: Reader, tenants: Sequence[str]) -> list[int]:
    tokens = {row["tenant"]: row["tokens"] for row in await reader.fetch(_SQL["today"], tenants)}
    return [tokens.get(tenant, 0) for tenant in tenants]


async def report(reader: Reader, tenant: str | None, first: date, last: date) -> list[Spend]:
    """From the first to the last UTC day, under each agent's current name, the most first."""
    return [Spend(*row) for row in await reader.fetch(_SQL["report"], tenant, first, last)]
