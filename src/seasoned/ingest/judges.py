"""Puts an event to its model, and masks the answer."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, TypeVar

from cachetools import LRUCache
from pydantic import BaseModel

from seasoned.context import Context
from seasoned.domain.events import Feedback, Reply, Work
from seasoned.domain.privacy import masked as masked_entry
from seasoned.domain.teaching import Citation, EarlierWork
from seasoned.domain.verdicts import KeptWork, ReplyVerdict, Shown, WorkVerdict
from seasoned.ingest.circuit_breaker import CircuitBreaker
from seasoned.ingest.limiter import Limiter
from seasoned.ingest.shown_lessons import kind_of
from seasoned.ingest.values import Cost, Identified, Masked
from seasoned.judge import (
    Answer,
    BadVerdict,
    Endpoint,
    Judge,
    ModelUnavailable,
    Usage,
    endpoint_for,
)
from seasoned.judge.answers import FREE
from seasoned.masking import Masker
from seasoned.store.spend import Spend
from seasoned.telemetry import metrics, tracing

V = TypeVar("V", bound=BaseModel)
Verdict = WorkVerdict | ReplyVerdict | None
Ask = Callable[[Endpoint], Awaitable[Answer[V]]]

_BYTES_A_CALL = 128 * 1024
_LESSONS_REMEMBERED = 8192
_LONGEST_GAP = 0.01
_FREE_TIMEOUTS = 2
_MAX_TIMEOUTS = 5
_FIXED_WORDS = ("outcome", "basis", "meaning", "terms")
_TRIVIAL_WORK = Work(id="probe", agent="probe", input="What is 2 + 2?", output="4")


@dataclass(frozen=True, slots=True)
class Question:
    """All that a judge is shown of an event."""

    of: Identified
    masked: Masked
    citation: Citation
    run: Work | None = None  # that feedback is about, masked together with it


@dataclass(frozen=True, slots=True)
class Judged:
    verdict: Verdict
    cost: Cost
    fault: ModelUnavailable | BadVerdict | None = None
    reason: str = "invalid_verdict"  # that the event fails for, if the fault is a bad verdict


class Model:
    """One model's endpoint, its limit on calls in flight, and its circuit breaker."""

    def __init__(self, endpoint: Endpoint, concurrency: int) -> None:
        self.endpoint, self.name = endpoint, endpoint.model
        self.limiter = Limiter(concurrency, max(32, concurrency) * _BYTES_A_CALL)
        self.breaker = CircuitBreaker(endpoint.model)
        self._concurrency = concurrency
        self._gap = self._next_start = 0.0

    async def call(self, ask: Ask[V], queue: str | None = None) -> Answer[V]:
        """Raises `ModelUnavailable` or `BadVerdict`. The caller holds a turn of the limiter."""
        model = self.name
        await self._space_out()
        await self.breaker.before_call(queue)
        started = time.monotonic()
        try:
            with tracing.span("judge") as span:
                span.set_attribute("gen_ai.request.model", model)
                answer = await ask(self.endpoint)
        except ModelUnavailable as error:
            self.breaker.failed(error, queue)
            _count(model, "unavailable", error.usage)
            raise
        except BadVerdict as error:
            self.breaker.succeeded()
            _count(model, "invalid", error.usage)
            raise
        self.breaker.succeeded()
        _count(model, "ok", answer.usage)
        metrics.MODEL_SECONDS.labels(model).observe(took := time.monotonic() - started)
        self._gap = min(_LONGEST_GAP, took / self._concurrency / 2)
        return answer

    async def _space_out(self) -> None:
        """Calls that start together end together, and their places idle while all are handled."""
        now = time.monotonic()
        start = max(now, self._next_start)
        self._next_start = start + self._gap
        if start > now:
            await asyncio.sleep(start - now)


def _count(model: str, result: str, usage: Usage) -> None:
    metrics.MODEL_CALLS.labels(model, result).inc()
    metrics.MODEL_TOKENS.labels(model, "prompt").inc(usage.prompt_tokens)
    metrics.MODEL_TOKENS.labels(model, "completion").inc(usage.completion_tokens)
    metrics.MODEL_TOKENS.labels(model, "cached").inc(usage.cached_tokens)


def spent(tenant: str, agent: str, model: str, usage: Usage) -> Spend | None:
    if not usage.calls:
        return None
    return Spend(tenant, agent, model, **asdict(usage))


class Judges:
    """All the models of a roster."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._models: dict[Endpoint, Model] = {}
        self._masked = LRUCache[tuple[Masker, str], str](_LESSONS_REMEMBERED)
        self.judge = Judge(context.settings.judge_timeout)

    async def aclose(self) -> None:
        await self.judge.aclose()

    def model(self, name: str) -> Model:
        endpoint = endpoint_for(name, self._context.roster.providers)
        if endpoint not in self._models:
            self._models[endpoint] = Model(endpoint, self._context.settings.judge_concurrency)
        return self._models[endpoint]

    def in_calls(self) -> tuple[int, int]:
        """How many events the models are working on, and their bytes."""
        events = size = 0
        for model in self._models.values():
            events, size = events + model.limiter.taken, size + model.limiter.bytes
        return events, size

    async def ask(self, model: Model, question: Question, timeouts: int = 0) -> Judged:
        """`timeouts` are the event's since it was last deferred.

        Past the first few, a timeout counts against an event only if the model has just answered
        a trivial one. So a model that answers nobody fails no event.
        """
        one, usage, counts = question.of, FREE, True
        timeouts += one.received.timeouts
        if timeouts >= _FREE_TIMEOUTS:
            probe = partial(self.judge.work, event=_TRIVIAL_WORK, kind="sums", lessons=[])
            _, usage, fault = await _call(model, one.queue, probe)
            counts = not isinstance(fault, ModelUnavailable)
            if isinstance(fault, ModelUnavailable) and fault.timed_out:
                return Judged(None, Cost(usage), fault)
        if (ask := self._asking(question)) is None:
            return Judged(None, Cost(usage))
        verdict, used, fault = await _call(model, one.queue, ask)
        timed_out = counts and isinstance(fault, ModelUnavailable) and fault.timed_out
        cost = Cost(usage + used, timed_out)
        if timed_out and timeouts + 1 >= _MAX_TIMEOUTS:
            cause = f"{timeouts + 1} calls timed out, though the model answers others"
            return Judged(None, cost, BadVerdict(cause), "timed_out")
        return Judged(verdict and self._masked_verdict(verdict, question.masked), cost, fault)

    def _asking(self, question: Question) -> Ask[Any] | None:
        """None for work that has neither a kind nor a lesson to blame."""
        citation, masked, roster = question.citation, question.masked, self._context.roster
        event, kind = masked.event.event, kind_of(masked.event, citation.work) or None
        agent = roster.agent(question.of.stored.agent)
        shown = [self.masked_again(one.shown, masked.masker) for one in citation.lessons]
        told: dict[str, Any] = {"lessons": shown, "language": roster.language_of(agent)}
        told["max_prompt_tokens"] = roster.prompt_tokens_of(agent)
        if isinstance(event, Reply):
            return partial(self.judge.reply, event=event, kind=kind, kinds=citation.kinds, **told)
        if isinstance(event, Work) and (kind or shown):
            situation = roster.cases_of(agent) == "situation"
            return partial(self.judge.work, event=event, kind=kind, situation=situation, **told)
        if isinstance(event, Feedback) and citation.work and (kind or shown):
            kept = _kept_work(citation.work, kind, masked.masker)
            return partial(self.judge.feedback, event=event, work=kept, run=question.run, **told)
        return None

    def masked_again(self, shown: Shown, masker: Masker) -> Shown:
        """A stored lesson may be older than a masking rule."""
        if (text := self._masked.get((masker, shown.text))) is None:
            text = self._masked[masker, shown.text] = masker.mask(shown.text)
        return shown if text == shown.text else replace(shown, text=text)

    def _masked_verdict(self, verdict: V, masked: Masked) -> V:
        """Every text of it is masked, but for words of a fixed set."""
        fields, masker = verdict.model_dump(), masked.masker
        places = list(_places_of_text(fields))
        texts = {f"text{n}": holder[key] for n, (holder, key) in enumerate(places)}
        clean, _ = masker.mask_fields(texts, masked.found)
        for name, (holder, key) in zip(texts, places, strict=True):
            holder[key] = text = masker.plain(clean[name])
            if key == "text":
                self._masked[masker, text] = text
        return verdict.model_validate(fields)


def _places_of_text(holder: Any) -> Iterator[tuple[Any, str | int]]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from _places_of_text(value)
        elif value and isinstance(value, str) and key not in _FIXED_WORDS:
            yield holder, key


def _kept_work(work: EarlierWork, kind: str | None, masker: Masker) -> KeptWork:
    """What was kept of earlier work may be older than a masking rule."""
    graded = masked_entry(work.graded, masker.mask)
    outcome = graded.outcome if graded.episode else None
    lessons = tuple(map(masker.mask, work.lessons))
    return KeptWork(kind, outcome, graded.case, graded.steps, lessons, graded.cause)


async def _call(
    model: Model, queue: str, ask: Ask[V]
) -> tuple[V | None, Usage, ModelUnavailable | BadVerdict | None]:
    try:
        answer = await model.call(ask, queue)
    except (ModelUnavailable, BadVerdict) as error:
        return None, error.usage, error
    return answer.verdict, answer.usage, None
