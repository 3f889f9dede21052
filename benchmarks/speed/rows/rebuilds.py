"""The longest wait of another tenant's write, during an order on an agent with 50,000 events."""

import asyncio
import time
from itertools import count

from benchmarks.speed.figures import Figure, require
from benchmarks.speed.work import KINDS, Message

_AGENT, _KINDS = "large", KINDS[:25]
_SECONDS = 1
_STATE = "SELECT count(*) FROM events WHERE tenant = 'other' AND state = 'filed'"


async def measure(bench):
    async with bench.rig() as rig:
        stack, work, written = rig.stack, rig.work, count(1)
        await rig.start_worker()
        past = [
            work.memory(_AGENT, _KINDS[n % len(_KINDS)]) | {"subject": f"customer-{n // 10}"}
            for n in range(bench.scaled(50_000, least=2000))
        ]
        await rig.file([*map(Message.of, past), Message.of(work.memory("renamed", _KINDS[0]))])
        export = (await asyncio.to_thread(stack.run, "export", _AGENT)).stdout

        async def write():
            began, number = time.perf_counter(), next(written)
            await rig.publish([Message.of(work.memory("small", _KINDS[0]) | {"tenant": "other"})])
            while await rig.database.fetchval(_STATE) < number:
                require(time.perf_counter() - began < 120, "a write was not filed in two minutes")
                await asyncio.sleep(0.02)
            return time.perf_counter() - began

        def order(*arguments, input=""):
            return asyncio.to_thread(stack.run, *arguments, "--tenant", "default", input=input)

        async def rename():
            stack.write_roster({"agents": {"renamed": {"formerly": [_AGENT]}}})
            while await asyncio.to_thread(stack.sql, "SELECT FROM agents WHERE name = $1", _AGENT):
                await asyncio.sleep(0.2)

        orders = {
            "forget a person with 10 events": lambda: order("forget", "customer-7", "--yes"),
            "redact a text in a seventh of them": lambda: order("redact", "my mother", "--yes"),
            "import as many": lambda: order("import", "copy", "-", input=export),
            "rename and join": rename,
        }
        await write()
        for what, give in orders.items():
            began, running, longest = time.perf_counter(), asyncio.create_task(give()), 0
            while not running.done():
                longest = max(longest, await write())
                await asyncio.sleep(0.1)
            await running
            yield Figure(what, longest, "s", at_most=_SECONDS)
            yield Figure("  the order itself", time.perf_counter() - began, "s")
