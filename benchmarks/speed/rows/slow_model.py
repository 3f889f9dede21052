"""Judged events of one agent and one kind, with a 1 s model and 64 calls in flight.

The kind is new, so its first event is judged alone. The clock starts when that one is filed.
"""

from benchmarks.speed.baselines.openai_call import IN_FLIGHT, bare_calls
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.work import KINDS, agents


async def measure(bench):
    count = IN_FLIGHT * bench.scaled(30, least=5)
    async with bench.rig(model_delay=1) as rig:
        await rig.start_worker()
        await rig.file(rig.work.runs(1 + count, agents(1), KINDS[:1]))
        await rig.check(kinds=1)
        span = await rig.database.fetchval("SELECT max(at) - min(at) FROM events")
        seen = await rig.model.seen()
        require(seen["calls"] == 1 + count, f"{seen['calls']} calls for {1 + count} events")
        require(seen["peak"] <= IN_FLIGHT, f"{seen['peak']} calls were in flight")
        bare = await bare_calls(rig.model, seen["last"], 5 * IN_FLIGHT)
    rate = count / span.total_seconds()
    yield Figure(f"{count:,} judged events", rate, "/s", "the limit", IN_FLIGHT, at_least=0.95)
    yield Figure("bare openai calls", bare.rate, "/s", "the limit", IN_FLIGHT)
