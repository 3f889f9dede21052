"""The query service's producer of events. The service runs with or without Kafka."""

import asyncio
from collections import deque
from collections.abc import Iterable

import structlog
from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaConnectionError, KafkaError, MessageSizeTooLargeError
from fastapi import HTTPException
from pydantic_core import to_json

from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.events import Event, EventType
from seasoned.kafka import connection, permissions, topics
from seasoned.kafka.publishing import TOKEN_HEADER, send_event
from seasoned.settings import Settings
from seasoned.telemetry import metrics

MAX_WAITING_BYTES = 32 * 1024 * 1024

_log = structlog.get_logger()
_RETRY_SECONDS = 2
_COPY_SECONDS = 1
_AT_ONCE = 500


class Publisher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._producer: AIOKafkaProducer | None = None
        self._copies = deque[tuple[Event, str, int]]()  # With its token and size, the oldest first.
        self._bytes = 0
        self._wanted, self._progress = asyncio.Event(), asyncio.Condition()
        self._queued = self._done = 0
        self._late = False
        self._writable: set[str] = set()
        self.tried = False

    @property
    def connected(self) -> bool:
        return self._producer is not None

    @property
    def producer(self) -> AIOKafkaProducer:
        if self._producer is None:
            raise KafkaConnectionError
        return self._producer

    async def check_topics(self, types: Iterable[EventType]) -> None:
        """Refuse at once what the producer would only fail to send after a long wait."""
        settings = self._settings
        if not (names := {topics.event_topic(settings, one) for one in types} - self._writable):
            return
        try:
            async with connection.admin(settings) as admin, connection.answering(settings, 5):
                found = await topics.partitions(admin, names)
                denied = await permissions.denied_on_topics(admin, {n: ["Write"] for n in names})
        except SeasonedError:
            raise KafkaConnectionError from None
        self._writable |= found.keys() - denied.keys()
        if refused := ", ".join(sorted(names - self._writable)):
            cause = "is missing, or denied to the service; `seasoned doctor` says what to do"
            raise HTTPException(503, f"the topic {refused} {cause}")

    async def copy(self, event: Event, token: str) -> None:
        """Put an event that is already filed on its topic, so that a restore can read it again.

        Never fails. While Kafka is away the copy waits in memory, and the caller does not.
        """
        size = len(to_json(event))
        if self._bytes + size > MAX_WAITING_BYTES:
            _dropped(1, "too many are waiting for Kafka")
            return
        self._copies.append((event, token, size))
        self._bytes += size
        self._queued = number = self._queued + 1
        self._wanted.set()
        if self._producer and not self._late:
            try:
                async with asyncio.timeout(_COPY_SECONDS), self._progress:
                    await self._progress.wait_for(lambda: self._done >= number)
            except TimeoutError:
                self._late = True

    async def run(self) -> None:
        """Connects once Kafka answers. Only a login that is refused at start ends it."""
        try:
            while True:
                try:
                    await self._serve()
                except SeasonedError as error:
                    if not (self.tried or isinstance(error, connection.KafkaUnreachable)):
                        raise
                    _log.warning("waiting_for_kafka", cause=str(error))
                self.tried = True
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            if self._copies:
                _dropped(len(self._copies), "the service stopped before Kafka took them")

    async def _serve(self) -> None:
        _, refused = await topics.create_missing(self._settings)
        for cause in refused.values():
            _log.warning("topic_not_created", cause=cause)
        async with connection.producer(self._settings) as producer:
            self._producer, self.tried = producer, True
            try:
                await self._send_copies(producer)
            finally:
                self._producer = None

    async def _send_copies(self, producer: AIOKafkaProducer) -> None:
        while await self._wanted.wait():
            batch = [self._copies[n] for n in range(min(len(self._copies), _AT_ONCE))]
            try:
                await self._send(producer, batch)
            except KafkaError as error:
                _log.warning("copies_waiting", count=len(self._copies), cause=type(error).__name__)
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            for _ in batch:
                self._bytes -= self._copies.popleft()[2]
            self._done += len(batch)
            if not self._copies:
                self._late = False
                self._wanted.clear()
            async with self._progress:
                self._progress.notify_all()

    async def _send(self, producer: AIOKafkaProducer, copies: list[tuple[Event, str, int]]) -> None:
        sent = []
        for event, token, _ in copies:
            headers = {TOKEN_HEADER: token.encode()}
            try:
                sent.append(await send_event(producer, self._settings, event, headers))
            except Unreadable as error:
                _dropped(1, str(error))
        for result in await asyncio.gather(*sent, return_exceptions=True):
            if isinstance(result, MessageSizeTooLargeError):
                _dropped(1, "the topic takes no message this large")
            elif isinstance(result, BaseException):
                raise result


def _dropped(count: int, cause: str) -> None:
    _log.warning("copies_dropped", count=count, cause=cause)
    metrics.COPIES_DROPPED.inc(count)
