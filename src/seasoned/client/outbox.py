"""Results that wait out a short outage while the agent goes on."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from seasoned.client.transport import Refused
from seasoned.domain.errors import SeasonedError, Unreadable

_log = logging.getLogger("seasoned.client")
_PAUSES = (1, 2, 4, 8, 15, 30)


class Outbox:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()

    def post(self, publish: Callable[[], Awaitable[None]]) -> asyncio.Event:
        """The event that comes back is set once the first try has ended."""
        tried = asyncio.Event()
        task = asyncio.create_task(self._deliver(publish, tried))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return tried

    async def aclose(self) -> None:
        """Give what still waits one last try."""
        self._closing.set()
        await asyncio.gather(*self._tasks)

    async def _deliver(self, publish: Callable[[], Awaitable[None]], tried: asyncio.Event) -> None:
        for pause in (*_PAUSES, None):
            try:
                await publish()  # An event that arrives twice counts once.
                return
            except Exception as error:
                last = pause is None or self._closing.is_set()
                if last or isinstance(error, Refused | Unreadable):
                    _log.warning("Seasoned did not get a result: %s", cause(error))
                    return
                if not tried.is_set():
                    _log.warning("Seasoned will be sent a result again: %s", cause(error))
            finally:
                tried.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), pause)


def cause(error: Exception) -> str:
    """Our own errors never quote the agent's text. Others may."""
    return str(error) if isinstance(error, SeasonedError) else type(error).__name__
