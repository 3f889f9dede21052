"""An agent with 2,000 lessons, 200 in each kind, against one with 10, one in each.

The judge agrees with the first lesson that it is shown, so that both numbers stay as they are.
The stub takes four characters as a token.
"""

from benchmarks.speed.asking import service_asker
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.growth import Side, compare_recalls, compare_writes
from benchmarks.speed.model import AGREEING
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(1), KINDS[::50]
_ROSTER = {name: {"model": AGREEING} for name in _AGENTS}


async def measure(bench):
    async with bench.rig(agents=_ROSTER) as full, bench.rig(agents=_ROSTER) as sparse:
        counts = {full: len(_KINDS) * min(200, bench.scaled(200, least=20)), sparse: len(_KINDS)}
        sides = []
        for rig, count in counts.items():
            await rig.start_worker()
            await rig.file(rig.work.rules(count, _AGENTS, _KINDS))
            sides.append(Side(f"{count:,} lessons", rig, _AGENTS, _KINDS))

        for figure in await compare_writes(*sides, bench.scaled(300, least=100)):
            yield figure
        prompt = (await full.model.seen())["median prompt"]
        yield Figure("the judge's median prompt, of short runs", prompt, "tokens")

        for rig, count in counts.items():
            await rig.check(kinds=len(_KINDS))
            live = await rig.database.fetchval("SELECT sum(live_lessons) FROM agents")
            require(live == count, f"{live} lessons are live, not {count}")
            await rig.start_service()
            await rig.vectors_built()
        async with service_asker(full) as first, service_asker(sparse) as second:
            await compare_recalls(*sides, (first, second), 50)
            for figure in await compare_recalls(*sides, (first, second), bench.scaled(300, 50)):
                yield figure
