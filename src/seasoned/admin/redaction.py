"""Redacts a text, masks the store again, or erases a tenant. Each is audited once it is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from seasoned.context import Context
from seasoned.domain.privacy import Mask, masked, texts_of, without_cases
from seasoned.domain.record import Entry
from seasoned.ingest.values import DeferredEvent
from seasoned.masking import Masker, fingerprints
from seasoned.store import agents, controls, jobs, plans, rebuilding
from seasoned.store.agents import Identity
from seasoned.store.rebuilding import Edit


@dataclass(slots=True)
class Redacted:
    """How much stored text changed, or would in a dry run."""

    dry_run: bool
    agents: int = 0
    entries: int = 0
    deferred: int = 0
    planned: int = 0


async def redact(
    context: Context, text: str, by: str, tenant: str | None = None, *, dry_run: bool = False
) -> Redacted:
    """Mask a text in all that is stored, and in all that comes later. Safe to run again."""
    database = context.database
    forms = fingerprints(text, database.salt, context.masker_with([]))
    if not dry_run:
        async with database.transaction() as connection:
            for one in forms:
                await controls.add_redaction(connection, one, tenant)
        await database.earlier_writes()  # After those, no write brings the text in.
    masker, done = context.masker_with(forms), Redacted(dry_run)
    await _mask_waiting(context, tenant, masker, masker.redact, done)
    for agent in await agents.every(database.pool, tenant):
        await _edit_record(context, agent, partial(_each_masked, cache(masker.redact)), done)
    await _close(context, "redact", by, done, {"characters": len(text), "tenant": tenant})
    return done


async def remask(
    context: Context, by: str, tenant: str | None = None, *, dry_run: bool = False
) -> Redacted:
    """Mask all that is stored by today's rules, and drop the cases of agents that keep none."""
    roster, masker, done = context.roster, await context.masker(), Redacted(dry_run)
    await _mask_waiting(context, tenant, masker, masker.mask, done)
    for agent in await agents.every(context.database.pool, tenant):
        keeps_cases = roster.cases_of(roster.agent(agent.names)) != "none"
        await _edit_record(context, agent, partial(masked_again, masker, keeps_cases), done)
    await _close(context, "remask", by, done, {"tenant": tenant, "entries": done.entries})
    return done


def _each_masked(mask: Mask, entries: Sequence[Entry]) -> list[Entry]:
    return [masked(entry, mask) for entry in entries]


def masked_again(masker: Masker, keeps_cases: bool, entries: Sequence[Entry]) -> list[Entry]:
    """Masks an event's texts together, so that a name found in its case leaves its lesson too."""
    of_event: dict[object, dict[str, None]] = {}
    for entry in entries:
        of_event.setdefault(entry.by.event or id(entry), {}).update(dict.fromkeys(texts_of(entry)))
    changed: dict[str, str] = {}
    for texts in {tuple(some) for some in of_event.values()}:
        clean, _ = masker.mask_fields({f"text{n}": text for n, text in enumerate(texts)})
        changed |= {old: new for old, new in zip(texts, clean.values(), strict=True) if old != new}
    kept = entries if keeps_cases else list(map(without_cases, entries))
    return _each_masked(cache(lambda text: changed.get(text) or masker.mask(text)), kept)


async def _edit_record(context: Context, agent: Identity, edit: Edit, done: Redacted) -> None:
    # Most records stay as they are: find that out without holding the agent's lock.
    edited = await rebuilding.edited(context.database.pool, agent.id, edit)
    if edited and not done.dry_run:
        async with context.database.transaction() as connection:
            if locked := await agents.lock_id(connection, agent.id):
                edited = (await rebuilding.rebuild(connection, locked, edit=edit)).edited
    done.agents += bool(edited)
    done.entries += len(edited)


async def _mask_waiting(
    context: Context, tenant: str | None, masker: Masker, mask: Mask, done: Redacted
) -> None:
    """Deferred events and saved plans."""
    pool = context.database.pool
    async for payload in controls.deferred_payloads(pool, tenant):
        event = DeferredEvent.model_validate_json(payload)
        if (again := event.masked_again(masker).model_dump_json()) != event.model_dump_json():
            done.deferred += 1
            if not done.dry_run:
                await controls.rewrite_deferred(pool, event.row.key, again)
    async for plan, item in plans.every_item(pool):
        if tenant in (None, item.row.tenant) and (new := item.masked(mask)) != item:
            done.planned += 1
            if not done.dry_run:
                await plans.rewrite(pool, plan, new)


async def _close(
    context: Context, action: str, by: str, done: Redacted, detail: dict[str, object]
) -> None:
    if not done.dry_run:
        async with context.database.transaction() as connection:
            await jobs.forget(connection)
            told = {name: value for name, value in detail.items() if value is not None}
            await controls.audit(connection, action, by, told)


async def erase(context: Context, tenant: str, by: str) -> dict[str, int]:
    """Remove a tenant. What Kafka still holds of it is never filed again."""
    await controls.order_erasure(context.database.pool, tenant)
    await context.database.earlier_writes()
    async with context.database.transaction() as connection:
        removed = await controls.erase(connection, tenant)
        await jobs.forget(connection)
        await controls.audit(connection, "erase", by, {"tenant": tenant, **removed})
    return removed
