"""Short judged events from end to end, until their vectors are built, against mem0.

The stub model gives every event a new lesson, so each needs two vectors, the lesson's and its
case's, where mem0 embeds the lesson and the conversation.
"""

import time

from benchmarks.speed.baselines.mem0_writes import mem0_writes
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.meters import cpu_seconds
from benchmarks.speed.work import KINDS, agents

_AGENTS = agents(4)


async def measure(bench):
    count = 200 * bench.scaled(10)
    async with bench.rig() as rig:
        runs = rig.work.runs(bench.scaled(200, least=40), _AGENTS, KINDS[:5])
        mem0 = await mem0_writes(bench, rig.model, runs)
        rate, cpu = mem0["writes"] / mem0["clock"], 1000 * mem0["cpu"] / mem0["writes"]

        await rig.start_worker()
        await rig.start_service()
        kinds = iter(KINDS)
        await _write(rig, 100, [next(kinds)])
        opened = len(_AGENTS)
        for each in (50, 10):
            new = [next(kinds) for _ in range(min(count // each // len(_AGENTS), 200))]
            writes = len(new) * len(_AGENTS) * each
            clock, spent, vectors = await _write(rig, writes, new)
            opened += len(new) * len(_AGENTS)
            await rig.check(opened)
            what = f"writes, {each} a kind"
            yield Figure(what, writes / clock, "/s", "mem0", rate, at_least=4)
            yield Figure("  CPU of all but Kafka", 1000 * spent / writes, "ms", "mem0", cpu)
            yield Figure("  vectors kept for each write", vectors / writes, "")
        require(vectors >= writes, f"{writes} events left only {vectors} vectors")


async def _write(rig, count, kinds):
    """The seconds on the clock, the seconds of CPU, and the number of vectors that were added."""

    async def totals():
        processes = sum(cpu_seconds(one.process.pid) for one in (rig.worker, rig.service))
        vectors = "SELECT count(*) FROM vectors"
        return (
            time.perf_counter(),
            processes + await rig.postgres_cpu.seconds(),
            await rig.database.fetchval(vectors),
        )

    runs = rig.work.runs(count, _AGENTS, kinds)
    before = await totals()
    await rig.publish(runs)
    await rig.drained(every=0.2)
    await rig.vectors_built()
    return [now - then for now, then in zip(await totals(), before, strict=True)]
