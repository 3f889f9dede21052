"""Installs packages from conda-forge: `python conda.py PREFIX SPEC...`."""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler


async def install(prefix: Path, specs: list[str]) -> None:
    with TemporaryDirectory(dir=prefix) as downloads:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=Path(downloads, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=Path(downloads), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
    os._exit(0)  # Rattler's threads can crash an interpreter that is shutting down.
