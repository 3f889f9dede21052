"""What several test modules share."""

import asyncio
import inspect
import time
from contextlib import suppress

import psutil


async def eventually(condition, timeout=30):
    """Wait until `condition()`, awaited if need be, is true, and return its value."""
    deadline = time.monotonic() + timeout
    while True:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"not true after {timeout} s"
        await asyncio.sleep(0.05)


def gone(processes, timeout=20):
    """Whether these psutil processes end in time. An orphan may linger unreaped, which counts."""
    deadline = time.monotonic() + timeout
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.05)
    return True
