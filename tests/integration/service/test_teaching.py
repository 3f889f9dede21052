"""A lead teaches a rule, settles a conflict, and takes a stretch of work back."""

import json

import pytest

from tests.integration.service.desk import Desk, experience, lessons, ok, problem
from tests.support.stack import until

UNDO = "/api/agents/clerk/undo"
RULE = "A refund over 500 needs a manager."


def live(desk, agent="clerk"):
    return {one["text"] for one in desk.get(lessons(agent), status="live")["lessons"]}


def test_a_taught_lesson_is_masked_confirmed_recalled_and_no_work(desk):
    dana = desk.token("operator")
    body = {"text": "Ask al@example.com first.", "kind": "Big Refund", "tools": ["refund"]}
    taught = ok(dana.http.post(lessons("clerk"), json=body))
    facts = [taught[name] for name in ("text", "kind", "review", "basis", "seen", "tools")]
    assert facts == ["Ask [email] first.", "big_refund", "confirmed", "staff", 0, ["refund"]]
    assert [one["id"] for one in desk.recall(tools=["refund"])["lessons"]] == [taught["id"]]
    assert desk.get("/api/agents/clerk/track-record")["seen"] == 0
    assert ok(dana.http.post(lessons("clerk"), json=body))["id"] == taught["id"]
    history = desk.get(lessons("clerk", taught["id"]))["history"]
    assert {(one["what"], one["by"]) for one in history} == {
        ("taught", dana.name),
        ("confirmed", dana.name),
    }
    assert {one["lesson"] for one in desk.get("/api/feed")["lessons"]} == {taught["text"]}


def test_a_preview_shows_the_masked_words_beside_the_nearest_and_stores_nothing(desk):
    old = desk.remember("refund", "A refund needs a receipt.")["lesson_id"]
    other = desk.remember("shipping", "Tape every box.")["lesson_id"]
    body = {"text": "Refund jo@example.com with no receipt.", "replaces": [other]}
    preview = ok(desk.http.post(lessons("clerk", "preview"), json=body))
    assert (preview["text"], preview["kind"]) == ("Refund [email] with no receipt.", "general")
    assert [[one["id"] for one in preview[name]] for name in ("nearest", "replaces")] == [
        [old],
        [other],
    ]
    assert desk.get(lessons("clerk"))["total"] == 2


@pytest.mark.parametrize("route", [(), ("preview",)])
@pytest.mark.parametrize(
    ("agent", "body", "status", "cause"),
    [
        ("clerk", {"text": " "}, 422, "text: "),
        ("clerk", {"text": "jo@example.com"}, 422, "text: "),
        ("clerk", {"text": "word " * 2000}, 422, "text: "),
        ("clerk", {"text": RULE, "kind": "--"}, 422, "kind: "),
        ("clerk", {"text": RULE, "review": "repeated"}, 422, "review: "),
        ("clerk", {"text": RULE, "replaces": ["none"]}, 422, "replaces: "),
        ("quiet", {"text": RULE}, 409, "the roster"),
    ],
)
def test_a_wrong_lesson_is_refused_with_its_cause(desk, route, agent, body, status, cause):
    assert problem(desk.http.post(lessons(agent, *route), json=body), status).startswith(cause)
    assert desk.get("/api/agents")["agents"] == []


def test_the_command_teaches_each_agent_its_own_copy(seasoned, desk):
    old = desk.remember("refund", "Refund any amount at once.")["lesson_id"]
    teach = ("teach", "clerk", "frugal", RULE, "--kind", "refund", "--tenant", desk.tenant)
    shown = seasoned(*teach, "--replaces", old[:8], "--dry-run").out
    assert [old[:8], "goes"] in [line.split()[:2] for line in shown.splitlines()]
    assert live(desk) == {"Refund any amount at once."}

    copies = json.loads(seasoned(*teach, "--replaces", old[:8], "--json").out)["lessons"]
    assert live(desk) == live(desk, "frugal") == {RULE}
    assert seasoned("retire", "frugal", copies[1]["id"][:8], "--tenant", desk.tenant).code == 0
    assert (live(desk), live(desk, "frugal")) == ({RULE}, set())


def test_a_lesson_without_quotes_makes_no_agent_of_each_word(seasoned, desk):
    done = seasoned("teach", "clerk", *RULE.split(), "--tenant", desk.tenant)
    assert (done.code, desk.get("/api/agents")["agents"]) == (1, [])
    assert "quotes" in done.err


def test_remember_refuses_to_replace_what_is_no_lesson_of_this_agent(desk):
    own, theirs = desk.remember("refund", "Pay cash."), desk.remember("refund", "Pay.", "porter")
    body = {"kind": "refund", "outcome": "worked", "lesson": "Use the card."}
    for id in ("none", own["id"], theirs["lesson_id"]):
        answer = desk.http.post(experience("clerk"), json=body | {"replaces": id})
        assert problem(answer, 422).startswith("replaces: ")
    assert live(desk) == {"Pay cash."}
    desk.remember(**body, replaces=own["lesson_id"].upper())
    assert live(desk) == {"Use the card."}


@pytest.mark.parametrize(
    ("flags", "stay"), [([], {"Pay cash."}), (["--keep-both"], {"Pay cash.", RULE})]
)
def test_confirming_a_challenger_replaces_the_old_lesson_unless_both_hold(
    seasoned, desk, flags, stay
):
    old = desk.teach(RULE, kind="refund")["id"]
    new = desk.remember("refund", "Pay cash.", replaces=old)
    assert (new["held"], live(desk)) == ("challenger", {RULE})
    assert [one["needs"] for one in desk.get("/api/review-queue")["lessons"]] == [
        "contradicted",
        "held",
    ]
    assert desk.get(lessons("clerk", old))["challengers"][0]["id"] == new["lesson_id"]

    done = seasoned("confirm", "clerk", new["lesson_id"][:8], "--tenant", desk.tenant, *flags)
    assert RULE in done.out
    assert ("replaces 1 lesson" in done.out) == (not flags)
    assert (live(desk), desk.get("/api/review-queue")["lessons"]) == (stay, [])


def test_undo_shows_the_change_until_it_is_applied_and_brings_back_what_went(stack, seasoned, desk):
    desk.remember("refund", "Use the refund tool")
    stack.publish(desk.run("refund", "instead, teach Phone the bank", version="2.1"))
    undo = ("undo", "clerk", "--version", "2.1", "--tenant", desk.tenant)
    assert ok(desk.http.post(UNDO, json={"version": "2.1"}))["dry_run"]
    shown = seasoned(*undo).out
    assert all(words in shown for words in ("Phone the bank", "Use the refund tool", "--apply"))
    assert live(desk) == {"Phone the bank"}

    assert "Undid what 1 event taught." in seasoned(*undo, "--apply").out
    (back,) = desk.recall(kind="refund")["lessons"]
    assert back["text"] == "Use the refund tool"
    assert desk.get("/api/agents/clerk/track-record")["seen"] == 2
    assert [one["lesson"] for one in desk.get("/api/feed")["lessons"]] == [back["text"]]
    latest = desk.get(lessons("clerk", back["id"]))["history"][0]
    assert (latest["what"], latest["by"]) == ("undone", "owner")
    assert "no such work" in seasoned(*undo, "--apply").out


def test_undo_goes_by_the_time_of_filing(seasoned, desk):
    ids = [
        desk.remember("refund", text, time="2020-01-01T00:00:00Z")["lesson_id"]
        for text in ("Smile.", "Wave.", "Bow.")
    ]
    _, second, third = (desk.get(lessons("clerk", id))["history"][0]["at"] for id in ids)

    def gone(*flags):
        done = seasoned("undo", "clerk", *flags, "--tenant", desk.tenant, "--json")
        return {one["before"]["text"] for one in json.loads(done.out)["lessons"]}

    assert gone("--since", second) == {"Wave.", "Bow."}
    assert gone("--until", second) == {"Smile."}
    assert gone("--since", second, "--until", third) == {"Wave."}
    assert gone("--until", "2021-01-01") == set()


def test_undo_finds_a_tokens_work_by_whichever_route_it_came(stack, desk):
    leaked = desk.token("agent", "clerk")
    desk.remember("refund", "An honest lesson")
    ok(leaked.http.post("/api/events", json=[desk.run("refund", "teach By an event")]))
    memory = {"kind": "refund", "outcome": "worked", "lesson": "By remember"}
    ok(leaked.http.post(experience("clerk"), json=memory))
    ok(leaked.http.post("/api/otlp/v1/traces", json=trace("teach By a trace")))
    until(lambda: len(live(desk)) == 4)

    done = ok(desk.http.post(UNDO, json={"token": leaked.name, "dry_run": False}))
    assert (done["events"], live(desk)) == (3, {"An honest lesson"})


def trace(answer):
    told = [{"role": "assistant", "parts": [{"type": "text", "content": answer}]}]
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "clerk",
        "gen_ai.output.messages": json.dumps(told),
        "seasoned.responsibility": "refund",
    }
    span = {"traceId": "5b" * 16, "spanId": "ee" * 8, "name": "invoke_agent clerk"}
    span["attributes"] = [{"key": k, "value": {"stringValue": v}} for k, v in attributes.items()]
    return {"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"dry_run": False},
        {"version": "1", "dry_run": "no"},
        {"version": "1", "kind": "refund"},
        {"since": "2026-02-01", "until": "2026-01-01"},
    ],
)
def test_an_undo_that_chooses_no_clear_stretch_is_refused(desk, body):
    assert problem(desk.http.post(UNDO, json=body), 422)


@pytest.fixture(scope="module")
def mixed(stack):
    desk = Desk(stack)
    desk.sender = desk.token("agent", "clerk")
    seen = desk.run("refund", "teach Seen, because the limit was missed", status="failed")
    seen |= {"version": "1", "time": "2025-03-01T08:00:00Z"}
    ok(desk.sender.http.post("/api/events", json=[seen]))
    until(lambda: live(desk))
    told = desk.run("refund", "hearsay, teach Told", version="2", time="2025-03-02T08:00:00Z")
    stack.publish(told)
    desk.remember("refund", "Noted", version="2", time="2025-03-03T08:00:00Z")
    desk.teach("Ordered")
    return desk


@pytest.mark.parametrize(
    ("params", "texts"),
    [
        ({"basis": "staff"}, ["Ordered"]),
        ({"basis": "Observed"}, ["Seen"]),
        ({"basis": "agent"}, ["Noted"]),
        ({"held": "true"}, ["Told"]),
        ({"held": "claimed"}, ["Told"]),
        ({"held": "challenger"}, []),
        ({"held": "False"}, ["Ordered", "Noted", "Seen"]),
        ({"status": "held", "query": "told"}, ["Told"]),
        ({"version": "2"}, ["Noted", "Told"]),
        ({"since": "2025-03-02T08:00:00Z"}, ["Ordered", "Noted", "Told"]),
        ({"until": "2025-03-02T08:00:00Z"}, ["Seen"]),
        ({"since": "2025-03-02", "until": "2025-03-03", "version": "2"}, ["Told"]),
    ],
)
def test_lessons_are_filtered_by_basis_hold_version_and_time(mixed, seasoned, params, texts):
    flags = [f"--{name}={value}" for name, value in params.items()]
    found = json.loads(seasoned("lessons", "clerk", *flags, "--tenant", mixed.tenant, "--json").out)
    assert found == mixed.get(lessons("clerk"), **params)
    assert [one["text"] for one in found["lessons"]] == texts


def test_a_history_says_who_taught_by_which_token_under_which_version_and_why(mixed, seasoned):
    (lesson,) = mixed.get(lessons("clerk"), version="1")["lessons"]
    (filed,) = mixed.get(lessons("clerk", lesson["id"]))["history"]
    facts = [filed[name] for name in ("by", "token", "version", "basis", "outcome")]
    assert facts == ["own", mixed.sender.name, "1", "observed", "failed"]
    row = seasoned("show", "clerk", lesson["id"], "--tenant", mixed.tenant).out.splitlines()[-1]
    assert row.split()[3:6] == facts[:3]
    assert row.endswith("the limit was missed")


def test_a_history_names_the_topic_of_an_event_that_came_with_no_token(stack, desk):
    (stack.folder / "topic.jsonl").write_text(json.dumps(desk.run("refund")))
    stack.run("publish", "topic.jsonl", "--wait")
    (lesson,) = desk.get(lessons("clerk"))["lessons"]
    (filed,) = desk.get(lessons("clerk", lesson["id"]))["history"]
    assert (filed["token"], filed["topic"]) == (None, f"{stack.settings.mesh_prefix}.run-result")


def test_episodes_filtered_by_review_each_show_their_newest_such_lesson(desk):
    for day, text in enumerate(("Smile at them.", "Wave at them.", "Bow to them."), 1):
        episode = desk.remember("greeting", text, time=f"2025-03-0{day}T08:00:00Z")
        if day < 3:
            ok(desk.review(episode, "confirm"))
    for search in ({}, {"query": "greeting"}):
        shown = {
            review: [one["lesson"] for one in found["episodes"]]
            for review in ("confirmed", "unconfirmed", "retired")
            if (found := desk.get(experience("clerk"), review=review, **search))["total"]
        }
        assert shown == {"confirmed": ["Wave at them."], "unconfirmed": ["Bow to them."]}
