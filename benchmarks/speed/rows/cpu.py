"""CPU for a short judged event, vectors aside, with a model that answers at once.

The worker and the baseline take turns, so that a change in the machine's speed meets both.
"""

from benchmarks.speed.baselines.openai_call import bare_calls
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.rig import Cost
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(4), KINDS[:5]
_TURNS = 3


async def measure(bench):
    count, ours, bare = bench.scaled(1000, least=100), Cost(), Cost()
    async with bench.rig() as rig:
        await rig.start_worker()
        await rig.file(rig.work.runs(400, _AGENTS, _KINDS))
        await rig.model.seen()
        for _ in range(_TURNS):
            ours += await rig.file(rig.work.runs(count, _AGENTS, _KINDS))
            seen = await rig.model.seen()
            require(seen["calls"] == count, f"{seen['calls']} calls for {count} events")
            bare += await bare_calls(rig.model, seen["last"], count)
        await rig.check(kinds=len(_AGENTS) * len(_KINDS))
    call = "ms", "a bare openai call", bare.each(bare.cpu)
    yield Figure("CPU of the worker", ours.each(ours.worker), *call, at_most=3)
    yield Figure("CPU of the worker and Postgres", ours.each(ours.cpu), *call, at_most=3)
    yield Figure("judged events of one worker", ours.rate, "/s")
