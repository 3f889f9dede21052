"""The outbox's folder: one file for each event that Seasoned has not yet taken.

Any number of processes may share it with no lock. A file appears whole, and an event that two of
them send counts once.
"""

import hashlib
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from uuid import uuid4

from seasoned.client.outgoing import as_sent
from seasoned.domain.decoding import MAX_EVENT_BYTES, parse_event, read_json
from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Event

MAX_FILES = 10_000
_WRITE_SECONDS = 60


class Spool:
    """The files are raw events, so only their owner may read them."""

    def __init__(self, root: Path, tenant: str, agent: str) -> None:
        name = hashlib.sha256(f"{tenant}\0{agent}".encode()).hexdigest()[:16]
        self._folder = root.expanduser().absolute() / name
        try:
            self._make_folder()
            self._folder.chmod(0o700)
        except OSError as error:
            raise SeasonedError(
                f"SEASONED_OUTBOX should be a folder that this user can write: {error.strerror}"
            ) from None

    def add(self, event: Event) -> Path:
        """An event with no time gets the present one, since it may arrive much later."""
        dated = event.model_copy(update={"time": event.time or datetime.now(UTC)})
        draft = self._folder / f"{time.time_ns()}-{uuid4().hex}.part"
        try:
            self._make_folder()
            if len(os.listdir(self._folder)) >= MAX_FILES:
                raise SeasonedError(f"the outbox is at its limit of {MAX_FILES:,} events")
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
                file.write(as_sent(dated) + b"\n")
            return draft.rename(draft.with_suffix(".json"))
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise SeasonedError(f"cannot write to the outbox: {error.strerror}") from None

    def files(self) -> list[Path]:
        """The oldest first. An old draft is among them, since its writer has died."""
        begun_before = str(time.time_ns() - _WRITE_SECONDS * 10**9)
        drafts = [path for path in self._folder.glob("*.part") if path.name < begun_before]
        return sorted([*self._folder.glob("*.json"), *drafts])

    def _make_folder(self) -> None:
        self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self._folder.mkdir(0o700, exist_ok=True)


def read_event(path: Path) -> Event:
    with path.open("rb") as file:
        return parse_event(read_json(file.read(MAX_EVENT_BYTES + 1)))
