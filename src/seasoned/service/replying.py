"""Sends replies. A reply topic that is missing delays nobody else, and is never created."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import structlog
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from seasoned.kafka import connection, topics
from seasoned.settings import Settings
from seasoned.telemetry import metrics

_log = structlog.get_logger()
_MAX_WAITING = 2000
_MAX_WAITING_BYTES = 16 * 1024 * 1024
_PATIENCE = 3  # Brokers hear of a new topic a moment after it is created.
_LOOK_EVERY = 0.1
_LOOK_TIMEOUT = 5


class _Reply(NamedTuple):
    topic: str
    key: str
    value: bytes
    since: float


class Replies:
    """Its producer is never asked for a topic that it does not know. So it keeps to knowing all
    the cluster's topics, and does not poll for, or have a broker create, those that are not there.
    """

    def __init__(self, producer: AIOKafkaProducer, admin: AIOKafkaAdminClient) -> None:
        self._producer = producer
        self._admin = admin
        self._waiting = deque[_Reply]()
        self._waiting_bytes = 0
        self._wanted = asyncio.Event()

    async def exists(self, topic: str) -> bool:
        return bool(await topics.partitions(self._admin, [topic]))

    async def send(self, topic: str, key: str, value: bytes) -> None:
        reply = _Reply(topic, key, value, time.monotonic())
        if self._knows(topic):
            await self._send(reply)
            return
        self._waiting.append(reply)
        self._waiting_bytes += len(value)
        self._wanted.set()
        # The oldest go: a topic that exists is found before its replies are that old.
        while len(self._waiting) > _MAX_WAITING or self._waiting_bytes > _MAX_WAITING_BYTES:
            self._waiting_bytes -= len(self._waiting.popleft().value)
            _dropped("no_reply_topic")

    async def run(self) -> None:
        """Looks for the topics of the replies that wait, for all of them in one request."""
        while True:
            await self._wanted.wait()
            asked = time.monotonic()
            await self._look()
            ready, missing = self._sort(give_up_before=asked - _PATIENCE)
            if missing:
                _log.warning("reply_topic_missing", topic=missing[0].topic, replies=len(missing))
                _dropped("no_reply_topic", len(missing))
            for reply in ready:
                await self._send(reply)
            if not self._waiting:
                self._wanted.clear()
            elif not ready:
                await asyncio.sleep(_LOOK_EVERY)

    def _knows(self, topic: str) -> bool:
        return self._producer.client.cluster.partitions_for_topic(topic) is not None

    async def _look(self) -> None:
        try:
            async with asyncio.timeout(_LOOK_TIMEOUT):
                if await topics.partitions(self._admin, {one.topic for one in self._waiting}):
                    await self._producer.client.force_metadata_update()
        except (KafkaError, OSError) as error:
            _log.debug("reply_topics_unknown", error=type(error).__name__)

    def _sort(self, give_up_before: float) -> tuple[list[_Reply], list[_Reply]]:
        """Take out those that can go now, and those that have waited long enough."""
        ready, missing = list[_Reply](), list[_Reply]()
        waiting, self._waiting = self._waiting, deque()
        for reply in waiting:
            if self._knows(reply.topic):
                ready.append(reply)
            elif reply.since < give_up_before:
                missing.append(reply)
            else:
                self._waiting.append(reply)
        self._waiting_bytes = sum(len(one.value) for one in self._waiting)
        return ready, missing

    async def _send(self, reply: _Reply) -> None:
        if not self._knows(reply.topic):  # It was deleted while earlier replies were sent.
            _dropped("no_reply_topic")
            return
        try:
            sent = await self._producer.send(reply.topic, reply.value, reply.key.encode())
        except KafkaError as error:
            _unsent(error)
        else:
            sent.add_done_callback(_note_failure)


def _note_failure(sent: asyncio.Future[object]) -> None:
    if not sent.cancelled() and (error := sent.exception()):
        _unsent(error)


def _unsent(error: BaseException) -> None:
    _log.warning("reply_unsent", error=type(error).__name__)
    _dropped("unsent")


def _dropped(reason: str, count: int = 1) -> None:
    metrics.REPLIES_DROPPED.labels(reason).inc(count)


@asynccontextmanager
async def open_replies(settings: Settings) -> AsyncIterator[Replies]:
    async with (
        connection.producer(settings, acks=1, request_timeout_ms=5000) as producer,
        connection.admin(settings) as admin,
    ):
        await producer.client.force_metadata_update()
        yield Replies(producer, admin)
