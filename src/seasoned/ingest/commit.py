"""One transaction for many events: their states, what they taught and what they cost."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from seasoned.context import Context
from seasoned.domain.experience import Experience
from seasoned.domain.learning import Learning
from seasoned.domain.privacy import masked_learning, without_text
from seasoned.domain.record import LessonEntry, LessonTaught
from seasoned.domain.teaching import Taught
from seasoned.ingest.judges import spent
from seasoned.ingest.masked_event import mask_again
from seasoned.ingest.values import Result
from seasoned.masking import Masker
from seasoned.store import agents, events, filing, forgotten, spend
from seasoned.store.database import Connection
from seasoned.store.filing import Change
from seasoned.telemetry import metrics


async def commit(context: Context, batch: Sequence[Result]) -> list[tuple[bool, Result | None]]:
    """For each event, whether its agents were free, and what was stored if anything was.

    Only an event that has no lasting state yet is filed, so a batch can be run again.
    """
    async with context.database.transaction() as connection:
        results = await after_privacy_orders(context, connection, batch)
        changes = {one: await _changes(connection, one) for one in results}
        names = {one: _agents_of(one, changes[one]) for one in results}
        locked = await agents.lock_free(connection, {n for some in names.values() for n in some})
        free = {one: one.row for one in results if all(name in locked for name in names[one])}
        first: dict[str, Result] = {}
        for one, row in free.items():
            first.setdefault(row.key, one)
        rows = [(free[o], locked[names[o][0]].id if names[o] else None) for o in first.values()]
        claimed = await events.claim(connection, rows)
        fresh = dict.fromkeys(one for key, one in first.items() if key in claimed)
        now = datetime.now(UTC)
        touched = await filing.apply(
            connection,
            [
                (locked[one.of.event.tenant, name], _at(change, now + timedelta(microseconds=n)))
                for n, one in enumerate(fresh)
                for name, change in changes[one]
            ],
        )
        await events.defer(
            connection, [o.deferral() for o in fresh if o.ending.state == "deferred"]
        )
        await add_spend(connection, list(free))
    for one in fresh:
        metrics.EVENTS.labels(one.ending.state, one.ending.reason or "").inc()
    for experience in touched:
        _count_changes(experience)
    return [(one in free, one if one in fresh else None) for one in results]


def _at(change: Change, at: datetime) -> Change:
    """The time of filing is taken under the agent's lock, so that it follows the record's order."""
    if isinstance(change, Learning):
        return replace(change, work=replace(change.work, by=replace(change.work.by, at=at)))
    return change


def _count_changes(experience: Experience) -> None:
    for entry in experience.written:
        if isinstance(entry, LessonEntry):
            metrics.LESSON_CHANGES.labels(entry.what).inc()
        if isinstance(entry, LessonTaught) and (held := experience.lessons[entry.lesson_id].held):
            metrics.TEACHINGS_HELD.labels(held).inc()


async def after_privacy_orders(
    context: Context, connection: Connection, batch: Sequence[Result]
) -> list[Result]:
    """Apply what was ordered to be erased, forgotten or redacted since these were published."""
    redactions, erased = await events.guards(connection, {one.of.event.tenant for one in batch})
    keys = {one: _forgettable_by(one) for one in batch}
    since = await forgotten.since(connection, set[str]().union(*keys.values()))
    results = []
    for one in batch:
        received, tenant = one.of.received, one.of.event.tenant
        orders = [since[tenant, key] for key in keys[one] if (tenant, key) in since]
        masker = await context.masker(redactions, connection, tenant)
        if tenant in erased and received.arrived <= erased[tenant]:
            one = one.ended("skipped", "erased")
        elif orders and received.arrived <= max(orders):
            one = one.ended("skipped", "forgotten")
            # Only now is this known to be the person's, and with it the rest of its ticket.
            own = filter(None, (received.row.key, received.row.ticket))
            if new := [key for key in own if (tenant, key) not in since]:
                await forgotten.add(connection, tenant, new, now=True)
        elif _saw_forgotten_work(one, since):
            one = _without_text(one)
        elif one.masked and masker != one.masked.masker:
            one = _redacted(one, masker)
        results.append(one)
    return results


def _forgettable_by(one: Result) -> set[str]:
    row, work = one.of.received.row, one.taught.own and one.taught.own.work
    return row.forgettable_by | set(filter(None, (work.about, work.ticket) if work else ()))


def _saw_forgotten_work(one: Result, since: dict[tuple[str, str], datetime]) -> bool:
    """Whether it is feedback that was shown its work's text just before that was removed."""
    work = one.citation and one.citation.work and one.citation.work.graded
    return bool(work and not work.forgotten and (one.of.event.tenant, work.by.event) in since)


def _without_text(one: Result) -> Result:
    own = one.taught.own
    own = own and replace(own, work=without_text(own.work), teachings=())
    return replace(one, taught=Taught(own, skip=one.taught.skip))


def _redacted(one: Result, masker: Masker) -> Result:
    taught, masked = one.taught, one.masked
    own, refusal = (x and masked_learning(x, masker.redact) for x in (taught.own, taught.refusal))
    if masked and one.ending.state == "deferred":
        masked = replace(masked, event=mask_again(masked.event, masker))
    return replace(one, masked=masked, taught=Taught(own, refusal, taught.skip))


async def add_spend(connection: Connection, batch: Sequence[Result]) -> None:
    costs = [
        spent(one.of.event.tenant, one.of.agent, one.of.admitted.model or "", one.cost.usage)
        for one in batch
        if one.ending.reason != "erased"
    ]
    await spend.add(connection, [cost for cost in costs if cost])


async def _changes(connection: Connection, one: Result) -> list[tuple[str, Change]]:
    """What each agent learns."""
    event, asker, own, refusal = one.of.event, one.of.asker, one.taught.own, one.taught.refusal
    return [
        *([(event.agent, own)] if own else []),
        *await filing.overturned(connection, event.tenant, event.agent, own, refusal),
        *([(asker, refusal)] if asker and refusal else []),
    ]


def _agents_of(one: Result, changes: list[tuple[str, Change]]) -> list[agents.Named]:
    """The event's own agent first. An erased event has none."""
    event = one.of.event
    names = dict.fromkeys([event.agent, *(name for name, _ in changes)])
    return [] if one.ending.reason == "erased" else [(event.tenant, name) for name in names]
