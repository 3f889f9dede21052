"""An agent's experience as JSON Lines: one episode a line, with its lessons and history."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field, ValidationError

from seasoned.admin.redaction import masked_again
from seasoned.context import Context
from seasoned.domain import privacy, recall
from seasoned.domain.decoding import read_json
from seasoned.domain.errors import NotFound, SeasonedError, Unreadable, describe
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Name
from seasoned.domain.rebuilding import derive, lacking
from seasoned.domain.record import (
    Entry,
    LessonConfirmed,
    LessonEntry,
    LessonTaught,
    Provenance,
    WorkGraded,
)
from seasoned.domain.standing import about
from seasoned.domain.views import episode_view, episodes, lesson_view, newness
from seasoned.store import agents, controls, events, forgotten, record
from seasoned.store.queries import Reader
from seasoned.store.rebuilding import rebuild
from seasoned.store.upgrade.exports import OldLine, lacking_of_old, read_old_line, record_of

_MAX_LINE_BYTES = 1024**3


class _Placed(BaseModel):
    place: int  # in the agent's whole record
    entry: Entry


class _Hasher(BaseModel):
    """What hashed some of the ids: a tenant, in the database with this salt or in the same one."""

    tenant: Name | Literal[""]
    salt: Annotated[str, Field(pattern="^([0-9a-f]{2}){1,64}$")] | None = None


class _History(BaseModel):
    """What an import reads of a line: the episode is derived from it again."""

    format: Literal[3]
    hashers: list[_Hasher] = []
    history: list[_Placed]


class _Line(_History, recall.Episode):
    lessons: list[recall.Lesson]


@dataclass(frozen=True, slots=True)
class Export:
    record: list[Entry]
    hashers: set[tuple[bytes | None, str]]
    lacking: Callable[[Iterable[Entry], Iterable[Entry]], list[Entry]] = lacking


async def export(
    context: Context, tenant: str, name: str, *, salt: bool = True, lessons_only: bool = False
) -> Iterator[str]:
    """With the `salt`, another database knows these events when it meets them on Kafka."""
    pool = context.database.pool
    agent = await agents.find(pool, tenant, name)
    if agent.id is None:
        raise NotFound(f"tenant {tenant!r} has no agent named {name!r}")
    entries = await record.whole(pool, agent.id)
    known = [(context.database.salt, tenant), *await forgotten.salts_of(pool, agent.id)]
    hashers = [_Hasher(tenant=whose, salt=one.hex() if salt else None) for one, whose in known]
    if lessons_only:
        entries, hashers = _live_lessons(derive(entries)), []
    experience = derive(entries)
    lessons, histories = defaultdict(list), defaultdict(list)
    for lesson in experience.lessons.values():
        if not lesson.empty:
            lessons[lesson.episode].append(lesson_view(lesson))
    first = next(iter(experience.kinds), "")
    for place, entry in enumerate(entries):
        kind = experience.get_kind(entry.episode)
        histories[kind.id if kind else first].append(_Placed(place=place, entry=entry))
    return (
        _Line(
            **dict(episode_view(kind, newest, agent.name)),
            format=3,
            hashers=hashers,
            lessons=lessons[kind.id],
            history=histories[kind.id],
        ).model_dump_json(exclude={"score": True, "lessons": {"__all__": {"score"}}})
        for kind, newest in episodes(experience)
    )


def _live_lessons(experience: Experience) -> list[Entry]:
    """A record that teaches each live lesson once, with no case, count, note or event."""
    entries: list[Entry] = []
    for lesson in sorted((one for one in experience.lessons.values() if one.live), key=newness):
        by = Provenance(lesson.first_seen, "system")
        taught = LessonTaught(
            **about(lesson, by),
            order=newness(lesson)[1]._replace(offset=0),
            source=lesson.source,
            kind=lesson.kind,
            text=lesson.text,
            # It is live, though a claim is the strongest that taught it.
            basis="agent" if lesson.basis == "claimed" else lesson.basis,
            outcome=lesson.outcome,
            tools=lesson.tools,
            always=lesson.always,
        )
        entries += [taught, *([LessonConfirmed(**about(lesson, by))] if lesson.settled else [])]
    return entries


def read_export(lines: Iterable[bytes]) -> Export:
    """The record that these lines hold. One bad line refuses them all."""
    placed: list[tuple[int, int, Entry]] = []
    hashers: set[tuple[bytes | None, str]] = set()
    old: list[tuple[int, OldLine]] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = read_json(line, _MAX_LINE_BYTES)
            if earlier := read_old_line(value):
                old.append((number, earlier))
                hashers.update((bytes.fromhex(salt) or None, "") for salt in earlier.salts or [""])
                continue
            read = _History.model_validate(value)
            placed += [(one.place, number, _checked(one.entry)) for one in read.history]
            hashers.update((bytes.fromhex(h.salt or "") or None, h.tenant) for h in read.hashers)
        except ValidationError as error:
            raise SeasonedError(f"line {number}: {describe(error)}") from None
        except Unreadable as error:
            raise SeasonedError(f"line {number}: {error}") from None
    if old and placed:
        raise SeasonedError(f"line {old[0][0]}: its format is older than that of other lines")
    if old:
        return Export(record_of(old), hashers, lacking_of_old)
    placed.sort(key=lambda one: one[0])
    opened = {entry.episode for _, _, entry in placed if entry.what in ("graded", "taught")}
    for _, number, entry in placed:
        if entry.episode and entry.episode not in opened:
            raise SeasonedError(f"line {number}: its history names an episode that the file lacks")
        if isinstance(entry, LessonEntry) and entry.lesson_id in opened:
            raise SeasonedError(f"line {number}: its history gives a lesson an episode's id")
    return Export([entry for _, _, entry in placed], hashers)


def _checked(entry: Entry) -> Entry:
    ids = [entry.episode or None, getattr(entry, "lesson_id", None)]
    hashes = [entry.by.event, getattr(entry, "event", None), getattr(entry, "voter", None)]
    hashes += privacy.keys_of(entry) if isinstance(entry, WorkGraded) else ()
    try:
        sound = all(id is None or str(UUID(id)) == id for id in ids)
        sound &= all(one is None or UUID(one).hex == one for one in hashes)
    except ValueError:
        sound = False
    if not sound or (isinstance(entry, LessonTaught) and not entry.episode):
        raise Unreadable("its history holds an id that no export would")
    return entry


async def import_record(
    context: Context, tenant: str, name: str, offer: Export, by: str
) -> tuple[int, int]:
    """Add what the agent's record lacks, masked anew. Returns the new entries and episodes."""
    database, roster = context.database, context.roster
    async with database.transaction() as connection:
        agent = (await agents.lock(connection, [(tenant, name)], create=True))[tenant, name]
        masker = await context.masker(reader=connection, tenant=tenant)
        names = (await agents.find(connection, tenant, name)).names
        offered = await _less_forgotten(connection, offer.record)
        new: list[Entry] = []
        known: set[str] = set()

        def joined(entries: Sequence[Entry]) -> Experience:
            keeps_cases = roster.cases_of(roster.agent(names)) != "none"
            new.extend(masked_again(masker, keeps_cases, offer.lacking(entries, offered)))
            known.update(entry.episode for entry in entries)
            return derive(entries, new)

        experience = (await rebuild(connection, agent, joined)).experience
        if not new:
            return 0, 0
        for salt, whose in offer.hashers:
            if (salt or database.salt, whose) != (database.salt, tenant):
                await events.add_imported_salt(connection, agent.id, salt or database.salt, whose)
        detail = {"tenant": tenant, "agent": agent.name, "entries": len(new)}
        await controls.audit(connection, "import", by, detail)
    return len(new), len(experience.kinds.keys() - known)


async def _less_forgotten(reader: Reader, entries: list[Entry]) -> list[Entry]:
    """An export may be older than an order to forget someone, in this tenant or another."""
    work = [one for one in entries if isinstance(one, WorkGraded)]
    orders = await forgotten.since(reader, {key for one in work for key in privacy.keys_of(one)})
    since = {key: at for (_, key), at in sorted(orders.items(), key=lambda order: order[1])}
    named = {
        key
        for one in work
        for key in privacy.keys_of(one)
        if key in since and one.by.at <= since[key]
    }
    return (
        privacy.forgotten_record(entries, privacy.related_keys(work, named)) if named else entries
    )
