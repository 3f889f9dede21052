"""What the settings and a roster that changes do to a running service."""

import gc
import tracemalloc

import pytest

from seasoned.context import open_context
from seasoned.domain.recall import RecallQuery
from seasoned.recall import cache
from seasoned.recall.embedding import Embedding
from seasoned.recall.recaller import Recaller
from tests.integration.service.desk import Desk, measured, probe, problem
from tests.support.stack import open_stack, until

QUIET = {"agents": {"clerk": {"memory": {"experience": False}}}}


@pytest.fixture(scope="module")
def stack(tmp_path_factory, postgres, kafka):
    with open_stack(tmp_path_factory.mktemp("settings"), postgres, kafka, rate_limit=20) as stack:
        (stack.service,) = stack.start("serve")
        yield stack


def recalled(desk):
    """None while the rate is used up."""
    answer = desk.http.post("/api/agents/clerk/experience/recall", json={})
    return [one["kind"] for one in answer.json()["episodes"]] if answer.is_success else None


def test_regrade_needs_a_managers_model(stack):
    for headers in ({}, {"Prefer": "respond-async"}):
        answer = stack.http.post("/api/experience/regrade", headers=headers)
        assert "manager.model" in problem(answer, 409)


def test_a_changed_roster_is_adopted_and_a_broken_one_refused(stack, desk):
    def roster_is(state):
        answer = probe(stack.service, "/readyz")
        return answer.status_code == 200 and answer.json()["roster"] == state

    desk.remember("refund", "Check the receipt.")
    stack.write_roster(QUIET)
    until(lambda: recalled(desk) == [], what="the opt-out")

    stack.write_roster({"agents": {"clerk": {"agent_type": "robot"}}})
    until(lambda: roster_is("refused"))
    assert "agents.clerk.agent_type" in stack.logs()
    assert measured([stack.service], "seasoned_roster_refused") == 1
    assert recalled(desk) == []
    assert desk.listed() == ["refund"]

    stack.roster_file.write_text("")
    until(lambda: "it is empty" in stack.logs(), what="the refusal of a blanked file")
    assert recalled(desk) == []

    stack.write_roster({})
    until(lambda: roster_is("ok"))
    assert recalled(desk) == ["refund"]


def test_each_token_has_a_rate_of_its_own(stack, desk):
    greedy, modest = desk.token("operator").http, desk.token("operator").http
    answers = (greedy.get("/api/nothing") for _ in range(2000))
    served, refused = next((n, one) for n, one in enumerate(answers) if one.status_code != 404)
    assert served >= 20
    assert "20 requests a second" in problem(refused, 429)
    assert refused.headers["retry-after"] == "1"
    assert modest.get("/api/me").status_code == 200
    until(lambda: greedy.get("/api/me").status_code == 200)


async def test_memory_keeps_to_its_budget_however_many_agents_are_recalled(stack, monkeypatch):
    budget, agents, desk = 2**20, 1000, Desk(stack)
    monkeypatch.setattr(cache, "_MEMORY_FOR_SMALL", budget)
    desk.remember("refund", "Check the receipt.", agent="first", input="The kettle came broken")
    stack.sql(
        """WITH made AS (
            INSERT INTO agents (tenant, name, version)
            SELECT $1, n, 1 FROM generate_series(1, $2) n RETURNING id
        ), first AS (SELECT id FROM agents WHERE tenant = $1), copied AS (
            INSERT INTO kinds
            SELECT (jsonb_populate_record(k, jsonb_build_object('agent_id', made.id))).*
            FROM made, first JOIN kinds k ON k.agent_id = first.id
        )
        INSERT INTO lessons
        SELECT (jsonb_populate_record(l, jsonb_build_object('agent_id', made.id))).*
        FROM made, first JOIN lessons l ON l.agent_id = first.id""",
        desk.tenant,
        agents,
    )
    async with open_context(stack.settings) as context:
        recaller = Recaller(context, Embedding(context))
        query = RecallQuery(query="a broken kettle")
        await recaller.recall(desk.tenant, "first", query)
        tracemalloc.start()
        try:
            for name in map(str, [*range(1, agents + 1), 1]):
                assert (await recaller.recall(desk.tenant, name, query)).episodes
            gc.collect()
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert budget / 2 < held < budget * 1.5
