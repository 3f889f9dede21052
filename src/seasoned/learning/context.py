"""What every use case works with: the database, today's roster, and today's masking."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import structlog
from pydantic import TypeAdapter

from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError
from seasoned.domain.roster import Roster
from seasoned.learning.renaming import follow_renames
from seasoned.masking import Masker, Redaction
from seasoned.settings import Settings
from seasoned.store import controls
from seasoned.store.database import Database, Reader, is_outage, open_database
from seasoned.telemetry import metrics

_log = structlog.get_logger()
_read_redaction = TypeAdapter(Redaction).validate_json
_LOOK_EVERY = 1


class Context:
    def __init__(self, settings: Settings, database: Database, roster: Roster) -> None:
        self.settings = settings
        self.database = database
        self.roster = roster
        self.roster_refused = False
        self._masker: Masker | None = None
        self._redactions = 0

    async def masker(self, redactions: int | None = None, reader: Reader | None = None) -> Masker:
        """A masker that knows the redaction with this number; with none, the newest there is."""
        if self._masker is None or redactions is None or redactions > self._redactions:
            stored = await controls.redactions(reader or self.database.pool)
            newest = max(stored, default=0)
            if self._masker is None or newest > self._redactions:
                fingerprints = [_read_redaction(one) for one in stored.values()]
                self._masker = Masker(self.roster.masking, fingerprints, self.database.salt)
                self._redactions = newest
        return self._masker

    async def adopt(self, roster: Roster) -> None:
        await follow_renames(self.database, roster)
        self.roster, self._masker = roster, None

    async def watch_roster(self) -> None:
        """Adopt a changed roster file. A broken one is refused, and the one in use stays."""
        handled: Roster | str = self.roster
        before = handled
        while self.settings.config:
            await asyncio.sleep(_LOOK_EVERY)
            now = await asyncio.to_thread(self._read)
            # A file that is half saved can be a valid roster, so it must read the same twice.
            if now == before != handled and await self._consider(now):
                handled = now
            before = now

    def _read(self) -> Roster | str:
        try:
            return read_roster(self.settings.config)
        except SeasonedError as error:
            return str(error)

    async def _consider(self, roster: Roster | str) -> bool:
        """Whether the matter is settled, one way or the other."""
        cause = roster if isinstance(roster, str) else None
        try:
            if isinstance(roster, Roster):
                await self.adopt(roster)
                _log.info("roster_adopted", agents=len(roster.agents))
        except SeasonedError as error:
            cause = str(error)
        except Exception as error:
            if is_outage(error):
                return False
            cause = type(error).__name__
        if cause:
            _log.error("roster_refused", cause=cause)
        self.roster_refused = cause is not None
        metrics.ROSTER_REFUSED.set(self.roster_refused)
        return True


@asynccontextmanager
async def open_context(settings: Settings) -> AsyncIterator[Context]:
    roster = read_roster(settings.config)
    async with open_database(settings) as database:
        context = Context(settings, database, roster)
        await context.adopt(roster)
        yield context
