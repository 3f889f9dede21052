"""10,000 agents against 100, and the service's memory once it has recalled for them all.

Each agent has one episode, and the traffic is spread over all the agents. Before the recalls are
timed, every agent has asked once.
"""

from benchmarks.speed.asking import service_asker
from benchmarks.speed.figures import Figure
from benchmarks.speed.growth import MEGABYTES, Side, compare_recalls, compare_writes
from benchmarks.speed.meters import megabytes
from benchmarks.speed.work import KINDS, agents

_KIND = KINDS[0]
_FLAT = 1.2


async def measure(bench):
    async with bench.rig() as many, bench.rig() as few:
        sides = []
        for rig, count in ((many, bench.scaled(10_000, least=200)), (few, 100)):
            await rig.start_worker()
            await rig.file(rig.work.memories(count, agents(count), [_KIND]))
            sides.append(Side(f"{count:,} agents", rig, agents(count), [_KIND]))

        for figure in await compare_writes(*sides, bench.scaled(400, least=100)):
            yield figure

        for side in sides:
            await side.rig.check(kinds=len(side.agents))
            await side.rig.start_service()
        for side in sides:
            await side.rig.vectors_built()
        async with service_asker(many) as first, service_asker(few) as second:
            memory = await _recall_for_all(sides[0], first)
            await _recall_for_all(sides[1], second)
            for figure in await compare_recalls(*sides, (first, second), bench.scaled(300, 50)):
                yield figure

        what, peak = f"the service with {sides[0].name} recalled", max(memory)
        early = max(memory[: len(memory) // 10])
        yield Figure(what, peak, "MB", at_most=MEGABYTES)
        yield Figure("  flat", peak, "MB", "the first tenth", early, at_most=_FLAT)
        yield Figure("the worker", megabytes(many.worker.process.pid), "MB", at_most=MEGABYTES)


async def _recall_for_all(side, asker):
    """The service's memory after each. A recall by query makes it index the agent's episodes."""
    memory = []
    for agent in side.agents:
        await asker.recall(agent, _KIND, _KIND)
        memory.append(megabytes(side.rig.service.process.pid))
    return memory
