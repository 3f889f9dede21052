"""A misspelt agent recalls nothing, just as a new one does. This tells the two apart."""

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, process

from seasoned.context import Context
from seasoned.store import agents
from seasoned.store.agents import Identity

_NEAR_NAMES = 3
_LEAST_ALIKE = 60


class Noticed(BaseModel):
    """An answer about one agent, which may be empty only because its name is misspelt."""

    notice: str | None = Field(
        None,
        exclude_if=lambda notice: notice is None,
        description="For an operator or the owner: that the agent is unknown.",
    )


async def unknown_agent_notice(context: Context, agent: Identity) -> str | None:
    """None if the roster or an event has named it. Only for a caller who may list agents."""
    declared = context.roster.agents
    if agent.id is not None or not declared.keys().isdisjoint(agent.names):
        return None
    stored = await agents.every(context.database.pool, agent.tenant)
    names = sorted({*declared, *(one.name for one in stored)})
    near = process.extract(
        agent.name,
        names,
        scorer=fuzz.ratio,
        processor=str.casefold,
        limit=_NEAR_NAMES,
        score_cutoff=_LEAST_ALIKE,
    )
    hint = f"; did you mean {' or '.join(name for name, _, _ in near)}?" if near else ""
    return f"no agent named {agent.name} has had an event in the tenant {agent.tenant}{hint}"
