"""The learning curve: how much of a desk's rules an agent knows after it has worked there a while.

A simulated agent works through tasks of three kinds, each governed by one of 72 hidden rules. A
failure teaches the rule, and twelve rules change on the way. A clean desk has 600 tasks and a
scripted judge that makes no mistake; a task is right if the prompt holds the current rule and no
outdated version of it. The rough desk has 1,800 tasks, a judge that errs, and customers who plant
rules; the agent tosses a coin between lessons that disagree.

Seasoned runs as its users run it: a query service and a worker, on a real Postgres and Kafka. Those
are started here, unless SEASONED_TEST_DATABASE_URL and SEASONED_TEST_KAFKA_BOOTSTRAP name them.
"""

import argparse
import asyncio
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from benchmarks.eval_recall import BANKING
from benchmarks.learning.desks import DESKS, tasks_of, work_through
from benchmarks.learning.mem0_agent import mem0_results
from benchmarks.learning.memories import Judged, Outbox, Perfect, Unjudged, judge
from benchmarks.learning.report import JUDGED, PERFECT, UNJUDGED, plot, report
from benchmarks.learning.rough_desk import ROUGH, Trial, barred_rules, rough_tasks
from benchmarks.learning.rough_judge import rough_judge
from benchmarks.speed.__main__ import servers
from benchmarks.speed.embedder import EMBEDDER
from tests.support.model import ScriptedModel
from tests.support.stack import open_stack, until

_MEMORIES = "unjudged", "judged", "variants", "mem0"
_CLEAN_SEEDS, _ROUGH_SEEDS = range(3), range(5)


class _Agent(NamedTuple):
    desk: str
    seed: int
    memory: str
    judged: bool
    cases: str = "excerpt"
    names_kind: bool = True


def agents_for(desk, seeds, memories):
    """Seasoned's agents at one desk. The variants of its settings work the first seed only."""
    if "unjudged" in memories and desk != ROUGH:
        yield from (_Agent(desk, seed, UNJUDGED, False) for seed in seeds)
    if "judged" in memories:
        yield from (_Agent(desk, seed, JUDGED, True) for seed in seeds)
    if "variants" in memories and desk == "banking":
        yield _Agent(desk, seeds[0], "  scripted judge, cases: situation", True, "situation")
        yield _Agent(desk, seeds[0], "  no judge, cases: none", False, "none")
        yield _Agent(desk, seeds[0], "  no judge, recall names no kind", False, names_kind=False)


def seasoned_results(stack, agents):
    """Each agent's trial. They take turns, so that their runs are judged side by side."""
    named = {f"agent-{at}": agent for at, agent in enumerate(agents)}
    roster = {
        name: {"model": ROUGH if agent.desk == ROUGH else "scripted", "cases": agent.cases}
        for name, agent in named.items()
    }
    stack.write_roster({"agents": roster})
    stack.start()
    until(lambda: stack.get("/readyz")["embedder"] == "ready", 300, "the embedder")

    outbox = Outbox(stack.http)
    memories = {
        agent: Judged(stack.http, name, outbox=outbox)
        if agent.judged
        else Unjudged(stack.http, name, names_kind=agent.names_kind)
        for name, agent in named.items()
    }
    tasks = {
        agent: rough_tasks(agent.seed) if agent.desk == ROUGH else tasks_of(agent.desk, agent.seed)
        for agent in agents
    }
    results = defaultdict(list)
    for turn in zip_longest(*tasks.values()):
        for agent, task in zip(agents, turn, strict=True):
            if task:
                results[agent].append(task.attempt(memories[agent]))
    return {
        agent: Trial(
            done, barred_rules(tasks[agent], memories[agent]) if agent.desk == ROUGH else 0
        )
        for agent, done in results.items()
    }


def script(call):
    return rough_judge(call) if call.model == ROUGH else judge(call)


def measure(seeds, memories):
    """By desk and memory, a trial for each of that desk's seeds."""
    trials = defaultdict(list)
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        model = held.enter_context(ScriptedModel(script, keep_calls=False))
        if agents := [one for desk in seeds for one in agents_for(desk, seeds[desk], memories)]:
            with open_stack(folder, *servers(held, folder), model, embedder=EMBEDDER) as stack:
                for agent, trial in seasoned_results(stack, agents).items():
                    trials[agent.desk, agent.memory].append(trial)
        for desk in seeds:
            if "mem0" in memories and desk in ("banking", ROUGH):
                for top, done in asyncio.run(mem0_results(folder, model, desk, seeds[desk])):
                    trials[desk, f"mem0, top {top}"].append(done)
    for desk in seeds.keys() & DESKS.keys():
        for seed in seeds[desk]:
            trials[desk, PERFECT].append(Trial(work_through(tasks_of(desk, seed), Perfect())))
    return trials


def main():
    desks = [*DESKS, ROUGH]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.eval_learning", description=__doc__)
    parser.add_argument("--desks", nargs="+", choices=desks, default=desks)
    parser.add_argument("--memories", nargs="+", choices=_MEMORIES, default=_MEMORIES)
    parser.add_argument(
        "--seeds", nargs="+", type=int, help="by default 0 to 2, and for the rough desk 0 to 4"
    )
    parser.add_argument("--plot", metavar="PNG", help="draw the banking and rough desks' curves")
    options = parser.parse_args()
    if not BANKING.exists():
        raise SystemExit(f"{BANKING} is missing")
    if options.plot and {"banking", ROUGH}.isdisjoint(options.desks):
        parser.error("--plot needs the banking desk or the rough one")
    seeds = {
        desk: options.seeds or (_ROUGH_SEEDS if desk == ROUGH else _CLEAN_SEEDS)
        for desk in options.desks
    }
    trials = measure(seeds, options.memories)
    report(trials)
    if options.plot:
        plot(trials, options.plot)


if __name__ == "__main__":
    main()
