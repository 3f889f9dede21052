"""A model provider on a bad day."""

import asyncio
import itertools
import random
import time
from collections import Counter

from tests.faults.workload import GARBLED, HOLD, LOCKED_MODEL, lesson_for
from tests.support.model import Http, default_script, verdict

_HANGS_EVERY = 97
_THROTTLES_EVERY = 151


async def hang(_call=None):
    await asyncio.Future()


class Provider:
    """A script for `ScriptedModel`. `answers` counts what it did."""

    def __init__(self, seed):
        self.answers = Counter()
        self._numbers = itertools.count(1)
        self._pick = random.Random(seed)
        self._throttled_until = self._hanging_until = 0.0

    def throttle(self, seconds):
        self._throttled_until = time.monotonic() + seconds

    def hang(self, seconds):
        self._hanging_until = time.monotonic() + seconds

    async def __call__(self, call):
        now = time.monotonic()
        if call.model == LOCKED_MODEL:
            self.answers["401"] += 1
            return Http(401)
        number = next(self._numbers)
        if now < self._hanging_until or number % _HANGS_EVERY == 0:
            self.answers["hung"] += 1
            await hang()
        if now < self._throttled_until or number % _THROTTLES_EVERY == 0:
            self.answers["429"] += 1
            return Http(429, {"Retry-After": str(max(1, round(self._throttled_until - now)))})
        await asyncio.sleep(self._pick.uniform(0.02, 0.3))
        if GARBLED in call.event:
            self.answers["prose"] += 1
            return "Sorry, no."
        self.answers["verdict"] += 1
        if HOLD in call.event:
            refusal = {"meaning": "hold", "decision": "Held it.", "reason": "It needs a receipt."}
            return default_script(call) | refusal
        if call.schema == "work_verdict":
            return verdict(default_script(call)["outcome"], lesson_for(call.event))
        return default_script(call)
