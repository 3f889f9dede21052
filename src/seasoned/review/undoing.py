"""Withdraws what an agent learned from a stretch of work."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from seasoned.context import Context
from seasoned.domain import withdrawal
from seasoned.domain.differences import Differences
from seasoned.domain.errors import NotFound
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Name, NameOrNumber, UtcTime
from seasoned.domain.rebuilding import derive
from seasoned.domain.record import Entry, Provenance, Withdrawn
from seasoned.recall.unknown_agents import unknown_agent_notice
from seasoned.store import agents, controls, rebuilding
from seasoned.store.agents import Identity


class Stretch(BaseModel):
    """The events that meet all of the conditions given."""

    model_config = ConfigDict(extra="forbid")

    since: UtcTime | None = Field(None, description="Filed at or after this time.")
    until: UtcTime | None = Field(None, description="Filed before this time.")
    version: NameOrNumber | None = Field(None, description="The events' `version`.")
    token: Name | None = Field(None, description="The name of the token that they came by.")
    dry_run: StrictBool = Field(True, description="Only show what would change.")

    @model_validator(mode="after")
    def _chooses(self) -> Self:
        if not (self.since or self.until or self.version or self.token):
            raise ValueError("choose the work by since, until, version or token")
        if self.since and self.until and self.since >= self.until:
            raise ValueError("since should be before until")
        return self

    def holds(self, by: Provenance) -> bool:
        in_time = (not self.since or by.at >= self.since) and (not self.until or by.at < self.until)
        return in_time and self.version in (None, by.version) and self.token in (None, by.token)


class Undone(Differences):
    dry_run: bool
    events: int = Field(0, description="Whose lessons, agreements, blames and replacements go.")


async def undo(context: Context, agent: Identity, stretch: Stretch, by: str) -> Undone:
    database, before = context.database, list[Experience]()

    def change(entries: Sequence[Entry]) -> Experience:
        before.append(derive(entries))
        return withdrawal.undo(entries, stretch.holds, Provenance(datetime.now(UTC), "person", by))

    notice = await unknown_agent_notice(context, agent)
    async with database.transaction() as connection:
        locked = None if stretch.dry_run else await agents.lock_id(connection, agent.id)
        if agent.id is None or not (locked or stretch.dry_run):
            raise NotFound(notice or "this agent has had no event in this tenant")
        if locked:
            after = (await rebuilding.rebuild(connection, locked, change)).experience
        else:
            after = (await rebuilding.preview(connection, agent.id, change)).experience
        events = sum(isinstance(one, Withdrawn) for one in after.written)
        if locked and events:
            chosen = stretch.model_dump(exclude={"dry_run"}, exclude_none=True)
            detail = {"tenant": agent.tenant, "agent": agent.name, "events": events} | chosen
            await controls.audit(connection, "undo", by, detail)
    undone = Undone(dry_run=stretch.dry_run, events=events)
    undone.add(agent.tenant, agent.name, before[0], after)
    return undone
