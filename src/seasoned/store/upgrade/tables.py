"""Converts what the migrations leave of an older database, in their transaction."""

import asyncio
import json
from collections import defaultdict
from uuid import UUID

from pydantic import TypeAdapter

from seasoned.domain.rebuilding import derive
from seasoned.domain.record import Entry
from seasoned.store import agents
from seasoned.store.queries import SLOW_TIMEOUT, Connection, queries
from seasoned.store.rebuilding import rebuild
from seasoned.store.upgrade.old_record import Filing, OldEntry, first_lesson_id
from seasoned.store.upgrade.translation import translate
from seasoned.store.upgrade.waiting import OldItem, deferred_event, plan_items

_SQL = queries("upgrade")
_read_entry = TypeAdapter[OldEntry](OldEntry).validate_json
_read_item = TypeAdapter(OldItem).validate_json


async def convert_old_tables(connection: Connection) -> None:
    if not await connection.fetchval("SELECT to_regclass('old_record') IS NOT NULL"):
        return
    await connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    for agent in await agents.every(connection):
        if locked := await agents.lock_id(connection, agent.id):
            entries = await _convert_record(connection, locked)
            await _convert_plans(connection, agent.tenant, agent.names, entries)
    for tenant, name in await connection.fetch(_SQL["only_planned"], timeout=SLOW_TIMEOUT):
        await _convert_plans(connection, tenant, (name,), [])
    await _convert_deferred(connection)
    await connection.execute(_SQL["finish"], timeout=SLOW_TIMEOUT)


async def _convert_record(connection: Connection, agent: agents.Locked) -> list[Entry]:
    rows = await connection.fetch(_SQL["record"], agent.id, timeout=SLOW_TIMEOUT)
    old = [_read_entry(row["entry"]) for row in rows]
    events = [
        (one.event, row) for one, row in zip(old, rows, strict=True) if isinstance(one, Filing)
    ]
    origins = {key: (row["ticket"] and row["ticket"].hex, row["topic"]) for key, row in events}
    forgotten = {key for key, row in events if row["forgotten"]}
    words = {
        lesson_id or first_lesson_id(episode): text
        for lesson_id, episode, text in await connection.fetch(_SQL["words"], agent.id)
    }
    entries = await asyncio.to_thread(translate, old, words, origins, forgotten)
    await rebuild(connection, agent, lambda _: derive([], entries))
    return entries


async def _convert_plans(
    connection: Connection, tenant: str, names: tuple[str, ...], record: list[Entry]
) -> None:
    plans = defaultdict(list)
    taken = await connection.fetch(_SQL["take_items"], tenant, names, timeout=SLOW_TIMEOUT)
    for plan, undo_blame, item in taken:
        plans[plan, bool(undo_blame)].append(_read_item(item))
    for (plan, undo_blame), old in plans.items():
        items = list(plan_items(old, record, undo_blame=undo_blame))
        await connection.execute(queries("plans")["add"], plan, items, timeout=SLOW_TIMEOUT)


async def _convert_deferred(connection: Connection) -> None:
    last = UUID(int=0)
    while rows := await connection.fetch(_SQL["deferred"], last, timeout=SLOW_TIMEOUT):
        new = []
        for last, payload in rows:
            event = deferred_event(json.loads(payload))
            row = event["row"]
            awaits = row.get("run") or row.get("ticket") if row["type"] == "feedback" else None
            new.append((last, json.dumps(event, ensure_ascii=False), awaits, row["subject"]))
        await connection.executemany(_SQL["redefer"], new, timeout=SLOW_TIMEOUT)
