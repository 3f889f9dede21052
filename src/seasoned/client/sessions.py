"""Opens and closes a client's sessions. Each process has its own, so that a client may fork."""

import asyncio
import atexit
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing import util as multiprocessing_util

from seasoned.client import background
from seasoned.client.chats import Chats
from seasoned.client.session import Session
from seasoned.client.transport import Refused


@dataclass
class _Process:
    session: Session | None = None
    closed: bool = False
    blocks: int = 0
    chats: Chats = field(default_factory=Chats)
    lock: threading.RLock = field(default_factory=threading.RLock)


class Sessions:
    """A session lasts until the last `with` block ends, or `close`. A new block opens another."""

    def __init__(self, open: Callable[[], Session]) -> None:
        self._open = open
        # A child keeps its parent's entry, untouched: to close it would close the parent's sockets.
        self._processes: dict[int, _Process] = {}
        self.current().used = False  # A wrong setting is raised here.

    def current(self) -> Session:
        with (here := self._here()).lock:
            if here.closed:
                raise Refused("the client was closed")
            here.session = here.session or self._open()
            here.session.used = True
            _unclosed.add(self)
            return here.session

    def chats(self) -> Chats:
        if not (here := self._here()).closed:
            _unclosed.add(self)
        return here.chats

    def enter(self) -> Session:
        with (here := self._here()).lock:
            here.closed = False
            session = self.current()
            here.blocks += 1
            return session

    def leave(self) -> Session | None:
        """Return the session if this was its last block. The caller closes it."""
        with (here := self._here()).lock:
            here.blocks = max(here.blocks - 1, 0)  # A child may leave a block of its parent's.
            return None if here.blocks else self.detach()

    def detach(self, *, reopen_on_use: bool = False) -> Session | None:
        """Report the open chats, and return this process's session for the caller to close."""
        with (here := self._here()).lock:
            here.chats.close()
            _unclosed.discard(self)
            session, here.session, here.closed = here.session, None, not reopen_on_use
            return session

    def abandon(self) -> None:
        """Close in the background, for a client that was dropped while it was open."""
        if (session := self.detach()) and session.used:
            background.submit(session.aclose())

    def _here(self) -> _Process:
        return self._processes.setdefault(os.getpid(), _Process())


_unclosed: set[Sessions] = set()


def _close_at_exit() -> None:
    async def close() -> None:
        await asyncio.gather(*(session.aclose() for session in used), return_exceptions=True)

    # Another exit handler may still use its client.
    detached = [sessions.detach(reopen_on_use=True) for sessions in list(_unclosed)]
    if used := [session for session in detached if session and session.used]:
        background.blocking(close)()


def _add_finalizer(close: Callable[[], None]) -> None:
    """A forked `multiprocessing` child skips `atexit`, and runs only the finalizers added in it."""
    multiprocessing_util.Finalize(None, close, exitpriority=0)


atexit.register(_close_at_exit)
_add_finalizer(_close_at_exit)
multiprocessing_util.register_after_fork(_close_at_exit, _add_finalizer)
