"""Round trips over Kafka. The service and the echo are asked by the same code."""

import asyncio
import json
import time
import uuid
from contextlib import asynccontextmanager

import numpy as np

from benchmarks.speed.figures import require
from seasoned.kafka import connection, topics

_PATIENCE = 25


class Asker:
    def __init__(self, producer, consumer, requests, replies):
        self._producer = producer
        self._consumer = consumer
        self._requests = requests
        self._replies = replies
        self.recalls = self.misses = 0

    async def ask(self, **request):
        """The milliseconds until the reply had come, and the reply."""
        id = uuid.uuid4().hex
        value = json.dumps({"id": id, "reply_to": self._replies, **request}).encode()
        started = time.perf_counter()
        async with asyncio.timeout(_PATIENCE):
            sent = await self._producer.send(self._requests, value)
            record = await self._consumer.getone()
            took = time.perf_counter() - started
            await sent
        reply = json.loads(record.value)
        require(reply["id"] == id, "a reply came twice")
        require("error" not in reply, f"a recall failed: {reply.get('error')}")
        return 1000 * took, reply

    async def recall(self, agent, kind, query=None):
        """By the query if there is one, else by the kind."""
        by = {"query": query} if query else {"kind": kind}
        took, reply = await self.ask(agent=agent, **by)
        found = [(episode["agent"], episode["kind"]) for episode in reply["episodes"]]
        require(query or (agent, kind) in found, f"{kind} recalled {found} for {agent}")
        self.recalls += 1
        self.misses += (agent, kind) not in found
        return took


@asynccontextmanager
async def open_asker(settings, requests, replies):
    async with (
        connection.producer(settings, acks=1) as producer,
        connection.consumer(settings, replies, auto_offset_reset="earliest") as consumer,
    ):
        yield (asker := Asker(producer, consumer, requests, replies))
    # The kinds are so alike that a query may now and then find only its neighbours.
    missed = f"{asker.misses} of {asker.recalls} recalls lacked the episode that they were about"
    require(asker.misses <= asker.recalls / 20, missed)


def service_asker(rig):
    return open_asker(rig.settings, topics.recall_topic(rig.settings), rig.runtime_topic)


def p50(times):
    return float(np.percentile(times, 50))


def p99(times):
    return float(np.percentile(times, 99))
