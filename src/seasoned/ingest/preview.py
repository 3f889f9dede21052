"""The pipeline with nothing stored: what would become of an event, for `seasoned try`."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

from cachetools import LRUCache
from pydantic import BaseModel

from seasoned.context import Context
from seasoned.domain.admission import named_kind
from seasoned.domain.events import Event, Feedback, Reply, Work
from seasoned.domain.fields import Basis, Outcome
from seasoned.domain.learning import Learning
from seasoned.domain.roster import Roster
from seasoned.domain.teaching import Citation, EarlierWork, MaskedEvent, excerpt
from seasoned.domain.words import normal_kind
from seasoned.ingest.duplicates import is_resubmitted
from seasoned.ingest.judges import Judged, Judges, Model, Question
from seasoned.ingest.masked_event import as_kept
from seasoned.ingest.pipeline import Pipeline, admitted
from seasoned.ingest.scheduler import Scheduler
from seasoned.ingest.values import Cost, Ending, Identified, Received, Result
from seasoned.judge import Answer, Endpoint, Judge, Usage
from seasoned.judge.answers import FREE, V
from seasoned.judge.prompts import Prompt
from seasoned.masking import Masker
from seasoned.settings import Settings
from seasoned.store.database import Database, Pool, Reader
from seasoned.store.events import EventContext, EventRow

_RUNS_KEPT = 500


@dataclass(frozen=True, slots=True)
class KeptLesson:
    text: str
    basis: Basis
    tools: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Kept:
    """The text that one agent's record would hold. `lesson` is the first of `lessons`."""

    agent: str
    kind: str | None
    outcome: Outcome | None = None
    lesson: str | None = None
    steps: tuple[str, ...] = ()
    case: str | None = None
    cause: str | None = None
    lessons: tuple[KeptLesson, ...] = ()

    @classmethod
    def of(cls, agent: str, learning: Learning) -> Self:
        work = learning.work
        lessons = tuple(KeptLesson(t.text, t.basis, t.tools) for t in learning.teachings if t.text)
        first = lessons[0].text if lessons else None
        told = work.outcome, first, work.steps, work.case, work.cause, lessons
        return cls(agent, work.kind or None, *told)


@dataclass(frozen=True, slots=True)
class Preview:
    """An event that repeats an earlier id has no `row`."""

    event: Event
    row: EventRow | None = None
    kind: str | None = None
    model: str | None = None
    prompt: str | None = None  # all that follows the fixed instructions
    verdict: BaseModel | None = None
    usage: Usage = FREE
    kept: Sequence[Kept] = ()


class Previewer:
    """Takes events one at a time. It asks a model only if `judged`, and shows it no lessons."""

    def __init__(self, settings: Settings, roster: Roster, *, judged: bool) -> None:
        self._context = _OfflineContext(settings, roster)
        self._judged = judged
        self._judge = _RecordingJudge(settings.judge_timeout)
        self._judges = _Judges(self._context, self._judge)
        self._pipeline = Pipeline(self._context, self._judges, Scheduler(None), _States(roster))

    async def preview(self, event: Event) -> Preview:
        self._judge.start(sends=self._judged)
        result = await self._pipeline.process(Received.of(self._context.database, event))
        if result is None:
            return Preview(event)
        prompt, verdict, kept = self._judge.prompt, self._judge.verdict, self._kept(result)
        kind = result.masked.event.kind if result.masked else normal_kind(named_kind(event) or "")
        kind = (kept[0].kind if kept else kind) or None
        model = result.of.admitted.model if prompt else None
        if result.ending.reason == "no_model":
            prompt = await self._prompt_with_a_model(result.of)
        return Preview(event, result.row, kind, model, prompt, verdict, result.cost.usage, kept)

    async def _prompt_with_a_model(self, skipped: Identified) -> str | None:
        """People look at what would be sent before they name a model to send it to."""
        self._judge.start(sends=False)
        if not (one := admitted(skipped, self._context.roster, "any")).skip:
            question = await self._pipeline.question(one, await self._pipeline.mask(one))
            await self._judges.ask(self._judges.model("any"), question)
        return self._judge.prompt

    def _kept(self, result: Result) -> list[Kept]:
        """Until the judge has answered, there is no outcome and no lesson."""
        one, taught, masked, roster = result.of, result.taught, result.masked, self._context.roster
        learned = (one.agent, taught.own), (one.asker or "", taught.refusal)
        kept = [Kept.of(agent, learning) for agent, learning in learned if learning]
        if self._judge.verdict or not self._judge.prompt or result.ending.state != "filed":
            return kept
        if masked and isinstance(reply := as_kept(masked.event.event, masked.masker), Reply):
            keeps_case = roster.cases_of(roster.agent(one.stored.agent)) == "excerpt"
            case = excerpt(reply.question) if keeps_case else None
            return [Kept(one.agent, masked.event.kind, case=case)]
        return [replace(each, outcome=None, lesson=None, lessons=()) for each in kept]

    async def aclose(self) -> None:
        await self._judge.aclose()


class _OfflineContext(Context):
    """Its database only hashes ids, and so has no redactions."""

    def __init__(self, settings: Settings, roster: Roster) -> None:
        super().__init__(settings, Database(cast(Pool, None), secrets.token_bytes(16)), roster)
        self._rosters_masker = self.masker_with([])

    async def masker(
        self, redactions: int | None = None, reader: Reader | None = None, tenant: str | None = None
    ) -> Masker:
        return self._rosters_masker


class _NotSent(Exception):
    """The prompt was recorded, and no model was asked."""


class _RecordingJudge(Judge):
    """Keeps the last prompt and its verdict."""

    prompt: str | None = None
    verdict: BaseModel | None = None
    _sends = False

    def start(self, *, sends: bool) -> None:
        self.prompt, self.verdict, self._sends = None, None, sends

    async def _ask(self, endpoint: Endpoint, prompt: Prompt[V]) -> Answer[V]:
        self.prompt = prompt.data
        if not self._sends:
            raise _NotSent
        answer = await super()._ask(endpoint, prompt)
        self.verdict = answer.verdict
        return answer


class _Judges(Judges):
    def __init__(self, context: Context, judge: Judge) -> None:
        super().__init__(context)
        self.judge = judge

    async def ask(self, model: Model, question: Question, timeouts: int = 0) -> Judged:
        """With no verdict, the pipeline keeps what it would keep whatever the verdict is."""
        try:
            return await super().ask(model, question, timeouts)
        except _NotSent:
            return Judged(None, Cost())


class _States:
    """The pipeline's destination: each event's state, and the work that feedback may be about."""

    def __init__(self, roster: Roster) -> None:
        self._names = {
            name: [current, *agent.formerly]
            for current, agent in roster.agents.items()
            for name in (current, *agent.formerly)
        }
        self._states: dict[str, EventContext] = {}
        self._work: dict[tuple[str, str], EarlierWork] = {}  # by agent, and key or ticket
        self._runs = LRUCache[str, Work](_RUNS_KEPT)

    async def identify(self, received: Received) -> Identified | None:
        key = received.key
        agent, asker = (
            self._names.get(one, [one]) if one else [] for one in (key.agent, key.asker)
        )
        new = EventContext(None, None, None, None, agent, asker, False, None, 0)
        one = Identified(
            received, self._states.get(key.key, new)._replace(agent=agent, asker=asker)
        )
        return one if one.stored.state in (None, "deferred") or is_resubmitted(one) else None

    async def hold(self, one: Identified) -> None:
        pass

    async def cite(self, one: Identified, masked: MaskedEvent) -> Citation:
        if not isinstance(masked.event, Feedback):
            return Citation()
        return Citation(work=self._work.get((one.agent, masked.run or masked.ticket or "")))

    async def run_of(self, event: str) -> Work | None:
        return self._runs.get(event)

    async def without_work(self, one: Identified) -> Ending:
        return Ending("deferred", "work_not_seen")

    def pause_before(self, attempt: int, ending: Ending) -> None:
        pass

    async def file(self, result: Result) -> Result:
        one, own = result.of, result.taught.own
        if result.ending.reason == "no_model" and one.admitted.model:  # It was not asked.
            result = replace(result, ending=Ending("filed"))
        row = result.row
        self._states[row.key] = one.stored._replace(state=row.state, reason=row.reason)
        if own and isinstance(one.event, Work):
            work = EarlierWork(own.work, tuple(t.text for t in own.teachings if t.text))
            self._work |= {(one.agent, key): work for key in (row.key, row.ticket) if key}
            self._runs[row.key] = one.event
        return result
