"""Files what events taught, for the agents that a transaction has locked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from seasoned.domain import standing
from seasoned.domain.experience import Experience
from seasoned.domain.filing import file, likely_keys
from seasoned.domain.learning import Learning, Overturn
from seasoned.domain.record import LessonTaught
from seasoned.domain.words import wording
from seasoned.store import agents, experiences, record
from seasoned.store.agents import Locked
from seasoned.store.experiences import Task
from seasoned.store.queries import Connection, Reader

Change = Learning | Overturn


async def apply(
    connection: Connection, changes: Sequence[tuple[Locked, Change]]
) -> list[Experience]:
    """Apply each agent's changes in order. Returns the part of each agent that they touched."""
    by_agent: defaultdict[Locked, list[Change]] = defaultdict(list)
    for agent, change in changes:
        by_agent[agent].append(change)
    tasks = {
        agent: Task(
            partial(_apply, own),
            {key for one in own if isinstance(one, Learning) for key in likely_keys(one)},
        )
        for agent, own in by_agent.items()
    }
    return list((await experiences.change_each(connection, tasks)).values())


def _apply(changes: Sequence[Change], experience: Experience) -> Experience:
    for change in changes:
        if isinstance(change, Overturn):
            standing.overturn(experience, change)
        else:
            file(experience, change)
    return experience


async def overturned(
    reader: Reader, tenant: str, person: str, decision: Learning | None, refusal: Learning | None
) -> list[tuple[str, Overturn]]:
    """The refusals that a person's changed decision replaces, each with the agent that holds it.

    `refusal` is what the same reply teaches the agent that asked.
    """
    if not (decision and decision.work.source == "decision"):
        return []
    work, found = decision.work, []
    reasons = {wording(one.text or "") for one in refusal.teachings} if refusal else set()
    for ref in (ref for one in decision.teachings for ref in one.replaces):
        agent_id = (await agents.find(reader, tenant, person)).id or 0
        earlier = await experiences.read(
            reader, agent_id, Task(partial(standing.referred_to, ref=ref))
        )
        if earlier is None or earlier.settled == "confirmed":
            continue
        entries = await record.of_lesson(reader, agent_id, earlier.id)
        taught = (e for _, e, withdrawn in entries if isinstance(e, LessonTaught) and not withdrawn)
        replies = standing.outdated_replies(taught, work.order)
        by = replace(work.by, part="teaching")
        found += [
            (
                name,
                Overturn(
                    by=by, refusal=id, decision=earlier.id, order=work.order, unless=(*reasons,)
                ),
            )
            for name, id in await record.refusals_taught(reader, tenant, replies)
        ]
    return found
