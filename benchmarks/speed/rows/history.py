"""An agent with 100,000 past events against one with 1,000, each in a database of its own."""

from benchmarks.speed.asking import service_asker
from benchmarks.speed.growth import Side, compare_recalls, compare_writes
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(1), KINDS[:25]


async def measure(bench):
    async with bench.rig() as old, bench.rig() as young:
        sides = []
        for rig, past in ((old, bench.scaled(100_000, least=2000)), (young, 1000)):
            await rig.start_worker()
            await rig.file(rig.work.memories(past, _AGENTS, _KINDS))
            sides.append(Side(f"{past:,} events", rig, _AGENTS, _KINDS))

        for figure in await compare_writes(*sides, bench.scaled(300, least=100)):
            yield figure

        for rig in (old, young):
            await rig.check(kinds=len(_KINDS))
            await rig.start_service()
            await rig.vectors_built()
        async with service_asker(old) as first, service_asker(young) as second:
            await compare_recalls(*sides, (first, second), 50)
            for figure in await compare_recalls(*sides, (first, second), bench.scaled(300, 50)):
                yield figure
