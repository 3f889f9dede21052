"""Fetches what the machine lacks, once, into a cache."""

import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from rich.console import Console
from rich.filesize import decimal
from rich.progress import Progress, ProgressColumn, SpinnerColumn, Task, TimeElapsedColumn
from rich.text import Text

from seasoned.domain.errors import SeasonedError
from seasoned.local.process import Process, wait_for_last_writer

_CONDA = Path(__file__).with_name("conda.py")


def fetched(name: str, fetch: Callable[[Path, Path], None], cache: Path | None = None) -> Path:
    """The cache's folder `name`, which `fetch(folder, log)` fills if it is not complete."""
    cache = cache or user_cache_path("seasoned")
    target, log = cache / name, cache / f"{name}.log"
    # A marker, written last, stands in for a rename: conda's packages cannot be moved.
    complete = target / ".complete"
    if complete.exists():
        return target
    console = Console(stderr=True)
    console.print(f"Fetching {name} into {cache}, this once.", markup=False, soft_wrap=True)
    columns = SpinnerColumn(), name, _Size(target), TimeElapsedColumn()
    progress = Progress(*columns, console=console, refresh_per_second=2)
    try:
        _make_readable(cache)
        with progress, FileLock(cache / f"{name}.lock"):
            progress.add_task(name, total=None)
            if not complete.exists():
                wait_for_last_writer(log)
                shutil.rmtree(target, ignore_errors=True)
                _make_readable(target)
                fetch(target, log)
                complete.touch()
    except OSError as error:
        raise SeasonedError(f"Cannot fetch {name} into {cache}: {error.strerror}") from None
    return target


def from_conda_forge(name: str, *specs: str, cache: Path | None = None) -> Path:
    """The prefix under which these packages are installed."""

    def fetch(prefix: Path, log: Path) -> None:
        command = [sys.executable, "-P", str(_CONDA), str(prefix), *specs]
        Process(f"Fetching {name} from conda-forge", command, log, umask=0o022).finish()

    return fetched(name, fetch, cache)


def _make_readable(dir: Path) -> None:
    """Create a folder that the user who runs Postgres can enter, whatever the umask."""
    with suppress(FileExistsError):
        dir.mkdir(parents=True)
        dir.chmod(0o755)


class _Size(ProgressColumn):
    max_refresh = 1

    def __init__(self, dir: Path) -> None:
        super().__init__()
        self._dir = dir

    def render(self, task: Task) -> Text:
        sizes = {}
        for parent, _, names in os.walk(self._dir):
            for name in names:
                with suppress(OSError):
                    status = os.lstat(os.path.join(parent, name))
                    sizes[status.st_ino] = status.st_size
        return Text(decimal(sum(sizes.values())))
