"""One round: events flow through two workers and two query services while things break."""

import asyncio
import random
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import httpx
import psutil

from seasoned.local.server import Server
from tests.faults import altered, audit, harm, mesh, workload
from tests.faults.provider import Provider
from tests.faults.reviewer import Reviewer
from tests.support import eventually
from tests.support.model import ScriptedModel
from tests.support.stack import open_stack

STOP_SECONDS = 20
_PATIENCE = 180
_FROZEN_SECONDS = 20  # Longer than a worker's session in the group, and than a lease.


@dataclass(frozen=True)
class Plan:
    """A `thorough` round repeats some faults and adds slow ones. The last three are seconds."""

    events: int = 10_000
    seed: int = 1
    break_acking: bool = False
    thorough: bool = True
    model_outage: float = 60
    bad_spell: float = 10
    judge_timeout: float = 10


@dataclass
class Report:
    complaints: list[str] = field(default_factory=list)
    figures: dict[str, object] = field(default_factory=dict)


def play(plan, folder, postgres, kafka, say=lambda line: None):
    """Stops and starts both servers, so they must be the caller's own."""
    settings = {"kafka_partitions": 4, "judge_timeout": plan.judge_timeout}
    with (
        ScriptedModel(Provider(plan.seed), keep_calls=False) as model,
        open_stack(folder, postgres, kafka, model, workload.ROSTER, **settings) as stack,
    ):
        return asyncio.run(_Round(plan, stack, postgres, kafka, say).play())


class _Round:
    def __init__(self, plan, stack, postgres, kafka, say):
        self.plan, self.stack, self.postgres, self.kafka = plan, stack, postgres, kafka
        self.pick = random.Random(plan.seed)
        self.load = workload.mixed(plan.events, plan.seed)
        self.workers, self.services = [], []
        self.reviewer = Reviewer(stack.settings, lambda: [one.url for one in self.services])
        self.report = Report()
        self.began = time.monotonic()
        self.say = lambda line: say(f"{time.monotonic() - self.began:5.0f} s  {line}")
        self.stops, self.memory = [], 0

    async def play(self):
        self.services += [self.stack.spawn("serve"), self.stack.spawn("serve")]
        self.workers += [self.spawn_worker(), self.spawn_worker()]
        await self.all_answer(200)
        faults = [self.kill_a_worker, self.swap_a_worker, self.kill_a_service]
        faults += [self.restart_kafka, self.restart_postgres]
        faults += [self.model_outage, self.throttle, self.hang]
        if self.plan.thorough:
            faults += [self.kill_a_worker, self.swap_a_worker] * 2
            faults += [self.freeze_a_worker, self.kill_kafka, self.kill_postgres]
        self.pick.shuffle(faults)
        async with _beside(self.reviewer.run()), _beside(self.weigh()):
            async with asyncio.TaskGroup() as self.background:
                for number, fault in enumerate(faults):
                    await self.publish(number, len(faults))
                    self.say(fault.__name__.replace("_", " "))
                    await fault()
            self.say("the faults are over")
            over = time.monotonic()
            await asyncio.to_thread(audit.settle, self.stack)
            settled = time.monotonic() - over
            await self.still_reviews()
        self.report.complaints += await asyncio.to_thread(audit.audit, self.stack, self.load)
        summary = self.stack.sql(
            "SELECT state, count(*) FROM events WHERE tenant IS DISTINCT FROM $1 GROUP BY 1",
            audit.REVIEWS,
        )
        await asyncio.gather(*map(self.stop, self.workers + self.services))
        self.conclude(dict(map(tuple, summary)), Counter(one.__name__ for one in faults), settled)
        return self.report

    def conclude(self, states, faults, settled):
        for wrong in ("held a retired lesson", "lacked a live lesson"):
            if count := self.reviewer.counts[wrong]:
                self.report.complaints.append(f"{count} recalls {wrong}")
        self.report.figures = {
            "events": len(self.load.states),
            "messages": len(self.load.messages),
            "poison messages": sum(one.poison for one in self.load.messages),
            "pieces of work": len(self.load.pieces),
            "faults": dict(faults),
            "states": states,
            "model calls": dict(self.stack.model.script.answers),
            "recalls": dict(self.reviewer.counts),
            "seconds to settle": round(settled),
            "seconds in all": round(time.monotonic() - self.began),
            "longest SIGTERM, seconds": round(max(self.stops), 1),
            "largest process, MB": self.memory // 10**6,
        }

    async def publish(self, wave, waves):
        """Returns as the wave is being worked on, so that the next fault meets events in flight."""
        messages = self.load.messages
        share = messages[len(messages) * wave // waves : len(messages) * (wave + 1) // waves]
        await mesh.send_every_way(self.stack.settings, share)
        await asyncio.sleep(self.pick.uniform(0, 0.3))

    def spawn_worker(self):
        if self.plan.break_acking:
            return altered.worker(self.stack, altered.CARELESS)
        return self.stack.spawn("worker")

    async def kill_a_worker(self):
        self.take(self.workers).kill()
        self.workers.append(self.spawn_worker())
        await self.all_answer(200)

    async def swap_a_worker(self):
        """One joins, and then one leaves."""
        self.workers.append(self.spawn_worker())
        await self.all_answer(200)
        self.background.create_task(self.stop(self.take(self.workers)))

    async def freeze_a_worker(self):
        """It wakes up with events in flight that have gone to the other worker."""
        with harm.frozen([psutil.Process(self.pick.choice(self.workers).process.pid)]):
            await asyncio.sleep(_FROZEN_SECONDS)
        await self.all_answer(200)

    async def kill_a_service(self):
        self.take(self.services).kill()
        self.services.append(self.stack.spawn("serve"))
        await self.all_answer(200)

    async def restart_kafka(self):
        await self.restart(self.kafka, Server.stop)

    async def kill_kafka(self):
        await self.restart(self.kafka, harm.crash)

    async def restart_postgres(self):
        await self.restart(self.postgres, Server.stop)
        await self.still_reviews()

    async def kill_postgres(self):
        await self.restart(self.postgres, harm.crash)
        await self.still_reviews()

    async def restart(self, server, stop):
        await asyncio.to_thread(stop, server)
        try:
            await self.all_answer(503)
            await self.all_answer(200, "/healthz")
        finally:
            await asyncio.to_thread(server.start)
        await self.all_answer(200)

    async def model_outage(self):
        """Nothing listens on the model's port. The faults that follow fall into this time."""

        async def come_back():
            try:
                await asyncio.sleep(self.plan.model_outage)
            finally:
                self.stack.model.__enter__()
            self.say("the model is back")

        await asyncio.to_thread(self.stack.model.__exit__, None)
        self.background.create_task(come_back())

    async def throttle(self):
        self.stack.model.script.throttle(self.plan.bad_spell)

    async def hang(self):
        self.stack.model.script.hang(self.plan.bad_spell)

    def take(self, processes):
        chosen = processes.pop(self.pick.randrange(len(processes)))
        assert chosen.process.poll() is None, f"it ended by itself: {chosen.log}"
        return chosen

    async def stop(self, one):
        assert one.process.poll() is None, f"it ended by itself: {one.log}"
        began = time.monotonic()
        code = await asyncio.to_thread(one.stop)
        self.stops.append(time.monotonic() - began)
        if code or self.stops[-1] > STOP_SECONDS:
            ended = f"with the code {code}, {self.stops[-1]:.0f} s after SIGTERM"
            self.report.complaints.append(f"{one.log.stem} ended {ended}")

    async def all_answer(self, status, path="/readyz"):
        async def answers(http, one):
            assert one.process.poll() is None, f"it ended by itself: {one.log}"
            await asyncio.sleep(0.1)
            try:
                return (await http.get(one.url + path)).status_code == status
            except httpx.TransportError:
                return False

        async with httpx.AsyncClient(trust_env=False, verify=False) as http:
            for one in self.workers + self.services:
                await eventually(lambda one=one: answers(http, one), _PATIENCE)

    async def still_reviews(self):
        before, counts = self.reviewer.counts.copy(), self.reviewer.counts
        grown = ("retired", "over Kafka")
        await eventually(lambda: all(counts[n] > before[n] + 1 for n in grown), _PATIENCE)

    async def weigh(self):
        while True:
            for one in self.workers + self.services:
                with suppress(psutil.Error):
                    self.memory = max(
                        self.memory, psutil.Process(one.process.pid).memory_info().rss
                    )
            await asyncio.sleep(1)


@asynccontextmanager
async def _beside(coroutine):
    async with asyncio.TaskGroup() as group:
        task = group.create_task(coroutine)
        yield
        task.cancel()
