"""One client's connections and outbox in one process. Its methods run on the background loop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from seasoned.client.outbox import Outbox
from seasoned.client.over_http import OverHttp
from seasoned.client.spool import Spool
from seasoned.client.transport import ClientSettings, Transport, Unreachable
from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Event
from seasoned.domain.recall import Recalled, RecallQuery

PUBLISH_SECONDS = 10


class Session:
    def __init__(
        self, settings: ClientSettings, transport: str, tenant: str, agent: str, timeout: float
    ) -> None:
        transports = _transports(transport, settings, tenant, agent)
        self._recalling, self._publishing = transports[0], transports[-1]
        spool = Spool(settings.outbox, tenant, agent) if settings.outbox else None
        self._outbox = Outbox(self._send, spool)
        self._timeout = timeout
        self.used = self._started = False

    async def connect(self) -> None:
        """Connect, so that the first recall need not. If that fails, the recall says why."""
        self._start()
        with suppress(Exception):
            async with _within(self._timeout):
                await self._recalling.connect()

    async def recall(self, query: RecallQuery, traceparent: str | None) -> Recalled:
        self._start()
        async with _within(self._timeout):
            return await self._recalling.recall(query, traceparent)

    async def publish(self, event: Event, traceparent: str | None) -> None:
        self._start()
        try:
            await self._send(event, traceparent)
        except SeasonedError as error:
            self._outbox.keep(event, error)

    async def remember(self, event: Event) -> Any:
        self._start()
        try:
            async with _within(PUBLISH_SECONDS):
                return await self._publishing.remember(event)
        except SeasonedError as error:
            self._outbox.keep(event, error)

    async def report(self, event: Event, traceparent: str | None) -> None:
        """Hand a result to the outbox, and wait up to the timeout for its first try."""
        self._start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._outbox.post(event, traceparent).wait(), self._timeout)

    async def aclose(self) -> None:
        try:
            await self._outbox.aclose()
        finally:
            await asyncio.gather(*(one.aclose() for one in {self._recalling, self._publishing}))

    def _start(self) -> None:
        """At the first use, send what an earlier process left on disk."""
        if not self._started:
            self._started = True
            self._outbox.drain()

    async def _send(self, event: Event, traceparent: str | None) -> None:
        async with _within(PUBLISH_SECONDS):
            await self._publishing.publish(event, traceparent)


@asynccontextmanager
async def _within(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise Unreachable(f"no answer within {seconds:g} s") from None


def _transports(asked: str, settings: ClientSettings, tenant: str, agent: str) -> list[Transport]:
    """The first one recalls, and the last one publishes."""
    if asked not in ("auto", "kafka", "http"):
        raise SeasonedError("transport: should be auto, kafka or http")
    chosen: list[Transport] = []
    if asked == "kafka" or (asked == "auto" and "kafka_bootstrap" in settings.model_fields_set):
        from seasoned.client.over_kafka import OverKafka  # aiokafka is slow to import.

        chosen.append(OverKafka(settings, tenant, agent))
    if asked == "http" or (asked == "auto" and settings.token):
        chosen.append(OverHttp(settings, tenant, agent))
    if not chosen:
        raise SeasonedError("set SEASONED_URL and SEASONED_TOKEN, or SEASONED_KAFKA_BOOTSTRAP")
    return chosen
