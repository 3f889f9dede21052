"""Repetition, blame, replacement, a person's review, and retirement."""

import pytest

from seasoned.domain.errors import Conflict
from seasoned.domain.verdicts import VerdictLesson, WorkVerdict
from tests.unit.domain.desk import A, B, C, cite, judged, masked, taught

REWORDED = "An opened box can be refunded."


def test_three_pieces_of_work_with_the_same_words_make_a_lesson_repeated(desk):
    reviews = [desk.work(words).review for words in (A, A.lower(), "Refund  opened boxes")]
    assert reviews == ["unconfirmed", "unconfirmed", "repeated"]


def test_work_agrees_in_other_words_if_the_judge_says_so_and_the_first_words_stay(desk):
    lesson = desk.work(A)
    desk.review(desk.work(C), "confirm")
    desk.work(REWORDED, same_as=lesson)
    desk.work(B, same_as=lesson)
    assert (lesson.review, lesson.text) == ("repeated", A)


def test_one_wrong_match_does_not_keep_the_opposite_rule_from_being_learned(desk):
    lesson = desk.work("Over 500 needs a manager.")
    desk.work("Over 300 needs a manager.", same_as=lesson)
    desk.work("Over 300 needs a manager.", replaces=[lesson])
    assert desk.live == {"Over 300 needs a manager."}


def test_following_a_live_lesson_agrees_with_it_only_if_the_work_worked(desk):
    lesson = desk.work(A)
    desk.work(None, "failed", follows=[lesson])
    desk.work(follows=[lesson])
    assert lesson.review == "unconfirmed"
    desk.work(follows=[lesson])
    assert (lesson.review, lesson.seen) == ("repeated", 1)
    assert lesson.followed == {"failed": 1, "worked": 2}


def test_work_that_followed_a_lesson_and_worked_is_one_of_its_cases_until_forgotten(desk):
    lesson, other = desk.work(A, input="A torn box."), desk.work(C, input="No photo.")
    desk.work(None, "failed", follows=[lesson], input="A late parcel.")
    desk.work(follows=[lesson], input="The seal is broken.", subject="ada")
    assert (lesson.cases, other.cases) == (["A torn box.", "The seal is broken."], ["No photo."])
    desk.regrade([lesson, other], (1, "merge", 2))
    assert "The seal is broken." in other.cases
    desk.forget("ada")
    assert (lesson.cases, other.cases) == (["A torn box."], ["No photo.", "A torn box."])


def test_bad_feedback_withdraws_the_agreement_of_having_followed(desk):
    lesson = desk.work(A)
    desk.work(A)
    desk.take(judged(run := masked(), follows=[lesson]))
    assert lesson.review == "repeated"
    desk.feedback(run, judge=False)
    assert lesson.review == "unconfirmed"


def test_the_remember_calls_of_one_ticket_agree_once(desk):
    lessons = [desk.remember(A, ticket="T") for _ in range(3)]
    assert (lessons[-1].review, desk.episode.seen) == ("unconfirmed", 3)


def test_blame_retires_an_unconfirmed_lesson_before_the_runs_own_is_filed(desk):
    blamed = desk.work(A)
    own = desk.work(B, "failed", blames=[blamed])
    assert (blamed.review, own.review, desk.live) == ("retired", "unconfirmed", {B})


def test_blame_demotes_a_repeated_lesson_which_then_needs_three_new_agreements(desk):
    lesson = desk.repeated(A)
    desk.work(None, "failed", blames=[lesson])
    assert [desk.work(A).review for _ in range(3)] == ["unconfirmed", "unconfirmed", "repeated"]


def test_blame_leaves_a_confirmed_lesson_and_puts_the_contradiction_to_a_reviewer(desk):
    lesson = desk.confirmed(A)
    desk.work(None, "partial", blames=[lesson])
    assert (lesson.review, lesson.contradictions, lesson.contradicted) == ("confirmed", 1, True)
    desk.review(lesson, "confirm")
    assert (lesson.contradictions, lesson.contradicted) == (1, False)


def test_blame_from_a_run_that_worked_counts_for_nothing(desk):
    lesson = desk.work(A)
    desk.work(None, "worked", blames=[lesson])
    assert lesson.review == "unconfirmed"


@pytest.mark.parametrize("run", [{"recalled": []}, {"recalled": ["another"]}, {"time": 1}])
def test_a_run_cannot_blame_or_follow_a_lesson_that_it_could_not_have_known(desk, run):
    lesson = desk.work(A, time=5)
    desk.work(None, "failed", blames=[lesson], follows=[lesson], **run)
    assert (lesson.review, lesson.followed) == ("unconfirmed", {})


@pytest.mark.parametrize("number", [0, -1, 2, 10**30])
def test_a_number_that_the_judge_was_not_shown_means_nothing(desk, number):
    lesson = desk.work(A)
    own = VerdictLesson(text=B, same_as=number, replaces=[number])
    verdict = WorkVerdict(outcome="failed", blamed=[number], followed=[number], lessons=[own])
    desk.take(taught(masked(), verdict, [cite(lesson)]))
    assert (lesson.live, lesson.agreements, lesson.followed) == (True, 1, {})


def test_two_runs_in_flight_demote_a_lesson_once_and_the_second_is_only_recorded(desk):
    shown = cite(lesson := desk.repeated(A))
    desk.work(None, "failed", blames=[shown])
    desk.work(None, "failed", blames=[shown])
    assert lesson.review == "unconfirmed"
    assert [one.effect for one in desk.record if one.what == "blamed"] == ["demoted", None]


def test_the_two_events_of_one_ticket_demote_a_lesson_once(desk):
    lesson = desk.repeated(A)
    desk.work(None, "failed", blames=[lesson], ticket="T")
    desk.work(None, "failed", blames=[lesson], ticket="T", type="ticket-closed")
    assert lesson.review == "unconfirmed"


def test_work_with_no_kind_files_nothing_but_its_blame_counts(desk):
    lesson = desk.work(A)
    assert desk.work(B, "failed", blames=[lesson], kind=None) is None
    assert (desk.episode.seen, lesson.review) == (1, "retired")


def test_a_person_may_retire_what_was_confirmed_but_never_confirm_what_was_retired(desk):
    lesson = desk.review(desk.confirmed(A), "retire")
    with pytest.raises(Conflict, match="never confirmed again"):
        desk.review(lesson, "confirm")
    assert (lesson.review, lesson.live) == ("retired", False)


def test_a_review_of_what_has_changed_is_refused_but_a_rising_count_is_no_change(desk):
    stale = (lesson := desk.work(A)).revision
    assert desk.work(A).revision == stale
    current = desk.work(A).revision
    with pytest.raises(Conflict, match=f"revision {current}"):
        desk.review(lesson, "confirm", revision=stale)
    assert desk.review(lesson, "confirm", revision=current).review == "confirmed"


def test_an_episodes_revision_changes_with_the_lesson_that_it_shows(desk):
    desk.work(A)
    before = desk.episode.revision
    desk.work(C)
    assert desk.episode.revision > before


def test_work_that_repeats_what_a_person_retired_is_counted_on_it_and_stays_out(desk):
    retired = desk.review(desk.work(A), "retire")
    desk.repeated(A)
    desk.work(REWORDED, same_as=retired)
    desk.work(REWORDED)
    assert desk.work(A, same_as=desk.work(C)) is retired
    assert (retired.review, retired.seen, desk.live) == ("retired", 7, {C})


def test_with_no_judge_a_negation_or_another_amount_replaces(desk):
    desk.remember("Over 500 needs a manager.")
    for _ in range(3):
        desk.remember(A)
    desk.remember("Over 300 needs a manager.")
    assert desk.remember(B).review == "unconfirmed"
    assert desk.live == {"Over 300 needs a manager.", B}


def test_an_older_lesson_that_arrives_late_is_the_one_replaced(desk):
    newer = desk.work(B, time=5)
    assert desk.work(A, replaces=[newer], time=1).replaced_by == newer.id
    assert desk.live == {B}


def test_only_newer_teaching_brings_a_replaced_lesson_back(desk):
    desk.work(B, replaces=[old := desk.work(A, time=1)], time=5)
    assert not desk.work(A, time=3).live
    assert (desk.work(A, time=7), old.live, old.review) == (old, True, "unconfirmed")


def chain(desk):
    first = desk.work(A)
    second = desk.work(B, replaces=[first])
    return first, second, desk.work(C, replaces=[second])


def test_a_lesson_stays_replaced_while_any_of_its_chain_is_not_retired(desk):
    _, second, third = chain(desk)
    desk.review(second, "retire")
    assert desk.live == {C}
    desk.review(third, "retire")
    assert desk.live == {A}


def test_retiring_the_end_of_a_chain_brings_back_only_the_one_before(desk):
    desk.review(chain(desk)[2], "retire")
    assert desk.live == {B}


def test_blaming_a_replacement_brings_back_the_old_unless_the_verdict_replaces_it_too(desk):
    second = desk.work(B, replaces=[desk.work(A)])
    third = desk.work(C, "failed", blames=[second], replaces=[second])
    assert desk.live == {C}
    desk.work(None, "failed", blames=[third])
    assert desk.live == {A}


@pytest.mark.parametrize(("keep_both", "live"), [(False, {A}), (True, {A, C})])
def test_confirming_a_replaced_lesson_replaces_what_replaced_it(desk, keep_both, live):
    desk.review(chain(desk)[0], "confirm", keep_both=keep_both)
    assert desk.live == live
