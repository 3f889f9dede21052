"""Forgets one person: the text of their events, of the rest of their tickets, and of feedback."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import partial

import structlog
from pydantic import BaseModel, Field

from seasoned.domain import privacy
from seasoned.domain.effects import apply
from seasoned.domain.experience import Experience
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import Entry, LessonTaught, Provenance, WorkGraded
from seasoned.store import agents, controls, experiences, forgotten, jobs, record, vectors
from seasoned.store.agents import Locked
from seasoned.store.database import Connection, Database, Reader
from seasoned.store.experiences import Task
from seasoned.store.record import Stored

_log = structlog.get_logger()
_LOOK_EVERY = 1
_FIRST_ENTRIES = 64
_LATEST_WORK = 50


class Forgot(BaseModel):
    dry_run: bool
    tenant: str
    agents: int = Field(0, description="Whose records hold the person's events.")
    events: int = Field(0, description="That lose their cases, causes and steps.")
    lessons: int = Field(0, description="That only those events taught, and that go.")
    deferred: int = Field(0, description="Waiting events, which are dropped.")
    planned: int = Field(0, description="Events that leave saved replay plans.")


async def forget(
    database: Database, tenant: str, subject: str, by: str, *, dry_run: bool = False
) -> Forgot:
    """Safe to run again. What is published about the person afterwards is kept as usual."""
    pool = database.pool
    hashers = [(database.salt, tenant), *await forgotten.hashers(pool, tenant)]
    keys = {Database(pool, salt).subject_key(name, subject) for salt, name in hashers}
    if not dry_run:
        await forgotten.add(pool, tenant, keys, by)
    return await _carry_out(database, tenant, keys, dry_run=dry_run)


async def finish_orders(database: Database) -> None:
    """Runs until cancelled. Carries out an order that was interrupted, or that has reached further.

    An event that was unread when its subject was forgotten can name a ticket with stored events.
    """
    while True:
        await asyncio.sleep(_LOOK_EVERY)
        try:
            for tenant, keys in (await forgotten.take_due(database.pool)).items():
                await _carry_out(database, tenant, keys)
        except Exception as error:
            _log.warning("forget_interrupted", error=type(error).__name__)


async def _carry_out(
    database: Database, tenant: str, keys: set[str], *, dry_run: bool = False
) -> Forgot:
    pool, done = database.pool, Forgot(dry_run=dry_run, tenant=tenant)
    while True:
        # Once the earlier writes have ended, none brings in text under these keys.
        if not dry_run:
            await database.earlier_writes()
        found = await forgotten.reach(pool, tenant, keys)
        if dry_run or found.keys == keys:
            break
        await forgotten.add(pool, tenant, found.keys - keys)
        keys = found.keys
    done.deferred, done.planned = await forgotten.waiting(pool, tenant, found.keys)
    if not dry_run:
        # Plans come before records: a plan that is being applied moves its verdicts onto a record.
        await forgotten.drop_waiting(pool, tenant, keys)
        found = await forgotten.reach(pool, tenant, keys)
    for agent_id, events in found.events.items():
        async with database.transaction() as connection:
            agent = None if dry_run else await agents.lock_id(connection, agent_id)
            done.lessons += await _forget_in(connection, agent_id, events, agent)
    done.agents, done.events = len(found.events), len(set[str]().union(*found.events.values()))
    if not dry_run:
        async with database.transaction() as connection:
            if found.events:
                await jobs.forget(connection)
            for by in await forgotten.done(connection, tenant, keys):
                await controls.audit(connection, "forget", by, {"tenant": tenant})
    return done


async def _forget_in(
    connection: Connection, agent_id: int, events: Collection[str], agent: Locked | None
) -> int:
    """Returns how many lessons go. With no locked `agent`, it only counts them.

    It reads the person's entries and a few beside them, never the agent's whole record.
    """
    theirs = await record.of_events(connection, agent_id, events)
    clean = {seq: privacy.without_text(entry) for seq, entry in theirs.items()}
    entries = list(theirs.values())
    teachings = [one for one in entries if isinstance(one, LessonTaught)]
    taught = partial(privacy.lessons_taught, teachings=teachings)
    before = await experiences.read(connection, agent_id, Task(taught))
    rest = await _without(connection, agent_id, before, entries, clean)
    by = Provenance(datetime.now(UTC), "system")
    task = Task(partial(privacy.forget, theirs=entries, rest=rest, by=by))
    if agent is None:
        reworded = await experiences.read(connection, agent_id, task)
    else:
        await experiences.mark_rebuilt(connection, agent)
        reworded = await experiences.change(connection, agent, task)
        await record.rewrite(connection, agent_id, clean)
        for lesson in reworded:
            stored = await record.notes_about(connection, agent_id, lesson.id)
            noted = {seq: privacy.without_note(entry, lesson) for seq, entry in stored.items()}
            await record.rewrite(connection, agent_id, noted)
        await vectors.drop_outdated(connection, agent_id)
    listed = {one.id for one in before if not (one.empty or one.merged_into)}
    return sum(one.empty and one.id in listed for one in reworded)


async def _without(
    reader: Reader,
    agent_id: int,
    lessons: Sequence[Lesson],
    theirs: Sequence[Entry],
    clean: record.Entries,
) -> Experience:
    """The words that these lessons and the steps that these kinds have without the person."""

    def derived(stored: Sequence[Stored]) -> Experience:
        experience = Experience()
        for seq, (entry, withdrawn) in sorted({one[0]: one[1:] for one in stored}.items()):
            apply(experience, clean.get(seq, entry), withdrawn=withdrawn)
        return experience

    stored: list[Stored] = []
    for lesson in lessons:
        first = await record.of_lesson(reader, agent_id, lesson.id, _FIRST_ENTRIES)
        heir = derived(first).get_lesson(lesson.id)
        enough = heir and heir.taught and not lesson.reworded
        stored += first if enough else await record.of_lesson(reader, agent_id, lesson.id)
    for episode in {one.episode for one in theirs if isinstance(one, WorkGraded) and one.steps}:
        stored += (
            await record.latest_work(reader, agent_id, episode, _LATEST_WORK) if episode else []
        )
    return derived(stored)
