"""The same agent with mem0 as its memory, in mem0's own environment."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.learning.desks import Result, tasks_of, work_through
from benchmarks.learning.rough_desk import PROBE, ROUGH, Trial, barred_rules, rough_tasks
from benchmarks.learning.rough_judge import RoughJudge
from benchmarks.speed.baselines.mem0_setup import mem0_process, open_memory

TOP = (5, 20)


async def mem0_results(folder, model, desk, seeds):
    """For each seed and each number of memories in the prompt: that number, and the trial."""
    async with mem0_process(__name__, folder, model, desk, *seeds) as process:
        said = [await process.said() for _ in seeds for _ in _tops(desk)]
    return [(top, Trial([Result(*one) for one in done], barred)) for top, done, barred in said]


def _tops(desk):
    """At the rough desk, more memories only bring more that disagree."""
    return TOP[:1] if desk == ROUGH else TOP


class _Mem0:
    """It calls `add` when a run teaches something, and mem0's model, scripted, extracts that.

    Each kind has memories of its own, so a search is told the kind, as a recall is.
    """

    def __init__(self, memory, top):
        self._memory = memory
        self._top = top
        self._lesson = None
        self._runs = 0
        memory.llm = self

    def generate_response(self, **_request):
        return json.dumps({"memory": [{"id": "0", "text": self._lesson}]})

    def recall(self, task):
        found = self._memory.search(task.request, top_k=self._top, filters={"agent_id": task.kind})
        return "\n".join(f"- {one['memory']}" for one in found["results"])

    def learn(self, task, solved):
        if not solved:
            self._add(task, task.rule)

    def report(self, task, ending):
        """Its model writes the rough judge's lessons, less the claimed ones. mem0 only adds."""
        self._runs += 1
        judge = RoughJudge(f"{self._runs} {task.request}", errs=ending.get("title") != PROBE)
        _, text, basis = judge.lesson({"input": task.request} | ending)
        if text and basis != "claimed":
            self._add(task, text)

    def _add(self, task, lesson):
        self._lesson = lesson
        said = [("user", task.request), ("assistant", lesson)]
        messages = [{"role": role, "content": text} for role, text in said]
        self._memory.add(messages, agent_id=task.kind)


def _main(folder, desk, *seeds):
    for seed in map(int, seeds):
        tasks = rough_tasks(seed) if desk == ROUGH else tasks_of(desk, seed)
        for top in _tops(desk):
            memory = _Mem0(open_memory(Path(tempfile.mkdtemp(dir=folder))), top)
            done = work_through(tasks, memory)
            barred = barred_rules(tasks, memory) if desk == ROUGH else 0
            print(json.dumps([top, done, barred]), flush=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
