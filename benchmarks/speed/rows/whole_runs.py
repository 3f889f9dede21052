"""Whole recorded runs, judged by a 1 s model and by a 5 s one, with 64 calls in flight.

The runs are the airline conversations, with their policy and their tools' answers, sent several
times under new ids. The kind is new, so its first event is judged alone, and the clock starts when
that one is filed.
"""

import itertools
import json

from benchmarks.speed.baselines.openai_call import IN_FLIGHT
from benchmarks.speed.children import ROOT
from benchmarks.speed.figures import Figure
from benchmarks.speed.work import Message

_RECORDED = ROOT.parent / "shared/data/airline-runs.jsonl"


async def measure(bench):
    if not _RECORDED.exists():
        print("  Left out: it needs ../shared/data/airline-runs.jsonl.")
        return
    recorded = itertools.cycle(map(json.loads, _RECORDED.read_bytes().splitlines()))
    for delay, rounds in (1, 30), (5, 15):
        count = IN_FLIGHT * bench.scaled(rounds, least=3)
        runs = [Message.of(next(recorded) | {"id": f"run-{n}"}) for n in range(1 + count)]
        async with bench.rig(model_delay=delay) as rig:
            await rig.start_worker()
            cost = await rig.file(runs)
            await rig.check(kinds=1)
            span = await rig.database.fetchval("SELECT max(at) - min(at) FROM events")
            prompt = (await rig.model.seen())["median prompt"]
        what, rate = f"{count:,} runs, a {delay} s model", count / span.total_seconds()
        yield Figure(what, rate, "/s", "the limit", IN_FLIGHT / delay, at_least=0.95)
        yield Figure("  CPU of the worker", cost.each(cost.worker), "ms")
        yield Figure("  the median prompt", prompt, "tokens")
