"""The lessons of a recall, and the prompt that is made of them."""

import pytest

from tests.integration.service.desk import Desk, experience, ok

GLASS = "Ask for a photo of broken glassware."
GIFT = "Gift cards go back as store credit."
LARGE = "Anything over 500 needs a manager."
CASES = {
    GLASS: "My vase arrived in pieces and I want a refund",
    GIFT: "Can I get a refund for my voucher?",
    LARGE: "Please refund the piano",
}


@pytest.fixture
def refunds(desk):
    for lesson, case in CASES.items():
        desk.remember("refund", lesson, input=case)
    return desk


def texts(desk, **asked):
    recalled = desk.recall(**asked)
    assert recalled["prompt"].count("\n#") == len(recalled["lessons"])
    assert all(one["text"] in recalled["prompt"] for one in recalled["lessons"])
    return [one["text"] for one in recalled["lessons"]]


def review(desk, text, action):
    (lesson,) = (one for one in desk.recall(max_lessons=50)["lessons"] if one["text"] == text)
    ok(desk.http.patch(f"/api/agents/clerk/lessons/{lesson['id']}", json={"action": action}))


@pytest.mark.parametrize("kind", ["refund", None])
def test_all_of_a_kinds_rules_come_back_and_the_nearest_by_words_or_cases_is_first(refunds, kind):
    refunds.remember("shipping", "Ship by courier.")
    for query, nearest in {"refund my vase": GLASS, "refund a gift card": GIFT}.items():
        found = texts(refunds, query=query, kind=kind, max_lessons=8)
        assert (found[0], set(found)) == (nearest, set(CASES))
    assert texts(refunds, query="a vase in pieces", kind=kind) == [GLASS]
    assert texts(refunds, query="a piano", kind=kind, max_lessons=1) == [LARGE]
    assert texts(refunds, query="tomorrow's weather") == []


def test_the_exact_kind_comes_before_a_closer_lesson_of_another(refunds):
    refunds.remember("shipping", "Ship by courier.")
    lessons = refunds.recall(query="broken glassware", kind="Shipping", max_lessons=8)["lessons"]
    assert [one["text"] for one in lessons[:2]] == ["Ship by courier.", GLASS]
    assert lessons[0]["score"] > lessons[1]["score"] > lessons[2]["score"]


def test_a_good_match_in_the_exact_kind_is_not_followed_by_poor_ones_of_another(refunds):
    refunds.remember("shipping", wrap := "Wrap glassware twice.")
    assert texts(refunds, query="glassware", kind="shipping") == [wrap, GLASS]


def test_with_no_query_standing_comes_first_and_then_age(refunds):
    assert texts(refunds, kind="refund") == [LARGE, GIFT, GLASS]
    review(refunds, GLASS, "confirm")
    assert texts(refunds, kind="refund") == texts(refunds) == [GLASS, LARGE, GIFT]
    for asked in ({"kind": "refund"}, {"query": "refund the glassware"}):
        assert texts(refunds, **asked, min_review="repeated") == [GLASS]


def test_a_retirement_takes_one_lesson_out_and_leaves_the_others_and_the_counts(refunds):
    assert LARGE in texts(refunds, query="refund")
    review(refunds, LARGE, "retire")
    for asked in ({"kind": "refund"}, {"query": "refund"}, {}):
        assert set(texts(refunds, **asked)) == {GLASS, GIFT}
    refunds.remember("refund", "Keep the receipt.", outcome="failed")
    assert "3 worked, 1 failed" in refunds.recall(kind="refund")["prompt"]


def test_a_replaced_lesson_is_not_recalled(refunds):
    assert LARGE in texts(refunds, query="refund")
    refunds.remember("refund", newer := LARGE.replace("500", "300"))
    assert set(texts(refunds, query="refund")) == {GLASS, GIFT, newer}


def test_near_duplicates_come_once_with_the_higher_standing(desk):
    desk.remember("refund", GLASS)
    review(desk, GLASS, "confirm")
    for lesson in (GIFT, "Always request a picture of the broken glassware."):
        desk.remember("refund", lesson)
    assert texts(desk, query="request a picture", kind="refund", max_lessons=2) == [GLASS, GIFT]


def test_work_that_taught_nothing_still_gives_its_counts_and_steps(desk):
    for _ in range(2):
        desk.remember("refund", None, outcome="failed", steps=["guess"])
    assert "guess" not in desk.recall(kind="refund")["prompt"]
    desk.remember("refund", None, steps=["look_up"] * 6 + ["pay"])
    recalled = desk.recall(query="refund")
    assert recalled["lessons"] == []
    assert recalled["prompt"].splitlines()[2:-1] == [
        'Kind "refund", work so far: 2 failed, 1 worked',
        'Steps that worked: "look_up" x6, "pay"',
    ]


def test_a_chat_request_is_asked_by_the_users_words_alone(refunds):
    def chat(system, user):
        return [{"role": "system", "content": system}, {"role": "user", "content": user}]

    policy = "Handle gift cards and vouchers with care. " * 500
    assert texts(refunds, query={"messages": chat(policy, "my vase broke")})[0] == GLASS
    assert texts(refunds, query=chat(policy, "tomorrow's weather")) == []


def test_a_conversation_is_matched_by_its_latest_turn_and_its_latest_tool_error(refunds):
    refunds.remember("payment", locked := "Ask billing to unlock a locked ledger.")
    story = "Good morning! We spent our holiday hiking through Norway with two dogs and a tent."
    call = {"id": "1", "type": "function", "function": {"name": "pay", "arguments": "{}"}}
    chat = [
        {"role": "user", "content": story},
        {"role": "assistant", "content": "How can I help?"},
        {"role": "user", "content": "A vase in pieces"},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "Error: ledger locked"},
    ]
    assert set(texts(refunds, query=chat)) == {GLASS, locked}


def test_a_run_that_has_the_relevant_lessons_gets_no_others_in_their_place(refunds):
    asked = {"query": "a vase in pieces", "kind": "refund"}
    had = [one["id"] for one in refunds.recall(**asked)["lessons"]]
    assert refunds.recall(**asked, exclude=had)["prompt"] == ""
    assert set(texts(refunds, **asked, exclude=had, max_lessons=2)) == {GIFT, LARGE}


def test_tools_that_no_lesson_is_about_recall_nothing(refunds):
    assert refunds.recall(tools=["pay"]) == {"episodes": [], "lessons": [], "prompt": ""}


def test_max_chars_gives_as_much_of_the_playbook_as_fits(desk):
    for number in range(12):
        desk.remember("refund", f"Send form F{number} {'promptly ' * 45}to the office.")
    assert len(texts(desk, max_chars=20_000)) == 12
    assert 200 < len(desk.recall(max_chars=400)["prompt"]) <= 400


def test_a_reviewer_finds_a_lesson_by_the_beginning_of_a_word(refunds):
    refunds.remember("refund", perfume := "Perfume is never taken back once opened.")
    for typed in ("per", "PERF", "open perf"):
        found = ok(refunds.http.get("/api/agents/clerk/lessons", params={"query": typed}))
        assert [one["text"] for one in found["lessons"]] == [perfume]


def test_an_unknown_agent_is_named_with_near_names_but_only_to_who_may_list_agents(stack, desk):
    desk.remember("refund", GLASS, agent="support_agent")
    assert desk.recall("Suport-Agent", kind="refund")["notice"] == (
        f"no agent named Suport-Agent has had an event in the tenant {desk.tenant}; "
        "did you mean support_agent?"
    )
    assert "did you mean" not in Desk(stack).recall("suport_agent")["notice"]
    for known in ("support_agent", "clerk", "original"):
        assert "notice" not in desk.recall(known, query="tomorrow's weather")
    own = desk.token("agent", "suport_agent").http
    assert "notice" not in ok(own.post(experience("suport_agent", "recall"), json={}))
