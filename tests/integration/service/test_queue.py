"""The review queue puts first what is most at stake."""

import pytest

from tests.integration.service.desk import Desk, lessons, ok

QUEUE = "/api/review-queue"
HARMFUL, DISPUTED, POPULAR, USED, RUMOUR, RIVAL, REPEATED = (
    "Refund perfume without asking.",
    "Lift with the knees.",
    "Greet by name.",
    "Offer a voucher.",
    "No receipt is needed",
    "Lift with the back.",
    "Wear gloves.",
)


@pytest.fixture(scope="module")
def busy(stack):
    """Among 300 lessons, the oldest was given to 40 runs that all failed."""
    desk = Desk(stack)
    harmful, popular, used = (
        desk.remember("refund", text, time=f"2025-03-0{day}T08:00:00Z")["lesson_id"]
        for day, text in enumerate((HARMFUL, POPULAR, USED), 1)
    )
    memory = {"type": "remember", "outcome": "worked"}
    events = [
        desk.run(None) | memory | {"kind": f"kind {n % 10}", "lesson": f"Mind shelf S{n}x."}
        for n in range(293)
    ]
    for given, runs, status in (harmful, 40, "failed"), (popular, 45, "succeeded"):
        told = {"recalled": [given], "status": status}
        events += [desk.run("refund", "teach nothing", **told) for _ in range(runs)]
    events += [desk.run("refund", "teach nothing", recalled=[used], status="failed")]
    stack.publish(*events, desk.run("refund", f"hearsay, teach {RUMOUR}"))
    disputed = desk.teach(DISPUTED, "porter", kind="lifting")["id"]
    desk.remember("lifting", RIVAL, "porter", replaces=disputed)
    for _ in range(3):
        desk.remember("lifting", REPEATED, "porter")
    return desk


def test_failing_lessons_come_first_then_contradictions_the_most_given_and_held_ones(busy):
    queue = busy.get(QUEUE, limit=8)
    assert queue["lessons_total"] == 300
    assert [(one["needs"], one["text"]) for one in queue["lessons"][:7]] == [
        ("failing", HARMFUL),
        ("contradicted", DISPUTED),
        ("unconfirmed", POPULAR),
        ("unconfirmed", USED),
        ("held", RIVAL),
        ("held", RUMOUR),
        ("repeated", REPEATED),
    ]
    first = queue["lessons"][0]
    assert first["runs"] == {"tickets": 40, "succeeded": 0, "rate": 0}
    assert first["other_runs"]["rate"] > 0.9


@pytest.mark.parametrize(
    ("params", "texts", "total"),
    [
        ({"agent": "porter"}, [DISPUTED, RIVAL, REPEATED], 3),
        ({"kind": "Refund"}, [HARMFUL, POPULAR, USED, RUMOUR], 4),
        ({"basis": "claimed"}, [RUMOUR], 1),
        ({"needs": "Held"}, [RIVAL, RUMOUR], 2),
        ({"needs": "failing", "agent": "porter"}, [], 0),
        ({"query": "PERF"}, [HARMFUL], 1),
        ({"query": "%"}, [], 0),
        ({"sort": "given", "limit": 3}, [POPULAR, HARMFUL, USED], 300),
        ({"sort": "oldest", "limit": 2, "offset": 1}, [POPULAR, USED], 300),
        ({"sort": "newest", "limit": 2}, [REPEATED, RIVAL], 300),
        ({"offset": 300}, [], 300),
    ],
)
def test_the_queue_is_filtered_sorted_and_paged(busy, params, texts, total):
    found = busy.get(QUEUE, **params)
    assert ([one["text"] for one in found["lessons"]], found["lessons_total"]) == (texts, total)


def test_a_search_of_the_lessons_finds_the_start_of_a_word(busy):
    assert [one["text"] for one in busy.get(lessons("clerk"), query="perf")["lessons"]] == [HARMFUL]


def test_a_confirmed_lesson_that_fails_is_queued_until_it_is_confirmed_again(stack, desk):
    id = desk.teach(HARMFUL, kind="refund")["id"]
    poor = [desk.run("refund", "teach nothing", recalled=[id], status="failed") for _ in range(6)]
    stack.publish(*poor, *(desk.run("refund", "teach nothing", recalled=[]) for _ in range(6)))

    def waiting():
        (agent,) = desk.get("/api/agents")["agents"]
        return [one["needs"] for one in desk.get(QUEUE)["lessons"]], agent["lessons_to_review"]

    assert waiting() == (["failing"], 1)
    ok(desk.http.patch(lessons("clerk", id), json={"action": "confirm"}))
    assert waiting() == ([], 0)
