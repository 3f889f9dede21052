"""Short `remember` events, vectors aside, against a faust agent that does nothing."""

from benchmarks.speed.baselines.faust_agent import no_op
from benchmarks.speed.figures import Figure
from benchmarks.speed.work import KINDS, agents

_AGENTS, _KINDS = agents(12), KINDS[:5]


async def measure(bench):
    async with bench.rig() as rig:
        warm_up = rig.work.memories(1000, _AGENTS, _KINDS)
        memories = rig.work.memories(bench.scaled(20_000, least=1000), _AGENTS, _KINDS)
        faust = await no_op(bench, rig, warm_up, memories)
        await rig.start_worker()
        await rig.file(warm_up)
        ours = await rig.file(memories)
        await rig.check(episodes=len(_AGENTS) * len(_KINDS))
    against = "a no-op faust agent"
    yield Figure(f"{ours.events:,} events", ours.rate, "/s", against, faust.rate, at_least=1 / 3)
    yield Figure("CPU of the worker", ours.each(ours.worker), "ms", against, faust.each(faust.cpu))
    yield Figure("CPU of Postgres", ours.each(ours.postgres), "ms")
