"""Short `remember` events, vectors aside, against a faust agent that does nothing.

Masking is much of the cost, so there are two sorts: a lesson alone, and a lesson with a request
that holds two private values.
"""

from benchmarks.speed.baselines.faust_agent import no_op
from benchmarks.speed.figures import Figure
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(12), KINDS[:5]
_FAUST = "a no-op faust agent"


async def measure(bench):
    count = bench.scaled(10_000, least=1000)
    async with bench.rig() as rig:
        work = rig.work
        warm_up = work.memories(1000, _AGENTS, _KINDS)
        faust = await no_op(bench, rig, warm_up, work.memories(4 * count, _AGENTS, _KINDS))
        await rig.start_worker()
        await rig.file(warm_up)
        costs = {
            "a lesson alone": await rig.file(work.lessons(count, _AGENTS, _KINDS)),
            "a lesson and its input": await rig.file(work.memories(count, _AGENTS, _KINDS)),
        }
        await rig.check(kinds=len(_AGENTS) * len(_KINDS))
    for sort, ours in costs.items():
        yield Figure(sort, ours.rate, "/s", _FAUST, faust.rate, at_least=0.26)
        yield Figure(
            "  CPU of the worker", ours.each(ours.worker), "ms", _FAUST, faust.each(faust.cpu)
        )
        yield Figure("  CPU of Postgres", ours.each(ours.postgres), "ms")
