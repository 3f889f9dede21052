"""One installation of the product: feed it, wait for it, and check what it stored."""

import asyncio
import json
import signal
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import astuple, dataclass

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.speed.figures import NotDone, require
from benchmarks.speed.meters import PostgresCpu, cpu_seconds
from benchmarks.speed.work import Work
from seasoned.kafka import topics

_LOOK_EVERY = 1  # Each look costs the worker as much as an event or two.
_STALLED_AFTER = 120


@dataclass(frozen=True)
class Cost:
    """Of a number of events: seconds on the clock, and seconds of CPU."""

    events: int = 0
    clock: float = 0
    worker: float = 0
    postgres: float = 0

    def __add__(self, other):
        return Cost(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def rate(self):
        return self.events / self.clock

    @property
    def cpu(self):
        return self.worker + self.postgres

    def each(self, seconds):
        """In milliseconds for each event."""
        return 1000 * seconds / self.events


class Rig:
    def __init__(self, stack, database, producer, http):
        self.stack = stack
        self.settings = stack.settings
        self.model = stack.model
        self.database = database
        self.producer = producer
        self.postgres_cpu = PostgresCpu(database)
        self.work = Work()
        self.worker = self.service = None
        self.published = Counter()
        self._http = http

    @property
    def runtime_topic(self):
        """One reply topic for all agents, as a runtime that hosts many has."""
        return f"{self.settings.experience_prefix}.runtime"

    async def start_worker(self):
        self.worker = self.stack.spawn("worker")
        await asyncio.to_thread(self.worker.ready)

    @contextmanager
    def worker_stopped(self):
        self.worker.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.worker.process.send_signal(signal.SIGCONT)

    async def probe(self):
        (await self._http.get(f"{self.worker.url}/healthz")).raise_for_status()

    async def get(self, path):
        headers = {"Authorization": f"Bearer {self.settings.token.get_secret_value()}"}
        answer = await self._http.get(self.service.url + path, headers=headers)
        return answer.raise_for_status().json()

    async def start_service(self):
        await topics.ensure_topics(self.settings, [self.runtime_topic])
        listed = json.dumps({self.runtime_topic: ["default"]})
        self.service = self.stack.spawn("serve", reply_topics=listed)
        await asyncio.to_thread(self.service.ready)
        state = (await self._http.get(f"{self.service.url}/readyz")).json()["embedder"]
        require(state in ("ready", "rebuilding"), f"the embedder is {state}")

    async def publish(self, messages):
        sent = [
            await self.producer.send(topics.event_topic(self.settings, m.type), m.value, m.key)
            for m in messages
        ]
        await asyncio.gather(*sent)
        self.published.update(message.type for message in messages)

    async def file(self, messages):
        """The cost from the first send to the transaction that files the last of them."""
        pid = self.worker.process.pid
        worker, postgres = cpu_seconds(pid), await self.postgres_cpu.seconds()
        began = await self.database.fetchval("SELECT now()")
        await self.publish(messages)
        await self.drained()
        worker, postgres = cpu_seconds(pid) - worker, await self.postgres_cpu.seconds() - postgres
        ended = await self.database.fetchval("SELECT max(at) FROM events")
        return Cost(len(messages), (ended - began).total_seconds(), worker, postgres)

    async def drained(self, every=_LOOK_EVERY):
        async for _ in self.draining(every):
            pass

    async def draining(self, every=_LOOK_EVERY):
        """Yields the number of events that have a lasting state, until all have."""
        async for left in self._falling(self._unfinished, "events", every):
            yield self.published.total() - left

    async def vectors_built(self):
        async for _ in self._falling(self._unembedded, "vectors", every=0.1):
            pass

    async def check(self, kinds, skipped=0):
        """Each event was filed and counted once, and each run was paid for with one model call.

        Tidying may add one call for every 20 runs.
        """
        filed = self.published.total() - skipped
        wanted = {
            "filed": filed,
            "skipped": skipped,
            "seen": filed,
            "kinds": kinds,
            "calls": filed - self.published["remember"],
        }
        found = await self.database.fetchrow("""
            SELECT (SELECT count(*) FROM events WHERE state = 'filed') AS filed,
                   (SELECT count(*) FROM events WHERE state = 'skipped') AS skipped,
                   (SELECT sum(runs)::int FROM kinds) AS seen,
                   (SELECT count(*) FROM kinds) AS kinds,
                   (SELECT coalesce(sum(calls), 0)::int FROM spend) AS calls
        """)
        found = dict(found)
        tidying = found["calls"] - wanted["calls"]
        if 0 < tidying <= wanted["calls"] / 20:
            found["calls"] -= tidying
        require(found == wanted, f"Postgres holds {found}, not {wanted}")

    async def _unfinished(self):
        """By the worker's own counter, since counting rows would load Postgres."""
        page = (await self._http.get(f"{self.worker.url}/metrics")).text
        done = sum(
            sample.value
            for family in text_string_to_metric_families(page)
            for sample in family.samples
            if sample.name == "seasoned_events_total" and sample.labels["state"] != "deferred"
        )
        return self.published.total() - int(done)

    async def _unembedded(self):
        return await self.database.fetchval("""
            SELECT (SELECT count(*) FROM kinds WHERE merged_into IS NULL AND embedded = '')
                 + (SELECT count(*) FROM lessons WHERE merged_into IS NULL AND embedded = '')
        """)

    async def _falling(self, count, what, every):
        last, moved = None, time.monotonic()
        while True:
            yield (left := await count())
            if left <= 0:
                return
            if left != last:
                last, moved = left, time.monotonic()
            elif time.monotonic() - moved > _STALLED_AFTER:
                raise NotDone(f"{left} {what} are stuck:\n{self.stack.logs()[-2000:]}")
            await asyncio.sleep(every)
