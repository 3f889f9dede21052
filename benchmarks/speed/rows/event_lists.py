"""Lists and counts of events over HTTP, with 50,000 past events against 5,000.

One event in a hundred was skipped, so a list of those has to pass over the rest.
"""

import time
from collections import defaultdict

from benchmarks.speed.asking import p50
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.growth import WITHIN
from benchmarks.speed.work import KINDS, Message, agents

_AGENTS = agents(4)
_ASKED = {
    "the newest": "/api/events",
    "one agent's": f"/api/events?agent={_AGENTS[0]}",
    "the skipped": "/api/events?state=skipped",
    "their count by state": "/api/events/summary",
}


async def measure(bench):
    few = bench.scaled(5000, least=1000)
    async with bench.rig() as large, bench.rig() as small:
        counts = {large: 10 * few, small: few}
        for rig, count in counts.items():
            await rig.start_worker()
            await rig.file([_past(rig.work, number) for number in range(count)])
            await rig.check(kinds=len(_AGENTS), skipped=count // 100)
            await rig.database.execute("ANALYZE")
            await rig.start_service()
            await rig.vectors_built()
            total = (await rig.get("/api/events"))["total"]
            require(total == count, f"it counts {total} events, not {count}")
        times = defaultdict(list)
        for _ in range(bench.scaled(100, least=20)):
            for what, path in _ASKED.items():
                for rig in counts:
                    started = time.perf_counter()
                    await rig.get(path)
                    times[what, rig].append(1000 * (time.perf_counter() - started))
    for what in _ASKED:
        many, baseline = p50(times[what, large]), p50(times[what, small])
        name = f"{10 * few:,} events: {what}, p50"
        yield Figure(name, many, "ms", f"{few:,} events", baseline, at_most=WITHIN)


def _past(work, number):
    agent = _AGENTS[number % len(_AGENTS)]
    if number % 100 == 99:
        return Message.of(work.run(agent, KINDS[0]) | {"origin": "playground"})
    return Message.of(work.rule(agent, KINDS[0], 0) | {"input": None})
