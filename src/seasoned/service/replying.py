"""Sends replies. A reply topic that is missing delays nobody else, and is never created."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from seasoned.kafka import connection, topics
from seasoned.settings import Settings
from seasoned.telemetry import metrics

_log = structlog.get_logger()
_MAX_WAITING = 1000
_PAUSES = (0, 0.2, 0.8, 2)  # Brokers hear of a new topic a moment after it is created.


class Replies:
    """Its producer is never asked for a topic that it does not know. So it keeps to knowing all
    the cluster's topics, and does not poll for, or have a broker create, those that are not there.
    """

    def __init__(self, producer: AIOKafkaProducer, admin: AIOKafkaAdminClient) -> None:
        self._producer = producer
        self._admin = admin
        self._waiting: dict[str, list[tuple[str, bytes]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def exists(self, topic: str) -> bool:
        return bool(await topics.partitions(self._admin, [topic]))

    async def send(self, topic: str, key: str, reply: bytes) -> None:
        if self._knows(topic):
            await self._send(topic, key, reply)
        elif sum(map(len, self._waiting.values())) >= _MAX_WAITING:
            _dropped("no_reply_topic")
        elif topic in self._waiting:
            self._waiting[topic].append((key, reply))
        else:
            self._waiting[topic] = [(key, reply)]
            task = asyncio.create_task(self._look_for(topic))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _knows(self, topic: str) -> bool:
        return self._producer.client.cluster.partitions_for_topic(topic) is not None

    async def _look_for(self, topic: str) -> None:
        try:
            for pause in _PAUSES:
                await asyncio.sleep(pause)
                if await self.exists(topic):
                    await self._producer.client.force_metadata_update()
                if self._knows(topic):
                    break
            else:
                _log.warning("reply_topic_missing", topic=topic)
        except (KafkaError, OSError) as error:
            _log.warning("reply_unsent", topic=topic, error=type(error).__name__)
        for key, reply in self._waiting.pop(topic):
            if self._knows(topic):
                await self._send(topic, key, reply)
            else:
                _dropped("no_reply_topic")

    async def _send(self, topic: str, key: str, reply: bytes) -> None:
        try:
            sent = await self._producer.send(topic, reply, key.encode())
        except KafkaError:
            _dropped("unsent")
        else:
            sent.add_done_callback(_note_failure)


def _note_failure(sent: asyncio.Future[object]) -> None:
    if not sent.cancelled() and (error := sent.exception()):
        _log.warning("reply_unsent", error=type(error).__name__)
        _dropped("unsent")


def _dropped(reason: str) -> None:
    metrics.REPLIES_DROPPED.labels(reason).inc()


@asynccontextmanager
async def open_replies(settings: Settings) -> AsyncIterator[Replies]:
    async with (
        connection.producer(settings, acks=1, request_timeout_ms=5000) as producer,
        connection.admin(settings) as admin,
    ):
        await producer.client.force_metadata_update()
        yield Replies(producer, admin)
