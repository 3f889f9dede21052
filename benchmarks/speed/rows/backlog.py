"""The worker's memory while it works off a backlog of 200,000 events.

All are on the topics before it starts. One in twenty is a run to judge; the rest are `remember`.
"""

from benchmarks.speed.figures import Figure
from benchmarks.speed.growth import FLAT, MEGABYTES
from benchmarks.speed.meters import megabytes
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(20), KINDS[:5]


async def measure(bench):
    count = bench.scaled(200_000, least=4000)
    async with bench.rig() as rig:
        await rig.publish(rig.work.runs(count // 20, _AGENTS, _KINDS))
        await rig.publish(rig.work.memories(count - count // 20, _AGENTS, _KINDS))
        await rig.start_worker()
        pid = rig.worker.process.pid
        memory = [(done, megabytes(pid)) async for done in rig.draining(every=0.25)]
        await rig.check(kinds=len(_AGENTS) * len(_KINDS))
    peak = max(used for _, used in memory)
    early = max((used for done, used in memory if done <= count // 10), default=memory[0][1])
    yield Figure(f"the worker with {count:,} events waiting", peak, "MB", at_most=MEGABYTES)
    yield Figure("  flat", peak, "MB", "the first tenth", early, at_most=FLAT)
