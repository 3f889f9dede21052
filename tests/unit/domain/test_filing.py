"""Where work goes, how it is counted, and which lesson and steps an episode holds."""

from itertools import permutations

import pytest

from seasoned.domain.archiving import MAX_KINDS
from seasoned.domain.events import Remember
from seasoned.domain.teaching import MAX_CASE_CHARS, MAX_STEPS
from tests.unit.domain.desk import A, B, C, Desk, case, minute, taught


def test_work_of_one_kind_goes_into_one_episode_and_seen_counts_it(desk):
    first, second = desk.work(A), desk.work(B, "failed")
    assert first is second
    assert (first.seen, first.outcomes) == (2, {"worked": 1, "failed": 1})
    assert desk.work(A, kind="shipping") is not first


def test_work_never_merges_into_a_decision_even_if_the_judge_says_it_is_the_same(desk):
    decision = desk.decide(A)
    assert desk.work(A, same_as=decision) is not decision
    assert decision.seen == 1


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_tickets_events_count_once_and_the_closing_one_gives_the_outcome(desk, order):
    events = [
        {"outcome": "failed", "time": 1},
        {"outcome": "corrected", "time": 2, "type": "ticket-closed"},
        {"outcome": "partial", "time": 3},
    ]
    for place in order:
        episode = desk.work(A, ticket="T", **events[place])
    assert (episode.outcomes, episode.outcome) == ({"corrected": 1}, "corrected")
    assert episode.review == "unconfirmed"


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_until_a_ticket_closes_its_newest_run_gives_the_outcome(desk, times):
    for time in times:
        episode = desk.work(A, "worked" if time == 2 else "failed", ticket="T", time=time)
    assert episode.outcomes == {"worked": 1}


def test_one_ticket_counts_once_for_each_kind(desk):
    desk.work(A, ticket="T")
    desk.work(A, ticket="T", kind="shipping")
    assert [one.seen for one in desk.episodes] == [1, 1]


def test_a_ticket_counts_once_even_if_its_events_go_to_two_episodes(desk):
    desk.review(desk.work(A, ticket="T"), "confirm")
    desk.work(B, ticket="T", type="ticket-closed")
    assert sum(one.seen for one in desk.episodes) == 1


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_episode_holds_the_newest_lesson_whatever_the_order_of_arrival(desk, order):
    for time in order:
        episode = desk.work([A, B, C][time], time=time)
    assert (episode.lesson, episode.first_seen, episode.last_seen) == (C, minute(0), minute(2))
    assert {entry.lesson for entry in desk.record} == {A, B, C}


@pytest.mark.parametrize("nothing", [None, "  "])
def test_a_verdict_with_no_lesson_leaves_the_lesson(desk, nothing):
    desk.work(A)
    episode = desk.work(nothing, "failed")
    assert (episode.lesson, episode.outcome, episode.seen) == (A, "failed", 2)


def test_steps_that_worked_are_replaced_only_by_a_newer_run_that_worked():
    runs = [("worked", "old"), ("worked", "best"), ("partial", "newer"), ("failed", "newest")]
    for order in permutations(range(4)):
        desk = Desk()
        for time in order:
            episode = desk.work(A, runs[time][0], steps=[runs[time][1]], time=time)
        assert (episode.steps, episode.steps_worked) == (("best",), True)


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_until_a_run_has_worked_the_episode_holds_the_newest_runs_steps(desk, times):
    for time in times:
        episode = desk.work(A, "failed", steps=[f"try {time}"], time=time)
    assert (episode.steps, episode.steps_worked) == (("try 2",), False)


@pytest.mark.parametrize("report", [{"status": "failed"}, {"failure": {"reason": "Timeout."}}])
def test_a_run_reported_as_failed_never_worked(desk, report):
    episode = desk.work(A, "worked", steps=["refund"], **report)
    assert (episode.outcome, episode.steps_worked) == ("failed", False)


@pytest.mark.parametrize("order", [1, -1])
def test_steps_did_not_work_if_their_ticket_closed_as_a_failure(desk, order):
    run = {"outcome": "worked", "steps": ["refund"], "time": 1}
    closing = {"outcome": "failed", "type": "ticket-closed", "time": 2}
    for event in [run, closing][::order]:
        episode = desk.work(A, ticket="T", **event)
    assert (episode.steps, episode.steps_worked) == (("refund",), False)


def test_with_no_model_the_business_reason_is_the_lesson(desk):
    failed = case(failure={"kind": "business", "reason": " The card had expired. "})
    episode = desk.take(taught(failed))
    assert (episode.lesson, episode.outcome) == ("The card had expired.", "failed")


def test_remember_is_filed_in_the_agents_own_words_with_its_other_work(desk):
    earlier = desk.work(A, steps=["refund"])
    memory = Remember(id="1", agent="a", kind="refund", outcome="partial", lesson=B, steps=["ask"])
    episode = desk.take(taught(case(memory)))
    assert episode is earlier
    assert (episode.lesson, episode.seen, episode.steps) == (B, 2, ("refund",))


def test_a_long_input_and_a_long_run_are_kept_only_in_part(desk):
    episode = desk.work(A, input={"text": "word " * 5000}, steps=[f"step {n}" for n in range(200)])
    assert len(episode.cases[0]) == MAX_CASE_CHARS
    assert len(episode.steps) == MAX_STEPS
    assert (episode.steps[0], episode.steps[-1]) == ("step 0", "step 199")


@pytest.fixture
def full(desk):
    return [desk.work(A, kind=f"kind_{number}", time=10 + number) for number in range(MAX_KINDS)]


def archived(desk):
    return [one.kind for one in desk.episodes if one.archived]


def test_past_500_live_episodes_the_one_seen_longest_ago_is_archived(desk, full):
    assert (len(full), archived(desk)) == (500, [])
    desk.work(A, kind="kind_0")
    desk.work(A, kind="new")
    assert archived(desk) == ["kind_1"]
    assert (len(desk.episodes), desk.experience.live) == (501, 500)


def test_an_archived_episode_is_live_again_when_its_work_comes_back(desk, full):
    desk.work(A, kind="new")
    assert desk.work(A, kind="kind_0") is full[0]
    assert (full[0].live, full[0].seen, archived(desk)) == (True, 2, ["kind_1"])


def test_confirmed_episodes_are_archived_last(desk, full):
    for episode in full[:-1]:
        desk.review(episode, "confirm")
    desk.review(desk.work(A, kind="new"), "confirm")
    assert archived(desk) == ["kind_499"]
    desk.work(A, kind="newer")
    assert archived(desk) == ["kind_0", "kind_499"]


def test_the_episode_just_filed_is_never_the_one_archived(desk, full):
    assert desk.work(A, kind="late", time=0).live
    assert archived(desk) == ["kind_0"]


def test_a_retired_episode_takes_up_no_room(desk, full):
    desk.review(full[7], "retire")
    desk.work(A, kind="new")
    assert archived(desk) == []
