"""A model provider on a bad day."""

import asyncio
import random
import time
from collections import Counter

from tests.faults.workload import GARBLED, HOLD, LOCKED_MODEL
from tests.support.model import Http, default_script

_HANGS = 0.01
_THROTTLED = 0.005


async def hang(_call=None):
    await asyncio.Future()


class Provider:
    """A script for `ScriptedModel`. `answers` counts what it did."""

    def __init__(self, seed):
        self.answers = Counter()
        self._pick = random.Random(seed)
        self._throttled_until = self._hanging_until = 0.0

    def throttle(self, seconds):
        self._throttled_until = time.monotonic() + seconds

    def hang(self, seconds):
        self._hanging_until = time.monotonic() + seconds

    async def __call__(self, call):
        now, chance = time.monotonic(), self._pick.random()
        if call.model == LOCKED_MODEL:
            self.answers["401"] += 1
            return Http(401)
        if now < self._hanging_until or chance < _HANGS:
            self.answers["hung"] += 1
            await hang()
        if now < self._throttled_until or chance > 1 - _THROTTLED:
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
        return default_script(call)
