"""A bare openai call, with a request that the worker really sent.

It uses the client's aiohttp transport, as the worker does. The default one costs more, and would
make the target easier.
"""

import asyncio
import time

import openai

from benchmarks.speed.figures import require
from benchmarks.speed.rig import Cost

IN_FLIGHT = 64


async def bare_calls(model, request, count):
    """Their cost, with this process as the worker. One round before them opens the connections."""
    http = openai.DefaultAioHttpClient()
    async with openai.AsyncOpenAI(base_url=model.url, api_key="stub", http_client=http) as client:

        async def call(turns):
            for _ in turns:
                completion = await client.chat.completions.create(**request)
                require(completion.choices[0].message.content, "the model gave no answer")

        async def calls(count):
            turns = iter(range(count))
            await asyncio.gather(*(call(turns) for _ in range(IN_FLIGHT)))

        await calls(IN_FLIGHT)
        await model.seen()
        clock, cpu = time.perf_counter(), time.process_time()
        await calls(count)
        cost = Cost(count, time.perf_counter() - clock, time.process_time() - cpu)
    require((await model.seen())["calls"] == count, "the model did not get each call once")
    return cost
