"""Compares a large installation with a small one. They take turns, so noise meets both."""

import random
from dataclasses import dataclass

from benchmarks.speed.asking import p50
from benchmarks.speed.figures import Figure
from benchmarks.speed.rig import Cost, Rig

WITHIN = 1.3
FLAT = 1.1
MEGABYTES = 600
_TURNS = 3


@dataclass(frozen=True)
class Side:
    """An installation, and the agents and the kinds that the measured traffic is for."""

    name: str
    rig: Rig
    agents: list[str]
    kinds: list[str]


async def compare_writes(large, small, count):
    """Judged events with a model that answers at once. No query service should be running."""
    costs, chosen = [Cost(), Cost()], random.Random(0)
    for turn in range(1 + _TURNS):
        for at, side in enumerate((large, small)):
            agents = chosen.sample(side.agents, len(side.agents))
            cost = await side.rig.file(side.rig.work.runs(count, agents, side.kinds))
            if turn:  # The first one warms up.
                costs[at] += cost
    clock = [cost.each(cost.clock) for cost in costs]
    cpu = [cost.each(cost.cpu) for cost in costs]
    return [_figure("write, time", large, small, *clock), _figure("write, CPU", large, small, *cpu)]


async def compare_recalls(large, small, askers, count):
    figures, chosen = [], random.Random(0)
    for by in ("query", "kind"):
        times = [], []
        for _ in range(count):
            for side, asker, took in zip((large, small), askers, times, strict=True):
                agent, kind = chosen.choice(side.agents), chosen.choice(side.kinds)
                query = side.rig.work.query(kind) if by == "query" else None
                took.append(await asker.recall(agent, kind, query))
        figures.append(_figure(f"recall by {by}, p50", large, small, *map(p50, times)))
    return figures


def _figure(what, large, small, value, baseline):
    return Figure(f"{large.name}: {what}", value, "ms", small.name, baseline, at_most=WITHIN)
