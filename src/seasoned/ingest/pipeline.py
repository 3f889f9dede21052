"""The main job: decode, admit, mask, judge, file. Every event ends in one state.

An event comes from Kafka (`take`), over HTTP (`submit`), from the deferred table (`retry`) or
from a replay (`learn`). Its `Destination` is the store, a replay's plan, or `seasoned try`.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Protocol

import structlog
from pydantic import ValidationError

from seasoned.context import Context
from seasoned.domain.admission import Admitted, admit, named_kind
from seasoned.domain.decoding import Delivery, InvalidEvent
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event, Feedback, Work
from seasoned.domain.holdout import held_out
from seasoned.domain.record import EventOrder
from seasoned.domain.roster import Roster
from seasoned.domain.teaching import Citation, MaskedEvent, Taught, teach
from seasoned.formats.decoder import Decoded, RegistryUnavailable
from seasoned.ingest import failures
from seasoned.ingest.duplicates import is_imported, less_imported
from seasoned.ingest.judges import Judges, Model, Question, Verdict
from seasoned.ingest.limiter import Busy, Limiter, Limiters
from seasoned.ingest.masked_event import CHARS_A_TOKEN, as_kept, mask_event, mask_together
from seasoned.ingest.scheduler import Scheduler
from seasoned.ingest.values import (
    ASKER_OPTED_OUT,
    IMPORTED,
    PERSON_OPTED_OUT,
    Cost,
    Ending,
    Identified,
    Masked,
    Received,
    Result,
)
from seasoned.judge import ModelUnavailable
from seasoned.masking import Found
from seasoned.store.database import is_outage
from seasoned.telemetry import metrics, tracing

_log = structlog.get_logger()
# Such a run is skipped, yet recorded: it counts for the lessons it was given, and takes feedback.
_KEPT_UNGRADED = ("no_kind", "no_model")
_NOTHING_CITED = Citation()

Masking = Callable[[], Awaitable[Masked]]


class Held(Exception):
    """Another transaction holds the event's agent, so nothing was stored."""


class Destination(Protocol):
    """Where results go, and so which lessons the judge is shown. Only `file` changes anything."""

    async def identify(self, received: Received, /) -> Identified | None:
        """None if the event has its state already."""

    async def hold(self, one: Identified, /) -> Ending | None:
        """Why the event must be deferred and not judged now, if it must."""

    async def cite(self, one: Identified, masked: MaskedEvent, /) -> Citation: ...

    async def run_of(self, event: str, /) -> Work | None:
        """The work with this key as it was published, if it can still be read."""

    async def without_work(self, one: Identified, /) -> Ending:
        """What becomes of feedback whose work is not stored."""

    def pause_before(self, attempt: int, ending: Ending, /) -> float | None:
        """The seconds until a model that was out of reach is asked again. None to defer."""

    async def file(self, result: Result, /) -> Result | None:
        """Returns what was stored, or None if another delivery got there first. Raises `Held`."""


class Pipeline:
    def __init__(
        self, context: Context, judges: Judges, scheduler: Scheduler, destination: Destination
    ) -> None:
        self._context = context
        self._judges = judges
        self._scheduler = scheduler
        self._destination = destination
        self._same_event = Limiters()
        self._deferring = Limiter(4)
        self._held_agents = Limiters(64)

    async def take(self, delivery: Delivery) -> None:
        """A message from Kafka. Returns once it has a state in Postgres."""
        started, context = time.monotonic(), self._context
        try:
            decoded = await context.decoder.decode(delivery, context.roster)
        except Unreadable as error:
            named = [error] if isinstance(error, InvalidEvent) else []
            decoded = Decoded([], fault=str(error), invalid=named)
        except RegistryUnavailable:
            raise
        except Exception as error:
            decoded = Decoded([], fault=f"a fault in Seasoned: {failures.logged(delivery, error)}")
        if decoded.fault:
            await failures.unreadable(context.database, delivery, decoded.fault, decoded.invalid)
        for event in decoded.events:
            with tracing.span(f"learn {event.type}", decoded.traceparent) as span:
                received = Received.of(context.database, event, delivery)
                if result := await self._process_once(replace(received, from_kafka=True)):
                    span.set_attribute("seasoned.state", result.ending.state)
        for source in decoded.turned_down:
            metrics.SOURCE_TURNED_DOWN.labels(source).inc()
        metrics.EVENT_SECONDS.observe(time.monotonic() - started)

    async def submit(self, event: Event, size: int, token: str) -> None:
        """An event that came over HTTP, by the token with this name."""
        received = Received.of(self._context.database, event, size=size)
        await self._process_once(replace(received, token=token))

    async def retry(self, payload: str, timeouts: int = 0) -> bool:
        """A deferred event. Returns False if what held it back holds its whole queue back."""
        try:
            received = Received.reopened(payload, timeouts)
        except ValidationError as error:
            await failures.outdated(self._context.database, payload, error)
            return True
        with tracing.span(f"retry {received.row.type}", received.traceparent):
            result = await self.process(received)
        ending = result and result.ending
        return not ending or ending.state != "deferred" or ending.reason == "work_not_seen"

    async def _process_once(self, received: Received) -> Result | None:
        """A second delivery waits for the first, and so costs no model call."""
        room = self._scheduler.room if received.from_kafka else None
        if parent := tracing.current():
            received = replace(received, traceparent=parent)
        async with self._same_event[received.row.key].turn(received.size, room=room):
            one = await self._identify(received)
            result = await self._admit(one) if one else None
            if one and not (result or one.stored.state):
                # Another process took its id meanwhile, and perhaps for another agent.
                return await self.process(received)
            return result

    async def process(self, received: Received) -> Result | None:
        """Learn from a decoded event, or skip it. None if it had its state already."""
        one = await self._identify(received)
        return await self._admit(one) if one else None

    async def _identify(self, received: Received) -> Identified | None:
        try:
            return await self._destination.identify(received)
        except Exception as error:
            if is_outage(error):
                raise
            await failures.broken(self._context.database, received.row, error)
            return None

    async def _admit(self, one: Identified) -> Result | None:
        erased_at = one.stored.erased_at
        if erased_at and one.received.arrived <= erased_at:
            return await self._file(Result(one, Ending("skipped", "erased")))
        try:
            one = admitted(one, self._context.roster)
            if one.skip and not (one.skip in _KEPT_UNGRADED and isinstance(one.event, Work)):
                return await self._file(Result(one, Ending("skipped", one.skip)))
            if is_imported(one):
                return await self._file(Result(one, _filed(one, Taught())))
        except Exception as error:
            return await self._fail(one, error, Cost())
        return await self.learn(one)

    async def learn(self, one: Identified) -> Result | None:
        """Mask, judge and file an admitted event. Only an outage of Postgres raises."""
        done: list[Masked] = []

        async def mask() -> Masked:
            """An event waits for its turn unmasked, which costs the worker next to nothing."""
            if not done:
                done.append(await self.mask(one))
            return done[0]

        try:
            if ending := await self._destination.hold(one):
                return await self._defer(one, ending, mask)
            cited = _NOTHING_CITED
            if isinstance(one.event, Feedback):
                cited = await self._destination.cite(one, (await mask()).event)
                if not cited.work:
                    ending = await self._destination.without_work(one)
                    return await self._file(Result(one, ending, await mask()))
            if one.admitted.model:
                return await self._judged(one, self._judges.model(one.admitted.model), mask)
            return await self._file(self._taught(one, await mask(), cited, None, Cost()))
        except Exception as error:
            return await self._fail(one, error, Cost())

    async def _fail(self, one: Identified, error: Exception, cost: Cost) -> Result | None:
        if is_outage(error):  # That is no fault of the event's, which is tried again.
            raise error
        cause = failures.logged(one.received.row, error)
        return await self._file(Result(one, Ending("failed", "internal_error", cause), cost=cost))

    async def mask(self, one: Identified) -> Masked:
        received, row = one.received, one.received.row
        masker = await self._context.masker(one.stored.redactions, tenant=row.tenant)
        if received.masked_by == masker.id:
            event, kind, found = one.event, named_kind(one.event), Found()
        else:
            work = partial(mask_event, one.event, masker, self._whole_chars(one))
            event, kind, found = await self._scheduler.compute(work, one)
        order = received.order or EventOrder(row.time, row.offset or 0)
        came_by = received.token, None if received.token else row.topic
        masked = MaskedEvent(
            row.key, row.ticket, order, kind, event, row.run, row.subject, *came_by
        )
        return Masked(masked, masker, found)

    async def _judged(self, one: Identified, model: Model, mask: Masking) -> Result | None:
        async def kind_is_new() -> bool:
            return (await self._destination.cite(one, (await mask()).event)).new_kind

        try:
            async with self._scheduler.in_order(one, model, kind_is_new):
                async with self._scheduler.wait(model.limiter, one):
                    result = await self._judge(one, model, await mask())
                try:
                    return await self._file(result)
                except Exception as error:
                    return await self._fail(one, error, result.cost)
        except Busy:
            return await self._defer(one, Ending("deferred", "model_busy"), mask)
        except ModelUnavailable as error:
            return await self._defer(one, _unavailable(error), mask)

    async def _judge(self, one: Identified, model: Model, masked: Masked) -> Result:
        cost, attempt = Cost(), 0
        while not (ending := await self._destination.hold(one)):
            try:
                model.breaker.check(one.queue)
            except ModelUnavailable as error:
                ending = _unavailable(error)
            else:
                question = await self.question(one, masked)
                answer = await self._judges.ask(model, question, cost.timeouts)
                cost += answer.cost
                if not answer.fault:
                    return self._taught(one, masked, question.citation, answer.verdict, cost)
                if not isinstance(answer.fault, ModelUnavailable):
                    _log.warning("verdict_invalid", model=model.name, cause=str(answer.fault))
                    ending = Ending("failed", answer.reason, str(answer.fault))
                    break
                ending = _unavailable(answer.fault)
            if (pause := self._destination.pause_before(attempt := attempt + 1, ending)) is None:
                break
            await asyncio.sleep(pause)
        return Result(one, ending, masked, cost=cost)

    async def question(self, one: Identified, masked: Masked) -> Question:
        """Feedback's judge is shown the work as it was published, if that can still be read."""
        citation = await self._destination.cite(one, masked.event)
        work = citation.work and citation.work.graded
        run = None
        if work and work.by.event and not work.forgotten:
            run = await self._destination.run_of(work.by.event)
        if not (run and isinstance(one.event, Feedback)):
            return Question(one, masked, citation)
        masker = await self._context.masker(tenant=one.event.tenant)
        mask = partial(mask_together, run, one.event, masker, self._whole_chars(one))
        run, said, found = await asyncio.to_thread(mask)
        feedback = masked.event.event.model_copy(update=said)
        shown = Masked(replace(masked.event, event=feedback), masker, found)
        return Question(one, shown, citation, run)

    def _taught(
        self, one: Identified, masked: Masked, citation: Citation, verdict: Verdict, cost: Cost
    ) -> Result:
        roster, now = self._context.roster, datetime.now(UTC)
        kept = replace(masked.event, event=as_kept(masked.event.event, masked.masker))
        cases = roster.cases_of(roster.agent(one.stored.agent))
        taught = teach(kept, citation, verdict, one.admitted, cases, now)
        return Result(one, _filed(one, taught), masked, less_imported(one, taught), cost, citation)

    def _whole_chars(self, one: Identified) -> int:
        roster = self._context.roster
        return CHARS_A_TOKEN * max(25_000, roster.prompt_tokens_of(roster.agent(one.stored.agent)))

    async def _defer(self, one: Identified, ending: Ending, mask: Masking) -> Result | None:
        """Thousands may be deferred at once, so they are masked a few between other work."""
        async with self._scheduler.wait(self._deferring, one, may_defer=False):
            await asyncio.sleep(0)
            masked = await mask()
        return await self._file(Result(one, ending, masked))

    async def _file(self, result: Result) -> Result | None:
        """While another transaction holds the agent, only that agent's events wait."""
        try:
            return await self._destination.file(result)
        except Held:
            one, pause = result.of, 0.002
        held = self._held_agents[one.event.tenant, one.agent]
        async with self._scheduler.wait(held, one, may_defer=False):
            while True:
                try:
                    return await self._destination.file(result)
                except Held:
                    await asyncio.sleep(pause := min(2 * pause, 0.1))


def admitted(one: Identified, roster: Roster, model: str | None = None) -> Identified:
    """With who learns and which model judges (`model`, if given), or else why it is skipped."""
    event, received = one.event, one.received
    agent = roster.agent(one.stored.agent)
    if isinstance(event, Work) and event.origin == "work" and not received.retried:
        ticket, share = received.row.ticket, roster.holdout_share(agent)
        # Only work that recalled can have been held out, so a backfill stays out of the figures.
        compared = ticket and share and agent.learns and event.recalled is not None
        group = held_out(ticket, share) if ticket and compared else None
        received = received.with_row(status=event.reported, held_out=group)
    elif isinstance(event, Feedback) and event.origin == "work" and agent.learns:
        received = received.with_row(status="succeeded" if event.score == "good" else "failed")
    if model:
        agent = agent.model_copy(update={"judge_model": model, "intent_model": model})
    found = admit(event, roster, agent, roster.agent(one.stored.asker) if one.asker else None)
    if isinstance(found, Admitted):
        return Identified(received, one.stored, found, None, one.looked_up)
    return Identified(received, one.stored, Admitted(), found, one.looked_up)


def _filed(one: Identified, taught: Taught) -> Ending:
    """A reply that one side opted out of says so, and a replay leaves that side alone."""
    if taught.skip:
        return Ending("skipped", taught.skip)
    if one.stored.reason == IMPORTED:
        return Ending("filed", IMPORTED)
    if not one.admitted.agent_learns:
        return Ending("filed", PERSON_OPTED_OUT)
    return Ending("filed", ASKER_OPTED_OUT if one.asker and not one.admitted.asker_learns else None)


def _unavailable(error: ModelUnavailable) -> Ending:
    return Ending("deferred", "model_unavailable", error.cause, error.retry_after or 1)
