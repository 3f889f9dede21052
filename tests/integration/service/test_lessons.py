"""Listing, reading and reviewing an agent's lessons."""

from urllib.parse import quote

import pytest

from tests.integration.service.desk import Desk, lessons, ok, problem

RECEIPT, CARD, OLD_LIMIT, LIMIT, COURIER, TAPE = TEXTS = (
    "Ask for the receipt.",
    "Pay back to the original card.",
    "Refund up to 50 with no approval.",
    "Refund up to 80 with no approval.",
    "Ship fragile parcels by courier.",
    "Tape every box twice.",
)


def taught(desk, kind, text, agent="clerk", **fields):
    desk.remember(kind, text, agent, **fields)
    return next(one for one in desk.get(lessons(agent))["lessons"] if one["text"] == text)


def review(desk, lesson, action, **fields):
    return desk.http.patch(lessons("clerk", lesson["id"]), json={"action": action, **fields})


@pytest.fixture(scope="module")
def playbook(stack):
    """One lesson is confirmed and then contradicted, one replaced, and one retired."""
    desk, learned = Desk(stack), {}
    for day, text in enumerate(TEXTS, 1):
        kind = "refund" if day <= 4 else "parcel_shipping"
        more = {"time": f"2025-03-0{day}T08:00:00Z", "input": f"The case of day {day}"}
        outcome = "failed" if text == COURIER else "worked"
        learned[text] = taught(desk, kind, text, outcome=outcome, **more)
    ok(review(desk, learned[TAPE], "retire"))
    ok(review(desk, learned[COURIER], "confirm"))
    poor = desk.run("parcel_shipping", "blame, teach nothing", status="failed", input="A vase")
    stack.publish(poor | {"recalled": [learned[COURIER]["id"]], "time": "2025-03-07T08:00:00Z"})
    desk.ids = {text: one["id"] for text, one in learned.items()}
    return desk


@pytest.mark.parametrize(
    ("params", "texts", "total"),
    [
        ({}, [TAPE, COURIER, LIMIT, OLD_LIMIT, CARD, RECEIPT], 6),
        ({"limit": 2, "offset": 1}, [COURIER, LIMIT], 6),
        ({"offset": 6}, [], 6),
        ({"kind": "Parcel Shipping"}, [TAPE, COURIER], 2),
        ({"kind": "x'); --"}, [], 0),
        ({"review": "Retired"}, [TAPE], 1),
        ({"outcome": "FAILED"}, [COURIER], 1),
        ({"status": "live", "kind": "refund"}, [LIMIT, CARD, RECEIPT], 3),
        ({"status": "replaced"}, [OLD_LIMIT], 1),
        ({"status": "contradicted"}, [COURIER], 1),
        ({"status": "archived"}, [], 0),
        ({"query": "tape"}, [TAPE], 1),
        ({"query": "tape", "status": "live"}, [], 0),
        ({"query": "approval", "status": "replaced"}, [OLD_LIMIT], 1),
        ({"query": "approval", "offset": 2}, [], 2),
        ({"query": "fragile", "kind": "parcel-shipping", "review": "confirmed"}, [COURIER], 1),
        ({"query": "fragile", "outcome": "worked"}, [], 0),
        ({"query": " ", "kind": "", "limit": 1}, [TAPE], 6),
    ],
)
def test_the_list_filters_ranks_and_pages(playbook, params, texts, total):
    found = playbook.get(lessons("clerk"), **params)
    assert ([one["text"] for one in found["lessons"]], found["total"]) == (texts, total)


@pytest.mark.parametrize(
    ("name", "value"),
    [("limit", 501), ("offset", -1), ("review", "good"), ("status", "dead"), ("kind", "a\0b")],
)
def test_a_wrong_parameter_is_named(playbook, name, value):
    answer = playbook.http.get(lessons("clerk"), params={name: value})
    assert problem(answer, 422).startswith(f"{name}: ")


def test_an_agent_with_no_events_has_an_empty_list(desk):
    for params in ({}, {"query": "refund"}):
        assert desk.get(lessons("clerk"), **params) == {"lessons": [], "total": 0}


def test_a_lesson_shows_what_it_replaced_and_what_speaks_against_it(playbook):
    old, new, disputed = (
        playbook.get(lessons("clerk", playbook.ids[text])) for text in (OLD_LIMIT, LIMIT, COURIER)
    )
    assert (old["replaced_by"], [one["id"] for one in new["replaces"]]) == (new["id"], [old["id"]])
    assert [one["what"] for one in disputed["history"]] == ["contradicted", "confirmed", "filed"]
    (against,) = disputed["contradicted_by"]
    assert (against["event"]["case"], against["event"]["outcome"]) == ("A vase", "failed")
    page = playbook.get(lessons("clerk", disputed["id"]), limit=1, offset=1)
    assert (page["history"], page["history_total"]) == (disputed["history"][1:2], 3)


def test_an_agents_token_reads_its_lesson_with_no_case(playbook):
    path = lessons("clerk", playbook.ids[COURIER])
    assert playbook.get(path)["cases"] == ["The case of day 5"]
    own = playbook.token("agent", "clerk").http.get(path)
    assert ok(own)["text"] == COURIER
    assert "The case" not in own.text
    assert "vase" not in own.text


def test_only_a_lesson_of_this_agent_is_found(desk):
    lesson = taught(desk, "refund", RECEIPT)
    desk.remember("refund", RECEIPT, "porter")
    for agent, id in (
        ("clerk", "unknown"),
        ("clerk", lesson["episode"]),
        ("porter", lesson["id"]),
        ("nobody", lesson["id"]),
    ):
        assert "no such lesson" in problem(desk.http.get(lessons(agent, id)), 404)
        retiring = desk.http.patch(lessons(agent, id), json={"action": "retire"})
        assert "no such lesson" in problem(retiring, 404)


@pytest.mark.parametrize("name", ["sales/emea", "a/lessons", "a/experience/b", "客服 50%?#"])
def test_any_name_can_be_an_agents(desk, name):
    agent = quote(name, safe="")
    lesson = taught(desk, "refund", RECEIPT, agent)
    assert desk.get(lessons(agent, lesson["id"]))["agent"] == name


@pytest.mark.parametrize(
    "body", [{"action": "confirm", "text": "Mine now."}, {"action": "rewrite"}, {}]
)
def test_a_review_with_any_other_field_changes_nothing(desk, body):
    lesson = taught(desk, "refund", RECEIPT)
    assert problem(desk.http.patch(lessons("clerk", lesson["id"]), json=body), 422)
    assert desk.get(lessons("clerk"))["lessons"] == [lesson]


def test_a_review_changes_one_lesson_and_records_who_and_why(desk):
    first, second = (taught(desk, "refund", text) for text in (RECEIPT, CARD))
    dana, path = desk.token("operator"), lessons("clerk", first["id"])
    decision = {"action": "retire", "revision": first["revision"], "note": "Says al@example.com"}
    assert ok(dana.http.patch(path, json=decision))["review"] == "retired"
    latest = desk.get(path)["history"][0]
    assert (latest["what"], latest["by"], latest["note"]) == ("retired", dana.name, "Says [email]")
    assert desk.get(lessons("clerk"), status="live")["lessons"] == [second]
    assert [one["text"] for one in desk.recall(kind="refund")["lessons"]] == [CARD]
    assert "retired" in problem(review(desk, first, "confirm"), 409)


def test_a_review_of_a_lesson_that_has_changed_since_is_refused(desk):
    shown = taught(desk, "refund", RECEIPT)
    confirmed = ok(review(desk, shown, "confirm", revision=shown["revision"]))
    assert problem(review(desk, shown, "retire", revision=shown["revision"]), 409)
    assert desk.get(lessons("clerk"))["lessons"] == [confirmed]


def test_a_merged_lesson_is_read_but_neither_listed_nor_reviewed(stack, desk):
    twins = [taught(desk, "refund", f"A twin on {what}.") for what in ("cards", "cash")]
    ok(stack.http.post("/api/experience/regrade", json={"dry_run": False}))
    (survivor,) = desk.get(lessons("clerk"))["lessons"]
    (merged,) = (one for one in twins if one["id"] != survivor["id"])
    assert desk.get(lessons("clerk", merged["id"]))["merged_into"] == survivor["id"]
    assert "merged" in problem(review(desk, merged, "confirm"), 409)
