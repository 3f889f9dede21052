"""The learning curve: how much of a desk's rules an agent knows after it has worked there a while.

An agent works through 600 tasks of three kinds, each governed by one of 72 hidden rules. It gets a
task right only if its prompt holds the current rule and no outdated version of it. A failure
teaches the rule. Twelve rules change half-way. Seasoned runs as its users run it: a query service
and a worker, on a real Postgres and Kafka.
"""

import argparse
import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from benchmarks.eval_recall import BANKING
from benchmarks.learning.desks import DESKS, TASKS, tasks_of, work_through
from benchmarks.learning.mem0_agent import mem0_results
from benchmarks.learning.memories import Judged, Perfect, Unjudged, judge
from benchmarks.speed.__main__ import servers
from benchmarks.speed.embedder import EMBEDDER
from tests.support.model import ScriptedModel
from tests.support.stack import OWNER, open_stack, until

RIGHT_AT_LEAST = 0.95
CHARACTERS_AT_MOST = 700

_UNJUDGED, _JUDGED, _PERFECT = "Seasoned, no judge", "Seasoned, scripted judge", "perfect memory"
_WINDOW = 60


def seasoned_results(stack, seed):
    """Each agent works through its tasks one by one, and all agents work at the same time."""
    runs = {}
    for desk in DESKS:
        runs[desk, _UNJUDGED] = Unjudged, {}, {}
        runs[desk, _JUDGED] = Judged, {}, {}
    runs["banking", "  scripted judge, cases: situation"] = Judged, {}, {"cases": "situation"}
    runs["banking", "  no judge, cases: none"] = Unjudged, {}, {"cases": "none"}
    runs["banking", "  no judge, recall names no kind"] = Unjudged, {"names_kind": False}, {}

    agents = {f"agent-{at}": run for at, run in enumerate(runs)}
    roster = {name: {"model": "scripted", **runs[run][2]} for name, run in agents.items()}
    stack.write_roster({"agents": roster})
    stack.start()
    until(lambda: stack.get("/readyz")["embedder"] == "ready", what="the embedder")

    def work(name):
        memory, options, _ = runs[agents[name]]
        with stack.client(OWNER) as http:
            return work_through(tasks_of(agents[name][0], seed), memory(http, name, **options))

    with ThreadPoolExecutor(len(runs)) as threads:
        return dict(zip(runs, threads.map(work, agents), strict=True))


def report(results):
    print(f"{'':38}right in the last quarter   characters of prompt: all tasks, last quarter")
    met = []
    for desk in DESKS:
        print(desk)
        for (_, name), tasks in (item for item in results.items() if item[0][0] == desk):
            right, late_size = map(fmean, zip(*tasks[-TASKS // 4 :], strict=True))
            size, verdict = fmean(characters for _, characters in tasks), ""
            if name in (_UNJUDGED, _JUDGED):
                met.append(right >= RIGHT_AT_LEAST and max(size, late_size) <= CHARACTERS_AT_MOST)
                verdict = "met" if met[-1] else "MISSED"
            print(f"  {name:36}{right:25.1%}{size:36,.0f}{late_size:14,.0f}  {verdict}")
    print(
        f"Target: at least {RIGHT_AT_LEAST:.0%} with at most {CHARACTERS_AT_MOST:,} characters."
        f" Met in {sum(met)} of {len(met)} runs."
    )


def plot(results, path):
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for (desk, name), tasks in results.items():
        if desk == "banking" and not name.startswith(" "):
            solved, sizes = zip(*tasks, strict=True)
            counted = np.minimum(np.arange(1, TASKS + 1), _WINDOW)
            right = 100 * np.convolve(solved, np.ones(_WINDOW))[:TASKS] / counted
            style = {"color": "grey", "linestyle": "--"} if name == _PERFECT else {}
            axes.plot(right, label=f"{name} ({fmean(sizes):,.0f} characters)", **style)
    axes.axvline(TASKS / 2, color="grey", linewidth=0.7)
    axes.annotate("12 rules change", (TASKS / 2 + 5, 45), color="dimgrey")
    axes.set(xlabel="tasks done", ylabel=f"% right of the last {_WINDOW}", ylim=(0, 102))
    axes.set(title="An agent learns a desk's 72 rules from its failures", xlim=(0, TASKS))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title="memory (mean size of its prompt)", loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.eval_learning", description=__doc__)
    parser.add_argument("--plot", metavar="PNG", help="draw the first desk's curves")
    parser.add_argument("--seed", type=int, default=0, help="other rules, in another order")
    parser.add_argument("--no-mem0", action="store_true", help="do not install and run mem0")
    options = parser.parse_args()
    if not BANKING.exists():
        raise SystemExit(f"{BANKING} is missing")
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        model = held.enter_context(ScriptedModel(judge, keep_calls=False))
        with open_stack(folder, *servers(held, folder), model, embedder=EMBEDDER) as stack:
            results = seasoned_results(stack, options.seed)
        if not options.no_mem0:
            for top, tasks in asyncio.run(mem0_results(folder, model, options.seed)).items():
                results["banking", f"mem0, top {top}"] = tasks
    for desk in DESKS:
        results[desk, _PERFECT] = work_through(tasks_of(desk, options.seed), Perfect())
    report(results)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
