"""Whether an event is one that was met before: redelivered, sent again mended, or imported."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from seasoned.domain.admission import named_kind
from seasoned.domain.events import Feedback, Remember
from seasoned.domain.teaching import Taught
from seasoned.ingest.values import IMPORTED, Identified, Received
from seasoned.store import events
from seasoned.store.database import Database
from seasoned.store.events import EventContext, EventKey

LookUp = Callable[[EventKey], Awaitable[EventContext]]


async def identify(database: Database, received: Received, look_up: LookUp) -> Identified:
    """What is stored of the event, under whichever key."""
    event, stored = received.event, await look_up(received.key)
    if isinstance(event, Remember) and stored.stored_for not in (None, stored.agent_id):
        # Another agent has used this id, which must neither show nor cost this one its lesson.
        for key in reversed(events.own_keys(database, event.tenant, event.id, stored.agent)):
            received = received.with_row(key=key)
            if (stored := await look_up(received.key)).state:
                break
    # Another tenant's events are never this one's, though its experience may be imported here.
    salts = {salt for salt, tenant in stored.imported_salts or () if tenant in ("", event.tenant)}
    for salt in sorted(salts - {database.salt}):
        exporter = Database(database.pool, salt)
        if isinstance(event, Feedback) and event.run:
            run = exporter.event_key(event.tenant, "run-result", event.run)
            keys = run, received.row.run or run
            there, here = [await look_up(received.key._replace(key=key)) for key in keys]
            if there.imported or (there.imported_ungraded and here.state != "filed"):
                received = received.with_row(run=run)
        key = exporter.event_key(event.tenant, event.type, event.id)
        there = await look_up(received.key._replace(key=key))
        if there.imported:
            stored = stored._replace(imported=there.imported, reason=IMPORTED)
        elif there.imported_ungraded:
            stored = stored._replace(imported_ungraded=True)
    return Identified(received, stored)


def is_resubmitted(one: Identified) -> bool:
    """Whether it was sent again, as a new message, after it ended for a fault of its own."""
    stored, position = one.stored, one.received.row.position
    may_have_kind = named_kind(one.event) or isinstance(one.event, Feedback)
    still_no_kind = stored.reason == "no_kind" and not may_have_kind
    redelivered = position and stored.position == position and stored.reason != "unreadable"
    return stored.reason in events.MENDABLE and not (redelivered or still_no_kind)


def is_imported(one: Identified) -> bool:
    """Whether an import has brought all that the event can teach."""
    sources = one.stored.imported
    return bool(sources) and (not one.asker or {"decision", "refusal"} <= set(sources or ()))


def less_imported(one: Identified, taught: Taught) -> Taught:
    """Without the side of a reply, or the counts of an ungraded run, that an import brought."""
    imported, own = one.stored.imported or (), taught.own
    if own and one.stored.imported_ungraded:
        own = replace(own, work=replace(own.work, given=None))
    refusal = None if "refusal" in imported else taught.refusal
    return Taught(None if "decision" in imported else own, refusal, taught.skip)
