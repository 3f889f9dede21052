"""A module of the benchmark as a process that reports in lines of JSON."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from benchmarks.speed.figures import require

ROOT = Path(__file__).resolve().parents[2]
_PATIENCE = 600


class Child:
    def __init__(self, module, process):
        self._module = module
        self._process = process

    async def said(self):
        line = await asyncio.wait_for(self._process.stdout.readline(), _PATIENCE)
        require(line, f"{self._module} ended early")
        return json.loads(line)


@asynccontextmanager
async def child(module, *arguments, python=sys.executable, env=None):
    process = await asyncio.create_subprocess_exec(
        python,
        "-m",
        module,
        *map(str, arguments),
        cwd=ROOT,
        env=env,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield Child(module, process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
