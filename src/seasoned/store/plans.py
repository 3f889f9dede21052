"""A replay's plan: the new verdicts, saved until someone applies them."""

from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from secrets import token_hex
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import TypeAdapter

from seasoned.domain.errors import NotFound
from seasoned.domain.fields import Source
from seasoned.domain.learning import Learning
from seasoned.domain.privacy import Mask, masked_learning
from seasoned.store.database import SLOW_TIMEOUT, Reader, queries
from seasoned.store.events import EventRow

_SQL = queries("plans")

PlanState = Literal["judging", "ready", "applied"]
Ends = list[tuple[str, int, int]]
"""Each topic and partition, with the offset where the replay stops."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    """What one event now teaches one agent. Its JSON is a storage format.

    Once a changed decision is applied, an `overturn` item stands for the refusals that it replaces.
    """

    row: EventRow
    agent: str
    source: Source | Literal["overturn"]
    learning: Learning | None = None  # with none, the event no longer teaches this agent anything
    teaches: bool = True  # if not, only the event's state is new
    kept: str | None = None  # why the old verdict stays, though a new one was paid for

    def masked(self, mask: Mask) -> Self:
        return replace(self, learning=self.learning and masked_learning(self.learning, mask))


_read_item = TypeAdapter(Item).validate_json


async def open_plan(writer: Reader, options: Mapping[str, Any], ends: Ends) -> tuple[str, Ends]:
    """The unfinished plan with these options and its own ends, or else a new one."""
    await writer.execute(_SQL["expire"], timeout=SLOW_TIMEOUT)
    if row := await writer.fetchrow(_SQL["unfinished"], options):
        return row["id"], [(topic, partition, end) for topic, partition, end in row["ends"]]
    id = token_hex(6)
    await writer.execute(_SQL["create"], id, options, ends)
    return id, ends


async def state(reader: Reader, plan: str) -> tuple[PlanState, bool]:
    """The plan's state, and whether it was made to undo blame."""
    row = await reader.fetchrow(_SQL["state"], plan)
    if row is None:
        raise NotFound(f"there is no plan {plan!r}")
    return row["state"], row["undo_blame"]


async def set_state(writer: Reader, plan: str, state: PlanState) -> None:
    await writer.execute(_SQL["set_state"], plan, state)


async def add(writer: Reader, plan: str, items: Sequence[Item]) -> None:
    await writer.execute(_SQL["add"], plan, items)


async def keys(reader: Reader, plan: str) -> set[str]:
    return {key.hex for (key,) in await reader.fetch(_SQL["keys"], plan, timeout=SLOW_TIMEOUT)}


async def count(reader: Reader, plan: str) -> tuple[int, Counter[str]]:
    """How many events a plan files anew, and how many keep their old verdict, by the reason."""
    rows = await reader.fetch(_SQL["count"], plan, timeout=SLOW_TIMEOUT)
    kept = Counter({row["kept"]: row["events"] for row in rows})
    return kept.pop(None, 0), kept


async def agents(reader: Reader, plan: str, *, overturns: bool = False) -> list[tuple[str, str]]:
    rows = await reader.fetch(_SQL["agents"], plan, overturns, timeout=SLOW_TIMEOUT)
    return [(row["tenant"], row["agent"]) for row in rows]


async def of_agent(
    reader: Reader, plan: str, tenant: str, agent: str, *, take: bool, overturns: bool = False
) -> list[Item]:
    """In the order of planning. Items that are taken leave the plan, so none is applied twice."""
    query = _SQL["take" if take else "of_agent"]
    rows = await reader.fetch(query, plan, tenant, agent, overturns, timeout=SLOW_TIMEOUT)
    return [_read_item(item) for _, item in sorted(map(tuple, rows))]


async def every_item(reader: Reader) -> AsyncIterator[tuple[str, Item]]:
    last: Sequence[object] = "", UUID(int=0), ""
    while rows := await reader.fetch(_SQL["after"], *last):
        for row in rows:
            yield row["plan"], _read_item(row["item"])
        last = tuple(rows[-1])[:3]


async def rewrite(writer: Reader, plan: str, item: Item) -> None:
    await writer.execute(_SQL["rewrite"], plan, item.row.key, item.source, item)


async def came_by_kafka(
    reader: Reader,
    since: datetime | None,
    until: datetime | None,
    tenant: str | None,
    agent: str | None,
) -> int:
    query = _SQL["came_by_kafka"]
    return int(await reader.fetchval(query, since, until, tenant, agent, timeout=SLOW_TIMEOUT))
