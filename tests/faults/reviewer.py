"""Retires lessons on one query service, and at once asks all of them for those lessons."""

import asyncio
import itertools
from collections import Counter
from contextlib import aclosing, suppress

import httpx

from seasoned.client.over_kafka import OverKafka
from seasoned.domain.errors import SeasonedError
from seasoned.domain.recall import RecallQuery
from tests.faults.audit import REVIEWS
from tests.support.stack import OWNER

_PATH = "/api/agents/reviewed"
_OUTAGE = (httpx.HTTPError, SeasonedError, TimeoutError)


class Reviewer:
    """`services` gives the URLs of those that run. `counts` tells what it saw."""

    def __init__(self, settings, services):
        self.counts = Counter()
        self._settings, self._services = settings, services
        self._retired = set()

    async def run(self):
        headers = {"Authorization": f"Bearer {OWNER}", "X-Tenant": REVIEWS}
        async with (
            httpx.AsyncClient(headers=headers, timeout=5, trust_env=False) as self._http,
            aclosing(OverKafka(self._settings, REVIEWS, "reviewed")) as self._kafka,
        ):
            for number in itertools.count():
                with suppress(*_OUTAGE):
                    await self._review(f"Ask for approval at step {number}.", number)
                await asyncio.sleep(0.5)

    async def _review(self, lesson, number):
        urls = self._services()
        url = urls[number % len(urls)] + _PATH
        memory = {"kind": "approval", "outcome": "worked", "lesson": lesson}
        filed = (await self._http.post(f"{url}/experience", json=memory)).raise_for_status().json()
        await self._recall(lesson)  # Now each service has it in memory.
        path = f"{url}/lessons/{filed['lesson_id']}"
        (await self._http.patch(path, json={"action": "retire"})).raise_for_status()
        self._retired.add(lesson)
        self.counts["retired"] += 1
        await self._recall(None)

    async def _recall(self, live):
        async def over_http(url):
            path = f"{url}{_PATH}/experience/recall"
            answer = await self._http.post(path, json={"kind": "approval"})
            return _lessons(answer.raise_for_status().json())

        async def over_kafka():
            async with asyncio.timeout(1):
                answer = await self._kafka.recall(RecallQuery(kind="approval"), None)
            self.counts["over Kafka"] += 1
            return _lessons(answer.model_dump())

        async def ask(way):
            with suppress(*_OUTAGE):
                found = await way
                self.counts["answered"] += 1
                self.counts["held a retired lesson"] += bool(found & self._retired)
                self.counts["lacked a live lesson"] += bool(live and live not in found)

        await asyncio.gather(ask(over_kafka()), *(ask(over_http(u)) for u in self._services()))


def _lessons(answer):
    shown = {one["lesson"] for one in answer["episodes"]}
    return shown | {one["text"] for one in answer["lessons"]}
