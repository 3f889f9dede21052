"""The folder that holds a server's state: who has it, its ports and its secrets."""

import errno
import os
import random
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from seasoned.domain.errors import SeasonedError

HOST = "127.0.0.1"
# Below the range of outgoing connections, so that none takes a port during a restart.
_PORTS = range(20000, 32000)


@contextmanager
def claim(dir: Path) -> Iterator[None]:
    """Create the folder, for its owner alone, and keep everyone else from using it."""
    with ExitStack() as stack:
        try:
            dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(dir / "lock", timeout=0, thread_local=False))
        except Timeout:
            raise SeasonedError(f"{dir} is in use: stop its servers, or pick another") from None
        except OSError as error:
            raise SeasonedError(f"Cannot keep state in {dir}: {error.strerror}") from None
        yield


def free_port() -> int:
    return next(port for port in random.SystemRandom().sample(_PORTS, 100) if _is_free(port))


def kept_port(file: Path) -> int:
    """The port that `file` remembers if it is free, else a new one."""
    if not (file.exists() and _is_free(int(file.read_text()))):
        write_private(file, str(free_port()))
    return int(file.read_text())


def kept_secret(file: Path) -> str:
    if not file.exists():
        write_private(file, secrets.token_hex(24))
    return file.read_text().strip()


def write_private(file: Path, text: str) -> None:
    """Write a file that only its owner can read, and that nobody sees half written."""
    draft = file.with_name(f"{file.name}.new")
    draft.unlink(missing_ok=True)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as output:
        output.write(text)
    draft.replace(file)


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
