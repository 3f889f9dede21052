"""How an agent's real work has gone, what it should mind, and whether recall helps it."""

from datetime import date, timedelta
from typing import get_args

from pydantic import BaseModel, Field

from seasoned.domain.fields import Outcome
from seasoned.domain.holdout import Comparison, compare
from seasoned.domain.record import LessonTaught
from seasoned.recall.unknown_agents import Noticed
from seasoned.review.feed import Learned, learned
from seasoned.store import reports
from seasoned.store.agents import Identity
from seasoned.store.database import Reader

_NOTES = 20
_SETBACKS_READ = 200


class Tally(BaseModel):
    seen: int = 0
    outcomes: dict[Outcome, int] = dict.fromkeys(get_args(Outcome), 0)

    def add(self, outcome: Outcome, pieces: int) -> None:
        self.seen += pieces
        self.outcomes[outcome] += pieces


class Week(Tally):
    week: date = Field(description="Its Monday, in UTC.")


class Kind(Tally):
    kind: str
    weeks: list[Week] = []


class Version(Tally):
    version: str | None = Field(description="The events' own.")


class TrackRecord(Tally, Noticed):
    agent: str
    since: date | None = Field(None, description="The Monday that the counts start on.")
    kinds: list[Kind] = []
    weeks: list[Week] = []
    versions: list[Version] = Field([], description="In the order of their first weeks.")
    coaching: list[Learned] = Field([], description="Lessons from poor runs and refusals.")
    holdout: Comparison | None = Field(None, description="Once the roster has set a holdout.")


async def track_record(reader: Reader, agent: Identity, since: date | None = None) -> TrackRecord:
    since = since and since - timedelta(days=since.weekday())
    record = TrackRecord(agent=agent.name, since=since)
    if agent.id is None:
        return record
    kinds: dict[str, Kind] = {}
    versions: dict[str, Version] = {}
    for name, week, version, outcome, pieces in await reports.outcomes(reader, agent.id, since):
        kind = kinds.setdefault(name, Kind(kind=name))
        for weeks in (record.weeks, kind.weeks):
            if not weeks or weeks[-1].week != week:
                weeks.append(Week(week=week))
        versions.setdefault(version, Version(version=version or None))
        for tally in (record, kind, versions[version], record.weeks[-1], kind.weeks[-1]):
            tally.add(outcome, pieces)
    record.kinds = sorted(kinds.values(), key=lambda kind: (-kind.seen, kind.kind))
    record.versions = list(versions.values())

    notes: dict[str, LessonTaught] = {}
    for taught in await reports.setbacks(reader, agent.id, _SETBACKS_READ, since):
        notes.setdefault(taught.lesson_id, taught)
    setbacks = [(agent.id, agent.name, taught) for taught in notes.values()]
    for start in range(0, len(setbacks), _NOTES):
        found = await learned(reader, setbacks[start : start + _NOTES])
        record.coaching += [
            one for one in found if one.review != "retired" and not (one.replaced_by or one.held)
        ]
        if len(record.coaching) >= _NOTES:
            break
    del record.coaching[_NOTES:]

    if groups := await reports.holdout(reader, agent.id, since):
        record.holdout = compare(groups.get(False, (0, 0)), groups.get(True, (0, 0)))
    return record
