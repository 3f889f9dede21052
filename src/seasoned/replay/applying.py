"""What a plan would change, and making it so. Neither calls a model."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from seasoned.context import Context
from seasoned.domain.differences import Differences
from seasoned.domain.errors import Conflict
from seasoned.domain.experience import Experience
from seasoned.domain.record import Entry
from seasoned.domain.withdrawal import Replay
from seasoned.store import agents, controls, events, filing, plans, rebuilding
from seasoned.store.plans import Item


class Applied(Differences):
    plan: str
    already_applied: bool
    events: int = 0


class _Superseding:
    """Puts one agent's items in place of its old verdicts."""

    def __init__(self, items: Sequence[Item], undo_blame: bool, *, learns: bool) -> None:
        # The agent may have opted out since the plan was made.
        self.items = [item for item in items if not item.kept and (learns or not item.teaches)]
        self.before = Experience()
        self._undo_blame = undo_blame

    def __call__(self, entries: Sequence[Entry]) -> Experience:
        replay = Replay(entries, undo_blame=self._undo_blame)
        self.items = [item for item in self.items if item.row.key not in replay.exempt]
        new = [
            item
            for item in self.items
            if item.teaches and not (item.learning and replay.changes_nothing(item.learning))
        ]
        replay.withdraw({item.row.key: None for item in new}, datetime.now(UTC))
        replay.file_all(item.learning for item in new if item.learning)
        self.before = replay.before
        return replay.experience


async def preview(context: Context, plan: str) -> Differences:
    pool, differences = context.database.pool, Differences()
    _, undo_blame = await plans.state(pool, plan)
    for tenant, name in await plans.agents(pool, plan):
        agent = await agents.find(pool, tenant, name)
        items = await plans.of_agent(pool, plan, tenant, name, take=False)
        change = _Superseding(items, undo_blame, learns=context.roster.agent(agent.names).learns)
        rebuilt = await rebuilding.preview(pool, agent.id, change)
        differences.add(tenant, agent.name, change.before, rebuilt.experience)
    return differences


async def apply(context: Context, plan: str, by: str, *, undo_blame: bool = False) -> Applied:
    """One transaction for each agent: live traffic goes on, and a rerun does what is left."""
    pool = context.database.pool
    state, planned_so = await plans.state(pool, plan)
    undo_blame |= planned_so
    if state == "judging":
        raise Conflict(f"plan {plan} is not complete; run the same replay again to finish it")
    applied = Applied(plan=plan, already_applied=state == "applied")
    if applied.already_applied:
        return applied
    for tenant, name in await plans.agents(pool, plan):
        await _apply_to(context, tenant, name, applied, undo_blame)
    for tenant, name in await plans.agents(pool, plan, overturns=True):
        await _overturn_refusals(context, plan, tenant, name)
    async with context.database.transaction() as connection:
        await plans.set_state(connection, plan, "applied")
        detail = {"plan": plan, "events": applied.events, "undo_blame": undo_blame}
        await controls.audit(connection, "replay", by, detail)
    return applied


async def _apply_to(
    context: Context, tenant: str, name: str, applied: Applied, undo_blame: bool
) -> None:
    async with context.database.transaction() as connection:
        items = await plans.of_agent(connection, applied.plan, tenant, name, take=True)
        if not items:
            return
        agent = (await agents.lock(connection, [(tenant, name)], create=True))[tenant, name]
        masker = await context.masker(reader=connection, tenant=tenant)
        learns = context.roster.agent((await agents.find(connection, tenant, name)).names).learns
        change = _Superseding(
            [one.masked(masker.redact) for one in items], undo_blame, learns=learns
        )
        rebuilt = await rebuilding.rebuild(connection, agent, change)
        states = [(item.row, agent.id) for item in change.items if item.source != "refusal"]
        await events.claim(connection, states, overrule=True)
        # Other agents' refusals are replaced once all have their new verdicts.
        await plans.add(connection, applied.plan, _overturns(change.items))
    applied.events += len(states)
    applied.add(tenant, agent.name, change.before, rebuilt.experience)


def _overturns(items: Sequence[Item]) -> list[Item]:
    """The changed decisions, without their text."""
    return [
        replace(
            item,
            source="overturn",
            learning=replace(
                learning,
                work=replace(learning.work, case=None),
                teachings=tuple(replace(one, text=None) for one in learning.teachings),
            ),
        )
        for item in items
        if item.source == "decision"
        and (learning := item.learning)
        and any(one.replaces for one in learning.teachings)
    ]


async def _overturn_refusals(context: Context, plan: str, tenant: str, person: str) -> None:
    async with context.database.transaction() as connection:
        found = [
            one
            for item in await plans.of_agent(
                connection, plan, tenant, person, take=True, overturns=True
            )
            for one in await filing.overturned(connection, tenant, person, item.learning, None)
        ]
        locked = await agents.lock(connection, [(tenant, name) for name, _ in found])
        await filing.apply(connection, [(locked[tenant, name], one) for name, one in found])
