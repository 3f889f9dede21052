"""Finding an event, its verdict, and advice that works when it is followed."""

import json
import re

import pytest

from tests.integration.service.desk import Desk, advised, ok, problem, unique
from tests.support.stack import until


@pytest.fixture(scope="module")
def shop(stack):
    desk = Desk(stack)
    reply = {"type": "human-reply", "question": "May I?", "reply": "No, too dear."}
    stack.publish(
        desk.run("refund", "teach Count the boxes", id="7", input="A torn box", time=day(1)),
        desk.run("refund", "", time=day(2)),
        desk.run(None, agent="original", time=day(3)),
        desk.run("order", agent="approver", id="7", asked_by="clerk", time=day(4)) | reply,
    )
    return desk


def day(number):
    return f"2026-01-0{number}T12:00:00Z"


@pytest.mark.parametrize(
    ("wanted", "days"),
    [
        ({"state": "Skipped"}, [2, 3]),
        ({"agent": "clerk"}, [1, 2]),
        ({"agent": "renamed"}, [3]),
        ({"agent": "original"}, [3]),
        ({"agent": "x'); --"}, []),
        ({"type": "human-reply"}, [4]),
        ({"reason": "no_output"}, [2]),
        ({"since": day(2), "until": "2026-01-04"}, [2, 3]),
        ({"until": "2026-01-02T13:00:00+01:00"}, [1]),
        ({"id": "7"}, [1, 4]),
        ({"id": "7", "type": "run-result", "state": "filed"}, [1]),
        ({"id": "8"}, []),
    ],
)
def test_events_are_found_by_each_filter(shop, wanted, days):
    found = shop.get("/api/events", **wanted)
    assert sorted(one["time"] for one in found["events"]) == [day(n) for n in days]
    counts = shop.get("/api/events/reasons", **wanted)["reasons"]
    assert found["total"] == sum(one["events"] for one in counts) == len(days)


@pytest.mark.parametrize(
    "wrong",
    [{"reason": "bored"}, {"since": "May"}, {"since": "0001-01-01T00:00:00+09:00"}, {"after": "x"}],
)
def test_a_wrong_filter_is_named(shop, wrong):
    assert problem(shop.http.get("/api/events", params=wrong), 422).startswith(*wrong)


def test_a_filed_event_shows_its_verdict_and_leads_to_what_it_taught(stack, shop):
    event = shop.get("/api/events/run-result/7")
    (verdict,) = event["verdicts"]
    assert (verdict["lesson"], verdict["case"]) == ("Count the boxes", "A torn box")
    assert shop.get(verdict["links"]["episode"])["kind"] == "refund"
    assert shop.get(verdict["links"]["lesson"])["text"] == "Count the boxes"
    assert stack.get("/api/events", key=event["key"])["events"] == [event]
    assert event in stack.get("/api/events", id="7")["events"]
    assert Desk(stack).get("/api/events", key=event["key"])["total"] == 0


def test_an_agents_token_reads_no_case_and_no_other_agents_verdict(shop):
    clerk, person = (shop.token("agent", name).http for name in ("clerk", "approver"))
    assert "torn" not in clerk.get("/api/events").text + clerk.get("/api/events/run-result/7").text
    assert ok(clerk.get("/api/events", params={"agent": "approver"}))["total"] == 0
    path = "/api/events/human-reply/7"
    assert [one["agent"] for one in shop.get(path)["verdicts"]] == ["approver", "clerk"]
    assert [(one["agent"], one["case"]) for one in ok(person.get(path))["verdicts"]] == [
        ("approver", None)
    ]


def test_the_command_lists_with_advice_and_looks_up_by_id(shop, seasoned):
    listed = seasoned("events", "--tenant", shop.tenant, "--state", "skipped", "--limit", 1).out
    assert "send it again" in listed
    rest = seasoned("events", "--tenant", shop.tenant, "--json", "--after", listed.split()[-1]).out
    assert "next" not in json.loads(rest)
    shown = seasoned("events", "7", "--tenant", shop.tenant, "--type", "run-result").out
    assert re.search(r"lesson +\w+ \(observed\): Count the boxes", shown)
    assert seasoned("events", "8", "--tenant", shop.tenant).code == 1


def test_paging_misses_no_deferred_event_and_a_retry_does_not_restart_the_wait(stack, desk):
    for agent in ("clerk", "porter"):
        ok(desk.http.post("/api/pause", json={"agent": agent}))
    stack.publish(*(desk.run("refund", agent=agent) for agent in ("clerk", "porter") * 4))
    before = desk.get("/api/events", state="deferred")["events"]
    page = desk.get("/api/events", state="deferred", limit=3)

    ok(desk.http.post("/api/resume", json={"agent": "porter"}))  # All eight are tried again.
    waiting = until(
        lambda: (
            len(now := desk.get("/api/events", state="deferred")["events"]) == 4
            and all(one["attempts"] > 1 for one in now)
            and now
        )
    )
    seen = page["events"]
    while "next" in page:
        page = desk.get("/api/events", state="deferred", limit=3, after=page["next"])
        seen += page["events"]

    def waits(events):
        return [(e["key"], e["at"], e["waiting_since"]) for e in events if e["agent"] == "clerk"]

    assert waits(seen) == waits(waiting) == waits(before)
    ok(desk.http.post("/api/resume", json={}))


@pytest.mark.parametrize("whole_tenant", [False, True])
def test_the_advice_for_a_pause_lifts_that_pause_and_no_other(stack, seasoned, whole_tenant):
    desk, other, agent = Desk(stack, unique("o'brien & co")), Desk(stack), "-night `id` $shift"
    ok(desk.http.post("/api/pause", json={} if whole_tenant else {"agent": agent}))
    kept = other if whole_tenant else desk
    ok(kept.http.post("/api/pause", json={"agent": "clerk"}))
    event = desk.run("refund", agent=agent)
    (state,) = stack.publish(event)

    assert seasoned(*advised(state)).code == 0
    until(lambda: stack.states(event)[0]["state"] == "filed")
    assert kept.get("/api/pauses")["paused"] == [{"tenant": kept.tenant, "agent": "clerk"}]


def test_advice_names_a_field_that_the_events_type_has(stack, desk):
    memory = desk.run(None) | {"type": "remember", "kind": "_", "outcome": "worked"}
    for_memory, for_run = (one["advice"] for one in stack.publish(memory, desk.run(None)))
    assert "`kind`" in for_memory
    assert "`responsibility`" in for_run
    assert "`responsibility`" not in for_memory


def test_each_agent_finds_its_own_remember_under_an_id_that_both_used(desk):
    for agent in ("clerk", "porter"):
        desk.remember("carry", f"Ask the {agent}.", agent=agent, id="one")
    porter = desk.token("agent", "porter").http
    assert ok(porter.get("/api/events/remember/one"))["agent"] == "porter"
    (state,) = ok(porter.post("/api/events/states", json=[{"type": "remember", "id": "one"}]))
    assert state["agent"] == "porter"
    assert desk.get("/api/events", id="one")["total"] == 2


def test_feedback_shows_on_the_work_that_it_is_about_the_newest_first(stack, desk, seasoned):
    run = desk.run("refund", id="run", ticket="t", time=day(1))
    closing = run | {"type": "ticket-closed", "time": day(2)}
    other_kind = desk.run("shipping", id="other", ticket="t", time=day(1))
    stack.publish(run, closing, other_kind)
    feedback = {"type": "feedback", "tenant": desk.tenant, "agent": "clerk"}
    late = {"id": "late", "ticket": "t", "score": "bad", "comment": "teach Weigh it"}
    stack.publish(feedback | late | {"time": day(4)})
    stack.publish(feedback | {"id": "early", "run": "run", "score": "good", "time": day(3)})

    work = desk.get("/api/events/run-result/run")
    for event in (work, desk.get("/api/events/ticket-closed/run")):
        said = [(one["time"], one["outcome"], one["lesson"]) for one in event["feedback"]]
        assert said == [(day(4), "failed", "Weigh it"), (day(3), "worked", None)]
    assert desk.get("/api/events/run-result/other")["feedback"] == []
    early = desk.get("/api/events/feedback/early")
    assert (early["verdicts"], early["feedback"]) == (work["feedback"][1:], [])
    assert (early["verdicts"][0]["about"], early["key"]) == (
        work["key"],
        work["feedback"][1]["event"],
    )
    shown = seasoned("events", "run", "--tenant", desk.tenant).out
    assert re.search(r"feedback +2026-01-04 12:00 UTC, failed: Weigh it", shown)
