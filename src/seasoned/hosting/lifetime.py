"""Runs the parts of a process until it is told to stop."""

import asyncio
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Any

import structlog

_log = structlog.get_logger()
_LAST_CALL = 18


async def until_signal(*parts: Coroutine[Any, Any, None]) -> None:
    """Ends on SIGTERM or SIGINT, or with the error of a part that fails."""
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, signalled.set)
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(part) for part in parts]
            await signalled.wait()
            _log.info("stopping")
            # Nothing unfinished was acknowledged, so a library that hangs may be left behind.
            last_call = threading.Timer(_LAST_CALL, os._exit, [0])
            last_call.daemon = True
            last_call.start()
            for task in tasks:
                task.cancel()
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
