"""The CPU time and the memory of other processes."""

from contextlib import suppress

import psutil


def cpu_seconds(pid):
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def megabytes(pid):
    return psutil.Process(pid).memory_info().rss / 1e6


class PostgresCpu:
    """The CPU time of the backends of one database. It is 0 for a server on another machine.

    What the server's shared processes do, such as checkpoints, is not in it.
    """

    def __init__(self, database):
        self._database = database
        self._spent = {}  # Also of backends that have ended.

    async def seconds(self):
        backends = await self._database.fetch(
            "SELECT pid, datname FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        for pid, name in backends:
            with suppress(psutil.Error):
                if name in " ".join(psutil.Process(pid).cmdline()):
                    self._spent[pid] = cpu_seconds(pid)
        return sum(self._spent.values())
