"""The client: one agent's way to publish, remember, give feedback and recall."""

import asyncio
import logging
import weakref
from collections.abc import AsyncIterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Literal, Self, Unpack
from uuid import uuid4

from pydantic import Field, ValidationError

from seasoned.client import background, outgoing
from seasoned.client.run import ChatOptions, Run, RunOptions, given_options
from seasoned.client.session import Session
from seasoned.client.sessions import Sessions
from seasoned.client.transport import ClientSettings, Unreachable, cause
from seasoned.domain.errors import SeasonedError, describe
from seasoned.domain.fields import DEFAULT_TENANT, Name, Outcome, Tolerant
from seasoned.domain.recall import Recalled, RecallQuery, Standing
from seasoned.settings import load

_log = logging.getLogger("seasoned.client")
_WAIT_WHILE_AWAY_SECONDS = 0.2


class _Options(Tolerant):
    agent: Name
    tenant: Name
    timeout: float = Field(gt=0)


class Client:
    """One agent's experience. One client serves any event loop, thread or forked process.

    `settings` override the `SEASONED_*` variables: `url`, `token`, `kafka_bootstrap`, `outbox` and
    so on. The transport `auto` uses whichever of a token and a bootstrap server is set; with both,
    it recalls over Kafka and publishes over HTTP. `timeout` is the longest wait for a recall.
    """

    def __init__(
        self,
        agent: str,
        *,
        tenant: str = DEFAULT_TENANT,
        transport: Literal["auto", "kafka", "http"] = "auto",
        timeout: float = 2.0,
        **settings: Any,
    ) -> None:
        try:
            options = _Options(agent=agent, tenant=tenant, timeout=timeout)
        except ValidationError as error:
            raise SeasonedError(describe(error)) from None
        self.agent, self.tenant = options.agent, options.tenant
        loaded = load(ClientSettings, **settings)
        self._sessions = Sessions(partial(Session, loaded, transport, **dict(options)))
        weakref.finalize(self, self._sessions.abandon).atexit = False
        self._id = uuid4().hex
        self._away = False

    async def __aenter__(self) -> Self:
        """Connect, so that the first recall need not. If that fails, the recall says why."""
        session = self._sessions.enter()
        try:
            await background.run(session.connect())
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if session := self._sessions.leave():
            await background.run(session.aclose())

    async def aclose(self) -> None:
        """Report the open chats, try once more to send the results that wait, and disconnect."""
        if session := self._sessions.detach():
            await background.run(session.aclose())

    async def recall(
        self,
        query: Any = None,
        *,
        kind: str | None = None,
        tools: Sequence[str] = (),
        exclude: Sequence[str] = (),
        limit: int | None = None,
        max_lessons: int | None = None,
        max_chars: int | None = None,
        min_review: Standing | None = None,
        ticket: str | None = None,
        traceparent: str | None = None,
    ) -> Recalled:
        """The lessons that bear on `query`, which is text or a conversation, or on `tools`.

        `exclude` lists the ids of lessons to leave out. If the recall fails, it logs a warning and
        gives none.
        """
        asked = {"query": query, "kind": kind, "tools": tools, "exclude": exclude}
        size = {"limit": limit, "max_lessons": max_lessons, "max_chars": max_chars}
        rest = {"min_review": min_review, "ticket": ticket, "traceparent": traceparent}
        return await self._recall(asked | size | rest) or Recalled()

    async def publish(self, event: Mapping[str, Any], *, traceparent: str | None = None) -> None:
        """Return once Kafka or the outbox on disk has the event, or raise `SeasonedError`.

        It is a `run-result` with a new `id`, unless it says otherwise.
        """
        checked = outgoing.event(event, self.tenant, self.agent)
        session = self._sessions.current()
        await background.run(session.publish(checked, outgoing.traceparent(traceparent)))

    async def remember(
        self,
        kind: str,
        outcome: Outcome,
        lesson: str | None = None,
        *,
        input: Any = None,
        steps: Sequence[str] = (),
        id: str | None = None,
        replaces: str | None = None,
        ticket: str | None = None,
        subject: str | None = None,
        version: str | None = None,
    ) -> None:
        """Add a lesson in the agent's own words, or raise `SeasonedError`.

        `replaces` is the id of a lesson that no longer holds.
        """
        memory = {"kind": kind, "outcome": outcome, "lesson": lesson, "replaces": replaces}
        about = {"id": id, "ticket": ticket, "subject": subject, "version": version}
        await self._remember(memory | about | {"input": input, "steps": steps})

    async def feedback(
        self,
        score: Literal["good", "bad"],
        *,
        run: str | None = None,
        ticket: str | None = None,
        comment: str | None = None,
        correction: str | None = None,
        id: str | None = None,
        subject: str | None = None,
        traceparent: str | None = None,
    ) -> None:
        """Say how earlier work turned out, or raise `SeasonedError`.

        Name the work by `run`, which is a `Run.id`, or by `ticket`. `correction` is what the agent
        should have done.
        """
        work = {"run": getattr(run, "id", run), "ticket": ticket, "subject": subject}
        said = {"score": score, "comment": comment, "correction": correction}
        await self.publish({"type": "feedback", "id": id, **work, **said}, traceparent=traceparent)

    @asynccontextmanager
    async def work(
        self, kind: str, input: Any, *, id: str | None = None, **options: Unpack[RunOptions]
    ) -> AsyncIterator[Run]:
        """Recall, run the block, and publish its result. Only the block's own exception comes out.

        A result that Seasoned cannot take at once is sent again in the background.
        """
        about = {"id": uuid4().hex if id is None else id, "kind": kind, "input": input}
        run = Run(self, given_options(options, RunOptions) | about)
        run.prompt = (await run.recall(input, kind=kind)).prompt
        run._transcript.add_lessons(run.prompt)
        error = None
        try:
            yield run
        except BaseException as raised:
            error = raised
            raise
        finally:
            reporting = run._close(error)
            if reporting and isinstance(error, Exception | None):  # A cancelled task ends at once.
                await asyncio.shield(asyncio.wrap_future(reporting))

    def chat(
        self, id: object = None, *, kind: str | None = None, **options: Unpack[ChatOptions]
    ) -> Run:
        """The open chat with this id, or a new one. Its turns are one piece of work.

        It is reported when it is closed, after `idle` seconds, or when the client closes. Its
        ticket is its id, unless `ticket` is given.
        """
        return self._chat(
            id, given_options(options, ChatOptions) | ({"kind": kind} if kind else {})
        )

    def _chat(
        self, id: object, options: dict[str, Any], defaults: dict[str, Any] | None = None
    ) -> Run:
        name, chats = uuid4().hex if id is None else str(id), self._sessions.chats()
        with chats.lock:
            run = chats.find(lambda one: one._chat == name) or Run(self, {}, name)
            # The caller of `chat` holds the run, so no adapter may take it for another's.
            run._named |= id is not None or defaults is None
            run._options = (defaults or {}) | run._options | options
            run._touch()
        return run

    async def _recall(self, asked: Mapping[str, Any]) -> Recalled | None:
        """None, with a warning, if the recall fails."""
        try:
            given = {name: value for name, value in asked.items() if value not in ((), [], "")}
            query = RecallQuery.model_validate(
                given | {"query": outgoing.query(asked.get("query"))}
            )
            traceparent = outgoing.traceparent(asked.get("traceparent"))
            found = await background.run(self._sessions.current().recall(query, traceparent))
        except Exception as error:
            self._away = isinstance(error, Unreachable)
            why = describe(error) if isinstance(error, ValidationError) else cause(error)
            _log.warning("Seasoned recalled nothing for %s: %s", self.agent, why)
            return None
        self._away = False
        return found

    async def _recall_promptly(self, asked: Mapping[str, Any]) -> Recalled | None:
        """While Seasoned is away, wait only briefly. A late answer still shows that it is back."""

        async def wait() -> Recalled | None:
            seconds = _WAIT_WHILE_AWAY_SECONDS if self._away else None
            recalling = asyncio.wrap_future(background.submit(self._recall(asked)))
            done, _ = await asyncio.wait([recalling], timeout=seconds)
            return recalling.result() if done else None

        return await background.run(wait())

    async def _remember(self, memory: Mapping[str, Any]) -> Any:
        """Return the service's answer. There is none over Kafka, or from the outbox."""
        outgoing.check_lesson_id(memory["replaces"])
        event = outgoing.event({**memory, "type": "remember"}, self.tenant, self.agent)
        return await background.run(self._sessions.current().remember(event))

    def _report(self, result: dict[str, Any], traceparent: str | None) -> Future[None] | None:
        try:
            event = outgoing.event(result, self.tenant, self.agent, shorten=True)
            session = self._sessions.current()
        except SeasonedError as error:
            _log.warning("Seasoned did not get a result: %s", error)
            return None
        return background.submit(session.report(event, outgoing.traceparent(traceparent)))
