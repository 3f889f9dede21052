"""A stock faust agent that only counts its messages: raw codecs, uvloop, a process of its own."""

import asyncio
import json
import sys
import time

import uvloop

from benchmarks.speed.children import child
from benchmarks.speed.rig import Cost
from seasoned.kafka import topics


async def no_op(bench, rig, warm_up, messages):
    """The cost from the first send to the last message, on a topic like the worker's."""
    prefix = f"{rig.settings.mesh_prefix}-faust"
    settings = rig.settings.model_copy(update={"mesh_prefix": prefix})
    topic = topics.event_topic(settings, "remember")
    await topics.ensure_topics(settings, [topic])
    marks = len(warm_up), len(warm_up) + len(messages)
    arguments = settings.kafka_bootstrap, topic, bench.new_folder(), *marks

    async def consumed(batch):
        for message in batch:
            await rig.producer.send(topic, message.value, message.key)
        return await process.said()

    async with child(__name__, *arguments) as process:
        warm = await consumed(warm_up)
        began = time.time()
        done = await consumed(messages)
    return Cost(len(messages), done["time"] - began, done["cpu"] - warm["cpu"])


async def _count(bootstrap, topic, folder, *marks):
    import faust

    app = faust.App(
        topic,
        broker=[f"kafka://{server}" for server in bootstrap.split(",")],
        loop=asyncio.get_running_loop(),
        env={},
        datadir=folder,
        web_enabled=False,
        key_serializer="raw",
        value_serializer="raw",
        topic_allow_declare=False,
        topic_disable_leader=True,
    )
    marks = set(map(int, marks))

    @app.agent(app.topic(topic))
    async def count(stream):
        seen = 0
        async for _ in stream:
            seen += 1
            if seen in marks:
                print(json.dumps({"time": time.time(), "cpu": time.process_time()}), flush=True)

    await app.start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(_count(*sys.argv[1:]))
