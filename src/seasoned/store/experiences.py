"""Runs the domain's code on the part of an agent's experience that it looks at, and saves it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter

from seasoned.domain.counting import item_without_kind
from seasoned.domain.experience import Experience, Loaded, Totals
from seasoned.domain.kind import Kind, WorkItem
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import Entry, WorkGraded
from seasoned.domain.words import digest
from seasoned.store.agents import Locked
from seasoned.store.queries import SLOW_TIMEOUT, Connection, Reader, queries

_SQL = queries("experiences")
_T = TypeVar("_T")
_ROWS_A_STATEMENT = 2500  # Turning many more into JSON would stall the event loop.

_KIND, _LESSON, _ITEM = TypeAdapter(Kind), TypeAdapter(Lesson), TypeAdapter(WorkItem)
read_kind, read_lesson = _KIND.validate_json, _LESSON.validate_json


@dataclass(frozen=True, slots=True)
class Task(Generic[_T]):
    """Work on one agent's experience. It may be run several times, so it changes nothing else.

    `keys` are what it will likely look up: each one that is missing costs a round trip.
    """

    work: Callable[[Experience], _T]
    keys: Iterable[str] = ()


@dataclass(slots=True)
class _Part:
    """What has been read of one agent, as text: each run of a task gets objects of its own."""

    totals: Totals
    wanted: set[str]
    keys: set[str] = field(default_factory=set)
    states: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    lowest: dict[str, int] = field(default_factory=dict)  # how many of each group were asked for
    cut_off: dict[str, set[str]] = field(default_factory=dict)

    def experience(self) -> Experience:
        found: list[Kind | Lesson] = [*map(read_kind, self.states["kind"].values())]
        found += map(read_lesson, self.states["lesson"].values())
        items = {key: _ITEM.validate_json(state) for key, state in self.states["item"].items()}
        return Experience(Loaded(self.totals, self.keys, found, items, self.cut_off))


async def read(reader: Reader, agent_id: int | None, task: Task[_T]) -> _T:
    return (await read_each(reader, {agent_id or 0: task}))[agent_id or 0]


async def read_each(reader: Reader, tasks: Mapping[int, Task[_T]]) -> dict[int, _T]:
    done = await _run(reader, {id: (Totals(), task) for id, task in tasks.items()})
    return {id: result for id, (_, result) in done.items()}


async def change(connection: Connection, agent: Locked, task: Task[_T]) -> _T:
    """Call it once for each time that the agent was locked."""
    return (await change_each(connection, {agent: task}))[agent]


async def change_each(connection: Connection, tasks: Mapping[Locked, Task[_T]]) -> dict[Locked, _T]:
    done = await _run(connection, {agent.id: (agent.totals, task) for agent, task in tasks.items()})
    await _save(connection, _changes({agent: done[agent.id][0] for agent in tasks}))
    return {agent: done[agent.id][1] for agent in tasks}


async def replace(connection: Connection, agent: Locked, experience: Experience) -> None:
    """Store an experience that was derived from the agent's whole record."""
    ids = [*experience.kinds, *experience.lessons]
    await connection.execute(_SQL["clear_derived"], agent.id, ids, timeout=SLOW_TIMEOUT)
    await mark_rebuilt(connection, agent)
    await _save(connection, await asyncio.to_thread(_changes, {agent: experience}), SLOW_TIMEOUT)


async def mark_rebuilt(connection: Connection, agent: Locked) -> None:
    """Have every cache of the agent start again after this transaction's save."""
    await connection.execute(_SQL["mark_rebuilt"], agent.id)


async def _run(
    reader: Reader, tasks: Mapping[int, tuple[Totals, Task[_T]]]
) -> dict[int, tuple[Experience, _T]]:
    parts = {id: _Part(totals, set(task.keys)) for id, (totals, task) in tasks.items()}
    done: dict[int, tuple[Experience, _T]] = {}
    while parts:
        await _load(reader, parts)
        for id, part in list(parts.items()):
            experience = part.experience()
            try:
                done[id] = experience, tasks[id][1].work(experience)
            except Exception:
                if not experience.missed:  # Otherwise it failed for want of what it missed.
                    raise
            part.wanted = experience.missed
            if not part.wanted:
                del parts[id]
    return done


async def _load(reader: Reader, parts: Mapping[int, _Part]) -> None:
    ids, lookups, items = (list[tuple[int, str]]() for _ in range(3))
    for agent_id, part in parts.items():
        part.keys |= part.wanted
        merged = []
        for key in part.wanted:
            sort, _, name = key.partition(":")
            if sort == "item":
                items.append((agent_id, name))
            elif sort == "items-of":
                merged.append(name)
            elif sort == "lessons-of":
                rows = await reader.fetch(_SQL["lessons_of_kind"], agent_id, name)
                ids += [(agent_id, id) for (id,) in rows]
            elif sort == "lowest":
                ids += [(agent_id, id) for id in await _lowest(reader, agent_id, part, key)]
            else:
                lookups.append((agent_id, digest(key)))
                ids += [(agent_id, name)] if sort == "id" else []
        if merged:
            query = _SQL["items_of_lessons"]
            rows = await reader.fetch(query, agent_id, merged, timeout=SLOW_TIMEOUT)
            items += [(agent_id, key) for (key,) in rows]
    if ids or lookups or items:
        pairs = ids, lookups, items
        columns = [[pair[at] for pair in some] for some in pairs for at in (0, 1)]
        for agent_id, sort, id, state in await reader.fetch(_SQL["load"], *columns):
            parts[agent_id].states[sort][id] = state


async def _lowest(reader: Reader, agent_id: int, part: _Part, key: str) -> list[str]:
    """The next few of a group to be archived, and four times as many if those did not do."""
    _, group, episode = key.split(":")
    count = part.lowest[key] = 4 * part.lowest.get(key, 2 + len(part.keys) // 16)
    ids = [id for (id,) in await reader.fetch(_SQL["lowest"], agent_id, group, episode, count)]
    part.cut_off.pop(key, None)
    if len(ids) == count:
        part.cut_off[key] = set(ids)
    return ids


class _Changes(NamedTuple):
    tables: tuple[list[dict[str, Any]], ...]  # the rows of each, in the order that `save` takes
    old_keys: list[tuple[int, str, str]]
    totals: list[tuple[int, int, int, int]]


async def _save(connection: Connection, changes: _Changes, timeout: float | None = None) -> None:
    tables, old_keys, totals = changes
    if not totals:
        return
    if old_keys:
        await connection.execute(_SQL["drop_keys"], *zip(*old_keys, strict=True))
    for start in range(0, max(1, *map(len, tables)), _ROWS_A_STATEMENT):
        rows = [table[start : start + _ROWS_A_STATEMENT] for table in tables]
        columns = [[] if start else column for column in zip(*totals, strict=True)]
        await connection.execute(_SQL["save"], *rows, *columns, timeout=timeout)


def _changes(opened: Mapping[Locked, Experience]) -> _Changes:
    opened = {agent: one for agent, one in opened.items() if one.changed or one.written}
    entries, kinds, lessons, keys, items, weeks = (list[dict[str, Any]]() for _ in range(6))
    old_keys: list[tuple[int, str, str]] = []
    for agent, experience in opened.items():
        owner = {"agent_id": agent.id}
        versioned = owner | {"version": agent.version + 1, "embedded": ""}
        entries += [
            owner | {"tenant": agent.tenant, "links": _links(entry), "entry": entry}
            for entry in experience.written
        ]
        for id, before in experience.changed.items():
            if kind := experience.kinds.get(id):
                kinds.append(versioned | _kind_row(kind))
            else:
                lessons.append(versioned | _lesson_row(experience.lessons[id]))
            now = (kind or experience.lessons[id]).lookup_keys()
            keys += [owner | {"key": digest(key), "id": id} for key in now - before]
            old_keys += [(agent.id, digest(key), id) for key in before - now]
        items += [
            owner | {"key": k, "state": _state(_ITEM, experience.items[k])}
            for k in experience.changed_items
        ]
        weeks += [
            owner | dict(zip(("week", "kind", "version", "outcome"), key, strict=True), pieces=gain)
            for key, gain in experience.weekly.items()
            if gain
        ]
    totals = [(a.id, one.entries, one.live_kinds, one.live_lessons) for a, one in opened.items()]
    return _Changes((entries, kinds, lessons, keys, items, weeks), old_keys, totals)


def _links(entry: Entry) -> list[str] | None:
    """Earlier storage formats kept no ticket with the work, so its piece of work stands in."""
    if not isinstance(entry, WorkGraded):
        return None
    shared = entry.item if entry.item != item_without_kind(entry) else None
    return [*entry.subjects, *filter(None, (entry.ticket or shared, entry.about))] or None


def _state(adapter: TypeAdapter[_T], one: _T) -> object:
    """Without the fields that have their defaults, which are most."""
    return adapter.dump_python(one, exclude_defaults=True)


def _kind_row(kind: Kind) -> dict[str, object]:
    return _row(kind, kind.name, *kind.cases) | {
        "name": kind.name,
        "outcome": kind.outcome,
        "listed": bool(kind.outcomes),
        "live": kind.live,
        "confirmed": kind.rank[0],
        "judged": kind.judged_lessons,
        "tidied": 0,
        "state": _state(_KIND, kind),
    }


def _lesson_row(lesson: Lesson) -> dict[str, object]:
    texts = [lesson.text or "", *lesson.cases] if lesson.needs_vectors else []
    return _row(lesson, *texts) | {
        "kinds": lesson.kinds,
        "episode": lesson.episode,
        "review": lesson.review,
        "held": lesson.held,
        "listed": not (lesson.merged_into or lesson.empty),
        "current": lesson.current,
        "rank": lesson.rank[0],
        "followed": lesson.rank[1],
        "contradicted": lesson.contradicted,
        "state": _state(_LESSON, lesson),
    }


def _row(one: Kind | Lesson, *texts: str) -> dict[str, object]:
    """A change in the digest of its texts is what has its vectors dropped, or built again."""
    runs = one.outcomes if isinstance(one, Kind) else one.unreviewed_runs
    return {
        "id": one.id,
        "source": one.source,
        "merged_into": one.merged_into,
        "last_seen": one.last_seen,
        "texts": digest(*sorted(() if one.merged_into else texts)),
        "runs": sum(runs.values()),
        "worked": runs.get("worked", 0),
    }
