"""How long an event of nearly 1 MiB delays another agent's small ones, and the worker's probe.

Small events follow one another for as long as the large one is under way. The delay is the
longest that any of them took, less the median that one takes when the worker is idle.
"""

import asyncio
import json
import time

from benchmarks.speed.asking import p50
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.work import KINDS, Message

_BYTES = 1_000_000
_MILLISECONDS = 250


def _rows(number):
    return {"order": f"A-{700_000 + number}", "email": f"customer{number}@example.com", "paid": 80}


def _sentence(number):
    return f"Ann Baker rang from +44 20 7946 {number % 10_000:04} about order A-{number} on 4 May."


def _turn(number):
    return {"role": ("user", "assistant")[number % 2], "content": _sentence(number)}


def _filled(make):
    each = len(json.dumps(make(99_999))) + 2
    return [make(number) for number in range(_BYTES // each)]


SHAPES = {
    "prose": lambda: {"input": " ".join(_filled(_sentence))},
    "a JSON result": lambda: {"steps": [{"action": "search", "result": _filled(_rows)}]},
    "many steps": lambda: {"steps": _filled(lambda n: {"action": "get", "input": n})},
    "a conversation": lambda: {"input": None, "steps": None, "messages": _filled(_turn)},
}


async def measure(bench):
    async with bench.rig() as rig:
        await rig.start_worker()
        await rig.file(rig.work.runs(20, ["large"], KINDS[:1]))
        timers = {"an event": _small_event, "a probe": _probe}
        idle = [p50([await timed(rig) for _ in range(20)]) for timed in timers.values()]
        for name, shape in SHAPES.items():
            for (what, timed), usual in zip(timers.items(), idle, strict=True):
                await rig.publish([Message.of(rig.work.run("large", KINDS[0]) | shape())])
                delay = max(0, await _longest(rig, timed) - usual)
                yield Figure(f"{name}, delaying {what}", delay, "ms", at_most=_MILLISECONDS)
        await rig.check(kinds=2)


async def _unfiled(rig, type):
    query = "SELECT count(*) FROM events WHERE state = 'filed' AND type = $1"
    return rig.published[type] - await rig.database.fetchval(query, type)


async def _longest(rig, timed):
    times, ends = [await timed(rig)], time.monotonic() + 60
    while await _unfiled(rig, "run-result"):
        require(time.monotonic() < ends, "the large event was not filed in a minute")
        times.append(await timed(rig))
    return max(times)


async def _small_event(rig):
    started = time.perf_counter()
    await rig.publish(rig.work.memories(1, ["small"], KINDS[:1]))
    while await _unfiled(rig, "remember"):
        require(time.perf_counter() < started + 60, "a small event was not filed in a minute")
        await asyncio.sleep(0.005)
    return 1000 * (time.perf_counter() - started)


async def _probe(rig):
    await asyncio.sleep(0.01)
    started = time.perf_counter()
    await rig.probe()
    return 1000 * (time.perf_counter() - started)
