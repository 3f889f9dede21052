"""Business reasons that differ only in their amounts: the last thousand against the first.

No model judges them, so each reason is a lesson, and is compared with the others by its words.
"""

import random

from benchmarks.speed.figures import Figure
from benchmarks.speed.growth import WITHIN
from benchmarks.speed.work import Message


async def measure(bench):
    count, chance = bench.scaled(1000, least=300), random.Random(0)

    def refused(run):
        fare, credit = (chance.randrange(1000, 100_000) / 100 for _ in range(2))
        reason = f"A fare of {fare:.2f} EUR is above the credit of {credit:.2f} EUR"
        return run | {"status": "failed", "failure": {"kind": "business", "reason": reason}}

    async with bench.rig() as rig:
        rig.stack.write_roster({})
        await rig.start_worker()
        costs = [
            await rig.file([Message.of(refused(rig.work.run(agent, "a_b"))) for _ in range(count)])
            for agent in ("warm-up", *["airline"] * 4)
        ]
    first, last = (cost.each(cost.cpu) for cost in (costs[1], costs[-1]))
    what = f"CPU for one, after {3 * count:,}"
    yield Figure(what, last, "ms", f"the first {count:,}", first, at_most=WITHIN)
