"""Listing, reading and reviewing lessons."""

from urllib.parse import quote

import pytest

from tests.integration.service.desk import Desk, experience, lessons, ok, problem
from tests.support.stack import until


def unchanged(desk, remembered):
    (listed,) = desk.get(experience("clerk"))["episodes"]
    return listed.items() <= remembered.items()


@pytest.fixture(scope="module")
def shelf(stack):
    desk = Desk(stack)
    lessons = [
        ("chargeback", "Answer a chargeback within a week.", "failed"),
        ("shipping", "Ship fragile parcels by courier.", "worked"),
        ("refund", "Refund to the original card.", "worked"),
        ("exchange", "Offer an exchange before a refund.", "partial"),
    ]
    for day, (kind, lesson, outcome) in enumerate(lessons, 1):
        episode = desk.remember(kind, lesson, outcome=outcome, time=f"2025-03-0{day}T08:00:00Z")
        if action := {"shipping": "retire", "refund": "confirm"}.get(kind):
            ok(desk.review(episode, action))
    return desk


@pytest.mark.parametrize(
    ("params", "kinds", "total"),
    [
        ({}, ["exchange", "refund", "shipping", "chargeback"], 4),
        ({"limit": 2, "offset": 1}, ["refund", "shipping"], 4),
        ({"offset": 9}, [], 4),
        ({"outcome": "worked"}, ["refund", "shipping"], 2),
        ({"review": "Retired"}, ["shipping"], 1),
        ({"outcome": "WORKED", "review": "confirmed"}, ["refund"], 1),
        ({"query": "refund"}, ["refund", "exchange"], 2),
        ({"query": "refund", "limit": 1, "offset": 1}, ["exchange"], 2),
        ({"query": "refund", "outcome": "partial"}, ["exchange"], 1),
        ({"query": "fragile parcels"}, ["shipping"], 1),
        ({"query": "fragile parcels", "review": "confirmed"}, [], 0),
        ({"query": "'; DROP TABLE episodes; -- %"}, [], 0),
        ({"query": " ", "limit": 1}, ["exchange"], 4),
    ],
)
def test_the_list_filters_ranks_and_pages(shelf, params, kinds, total):
    found = shelf.get(experience("clerk"), **params)
    assert ([one["kind"] for one in found["episodes"]], found["total"]) == (kinds, total)


@pytest.mark.parametrize(
    ("name", "value"),
    [("limit", 501), ("limit", 0), ("offset", -1), ("review", "good"), ("query", "a\0b")],
)
def test_a_wrong_parameter_is_named(shelf, name, value):
    answer = shelf.http.get(experience("clerk"), params={name: value})
    assert problem(answer, 422).startswith(f"{name}: ")


def test_an_agent_with_no_events_has_an_empty_list(desk):
    for params in ({}, {"query": "refund"}):
        assert desk.get(experience("clerk"), **params) == {"episodes": [], "total": 0}


def test_archived_episodes_are_listed_but_not_recalled(stack, desk):
    desk.remember("zeppelin", "Moor it first.", time="2020-01-01T00:00:00Z")
    assert desk.recalled(query="zeppelin") == ["zeppelin"]
    memory = {"type": "remember", "outcome": "worked"}
    stack.publish(*(desk.run(None) | memory | {"kind": f"kind {n}"} for n in range(500)))
    assert desk.recalled(query="zeppelin") == []
    for params in ({"offset": 500}, {"query": "zeppelin"}):
        (episode,) = desk.get(experience("clerk"), **params)["episodes"]
        assert (episode["kind"], episode["archived"]) == ("zeppelin", True)


@pytest.mark.parametrize("name", ["sales/emea", "客服 1", "a/experience", "50%?#"])
def test_any_name_can_be_an_agents(desk, name):
    agent = quote(name, safe="")
    episode = desk.remember("refund", "Check the receipt.", agent=agent)
    assert desk.get(experience(agent, episode["id"]))["agent"] == name
    assert desk.recalled(agent, kind="refund") == ["refund"]


def test_the_history_holds_every_lesson_and_who_changed_its_standing_and_why(stack, desk):
    desk.remember(
        "refund", "Refund at once", input="Someone at jo@example.com wants her money back"
    )
    stack.publish(desk.run("refund", "teach Ask for the receipt"))
    (episode,) = desk.get(experience("clerk"))["episodes"]
    dana = desk.token("operator")
    path = experience("clerk", episode["id"])
    ok(dana.http.patch(path, json={"action": "confirm", "note": "Agreed with al@example.com"}))
    poor = desk.run("refund", "blame, teach Trust regulars", status="failed")
    stack.publish(poor | {"recalled": [episode["id"]]})

    read = desk.get(path)
    assert [(one["what"], one["role"], one["by"]) for one in read["history"]] == [
        ("filed", "judge", "own"),
        ("contradicted", "judge", "own"),
        ("confirmed", "person", dana.name),
        ("filed", "judge", "own"),
        ("filed", "agent", None),
    ]
    assert read["history"][2]["note"] == "Agreed with [email]"
    taught = [one["lesson"] for one in read["history"] if one["what"] == "filed"]
    assert taught == [read["lesson"], "Ask for the receipt", "Refund at once"]
    assert (read["lesson"], read["history_total"]) == ("Trust regulars", 5)
    assert [one["note"] for one in read["contradicted_by"]] == ["Trust regulars"]
    assert read["cases"] == ["Someone at [email] wants her money back"]
    assert desk.get(path, limit=1, offset=1)["history"] == read["history"][1:2]


@pytest.mark.parametrize(
    "body",
    [
        {"action": "confirm", "lesson": "Mine now."},
        {"action": "confirm", "agent": "porter"},
        {"action": "rewrite"},
        {"action": "confirm", "revision": "latest"},
        {},
        [],
    ],
)
def test_a_review_with_any_other_field_changes_nothing(desk, body):
    episode = desk.remember("refund", "Check the receipt.")
    assert problem(desk.http.patch(experience("clerk", episode["id"]), json=body), 422)
    assert unchanged(desk, episode)


def test_a_review_of_words_that_have_changed_since_is_refused(desk):
    shown = desk.remember("refund", "Refund opened boxes.")
    now = desk.remember("refund", "Never refund opened boxes.")
    assert problem(desk.review(shown, "confirm", revision=shown["revision"]), 409)
    confirmed = ok(desk.review(now, "confirm", revision=now["revision"]))
    assert (confirmed["review"], confirmed["lesson"]) == ("confirmed", now["lesson"])


def test_a_confirmed_lesson_may_be_retired_and_then_never_confirmed(desk):
    episode = desk.remember("refund", "Check the receipt.")
    ok(desk.review(episode, "confirm"))
    assert ok(desk.review(episode, "retire"))["review"] == "retired"
    assert "retired" in problem(desk.review(episode, "confirm"), 409)


def test_the_queue_has_contradictions_first_and_only_what_needs_a_person(stack, desk):
    disputed = desk.remember("disputed", "Refund at once.")
    ok(desk.review(disputed, "confirm"))
    poor = desk.run("disputed", "blame, teach Wait a day", status="failed")
    stack.publish(poor | {"recalled": [disputed["id"]]})
    for _ in range(3):
        desk.remember("repeated", "Lift with the knees.", agent="porter")
    assert "no lesson" in problem(desk.review(desk.remember("no lesson", None), "confirm"), 409)
    ok(desk.review(desk.remember("settled", "Smile."), "confirm"))
    ok(desk.review(desk.remember("gone", "Frown."), "retire"))

    queue = desk.get("/api/review-queue")
    assert [(one["needs"], one["agent"], one["text"]) for one in queue["lessons"]] == [
        ("contradicted", "clerk", "Refund at once."),
        ("repeated", "porter", "Lift with the knees."),
        ("unconfirmed", "clerk", "Wait a day"),
    ]
    assert desk.get("/api/review-queue", offset=3) == {"lessons": [], "lessons_total": 3}
    ok(desk.http.patch(lessons("clerk", disputed["lesson_id"]), json={"action": "confirm"}))
    assert desk.get("/api/review-queue", limit=1)["lessons"][0]["needs"] == "repeated"


def test_regrade_is_a_dry_run_unless_told_otherwise(stack, desk):
    episode = desk.remember("vague", "Something useless.")
    report = ok(stack.http.post("/api/experience/regrade"))
    (action,) = (one for one in report["actions"] if one["tenant"] == desk.tenant)
    assert report["dry_run"]
    assert (action["action"], action["reason"]) == ("retire", "It says nothing.")
    assert problem(stack.http.post("/api/experience/regrade", json={"dryrun": False}), 422)
    assert unchanged(desk, episode)


def test_kinds_whose_lessons_merged_stay_apart_and_both_show_the_survivor(stack, desk):
    twins = [desk.remember(kind, f"A twin on {kind}.", outcome="failed") for kind in ("up", "down")]
    ok(stack.http.post("/api/experience/regrade", json={"dry_run": False}))
    (survivor,) = desk.get(lessons("clerk"))["lessons"]
    listed = desk.get(experience("clerk"))["episodes"]
    assert {(one["id"], one["seen"], one["lesson"]) for one in listed} == {
        (one["id"], 1, survivor["text"]) for one in twins
    }
    history = desk.get(lessons("clerk", survivor["id"]))["history"]
    assert {one["lesson"] for one in twins} <= {one["lesson"] for one in history}
    (other,) = (one for one in twins if one["kind"] != survivor["kind"])
    assert [one["id"] for one in desk.recall(kind=other["kind"])["lessons"]] == [survivor["id"]]

    assert len(desk.get("/api/agents/clerk/track-record")["coaching"]) == 2
    ok(desk.review(other, "retire"))
    assert desk.get("/api/agents/clerk/track-record")["coaching"] == []


def test_a_regrade_job_can_be_polled_on_any_replica(stack, desk):
    desk.remember("vague", "Something useless.")
    headers = {"Prefer": "respond-async"}
    started = stack.http.post("/api/experience/regrade", json={"dry_run": False}, headers=headers)
    assert (started.status_code, started.json()["state"]) == (202, "running")
    url = stack.services[1].url + started.headers["location"]
    job = until(lambda: (job := ok(stack.http.get(url)))["state"] != "running" and job)
    assert (job["state"], job["report"]["dry_run"]) == ("done", False)
    assert desk.listed(review="retired") == ["vague"]
    assert problem(stack.http.get("/api/experience/regrade/unknown"), 404)
