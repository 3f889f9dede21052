"""Scores a real model at a simulated desk with no memory, with mem0 and with Seasoned.

Each request falls under one of 72 hidden rules, and the model must answer with that rule's amount.
A wrong answer teaches the rule. To spare the model, a simulated agent does the first 450 tasks of
each desk. The model does the other 150, each with every memory in turn, and the memories go on
learning from its answers.
"""

import argparse
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack
from math import inf
from pathlib import Path

from openai import OpenAIError

from benchmarks.eval_recall import BANKING
from benchmarks.learning.desks import TASKS, tasks_of
from benchmarks.lift.model import Model, add_model_options
from benchmarks.lift.report import NO_MEMORY, print_table
from benchmarks.real_agent.desk import mem0_desks, seasoned_desks, simulated_agent, without_memory

_SEASONED = "Seasoned"
_DESKS = "banking", "alike kinds", "mixed trades"


def measure(options, results):
    """Fills `results` by memory and task, until the tasks or the model's minutes run out."""
    model, seconds = Model(options.model, options.parameters), 0

    def score(attempt, task):
        spent = Counter()

        def agent(_, messages):
            nonlocal seconds
            began = time.monotonic()
            answer = model.answer(spent, messages=messages)["content"]
            seconds += time.monotonic() - began
            return answer

        return {"right": attempt(task, agent), "spent": spent}

    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        mem0 = held.enter_context(mem0_desks(folder))
        seasoned = held.enter_context(seasoned_desks(options.judge))
        for seed in options.seeds:
            name, tasks = f"desk-{seed}", tasks_of(options.desk, seed)[: options.tasks]
            desks = {NO_MEMORY: without_memory}
            desks |= {f"mem0, top {top}": mem0(name, top) for top in options.top}
            desks[_SEASONED] = seasoned(name)
            for at, task in enumerate(tasks):
                if at < options.simulated:
                    for attempt in desks.values():
                        attempt(task, simulated_agent)
                    continue
                done = {memory: score(attempt, task) for memory, attempt in desks.items()}
                for memory, result in done.items():
                    results[memory][seed, at] = result
                if seconds >= 60 * options.minutes:
                    return


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.real_agent", description=__doc__)
    add_model_options(parser, "judges every run; without one, the agent calls `remember`")
    parser.add_argument("--minutes", type=float, default=inf, help="of the agent's model, at most")
    parser.add_argument("--desk", choices=_DESKS, default=_DESKS[0])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], help="a desk for each")
    parser.add_argument(
        "--top", nargs="+", type=int, default=[5, 1], help="memories that mem0 gives"
    )
    parser.add_argument("--tasks", type=int, default=TASKS, help="of each desk")
    parser.add_argument("--simulated", type=int, default=TASKS * 3 // 4, help="of those tasks")
    options = parser.parse_args(arguments)
    if not 0 <= options.simulated < options.tasks <= TASKS:
        parser.error(f"--simulated must be less than --tasks, which is {TASKS} at most")
    if options.desk != "mixed trades" and not BANKING.exists():
        raise SystemExit(f"{BANKING} is missing")
    results = defaultdict(dict)
    try:
        measure(options, results)
    except OpenAIError as error:
        raise SystemExit(f"The model failed: {error}") from None
    finally:
        if results:
            print(f"{options.model} as the agent, with {options.judge or 'no judge'}")
            print_table(results)
            print()
            print_table({k: v for k, v in results.items() if k != NO_MEMORY}, _SEASONED)


if __name__ == "__main__":
    main()
