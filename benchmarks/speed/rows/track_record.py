"""An agent's track record over HTTP, with 20,000 past events against 2,000.

A tenth of the work went badly, so that there are coaching notes to find.
"""

import time

from benchmarks.speed.asking import p50
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.growth import WITHIN
from benchmarks.speed.work import KINDS, Message

_KINDS = KINDS[:25]


async def measure(bench):
    few = bench.scaled(2000, least=200)
    async with bench.rig() as rig:
        counts = {"old": 10 * few, "young": few}
        await rig.start_worker()
        for agent, count in counts.items():
            await rig.file([_past(rig.work, agent, number) for number in range(count)])
        await rig.check(kinds=2 * len(_KINDS))
        await rig.database.execute("ANALYZE")
        await rig.start_service()
        await rig.vectors_built()
        times = {agent: [] for agent in counts}
        for _ in range(bench.scaled(100, least=20)):
            for agent, took in times.items():
                started = time.perf_counter()
                record = await rig.get(f"/api/agents/{agent}/track-record")
                took.append(1000 * (time.perf_counter() - started))
                require(record["seen"] == counts[agent], f"it counts {record['seen']} events")
    old, young = map(p50, times.values())
    yield Figure(f"{10 * few:,} events, p50", old, "ms", f"{few:,} events", young, at_most=WITHIN)


def _past(work, agent, number):
    """Each kind teaches the same 8 lessons over and over."""
    turn, kind = divmod(number, len(_KINDS))
    event = work.rule(agent, _KINDS[kind], turn % 8)
    return Message.of(event | {"outcome": "worked" if number % 10 else "failed"})
