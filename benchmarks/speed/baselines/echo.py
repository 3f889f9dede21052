"""A bare Kafka echo: a process that sends each request back, on topics like the service's."""

import json
import sys
from contextlib import asynccontextmanager

import uvloop
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from benchmarks.speed.asking import open_asker
from benchmarks.speed.children import child
from seasoned.kafka import topics


@asynccontextmanager
async def echo_asker(rig):
    prefix = f"{rig.settings.experience_prefix}-echo"
    settings = rig.settings.model_copy(update={"experience_prefix": prefix})
    requests, replies = topics.recall_topic(settings), f"{prefix}.reply"
    await topics.ensure_topics(settings, [requests, replies])
    async with (
        child(__name__, settings.kafka_bootstrap, requests, replies) as process,
        open_asker(settings, requests, replies) as asker,
    ):
        await process.said()
        yield asker


async def _echo(bootstrap, requests, replies):
    async with (
        AIOKafkaProducer(bootstrap_servers=bootstrap, acks=1) as producer,
        AIOKafkaConsumer(
            requests, bootstrap_servers=bootstrap, group_id=requests, auto_offset_reset="earliest"
        ) as consumer,
    ):
        print(json.dumps("ready"), flush=True)
        async for record in consumer:
            await producer.send(replies, record.value)


if __name__ == "__main__":
    uvloop.run(_echo(*sys.argv[1:]))
