"""One client's open chats in one process. Each is reported once it has been idle for a while."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from seasoned.client import background

if TYPE_CHECKING:
    from seasoned.client.run import Run

MAX_OPEN_CHATS = 1000


class Chats:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._timers: dict[Run, Future[None]] = {}  # The longest idle comes first.

    def find(self, fits: Callable[["Run"], bool]) -> "Run | None":
        with self.lock:
            return next(filter(fits, reversed(self._timers)), None)

    def keep(self, run: "Run", idle: float) -> None:
        """Start the chat's idle time anew. Past the limit, the longest idle chat is reported."""
        with self.lock:
            self.discard(run)
            self._timers[run] = background.submit(_close(run, idle))
            if len(self._timers) > MAX_OPEN_CHATS:
                self.discard(oldest := next(iter(self._timers)))
                background.submit(_close(oldest, 0))

    def discard(self, run: "Run") -> None:
        with self.lock:
            if timer := self._timers.pop(run, None):
                timer.cancel()

    def close(self) -> None:
        for run in list(self._timers):
            run.close()


async def _close(run: "Run", after: float) -> None:
    if after:
        await asyncio.sleep(after)
    run.close()
