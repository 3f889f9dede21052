"""Answers the recall topic. A reply goes to the agent's own topic, whoever asked."""

import asyncio
import time
from codecs import BOM_UTF8
from contextlib import suppress
from functools import partial

import structlog
from aiokafka import ConsumerRecord
from aiokafka.errors import KafkaError
from pydantic import ConfigDict, ValidationError
from pydantic_core import to_json

from seasoned.domain.decoding import read_json
from seasoned.domain.errors import SeasonedError, Unreadable, describe
from seasoned.domain.fields import DEFAULT_TENANT, Identifier, Name, Tolerant
from seasoned.domain.recall import RecallError, RecallReply, RecallRequest
from seasoned.kafka import connection, deliveries, topics
from seasoned.service.bodies import MAX_REQUEST_BYTES
from seasoned.service.replying import Replies, open_replies
from seasoned.service.services import Services
from seasoned.service.turns import MAX_WAITING, Busy, Turns
from seasoned.store.database import is_outage
from seasoned.telemetry import metrics, tracing

MAX_AGE_SECONDS = 30
MAX_REPLY_BYTES = 1_000_000  # A broker's default limit, less room for the key.

_log = structlog.get_logger()
_AT_ONCE = 2 * MAX_WAITING  # One tenant's full queue must not stop the reading.
_ASK_KAFKA_EVERY = 2
_LAST_ANSWERS = 2


class _Address(Tolerant):
    """As much of a request as it takes to answer that the rest is wrong."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Identifier
    agent: Name
    tenant: Name = DEFAULT_TENANT
    reply_to: object = None


class Answering:
    _replies: Replies

    def __init__(self, services: Services, turns: Turns) -> None:
        self._turns = turns
        self._services = services
        self._settings = services.context.settings
        self._topic = topics.recall_topic(self._settings)
        self._room = asyncio.Semaphore(_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()
        self.connected: bool | None = None  # None until its first attempt has ended.

    async def run(self) -> None:
        """Run until cancelled, through outages."""
        while True:
            try:
                await topics.ensure_topics(self._settings, [self._topic])
                async with open_replies(self._settings) as self._replies:
                    await self._serve()
            except* (KafkaError, SeasonedError, OSError) as failures:
                _log.warning("recall_topic_interrupted", cause=str(failures.exceptions[0]))
            self.connected = False
            await asyncio.sleep(_ASK_KAFKA_EVERY)

    async def _serve(self) -> None:
        listening = connection.consumer(
            self._settings,
            self._topic,
            group_id=f"{self._settings.kafka_group}.recall",
            auto_offset_reset="earliest",
            auto_commit_interval_ms=1000,
            session_timeout_ms=6000,
            heartbeat_interval_ms=500,
        )
        try:
            async with listening as consumer, asyncio.TaskGroup() as group:
                group.create_task(self._watch())
                group.create_task(self._replies.run())
                async for record in consumer:
                    await self._room.acquire()
                    task = asyncio.create_task(self._answer(record))
                    self._tasks.add(task)
                    task.add_done_callback(self._finished)
        finally:
            if self._tasks:  # Their offsets are committed, so no other replica will answer them.
                await asyncio.wait(self._tasks, timeout=_LAST_ANSWERS)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        self._room.release()

    async def _watch(self) -> None:
        while True:
            reached = False
            with suppress(KafkaError, OSError):
                async with asyncio.timeout(_ASK_KAFKA_EVERY):
                    reached = await self._replies.exists(self._topic)
            self.connected = reached
            await asyncio.sleep(_ASK_KAFKA_EVERY)

    async def _answer(self, record: ConsumerRecord) -> None:
        if time.time() - deliveries.timestamp(record.timestamp).timestamp() > MAX_AGE_SECONDS:
            metrics.REPLIES_DROPPED.labels("too_old").inc()
            return
        raw = record.value or b""
        try:
            address = _Address.model_validate_json(raw.removeprefix(BOM_UTF8))
        except ValidationError as error:
            _log.warning("recall_request_unreadable", offset=record.offset, cause=describe(error))
            metrics.REPLIES_DROPPED.labels("unreadable").inc()
            return
        parent = deliveries.headers(record.headers).get("traceparent", b"").decode("latin-1")
        with tracing.span("recall", parent, serving=True):
            reply = await self._recall(address, raw)
        await self._replies.send(self._reply_topic(address), address.id, _fitted(reply))

    async def _recall(self, address: _Address, raw: bytes) -> RecallReply | RecallError:
        try:
            request = RecallRequest.model_validate(read_json(raw, MAX_REQUEST_BYTES))
            recall = partial(self._services.recaller.recall, request.tenant, request.agent, request)
            recalled = await self._turns.take(request.tenant, "recalls", recall)
        except ValidationError as error:
            return RecallError(id=address.id, error=describe(error))
        except (Unreadable, Busy) as error:
            return RecallError(id=address.id, error=str(error))
        except Exception as error:
            if is_outage(error):
                return RecallError(id=address.id, error="Postgres cannot be reached; try again")
            _log.error("recall_broke", exc_info=error)
            return RecallError(id=address.id, error="the service's log says what went wrong")
        return RecallReply.model_construct(id=address.id, **vars(recalled))

    def _reply_topic(self, address: _Address) -> str:
        """`reply_to` counts only if the settings list that topic for this tenant."""
        if isinstance(address.reply_to, str):
            served = self._settings.reply_topics.get(address.reply_to, ())
            if address.tenant in served or "*" in served:
                return address.reply_to
        return topics.reply_topic(self._settings, address.tenant, address.agent)


def _fitted(reply: RecallReply | RecallError) -> bytes:
    """The least relevant episodes make way if Kafka would refuse the whole."""
    value = to_json(reply)
    while len(value) > MAX_REPLY_BYTES and isinstance(reply, RecallReply):
        reply.episodes.pop()
        value = to_json(reply)
    return value
