"""The real pipeline in the test's own process, on real Postgres, with a scripted model server.

Each event is made with the verdict that the model will give it.
"""

import asyncio
import json
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from itertools import count

import yaml

from seasoned.bootstrap import open_ingest
from seasoned.config import read_roster
from seasoned.context import open_context
from seasoned.domain import views
from seasoned.domain.decoding import Delivery
from seasoned.domain.recall import Episode, RecallQuery
from seasoned.kafka import connection, topics
from seasoned.recall.embedding import Embedding
from seasoned.recall.recaller import Recaller
from seasoned.replay import applying
from seasoned.replay.scanning import Scope
from seasoned.review import reviews, teaching, undoing
from seasoned.review.regrade import Regrade
from seasoned.store import agents, episodes, record
from tests.support import eventually
from tests.support.derived import checked_experience
from tests.support.model import default_script, verdict

_numbers = count(1)
_OF_THE_VERDICT = "follows", "basis", "tools", "cause", "more"
_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")


class Script:
    """Makes events, and answers for them. A verdict names a shown lesson by its words."""

    def __init__(self):
        self.answers = {}
        self.regrade = default_script

    def work(self, lesson=None, outcome="worked", same_as=None, blames=(), replaces=(), **fields):
        told = {name: fields.pop(name) for name in _OF_THE_VERDICT if name in fields}
        event = self._event("run-result", "clerk", "output", {"responsibility": "refund"} | fields)
        return self.judge(event, lesson, outcome, same_as, blames, replaces, **told)

    def judge(
        self, event, lesson=None, outcome="worked", same_as=None, blames=(), replaces=(), **told
    ):
        """`told` may have the verdict's `follows`, `basis`, `tools`, `cause` and `more` lessons."""

        def answer(call):
            def numbers(texts):
                return [number for words in texts if (number := _number(call, words))]

            own = {name: told[name] for name in ("basis", "tools", "cause") if name in told}
            given = verdict(
                outcome,
                lesson or same_as,
                same_as=_number(call, same_as),
                replaces=numbers(replaces),
                blamed=numbers(blames),
                followed=numbers(told.get("follows", ())),
                **own,
            )
            given["lessons"] += [
                verdict(outcome, one)["lessons"][0] for one in told.get("more", ())
            ]
            return given

        return self.answer(event, answer)

    def reply(self, decision, meaning="go_ahead", reason=None, same_as=None, kind=None, **fields):
        defaults = {"reply": "Well.", "asked_by": "clerk", "responsibility": "refund"}
        event = self._event("human-reply", "boss", "question", defaults | fields)
        return self.read(event, decision, meaning, reason, same_as, kind)

    def read(self, event, decision, meaning="go_ahead", reason=None, same_as=None, kind=None):
        told = {"meaning": meaning, "kind": kind, "decision": decision, "reason": reason}
        return self.answer(event, lambda call: told | {"same_as": _number(call, same_as)})

    def remember(self, lesson, **fields):
        defaults = {"kind": "refund", "outcome": "worked", "lesson": lesson}
        return self._event("remember", "clerk", "input", defaults | fields)

    def feedback(self, work, lesson=None, outcome="failed", blames=(), replaces=(), **fields):
        """About a run, or about the `ticket` that the fields name."""
        told = {name: fields.pop(name) for name in _OF_THE_VERDICT if name in fields}
        defaults = {"score": "bad"} | ({} if "ticket" in fields else {"run": work["id"]})
        event = self._event("feedback", work["agent"], "comment", defaults | fields)
        return self.judge(event, lesson, outcome, blames=blames, replaces=replaces, **told)

    def answer(self, event, answer):
        """A verdict, raw text or an `Http`, or a function of the call that gives one."""
        self.answers[event["cue"]] = answer
        return event

    def __call__(self, call):
        if call.schema == "regrade_verdict":
            return self.regrade(call)
        answer = self.answers["cue" + call.event.rpartition("cue")[2].split()[0]]
        return answer(call) if callable(answer) else answer

    @staticmethod
    def _event(type, agent, cued, fields):
        # The cue is all letters, so that it reaches the model unmasked.
        cue = "cue" + str(number := next(_numbers)).translate(_AS_LETTERS)
        return {
            "type": type,
            "id": f"event-{number}",
            "agent": agent,
            "cue": cue,
            cued: cue,
        } | fields


def _number(call, words):
    return call.lessons.index(words) + 1 if words in call.lessons else None


class Mesh:
    """One process's worth of Seasoned. Its methods block, on a loop of its own."""

    def __init__(self, settings, model, roster, *, on_kafka=False):
        self.settings = settings
        self.model = model
        self._roster = roster
        self._on_kafka = on_kafka
        self._runner = asyncio.Runner()
        self._opened = AsyncExitStack()
        self.run = self._runner.run

    def __enter__(self):
        try:
            self.run(self._open())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.run(self._opened.aclose())
        self._runner.close()

    async def _open(self):
        enter = self._opened.enter_async_context
        self.settings.config.write_text(yaml.safe_dump(self._roster))
        self.context = await enter(open_context(self.settings))
        self.pool = self.context.database.pool
        self.ingest = await enter(open_ingest(self.context))
        self.judges = self.ingest.judges
        self.pipeline = self.ingest.pipeline
        self.embedding = Embedding(self.context)
        self._recaller = Recaller(self.context, self.embedding)
        if self._on_kafka:
            await topics.ensure_topics(self.settings, topics.event_topics(self.settings))
            self._producer = await enter(connection.producer(self.settings))

    def adopt(self, roster):
        self.settings.config.write_text(yaml.safe_dump(roster))
        self.run(self.context.adopt(read_roster(self.settings.config)))

    async def deliver(self, event, type="run-result"):
        """An event as a dict, or a message's value as it stands."""
        if isinstance(event, dict):
            type, event = event["type"], json.dumps(event).encode()
        topic, partition, offset = topics.event_topic(self.settings, type), 0, next(_numbers)
        sent = datetime.now(UTC)
        if self._on_kafka:
            stamp = int(sent.timestamp() * 1000)
            where = await self._producer.send_and_wait(topic, event, b"key", timestamp_ms=stamp)
            partition, offset = where.partition, where.offset
        return Delivery(type, topic, partition, offset, sent, event)

    async def take(self, event):
        await self.pipeline.take(await self.deliver(event))

    def send(self, *events):
        """One after another. Returns the last."""
        for event in events:
            self.run(self.take(event))
        return events[-1]

    def burst(self, events):
        async def all_at_once():
            await asyncio.gather(*map(self.take, events))

        self.run(all_at_once())

    def drain(self):
        """Until no event is deferred."""

        async def drained():
            draining = asyncio.create_task(self.ingest.drainer.run())
            try:
                await eventually(lambda: self.pool.fetchval("SELECT count(*) = 0 FROM deferred"))
            finally:
                draining.cancel()
                await asyncio.wait([draining])

        self.run(drained())

    def sql(self, query, *arguments):
        return [tuple(row) for row in self.run(self.pool.fetch(query, *arguments))]

    def stored_text(self):
        """Every row of every table."""
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        query = " UNION ALL ".join(f"SELECT t::text FROM {name} t" for (name,) in tables)
        return "\n".join(sorted(row for (row,) in self.sql(query)))

    def state(self, event):
        """The event's state and the reason for it."""
        tenant = event.get("tenant", "default")
        key = self.context.database.event_key(tenant, event["type"], event["id"])
        return next(iter(self.sql("SELECT state, reason FROM events WHERE key = $1", key)), None)

    def agent(self, agent="clerk", tenant="default"):
        return self.run(agents.find(self.pool, tenant, agent))

    def record(self, agent="clerk", tenant="default"):
        return self.run(record.whole(self.pool, self.agent(agent, tenant).id or 0))

    def experience(self, agent="clerk", tenant="default"):
        """All that is stored of the agent, which must be what its record gives afresh."""
        return self.run(checked_experience(self.pool, self.agent(agent, tenant).id or 0))

    def learned(self, agent="clerk", tenant="default"):
        """The lessons that a list shows, by their words. Of two with the same, the newer."""
        lessons = self.experience(agent, tenant).lessons.values()
        return {one.text: one for one in lessons if not (one.merged_into or one.empty)}

    def live(self, agent="clerk", tenant="default"):
        return {one.text for one in self.experience(agent, tenant).lessons.values() if one.live}

    def episodes(self, agent="clerk", tenant="default"):
        """Those that a list shows, the oldest first."""
        whole = views.episodes(self.experience(agent, tenant))
        id = self.agent(agent, tenant).id or 0
        listed, _ = self.run(episodes.page(self.pool, id, None, None, (5000, 0)))
        ids = {kind.id: lesson and lesson.id for kind, lesson in listed}
        assert ids == {kind.id: lesson and lesson.id for kind, lesson in whole if kind.outcomes}
        shown = [views.episode_view(*one, agent) for one in listed]
        return sorted(shown, key=lambda one: (one.first_seen, one.id))

    def lessons(self, agent="clerk", tenant="default"):
        return [(one.lesson, one.review, one.seen) for one in self.episodes(agent, tenant)]

    def recall(self, agent="clerk", tenant="default", **query):
        asked = RecallQuery(**{"limit": 50} | query)
        return self.run(self._recaller.recall(tenant, agent, asked)).episodes

    def recalled(self, agent="clerk", tenant="default", **query):
        return {one.lesson for one in self.recall(agent, tenant, **query)}

    def review(self, one, action, agent="clerk", tenant="default", **fields):
        """Review an episode or a lesson."""
        review = reviews.review_episode if isinstance(one, Episode) else reviews.review_lesson
        decision = reviews.Decision(action=action, **fields)
        return self.run(
            review(self.context, self.agent(agent, tenant), one.id, decision, "reviewer")
        )

    def teach(self, text, agent="clerk", tenant="default", **fields):
        lesson = teaching.NewLesson(**{"text": text, "kind": "refund"} | fields)
        return self.run(teaching.teach(self.context, self.agent(agent, tenant), lesson, "lead"))

    def undo(self, agent="clerk", tenant="default", **chosen):
        stretch = undoing.Stretch(**{"dry_run": False} | chosen)
        return self.run(undoing.undo(self.context, self.agent(agent, tenant), stretch, "lead"))

    def regrade(self, *, dry_run=False):
        return self.run(Regrade(self.context, self.judges, self.embedding, dry_run=dry_run).run())

    def planner(self, undo_blame=False, **scope):
        return self.ingest.planner(Scope(**scope), undo_blame=undo_blame)

    def plan(self, **options):
        return self.run(self.planner(**options).run(lambda *_: None))

    def apply(self, planned):
        return self.run(applying.apply(self.context, planned.plan, "operator"))

    def replay(self, **options):
        self.apply(planned := self.plan(**options))
        return planned
