"""The Kafka transport: it publishes to the event topics, and recalls through a reply topic."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import uuid4

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError
from pydantic_core import from_json, to_json

from seasoned.client.lazy_connection import LazyConnection
from seasoned.client.transport import Refused
from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Event
from seasoned.domain.recall import Recalled, RecallQuery
from seasoned.kafka import connection, topics
from seasoned.kafka.publishing import send_event
from seasoned.settings import KafkaSettings

_SILENCE_SECONDS = 2


class OverKafka:
    def __init__(self, settings: KafkaSettings, tenant: str, agent: str) -> None:
        self._settings = settings
        self._address = {"tenant": tenant, "agent": agent}
        self._requests = topics.recall_topic(settings)
        self._replies = topics.reply_topic(settings, tenant, agent)
        self._waiting: dict[bytes, asyncio.Future[bytes]] = {}
        self._unanswered = asyncio.Event()
        self._ensured: set[str] = set()
        self._listening = LazyConnection(self._listen)
        self._asking = LazyConnection(lambda: connection.producer(settings, acks=1))
        self._publishing = LazyConnection(lambda: connection.producer(settings))

    async def connect(self) -> None:
        await self._listening.get()
        await self._asking.get()

    async def recall(self, query: RecallQuery, traceparent: str | None) -> Recalled:
        await self._listening.get()
        producer, id = await self._asking.get(), uuid4().hex
        request = to_json({"id": id, **self._address, **query.model_dump(exclude_defaults=True)})
        headers = [("traceparent", traceparent.encode())] if traceparent else None
        replied = self._waiting[id.encode()] = asyncio.get_running_loop().create_future()
        try:
            await producer.send_and_wait(self._requests, request, headers=headers)
            reply = from_json(await replied)
        except asyncio.CancelledError:
            self._unanswered.set()
            raise
        except KafkaError as error:
            raise SeasonedError(f"Kafka did not take the request: {error}") from None
        finally:
            del self._waiting[id.encode()]
        if "error" in reply:
            raise Refused(reply["error"])
        return Recalled.model_validate(reply)

    async def publish(self, event: Event, traceparent: str | None) -> None:
        producer = await self._publishing.get()
        if (topic := topics.event_topic(self._settings, event.type)) not in self._ensured:
            await topics.ensure_topics(self._settings, [topic])
            self._ensured.add(topic)
        headers = {"traceparent": traceparent.encode()} if traceparent else None
        async with connection.answering(self._settings):
            await (await send_event(producer, self._settings, event, headers))

    async def remember(self, event: Event) -> None:
        await self.publish(event, None)

    async def aclose(self) -> None:
        connections = self._listening, self._asking, self._publishing
        await asyncio.gather(*(one.aclose() for one in connections))

    @asynccontextmanager
    async def _listen(self) -> AsyncIterator[None]:
        settings = self._settings
        missing = await topics.missing_topics(settings, [self._requests, self._replies])
        if self._requests in missing:
            raise SeasonedError(
                f"the topic {self._requests} is missing, or hidden from this Kafka login; "
                "`seasoned serve` creates it"
            )
        if missing:
            await topics.ensure_topics(settings, missing)
        async with connection.consumer(
            settings, self._replies, auto_offset_reset="latest"
        ) as consumer:
            # "The end" must be an offset before a request goes out, or its reply could precede it.
            async with connection.answering(settings):
                for partition in consumer.assignment():
                    await consumer.position(partition)
            async with asyncio.TaskGroup() as group:
                group.create_task(self._read(consumer))
                group.create_task(self._reconnect_when_silent())
                yield

    async def _reconnect_when_silent(self) -> None:
        """The reply topic may have been deleted. Listening anew creates it again."""
        self._unanswered.clear()
        while not self._unanswered.is_set():  # Any reply clears it, however late.
            await self._unanswered.wait()
            await asyncio.sleep(_SILENCE_SECONDS)
        raise SeasonedError("no reply came")

    async def _read(self, consumer: AIOKafkaConsumer) -> None:
        """Each process of an agent reads all its replies, and keeps those that it asked for."""
        async for record in consumer:
            self._unanswered.clear()
            if (replied := self._waiting.get(record.key)) and not replied.done():
                replied.set_result(record.value)
