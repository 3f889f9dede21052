"""Scores a model on BFCL's multi-turn tasks with no memory, with mem0 and with Seasoned.

The model does every fourth task with no memory. Both memories learn from those 50 runs: each sees
the conversation, the checker's verdict and, after a failure, the right calls. The other 150 tasks
are then scored once with each memory. Run the same command again to resume.
"""

import argparse
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from openai import OpenAIError
from rich.console import Console
from rich.progress import track

from benchmarks.lift import estimate
from benchmarks.lift.agent import play
from benchmarks.lift.bfcl import load_tasks
from benchmarks.lift.memories import MEMORIES
from benchmarks.lift.model import Model, add_model_options
from benchmarks.lift.report import NO_MEMORY, print_table
from benchmarks.lift.saved import Saved

_LEARN_EVERY = 4


def measure(options):
    model, judge = Model(options.model, options.parameters), Model(options.judge or options.model)
    saved = _saved(options, judge)
    tasks = load_tasks()[: options.tasks]
    scored = [task for at, task in enumerate(tasks) if at % _LEARN_EVERY]
    learning = tasks[::_LEARN_EVERY] if options.memories else []
    _say_cost(options, judge, saved, learning, scored)

    def play_all(memory, tasks, player):
        def one(task):
            return task.id, saved.get(f"{memory}/{task.id}", partial(player, task))

        with ThreadPoolExecutor(options.jobs) as pool:
            done = pool.map(one, tasks)
            return dict(track(done, memory, len(tasks), console=Console(stderr=True)))

    plain = play_all(NO_MEMORY, learning + scored, partial(play, model=model))
    runs = [(task, plain[task.id]) for task in learning]
    results, learned = {NO_MEMORY: {task.id: plain[task.id] for task in scored}}, {}
    for name in options.memories:
        print(f"Preparing {name}", file=sys.stderr)
        with MEMORIES[name](runs, scored, model, judge, saved) as (player, learned[name]):
            results[name] = play_all(name, scored, player)

    print(f"\n{model.name}, learning on {len(learning)} tasks and scored on {len(scored)} others")
    print_table(results)
    for name, spent in learned.items():
        print(f"Learning cost {name} {estimate.priced(judge.name, Counter(spent))}.")


def _saved(options, judge):
    folder = options.folder or Path(".seasoned/lift", re.sub(r"[^\w.-]", "-", options.model))
    settings = {name: getattr(options, name) for name in ("model", "parameters", "tasks")}
    settings["judge"] = judge.name
    saved = Saved(folder)
    if (before := saved.get("settings", lambda: settings)) != settings:
        raise SystemExit(
            f"{folder} holds a run with {before}. Delete it, or name another --folder."
        )
    print(f"Results are kept in {folder}.")
    return saved


def _say_cost(options, judge, saved, learning, scored):
    """Of what is not saved yet."""
    playing, judging = Counter(), Counter()
    for memory in (NO_MEMORY, *options.memories):
        for task in learning + scored if memory == NO_MEMORY else scored:
            if f"{memory}/{task.id}" not in saved:
                playing += estimate.playing(task, recalls=memory != NO_MEMORY)
        if memory != NO_MEMORY and memory not in saved:
            judging += sum((estimate.learning(task, memory) for task in learning), Counter())
    print("Likely cost, with no prompt cache and no reasoning tokens:")
    print(f"  the agent: {estimate.priced(options.model, playing)}")
    print(f"  learning: {estimate.priced(judge.name, judging)}", flush=True)
    asks = (playing or judging) and sys.stdin.isatty() and not options.yes
    if asks and input("Go on? [y/N] ").strip().lower() not in ("y", "yes"):
        raise SystemExit("Nothing was spent.")


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lift", description=__doc__)
    add_model_options(parser, "Seasoned's judge and mem0's model; by default the agent's model")
    parser.add_argument("--memories", nargs="*", choices=MEMORIES, default=list(MEMORIES))
    parser.add_argument("--tasks", type=int, default=200, help="only the first few, for a trial")
    parser.add_argument("--jobs", type=int, default=4, help="tasks at once")
    parser.add_argument("--folder", type=Path, help="where results are kept")
    parser.add_argument("--yes", action="store_true", help="do not ask before spending")
    options = parser.parse_args(arguments)
    if not options.model or options.tasks < 2 or options.jobs < 1:
        parser.error("it needs a model's name, at least 2 tasks and at least 1 job")
    try:
        measure(options)
    except OpenAIError as error:
        raise SystemExit(f"The model failed: {error}\nRun this again to resume.") from None
    except KeyboardInterrupt:
        raise SystemExit("Stopped. Run this again to resume.") from None


if __name__ == "__main__":
    main()
