"""What a person's reply teaches the person, and the agent that asked."""

import pytest

from tests.unit.domain.desk import read, reply_case

YES = "Approved refunds under 100."
NO = "Refused refunds over 500."
WHY = "Anything over 500 needs a manager."


def test_a_reply_that_decides_files_the_decision_and_its_reason(desk):
    held = desk.decide(NO, meaning="hold", reason=WHY)
    assert (held.source, held.outcome, held.lesson) == ("decision", "corrected", f"{NO} — {WHY}")
    approved = desk.decide(YES)
    assert (approved.outcome, approved.lesson) == ("worked", YES)


def test_a_reason_that_the_decision_states_already_is_not_repeated(desk):
    assert desk.decide(f"Refused: {WHY}", meaning="hold", reason=WHY).lesson == f"Refused: {WHY}"


def test_a_reply_that_only_gives_information_files_nothing():
    taught = read(reply_case(), "Gave the address.", "information", reason=WHY)
    assert (taught.filing, taught.refusal, taught.skip) == (None, None, "information")


def test_a_hold_teaches_the_asker_its_reason_and_nothing_else_beside_its_own_work(desk):
    own = desk.work(WHY)
    refusal = read(reply_case(), NO, "hold", WHY).refusal
    assert NO not in repr(refusal)
    episode = desk.refused(refusal)
    assert episode is not own
    assert (episode.source, episode.outcome, episode.lesson) == ("refusal", "corrected", WHY)


@pytest.mark.parametrize(("meaning", "reason"), [("hold", None), ("go_ahead", WHY)])
def test_only_a_hold_with_a_reason_teaches_the_asker(meaning, reason):
    assert read(reply_case(), NO, meaning, reason).refusal is None


def test_different_reasons_stay_apart_and_the_same_one_merges(desk):
    for reason in (WHY, "Gift cards are never refunded.", WHY):
        desk.refused(read(reply_case(), NO, "hold", reason).refusal)
    assert [one.seen for one in desk.episodes] == [2, 1]


@pytest.mark.parametrize(
    ("own", "judges", "kind"),
    [("refund", "Other", "refund"), (None, "Travel Booking", "travel_booking")],
)
def test_a_replys_kind_is_the_events_else_the_judges(own, judges, kind):
    assert read(reply_case(own), YES, kind=judges).filing.kind == kind


def test_a_reply_that_gets_no_kind_files_nothing():
    assert read(reply_case(None), YES).skip == "no_kind"


def test_decisions_about_different_circumstances_both_survive(desk):
    desk.decide(YES)
    desk.decide(NO, meaning="hold")
    assert [one.lesson for one in desk.episodes if one.live] == [YES, NO]


def test_a_decision_about_the_same_circumstances_merges_by_its_words_or_by_the_judge(desk):
    episode = desk.decide(YES)
    desk.decide(YES.lower())
    desk.decide("Small refunds are fine.", same_as=episode)
    assert desk.episodes == [episode]
    assert (episode.seen, episode.review) == (3, "repeated")


@pytest.mark.parametrize(("time", "review"), [(None, "unconfirmed"), (0, "repeated")])
def test_of_opposite_decisions_the_newest_wins_and_earns_its_own_standing(desk, time, review):
    episode = [desk.decide(YES) for _ in range(3)][-1]
    desk.decide("Refused refunds under 100.", meaning="hold", same_as=episode, time=time)
    assert (episode.seen, episode.review) == (4, review)
    assert (episode.lesson == YES) == (time == 0)


@pytest.mark.parametrize("action", ["confirm", "retire"])
def test_a_reviewed_decision_keeps_its_words_and_its_opposite_opens_a_new_episode(desk, action):
    frozen = desk.review(desk.decide(YES), action)
    assert desk.decide("Small refunds are fine.", same_as=frozen) is frozen
    opposite = desk.decide("Refused refunds under 100.", meaning="hold", same_as=frozen)
    assert (frozen.lesson, frozen.seen, opposite.seen, opposite.live) == (YES, 2, 1, True)
