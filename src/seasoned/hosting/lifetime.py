"""Runs the parts of a process until it is told to stop."""

import asyncio
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Any

import structlog

_log = structlog.get_logger()
_LAST_CALL = 16


async def until_signal(*parts: Coroutine[Any, Any, None]) -> None:
    """Ends on SIGTERM or SIGINT, or with the error of a part that fails."""
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, signalled.set)
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(part) for part in parts]
            try:
                await signalled.wait()
            finally:
                _leave_soon(code=0 if signalled.is_set() else 1)
            _log.info("stopping")
            for task in tasks:
                task.cancel()
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


def _leave_soon(code: int) -> None:
    """Nothing unfinished was acknowledged, so a library that hangs may be left behind."""

    def leave() -> None:
        _log.warning("stopped_without_cleanup", after=_LAST_CALL)
        os._exit(code)

    last_call = threading.Timer(_LAST_CALL, leave)
    last_call.daemon = True
    last_call.start()
