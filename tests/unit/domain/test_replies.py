"""What a person's reply teaches the person, and the agent that asked."""

import pytest

from tests.unit.domain.desk import read, reply

YES = "Approved refunds under 100."
NO = "Refused refunds over 500."
WHY = "Anything over 500 needs a manager."


def test_a_reply_that_decides_files_the_decision_and_its_reason(desk):
    held = desk.decide(NO, meaning="hold", reason=WHY)
    assert (held.source, held.outcome, held.text) == ("decision", "corrected", f"{NO} — {WHY}")
    approved = desk.decide(YES)
    assert (approved.outcome, approved.text, approved.basis) == ("worked", YES, "staff")


def test_a_reason_that_the_decision_states_already_is_not_repeated(desk):
    assert desk.decide(f"Refused: {WHY}", meaning="hold", reason=WHY).text == f"Refused: {WHY}"


def test_a_reply_that_only_gives_information_files_nothing():
    taught = read(reply(), "Gave the address.", "information", reason=WHY)
    assert (taught.own, taught.refusal, taught.skip) == (None, None, "information")


def test_a_hold_teaches_the_asker_its_reason_and_nothing_else_beside_its_own_work(desk):
    own = desk.work(WHY)
    refusal = read(reply(), NO, "hold", WHY).refusal
    assert NO not in repr(refusal)
    lesson = desk.file(refusal)
    assert lesson.episode != own.episode
    assert (lesson.source, lesson.outcome, lesson.text) == ("refusal", "corrected", WHY)


@pytest.mark.parametrize(("meaning", "reason"), [("hold", None), ("go_ahead", WHY)])
def test_only_a_hold_with_a_reason_teaches_the_asker(meaning, reason):
    assert read(reply(), NO, meaning, reason).refusal is None


def test_different_reasons_stay_apart_and_the_same_one_merges(desk):
    for reason in (WHY, "Gift cards are never refunded.", WHY):
        desk.file(read(reply(), NO, "hold", reason).refusal)
    assert [one.seen for one in desk.episodes] == [2, 1]


@pytest.mark.parametrize(
    ("own", "judges", "kind"),
    [("refund", "Other", "refund"), (None, "Travel Booking", "travel_booking")],
)
def test_a_replys_kind_is_the_events_else_the_judges(own, judges, kind):
    assert read(reply(own), YES, kind=judges).own.work.kind == kind


def test_a_reply_that_gets_no_kind_files_nothing():
    assert read(reply(None), YES).skip == "no_kind"


def test_decisions_about_different_circumstances_both_survive(desk):
    desk.decide(YES)
    desk.decide(NO, meaning="hold")
    assert [one.lesson for one in desk.episodes] == [YES, NO]


def test_a_decision_about_the_same_circumstances_merges_and_the_newest_words_win(desk):
    decision = desk.decide(YES)
    desk.decide(YES.lower())
    desk.decide("Small refunds are fine.", same_as=decision)
    shown = desk.episode
    assert (shown.seen, shown.review, shown.lesson) == (3, "repeated", "Small refunds are fine.")


@pytest.mark.parametrize(("time", "review"), [(None, "unconfirmed"), (0, "repeated")])
def test_of_opposite_decisions_the_newest_wins_and_earns_its_own_standing(desk, time, review):
    decision = [desk.decide(YES) for _ in range(3)][-1]
    desk.decide("Refused refunds under 100.", meaning="hold", same_as=decision, time=time)
    assert (desk.episode.seen, desk.listed, decision.review) == (4, [decision], review)
    assert (decision.text == YES) == (time == 0)


def test_a_decision_can_change_back(desk):
    decision = desk.decide(YES)
    desk.decide("Refused refunds under 100.", meaning="hold", same_as=decision)
    desk.decide(YES, same_as=decision)
    assert (desk.listed, decision.text, decision.outcome) == ([decision], YES, "worked")


@pytest.mark.parametrize(("action", "held"), [("confirm", "challenger"), ("retire", None)])
def test_a_reviewed_decision_keeps_its_words_and_its_opposite_is_another(desk, action, held):
    reviewed = desk.review(desk.decide(YES), action)
    assert desk.decide("Small refunds are fine.", same_as=reviewed) is reviewed
    opposite = desk.decide("Refused refunds under 100.", meaning="hold", same_as=reviewed)
    assert (reviewed.text, opposite.held) == (YES, held)
    assert [one.seen for one in desk.episodes] == [2, 1]
