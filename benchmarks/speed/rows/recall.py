"""Recall over Kafka from an agent with 500 kinds, against a bare echo and a bare embedding.

One request is under way at a time, and the four things that are timed take turns. The ingest is
what one worker files with a 1 s model, 64 events a second, and all of it is for the agent asked.
"""

import asyncio
import itertools
import random
import time
from collections import defaultdict

from benchmarks.speed.asking import p50, p99, service_asker
from benchmarks.speed.baselines.echo import echo_asker
from benchmarks.speed.embedder import bare_embedder
from benchmarks.speed.figures import Figure
from benchmarks.speed.meters import cpu_seconds
from benchmarks.speed.work import KINDS, Message

_AGENT = "agent"
_INGEST = 64


async def measure(bench):
    count, embed = bench.scaled(1000, least=100), bare_embedder()
    async with bench.rig() as rig:
        await rig.start_worker()
        await rig.file(rig.work.memories(len(KINDS) * bench.scaled(4), [_AGENT], KINDS))
        await rig.start_service()
        await rig.vectors_built()
        async with service_asker(rig) as service, echo_asker(rig) as echo:

            async def rounds(count):
                return await _rounds(rig.work, service, echo, embed, count)

            await rounds(max(count // 2, 100))  # The broker compiles its hot paths.
            quiet = await rounds(count)
            cpu = await _service_cpu(rig, service, count // 2)
            stop = asyncio.Event()
            ingest = asyncio.create_task(_ingest(rig, stop))
            try:
                busy = await rounds(count // 2)
            finally:
                stop.set()
                await ingest
        await rig.drained()
        await rig.check(kinds=len(KINDS))

    for figure in _figures(quiet, "", by_query=1.5, by_kind=2):
        yield figure
    yield Figure("a bare embedding, p50", p50(quiet["embedding"]), "ms")
    for by, spent in cpu.items():
        yield Figure(f"CPU of the service for a recall by {by}", spent, "ms")
    for figure in _figures(busy, " during ingest"):
        yield figure
    during, before = p50(busy["query"]), p50(quiet["query"])
    yield Figure("by query during ingest, p50", during, "ms", "a quiet one", before, at_most=2)


def _figures(times, when, by_query=None, by_kind=None):
    for name, of, targets in (("p50", p50, (by_query, by_kind)), ("p99", p99, (None, None))):
        echo = of(times["echo"])
        both = "an echo and an embedding", echo + of(times["embedding"])
        yield Figure(f"by query{when}, {name}", of(times["query"]), "ms", *both, at_most=targets[0])
        kind = of(times["kind"])
        yield Figure(f"by kind{when}, {name}", kind, "ms", "an echo", echo, at_most=targets[1])


async def _rounds(work, service, echo, embed, count):
    times, shuffled = defaultdict(list), random.Random(0)
    turns = ["embedding", "echo", "query", "kind"]
    for kind in shuffled.choices(KINDS, k=count):
        query = work.query(kind)
        # In a fixed order, one of them would always meet what another leaves the broker to do.
        for what in shuffled.sample(turns, len(turns)):
            if what == "embedding":
                started = time.perf_counter()
                embed(query)
                took = 1000 * (time.perf_counter() - started)
            elif what == "echo":
                took, _ = await echo.ask(agent=_AGENT, query=query)
            else:
                took = await service.recall(_AGENT, kind, query if what == "query" else None)
            times[what].append(took)
    return times


async def _service_cpu(rig, service, count):
    spent = {}
    for by in ("query", "kind"):
        before = cpu_seconds(rig.service.process.pid)
        for kind in itertools.islice(itertools.cycle(KINDS), count):
            await service.recall(_AGENT, kind, rig.work.query(kind) if by == "query" else None)
        spent[by] = 1000 * (cpu_seconds(rig.service.process.pid) - before) / count
    return spent


async def _ingest(rig, stop):
    started, sent, kinds = time.monotonic(), 0, itertools.cycle(KINDS)
    while not stop.is_set():
        due = int((time.monotonic() - started) * _INGEST) - sent
        await rig.publish([Message.of(rig.work.run(_AGENT, next(kinds))) for _ in range(due)])
        sent += due
        await asyncio.sleep(0.1)
