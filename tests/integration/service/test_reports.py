"""The agents, the feed, the track record, spend and the holdout."""

import random

import pytest

from seasoned.domain.holdout import compare
from tests.integration.service.desk import Desk, ok
from tests.support.stack import until

NONE = {"worked": 0, "failed": 0, "corrected": 0, "partial": 0}


@pytest.fixture(scope="module")
def worked(stack):
    desk = Desk(stack)
    asked = {"type": "human-reply", "question": "Buy it?", "asked_by": "clerk"}
    for event in (
        desk.run("refund", "teach Check first", time="2025-03-09T23:30:00Z", ticket="t"),
        desk.run("refund", "teach Check first", time="2025-03-09T23:40:00Z", ticket="t")
        | {"type": "ticket-closed"},
        desk.run("refund", "teach Ask why", time="2025-03-09T23:30:00-02:00", status="failed"),
        desk.run("shipping", "teach Tape it", time="2025-03-11T08:00:00Z", status="failed"),
        desk.run("buying", agent="approver", reply="No, too dear.") | asked,
        desk.run("refund", "teach From a test", origin="playground", status="failed"),
        desk.run("refund", "teach From a notice", origin="notice"),
        desk.run("refund", "", status="failed"),
    ):
        stack.publish(event)
    (shipping,) = desk.recall(kind="shipping")["episodes"]
    ok(desk.review(shipping, "retire"))
    return desk


def test_the_track_record_counts_pieces_of_real_work_by_kind_and_utc_week(worked):
    record = worked.get("/api/agents/clerk/track-record")
    assert (record["seen"], record["outcomes"]) == (3, NONE | {"worked": 1, "failed": 2})
    assert [(one["kind"], one["seen"]) for one in record["kinds"]] == [
        ("refund", 2),
        ("shipping", 1),
    ]
    assert record["kinds"][0]["weeks"] == [
        {"week": "2025-03-03", "seen": 1, "outcomes": NONE | {"worked": 1}},
        {"week": "2025-03-10", "seen": 1, "outcomes": NONE | {"failed": 1}},
    ]
    assert [one["seen"] for one in record["weeks"]] == [1, 2]
    assert record["holdout"] is None


def test_coaching_notes_come_from_poor_runs_and_refusals_that_are_not_retired(worked):
    refusal, poor = worked.get("/api/agents/clerk/track-record")["coaching"]
    assert (refusal["source"], poor["lesson"]) == ("refusal", "Ask why")
    assert "too dear" in refusal["lesson"]
    assert worked.get("/api/agents/approver/track-record")["coaching"] == []


def test_the_feed_has_what_real_work_taught_the_latest_first(worked):
    lessons = worked.get("/api/feed")["lessons"]
    assert {one["source"] for one in lessons[:2]} == {"decision", "refusal"}
    assert [one["lesson"] for one in lessons[2:]] == ["Tape it", "Ask why", *["Check first"] * 2]
    assert lessons[2]["review"] == "retired"
    assert worked.get("/api/feed", limit=1, offset=3)["lessons"] == lessons[3:4]


def test_the_agents_are_those_of_the_tenant_with_what_the_roster_says(stack, desk):
    desk.remember("refund", "Check.", agent="original")
    desk.remember("refund", None, agent="stranger")
    stack.publish(desk.run("refund", agent="quiet"))
    shown = ("name", "agent_type", "formerly", "learns", "episodes", "to_review")
    assert [tuple(map(one.get, shown)) for one in desk.get("/api/agents")["agents"]] == [
        ("quiet", "llm", [], False, 0, 0),
        ("renamed", "llm", ["original"], True, 1, 1),
        ("stranger", "external", [], True, 1, 0),
    ]


def test_spend_is_what_the_models_reported_by_tenant_agent_and_model(stack, desk):
    agents = ("clerk", "clerk", "frugal", "stranger")
    stack.publish(*(desk.run("counting", agent=agent, title="abacus") for agent in agents))
    spend = desk.get("/api/spend")["spend"]
    assert sorted((one["agent"], one["model"], one["calls"]) for one in spend) == [
        ("clerk", "own", 2),
        ("frugal", "cheap", 1),
        ("stranger", "manager", 1),
    ]
    reported = sum(len(call.text) // 4 + 1 for call in stack.model.calls if "abacus" in call.event)
    assert sum(one["prompt_tokens"] for one in spend) == reported
    assert all(
        one["completion_tokens"] and one in stack.get("/api/spend")["spend"] for one in spend
    )


def test_past_its_daily_budget_a_tenants_events_wait_for_the_next_day(stack, desk):
    thrifty = Desk(stack, "thrifty")
    stack.publish(thrifty.run("refund"))
    over = thrifty.run("refund")
    (state,) = stack.publish(over)
    assert (state["state"], state["reason"]) == ("deferred", "over_budget")
    (budget,) = thrifty.get("/api/spend")["budgets"]
    assert budget["spent_today"] > budget["daily_tokens"] == 1
    assert thrifty.remember("free", "It needs no model.")["seen"] == 1
    assert stack.publish(desk.run("refund"))[0]["state"] == "filed"

    stack.sql("UPDATE daily_tokens SET day = day - 1 WHERE tenant = 'thrifty'")
    stack.sql("UPDATE deferred SET retry_at = now()")
    until(lambda: stack.states(over)[0]["state"] == "filed")


def simulate(stack, desk, helped, alone):
    """An agent that succeeds at one rate when recall gave it a lesson, and at another when not.

    Which tickets are held out differs by database, so each group meets its rate to the ticket.
    """
    desk.remember("refund", "Check the receipt.", agent="studied")
    given = {True: [], False: []}
    for ticket in (f"ticket-{n}" for n in range(300)):
        given[bool(desk.recalled("studied", kind="refund", ticket=ticket))].append(ticket)
    events = [
        desk.run("refund", agent="studied", ticket=ticket, recalled=[])
        | {"status": "succeeded" if place < round(rate * len(tickets)) else "failed"}
        for rate, tickets in ((helped, given[True]), (alone, given[False]))
        for place, ticket in enumerate(tickets)
    ]
    # A ticket counts once, and a test or a run with no status not at all.
    events += [one | {"type": "ticket-closed"} for one in events[::10]]
    events += [desk.run("refund", agent="studied", ticket="no status", recalled=[])]
    events += [events[0] | {"id": "test", "ticket": "test", "origin": "playground"}]
    # Nor does a backfill of tickets that never recalled.
    events += [
        desk.run("refund", agent="studied", ticket=f"old-{n}", status="failed") for n in range(9)
    ]
    random.Random(1).shuffle(events)
    stack.publish(*events)
    found = desk.get("/api/agents/studied/track-record")["holdout"]
    assert found["with_recall"]["tickets"] == len(given[True])
    assert found["held_out"]["tickets"] == len(given[False]) == pytest.approx(90, abs=40)
    return found


@pytest.mark.parametrize(
    ("helped", "alone", "finding"), [(0.8, 0.5, "helps"), (0.6, 0.6, "unclear")]
)
def test_the_holdout_finds_a_known_effect_and_invents_none(stack, desk, helped, alone, finding):
    found = simulate(stack, desk, helped, alone)
    low, high = found["interval"]
    assert found["finding"] == finding
    assert found["difference"] == pytest.approx(helped - alone, abs=0.02)
    assert low < helped - alone < high < low + 0.3


def test_the_holdout_and_the_versions_keep_to_the_range_that_is_asked_for(stack, desk):
    told = {"agent": "studied", "recalled": [], "status": "succeeded"}
    stack.publish(
        desk.run("refund", ticket="1", version="a", time="2025-03-09T23:00:00Z", **told),
        desk.run("refund", ticket="2", version="b", time="2025-03-10T01:00:00Z", **told),
    )
    for params, versions in ({}, ["a", "b"]), ({"since": "2025-03-12"}, ["b"]):
        record = desk.get("/api/agents/studied/track-record", **params)
        assert [one["version"] for one in record["versions"]] == versions
        groups = record["holdout"]["with_recall"], record["holdout"]["held_out"]
        assert sum(one["tickets"] for one in groups) == len(versions)


@pytest.mark.parametrize(("helped", "alone"), [(0.8, 0.7), (0.7, 0.7), (0.97, 0.97), (0.5, 0.7)])
def test_the_holdouts_interval_holds_the_true_effect_19_times_in_20(helped, alone):
    chance, covered = random.Random(1), 0
    for _ in range(1000):
        groups = ((helped, 450), (alone, 50))
        drawn = [(sum(chance.random() < rate for _ in range(n)), n) for rate, n in groups]
        low, high = compare(*drawn).interval
        covered += low < helped - alone < high
    assert 930 <= covered <= 980
