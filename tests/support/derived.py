"""Checks that the tables derived from an agent's record hold what the record gives afresh."""

from dataclasses import replace

from pydantic import TypeAdapter

from seasoned.domain.kind import WorkItem
from seasoned.domain.rebuilding import derive, withdrawn_places
from seasoned.domain.words import digest
from seasoned.store import record
from seasoned.store.experiences import read_kind, read_lesson

_read_item = TypeAdapter(WorkItem).validate_json


def comparable(held, entries):
    """Kinds or lessons by id. A forget takes texts out, and refills fewer than the record could."""
    if not any(getattr(entry, "forgotten", False) for entry in entries):
        return held
    blank = {"cases": [], "wordings": [], "tools": (), "revision": 0, "reworded": False}
    blank |= {"steps": (), "steps_worked": False, "steps_of": None}
    return {
        id: replace(one, **{name: value for name, value in blank.items() if hasattr(one, name)})
        for id, one in held.items()
    }


async def checked_experience(pool, agent_id):
    """The agent's experience, with its kinds and lessons as they are stored."""

    async def rows(columns, table, rest=""):
        query = f"SELECT {columns} FROM {table} WHERE agent_id = $1 {rest}"
        return [tuple(row) for row in await pool.fetch(query, agent_id)]

    entries = await record.whole(pool, agent_id)
    fresh = derive(entries)
    kinds = {id: read_kind(state) for id, state in await rows("id, state", "kinds")}
    lessons = {id: read_lesson(state) for id, state in await rows("id, state", "lessons")}
    assert comparable(kinds, entries) == comparable(fresh.kinds, entries)
    assert comparable(lessons, entries) == comparable(fresh.lessons, entries)
    items = {key.hex: _read_item(state) for key, state in await rows("key, state", "work_items")}
    assert items == fresh.items
    assert {(key.hex, id) for key, id in await rows("key, id", "lookup_keys")} == {
        (digest(key), one.id) for one in (kinds | lessons).values() for key in one.lookup_keys()
    }
    weekly = await rows(
        "week, kind, version, outcome, pieces", "weekly_outcomes", "AND pieces <> 0"
    )
    assert {row[:4]: row[4] for row in weekly} == +fresh.weekly
    flags = await rows("withdrawn", "record", "ORDER BY seq")
    assert {place for place, (flag,) in enumerate(flags) if flag} == withdrawn_places(entries)
    totals = await pool.fetch(
        "SELECT entries, live_kinds, live_lessons FROM agents WHERE id = $1", agent_id
    )
    assert list(map(tuple, totals)) in ([], [(fresh.entries, fresh.live_kinds, fresh.live_lessons)])
    fresh.kinds |= kinds
    fresh.lessons |= lessons
    return fresh
