"""Where work goes, how it is counted, and which lesson and steps its episode shows."""

from itertools import permutations

import pytest

from seasoned.domain import archiving
from seasoned.domain.teaching import MAX_CASE_CHARS, MAX_STEPS
from tests.unit.domain.desk import A, B, C, Desk, judged, masked, minute, taught


def outcomes(desk):
    return {outcome: pieces for outcome, pieces in desk.episode.outcomes.items() if pieces}


def test_work_of_one_kind_is_one_episode_and_its_lessons_add_up(desk):
    desk.work(A)
    desk.work(C, "failed")
    assert (desk.episode.seen, outcomes(desk)) == (2, {"worked": 1, "failed": 1})
    assert desk.live == {A, C}


def test_a_verdict_teaches_several_lessons_and_counts_its_work_once(desk):
    desk.work(A, "failed", more=[C, "Call back."], cause="It skipped the photo.")
    assert (desk.live, desk.episode.seen) == ({A, C, "Call back."}, 1)
    assert [one.cause for one in desk.record if one.what == "graded"] == ["It skipped the photo."]


def test_a_mesh_that_keeps_no_cases_keeps_no_cause(desk):
    of = masked(input="My lamp broke.")
    work = judged(of, A, "failed", cause="It skipped the photo.", cases="none").own.work
    assert (work.case, work.cause) == (None, None)


@pytest.mark.parametrize("action", ["confirm", "retire"])
def test_a_review_leaves_the_kinds_one_episode_its_counts_and_its_steps(desk, action):
    lesson = desk.work(A, steps=["refund"])
    before = desk.episode
    desk.review(lesson, action)
    assert (desk.episode.seen, desk.episode.steps) == (1, ["refund"])
    desk.work(C, steps=["ask", "refund"])
    after = desk.episode
    assert (after.id, after.seen, after.lesson, after.steps) == (before.id, 2, C, ["ask", "refund"])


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
        lesson = desk.work(A, ticket="T", **events[place])
    assert (outcomes(desk), desk.episode.outcome) == ({"corrected": 1}, "corrected")
    assert (lesson.review, lesson.seen) == ("unconfirmed", 1)


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_until_a_ticket_closes_its_newest_run_gives_the_outcome(desk, times):
    for time in times:
        desk.work(A, "worked" if time == 2 else "failed", ticket="T", time=time)
    assert outcomes(desk) == {"worked": 1}


def test_one_ticket_counts_once_for_each_kind(desk):
    desk.work(A, ticket="T")
    desk.work(A, ticket="T", kind="shipping")
    assert [one.seen for one in desk.episodes] == [1, 1]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_episode_shows_the_newest_lesson_whatever_the_order_of_arrival(desk, order):
    for time in order:
        desk.work([A, B, C][time], time=time)
    shown = desk.episode
    assert (shown.lesson, shown.first_seen, shown.last_seen) == (C, minute(0), minute(2))


@pytest.mark.parametrize("nothing", [None, "  ", "[name]."])
def test_a_verdict_with_no_lesson_leaves_the_lesson(desk, nothing):
    desk.work(A)
    desk.work(nothing, "failed")
    assert (desk.episode.lesson, desk.episode.outcome, desk.episode.seen) == (A, "failed", 2)


def test_steps_that_worked_are_replaced_only_by_a_newer_run_that_worked():
    runs = [("worked", "old"), ("worked", "best"), ("partial", "newer"), ("failed", "newest")]
    for order in permutations(range(4)):
        desk = Desk()
        for time in order:
            desk.work(A, runs[time][0], steps=[runs[time][1]], time=time)
        assert (desk.episode.steps, desk.episode.steps_worked) == (["best"], True)


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_until_a_run_has_worked_the_episode_holds_the_newest_runs_steps(desk, times):
    for time in times:
        desk.work(A, "failed", steps=[f"try {time}"], time=time)
    assert (desk.episode.steps, desk.episode.steps_worked) == (["try 2"], False)


@pytest.mark.parametrize("report", [{"status": "failed"}, {"failure": {"reason": "Timeout."}}])
def test_a_run_reported_as_failed_never_worked(desk, report):
    desk.work(A, "worked", steps=["refund"], **report)
    assert (desk.episode.outcome, desk.episode.steps_worked) == ("failed", False)


@pytest.mark.parametrize("order", [1, -1])
def test_steps_did_not_work_if_their_ticket_closed_as_a_failure(desk, order):
    run = {"outcome": "worked", "steps": ["refund"], "time": 1}
    closing = {"outcome": "failed", "type": "ticket-closed", "time": 2}
    for event in [run, closing][::order]:
        desk.work(A, ticket="T", **event)
    assert (desk.episode.steps, desk.episode.steps_worked) == (["refund"], False)


def test_feedback_changes_the_outcome_and_the_steps_standing_but_counts_no_work(desk):
    given = desk.work(A)
    desk.take(judged(run := masked(steps=["refund"], recalled=[given.id]), follows=[given]))
    desk.feedback(run)
    assert (outcomes(desk), desk.episode.steps_worked) == ({"worked": 1, "failed": 1}, False)
    assert given.given == given.followed == {"failed": 1}


def test_with_no_model_the_business_reason_is_the_lesson(desk):
    failed = masked(failure={"kind": "business", "reason": " The card had expired. "})
    lesson = desk.take(taught(failed))
    assert (lesson.text, lesson.basis) == ("The card had expired.", "observed")
    assert desk.episode.outcome == "failed"


def test_remember_is_filed_in_the_agents_own_words_with_its_other_work(desk):
    desk.work(A, steps=["refund"])
    assert desk.remember(C).basis == "agent"
    assert (desk.episode.lesson, desk.episode.seen, desk.episode.steps) == (C, 2, ["refund"])


def test_a_long_input_and_a_long_run_are_kept_only_in_part(desk):
    lesson = desk.work(A, input={"text": "word " * 5000}, steps=[f"step {n}" for n in range(200)])
    steps = desk.episode.steps
    assert len(lesson.cases[0]) == MAX_CASE_CHARS
    assert (len(steps), steps[0], steps[-1]) == (MAX_STEPS, "step 0", "step 199")


def test_an_episodes_id_in_recalled_stands_for_the_lesson_it_showed_at_the_runs_time(desk):
    earlier, later = desk.work(A, time=1), desk.work(C, time=5)
    desk.work(recalled=[desk.episode.id], time=3)
    assert (earlier.given, later.given) == ({"worked": 1}, {})


@pytest.fixture
def full(desk, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", 5)
    return [desk.work(A, kind=f"kind_{number}", time=10 + number) for number in range(5)]


def archived(desk):
    return [one.kind for one in desk.episodes if one.archived]


def test_past_the_cap_the_episode_seen_longest_ago_is_archived_with_its_lessons(desk, full):
    desk.work(A, kind="kind_0")
    desk.work(A, kind="new")
    assert (archived(desk), full[1].live, desk.experience.live_kinds) == (["kind_1"], False, 5)


def test_an_archived_episode_and_its_lessons_are_live_again_when_its_work_comes_back(desk, full):
    desk.work(A, kind="new")
    desk.work(kind="kind_0")
    assert (full[0].live, archived(desk)) == (True, ["kind_1"])


def test_junk_kinds_never_push_out_one_that_holds_a_confirmed_lesson(desk, full):
    desk.review(full[0], "confirm")
    desk.work(C, kind="kind_0", time=11)  # Its episode now shows an unconfirmed one.
    for number in range(20):
        desk.remember("Junk.", kind=f"junk_{number}")
    assert full[0].live
    assert "kind_0" not in archived(desk)


def test_the_episode_just_filed_is_never_the_one_archived(desk, full):
    assert desk.work(A, kind="late", time=0).live
    assert archived(desk) == ["kind_0"]


def test_a_full_kind_archives_the_lowest_standing_then_the_least_followed(desk, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", 3)
    desk.repeated(A)
    followed, idle = desk.work(B), desk.work(C)
    desk.work(follows=[followed])
    desk.work("Call back.")
    assert (desk.live, idle.archived) == ({A, B, "Call back."}, True)
    desk.review(idle, "confirm")
    assert desk.live == {A, B, C}


def test_a_kind_keeps_its_newest_held_lessons_and_they_push_out_no_live_one(desk, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", 1)
    desk.work(A)
    claims = [desk.work(f"Claim {n}.", basis="claimed") for n in range(25)]
    assert (desk.live, [one.archived for one in claims]) == ({A}, [True] * 5 + [False] * 20)
