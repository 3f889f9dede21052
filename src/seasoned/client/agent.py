"""The client: one agent's way to publish, remember and recall."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import Any, Literal, Self
from uuid import uuid4

from pydantic import ValidationError
from pydantic_core import to_json

from seasoned.client.outbox import Outbox, cause
from seasoned.client.over_http import OverHttp
from seasoned.client.over_kafka import OverKafka
from seasoned.client.run import Run
from seasoned.client.transport import ClientSettings, Transport, within
from seasoned.domain.admission import named_kind
from seasoned.domain.decoding import parse_event
from seasoned.domain.errors import SeasonedError, Unreadable, describe
from seasoned.domain.events import Remember, Reply, Step, Work
from seasoned.domain.fields import DEFAULT_TENANT, Name, Outcome, Tolerant
from seasoned.domain.recalling import MAX_QUERY_CHARS, Recalled, RecallQuery, Standing
from seasoned.settings import load

PUBLISH_SECONDS = 10

_log = logging.getLogger("seasoned.client")
_TRACEPARENT = re.compile(r"[0-9a-f-]{55,200}")


class _Identity(Tolerant):
    agent: Name
    tenant: Name


class Client:
    """One agent's experience. Use it in `async with`, or call `aclose` at the end.

    `settings` override the `SEASONED_*` variables: `url`, `token`, `kafka_bootstrap` and so on.
    The transport `auto` uses whichever of a token and a bootstrap server is set; with both, it
    recalls over Kafka and publishes over HTTP. `timeout` is the longest wait for a recall.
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
            identity = _Identity(agent=agent, tenant=tenant)
        except ValidationError as error:
            raise SeasonedError(describe(error)) from None
        self.agent, self.tenant = identity.agent, identity.tenant
        self._timeout = timeout
        self._outbox = Outbox()
        ways = _transports(transport, load(ClientSettings, **settings), identity)
        self._recalling, self._publishing = ways[0], ways[-1]

    async def __aenter__(self) -> Self:
        if isinstance(self._recalling, OverKafka):
            self._recalling.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._outbox.aclose()
        for transport in {self._recalling, self._publishing}:
            await transport.aclose()

    async def recall(
        self,
        query: str | None = None,
        *,
        kind: str | None = None,
        limit: int = 5,
        min_review: Standing = "unconfirmed",
        ticket: str | None = None,
        traceparent: str | None = None,
    ) -> Recalled:
        """The lessons that bear on `query`. If it fails, it logs a warning and gives none."""
        try:
            asked = RecallQuery(
                query=query and query[:MAX_QUERY_CHARS].replace("\0", " "),
                kind=kind,
                limit=limit,
                min_review=min_review,
                ticket=ticket or None,
            )
            async with within(self._timeout):
                return await self._recalling.recall(asked, _valid(traceparent))
        except Exception as error:
            why = describe(error) if isinstance(error, ValidationError) else cause(error)
            _log.warning("Seasoned recalled nothing for %s: %s", self.agent, why)
            return Recalled()

    async def publish(
        self, event: Work | Reply | Mapping[str, Any], *, traceparent: str | None = None
    ) -> None:
        """Return once Kafka has the event, or raise `SeasonedError`.

        A mapping is a `run-result` with a new `id`, unless it says otherwise.
        """
        if isinstance(event, Work | Reply):
            event = {name: getattr(event, name) for name in {"type", *event.model_fields_set}}
        own = {"type": "run-result", "id": uuid4().hex, "agent": self.agent, "tenant": self.tenant}
        given = {name.lower(): value for name, value in event.items() if value is not None}
        checked = parse_event(own | given)
        if (checked.agent, checked.tenant) != (self.agent, self.tenant):
            raise Unreadable("the event is for another agent or tenant than this client")
        if isinstance(checked, Remember) and not named_kind(checked):
            raise Unreadable("kind: should name the kind of work")
        async with within(PUBLISH_SECONDS):
            await self._publishing.publish(checked, _valid(traceparent))

    async def remember(
        self,
        kind: str,
        outcome: Outcome,
        lesson: str | None = None,
        *,
        input: Any = None,
        steps: Sequence[str | Step] = (),
        id: str | None = None,
    ) -> None:
        """File a lesson in the agent's own words, or raise `SeasonedError`."""
        memory = {"kind": kind, "outcome": outcome, "lesson": lesson, "input": input}
        await self.publish({"type": "remember", "id": id, "steps": steps, **memory})

    @asynccontextmanager
    async def work(
        self,
        kind: str,
        input: Any,
        *,
        id: str | None = None,
        ticket: str | None = None,
        limit: int = 5,
        min_review: Standing = "unconfirmed",
        traceparent: str | None = None,
    ) -> AsyncIterator[Run]:
        """Recall, run the block, and publish its result. Only the block's own exception comes out.

        A result that Seasoned cannot take at once is sent again in the background.
        """
        run = Run(self, min_review, ticket, traceparent)
        run.prompt = (await run.recall(_words(input), kind=kind, limit=limit)).prompt
        try:
            yield run
        except BaseException as error:
            run._broke(error)
            raise
        finally:
            event = run._result() | {"id": id or uuid4().hex, "time": datetime.now(UTC)}
            event |= {"responsibility": kind, "input": input}
            tried = self._outbox.post(lambda: self.publish(event, traceparent=traceparent))
            with suppress(TimeoutError):
                async with asyncio.timeout(self._timeout):
                    await tried.wait()


def _transports(asked: str, settings: ClientSettings, who: _Identity) -> list[Transport]:
    """The first recalls and the last publishes."""
    if asked not in ("auto", "kafka", "http"):
        raise SeasonedError("transport: should be auto, kafka or http")
    ways: list[Transport] = []
    if asked == "kafka" or (asked == "auto" and "kafka_bootstrap" in settings.model_fields_set):
        ways.append(OverKafka(settings, who.tenant, who.agent))
    if asked == "http" or (asked == "auto" and settings.token):
        ways.append(OverHttp(settings, who.tenant, who.agent))
    if not ways:
        raise SeasonedError("set SEASONED_URL and SEASONED_TOKEN, or SEASONED_KAFKA_BOOTSTRAP")
    return ways


def _words(input: Any) -> str | None:
    if input is None or isinstance(input, str):
        return input
    with suppress(ValueError):
        return to_json(input, fallback=str).decode()
    return None


def _valid(traceparent: str | None) -> str | None:
    """It comes from someone else's header, and a broken one must not cost the event."""
    return traceparent if traceparent and _TRACEPARENT.fullmatch(traceparent) else None
