"""The frozen values that the steps of the pipeline hand on, in the order in which they are made."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from time import monotonic
from typing import Self

from pydantic import BaseModel

from seasoned.domain.admission import Admitted, Skip
from seasoned.domain.decoding import Delivery
from seasoned.domain.events import Event, Feedback, Reply
from seasoned.domain.record import EventOrder
from seasoned.domain.teaching import Citation, MaskedEvent, Taught
from seasoned.domain.words import digest
from seasoned.ingest.masked_event import mask_again
from seasoned.judge import Usage
from seasoned.judge.answers import FREE
from seasoned.kafka.publishing import TOKEN_HEADER
from seasoned.masking import Found, Masker
from seasoned.store.database import Database
from seasoned.store.events import Deferral, EventContext, EventKey, EventRow, State

PERSON_OPTED_OUT = "person_opted_out"
ASKER_OPTED_OUT = "asker_opted_out"
IMPORTED = "imported"  # from another database, where its key was another

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class DeferredEvent(BaseModel):
    """A masked event that waits in Postgres. Its JSON is a storage format."""

    masked: MaskedEvent
    row: EventRow
    arrived: datetime
    traceparent: str | None = None
    masked_by: str | None = None  # the id of the masker, which need not mask it a second time

    def masked_again(self, masker: Masker) -> Self:
        """The masking rules may have grown while it waited."""
        return self.model_copy(update={"masked": mask_again(self.masked, masker)})


@dataclass(frozen=True, slots=True, eq=False)
class Received:
    """A decoded event, with the hashes of its ids in `row`."""

    event: Event
    row: EventRow
    arrived: datetime
    size: int = 0
    token: str | None = None  # the name of the one that it came by
    traceparent: str | None = None
    from_kafka: bool = False  # its offset is not committed until it has a state
    retried: bool = False  # it comes from the deferred table
    timeouts: int = 0  # model calls that it let time out before it was last deferred
    masked_by: str | None = None  # the id of the masker that it met before it was deferred
    order: EventOrder | None = None  # if it had its place among its kind's work before

    @classmethod
    def of(
        cls, database: Database, event: Event, delivery: Delivery | None = None, size: int = 0
    ) -> Self:
        """A time in the future counts as the event's arrival."""
        now, tenant = datetime.now(UTC), event.tenant
        arrived = min(delivery.timestamp, now) if delivery else now
        run = event.run if isinstance(event, Feedback) else None
        row = EventRow(
            key=database.event_key(tenant, event.type, event.id),
            type=event.type,
            state="deferred",
            time=max(min(event.time or arrived, arrived), _EPOCH).astimezone(UTC),
            tenant=tenant,
            topic=delivery.topic if delivery else None,
            partition=delivery.partition if delivery else None,
            offset=delivery.offset if delivery else None,
            ticket=event.ticket and database.ticket_key(tenant, event.ticket),
            subject=event.subject and database.subject_key(tenant, event.subject),
            run=run and database.event_key(tenant, "run-result", run),
        )
        if delivery is None:
            return cls(event, row, arrived, size)
        token = delivery.headers.get(TOKEN_HEADER, b"")[:800].decode(errors="replace")
        return cls(event, row, arrived, len(delivery.value or b""), token.replace("\0", "") or None)

    @classmethod
    def reopened(cls, payload: str, timeouts: int) -> Self:
        """A deferred event, to be tried again."""
        deferred = DeferredEvent.model_validate_json(payload)
        masked = deferred.masked
        return cls(
            masked.event,
            deferred.row,
            deferred.arrived,
            len(payload),
            masked.token,
            deferred.traceparent,
            retried=True,
            timeouts=timeouts,
            masked_by=deferred.masked_by,
            order=masked.order,
        )

    @property
    def key(self) -> EventKey:
        event = self.event
        asker = event.asked_by if isinstance(event, Reply) else None
        return EventKey(self.row.key, event.tenant, event.agent, asker)

    def with_row(self, **changes: object) -> Self:
        return replace(self, row=replace(self.row, **changes))  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True, eq=False)
class Identified:
    """An event with what Postgres knows of it and of its agents, and with who learns from it."""

    received: Received
    stored: EventContext
    admitted: Admitted = Admitted()  # noqa: RUF009 (frozen)
    skip: Skip | None = None
    looked_up: float = field(default_factory=monotonic)

    @property
    def event(self) -> Event:
        return self.received.event

    @property
    def agent(self) -> str:
        """The agent's current name."""
        return self.stored.agent[0]

    @property
    def asker(self) -> str | None:
        asked = isinstance(self.event, Reply) and self.event.asked_by
        return self.stored.asker[0] if asked else None

    @property
    def queue(self) -> str:
        """Names one agent's events for one model. A queue that is stuck holds up no other."""
        return digest(self.event.tenant, self.agent, self.admitted.model or "")


@dataclass(frozen=True, slots=True)
class Masked:
    event: MaskedEvent
    masker: Masker
    found: Found  # the private values, which the model's answer must not bring back


@dataclass(frozen=True, slots=True)
class Ending:
    """The state that an event gets."""

    state: State
    reason: str | None = None
    cause: str | None = None
    wait: float = 0  # if it is deferred, the seconds until it is tried again


@dataclass(frozen=True, slots=True)
class Cost:
    usage: Usage = FREE
    timeouts: int = 0  # calls that timed out though the model answers others

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.usage + other.usage, self.timeouts + other.timeouts)


@dataclass(frozen=True, slots=True, eq=False)
class Result:
    """All that is to be stored of an event."""

    of: Identified
    ending: Ending
    masked: Masked | None = None
    taught: Taught = Taught()  # noqa: RUF009 (frozen)
    cost: Cost = Cost()
    citation: Citation | None = None

    @property
    def row(self) -> EventRow:
        row, ending = self.of.received.row, self.ending
        if ending.reason == "erased":  # Its row names nobody.
            row = replace(row, tenant=None, ticket=None, subject=None, status=None, held_out=None)
        return replace(row, state=ending.state, reason=ending.reason, cause=ending.cause)

    def ended(self, state: State, reason: str) -> Self:
        return replace(self, ending=Ending(state, reason), taught=Taught())

    def deferral(self) -> Deferral:
        assert self.masked, "an event is masked before it is deferred"
        received, row = self.of.received, self.row
        payload = DeferredEvent(
            masked=self.masked.event,
            row=row,
            arrived=received.arrived,
            traceparent=received.traceparent,
            masked_by=self.masked.masker.id,
        ).model_dump_json()
        about = (row.run or row.ticket) if row.type == "feedback" else None
        model, timeouts = self.of.admitted.model, received.timeouts + self.cost.timeouts
        return Deferral(row.key, self.of.queue, model, self.ending.wait, payload, timeouts, about)
