"""What judging has cost, in tokens and in money, beside the budgets."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from pydantic import BaseModel, Field

from seasoned.context import Context
from seasoned.domain.roster import Roster
from seasoned.judge import cost
from seasoned.store import agents, reports, spend


class Amount(BaseModel):
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cached_tokens: int = Field(description="The prompt tokens that a provider read from its cache.")
    cost: float | None = Field(description="US dollars at today's prices; null with no price.")


class Spend(Amount):
    tenant: str
    agent: str
    model: str


class Total(Amount):
    unpriced: list[str] = Field(description="Models that `cost` leaves out; see `prices`.")


class Budget(BaseModel):
    tenant: str
    daily_tokens: int
    spent_today: int


class Spending(BaseModel):
    since: date
    until: date
    spend: list[Spend]
    total: Total
    budgets: list[Budget] = Field(description="Of those tenants that the roster gives one.")
    agents: list[str] = Field(description="All that spent in these days, whatever the filters.")
    models: list[str] = Field(description="Likewise.")


async def report(
    context: Context,
    tenant: str | None,
    since: date,
    until: date,
    *,
    agent: str | None = None,
    model: str | None = None,
) -> Spending:
    pool, roster = context.database.pool, context.roster
    rows = await spend.report(pool, tenant, since, until)
    if agent:
        agent = (await agents.former_names(pool)).get(agent, agent)
    fitting = [row for row in rows if agent in (None, row.agent) and model in (None, row.model)]
    # The price list is slow to load.
    chosen = await asyncio.to_thread(lambda: [_priced(row, roster) for row in fitting])
    return Spending(
        since=since,
        until=until,
        spend=chosen,
        total=_total(chosen),
        budgets=await _budgets(context, tenant),
        agents=sorted({row.agent for row in rows}),
        models=sorted({row.model for row in rows}),
    )


def _priced(row: spend.Spend, roster: Roster) -> Spend:
    tokens = row.prompt_tokens, row.completion_tokens
    dollars = cost(
        row.model,
        *tokens,
        roster.prices,
        cached_tokens=row.cached_tokens,
        providers=roster.providers,
    )
    return Spend(**asdict(row), cost=dollars)


def _total(rows: Sequence[Spend]) -> Total:
    costs = [row.cost for row in rows if row.cost is not None]
    return Total(
        calls=sum(row.calls for row in rows),
        prompt_tokens=sum(row.prompt_tokens for row in rows),
        completion_tokens=sum(row.completion_tokens for row in rows),
        cached_tokens=sum(row.cached_tokens for row in rows),
        cost=sum(costs) if costs or not rows else None,
        unpriced=sorted({row.model for row in rows if row.cost is None}),
    )


async def _budgets(context: Context, tenant: str | None) -> list[Budget]:
    pool = context.database.pool
    tenants = [tenant] if tenant else await reports.tenants(pool)
    return [
        Budget(tenant=one, daily_tokens=limit, spent_today=spent)
        for one, spent in zip(tenants, await spend.today(pool, tenants), strict=True)
        if (limit := context.roster.daily_tokens(one)) is not None
    ]
