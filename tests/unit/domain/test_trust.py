"""What a lesson rests on, when it is held, and what it takes to replace another."""

import pytest

from seasoned.domain.errors import Unreadable
from tests.unit.domain.desk import A, B, C, judged, masked, taught


@pytest.fixture
def run(desk):
    desk.take(judged(of := masked()))
    return of


def test_a_claim_is_held_however_often_it_is_made_and_replaces_nothing(desk):
    rule = desk.work(A)
    claim = desk.repeated(B, basis="claimed", replaces=[rule])
    assert (claim.held, claim.review, claim.seen) == ("claimed", "unconfirmed", 3)
    assert (desk.live, desk.episode.lesson) == ({A}, A)


def test_a_stronger_basis_ends_a_claims_hold_and_an_agents_word_does_not(desk):
    claim = desk.work(A, basis="claimed")
    assert desk.remember(A).held == "claimed"
    assert (desk.work(A), claim.live, claim.basis) == (claim, True, "observed")


def test_a_claim_leaves_a_live_lesson_live_and_a_replaced_one_replaced(desk):
    replaced = desk.remember(A)
    live = desk.remember(B)
    for text in (A, B):
        desk.work(text, basis="claimed", input="A stranger's words.")
    desk.remember(A, proposed=True)
    assert (replaced.live, live.live, live.agreements, live.cases) == (False, True, 1, [])


def test_confirming_a_claim_replaces_what_it_was_said_to_replace(desk):
    desk.review(desk.work(B, basis="claimed", replaces=[desk.work(A)]), "confirm")
    assert desk.live == {B}


def test_a_comment_retires_nothing_and_is_put_to_a_reviewer(desk):
    rule = desk.work(A)
    desk.take(judged(run := masked(recalled=[rule.id])))
    desk.feedback(run, B, basis="claimed", blames=[rule], replaces=[rule])
    assert (desk.live, rule.review, rule.contradicted) == ({A}, "unconfirmed", True)


def test_with_no_judge_a_correction_is_a_lesson_and_a_comment_is_none(desk, run):
    desk.repeated(A)
    assert desk.feedback(run, judge=False, comment=B) is None
    assert desk.live == {A}
    corrected = desk.feedback(run, judge=False, correction=B)
    assert (corrected.basis, corrected.live) == ("staff", True)


@pytest.mark.parametrize(("judges", "basis"), [("observed", "staff"), ("claimed", "claimed")])
def test_a_correction_is_the_teams_word_unless_the_judge_calls_it_claimed(desk, run, judges, basis):
    assert desk.feedback(run, C, correction="Ask first.", basis=judges).basis == basis


def test_one_verdict_only_challenges_a_repeated_lesson_and_a_second_replaces_it(desk):
    rule = desk.repeated(A)
    challenger = desk.work(B, replaces=[rule], ticket="T")
    desk.work(B, replaces=[rule], ticket="T", type="ticket-closed")
    assert (challenger.held, desk.live) == ("challenger", {A})
    desk.work(B)
    assert (challenger.held, rule.replaced_by, desk.live) == (None, challenger.id, {B})


def test_two_pieces_of_work_replace_a_repeated_lesson_in_whatever_words(desk):
    rule = desk.repeated(A)
    desk.work(B, replaces=[rule])
    desk.work(C, replaces=[rule])
    assert desk.live == {C}


def test_a_challenger_that_a_person_retired_is_no_first_voice(desk):
    rule = desk.repeated(A)
    desk.review(desk.work(B, replaces=[rule]), "retire")
    assert (desk.work(C, replaces=[rule]).held, desk.live) == ("challenger", {A})


def test_blame_of_the_older_lesson_ends_a_challengers_wait(desk):
    rule = desk.repeated(A)
    desk.work(B, replaces=[rule])
    desk.work(None, "failed", blames=[rule])
    assert desk.live == {B}


@pytest.mark.parametrize("by", ["blame", "correction", "business reason", "program"])
def test_one_piece_of_work_is_enough_if_its_word_is_strong(desk, by):
    desk.take(judged(run := masked()))
    rule = desk.repeated(A)
    match by:
        case "blame":
            desk.work(B, "failed", blames=[rule], replaces=[rule])
        case "correction":
            desk.feedback(run, B, correction=B, replaces=[rule])
        case "business reason":
            desk.take(taught(masked(failure={"kind": "business", "reason": B})))
        case "program":
            desk.remember(B)
    assert desk.live == {B}


def test_a_model_that_remembers_three_times_in_one_run_replaces_no_repeated_lesson(desk):
    rule = desk.repeated(A)
    planted = [desk.remember(C, rule, proposed=True, ticket="T") for _ in range(3)][-1]
    assert (planted.held, planted.review, desk.live) == ("challenger", "unconfirmed", {A})


@pytest.fixture
def conflict(desk):
    rule = desk.confirmed(A)
    return rule, desk.repeated(B, replaces=[rule])


def test_only_a_person_replaces_a_confirmed_lesson(desk, conflict):
    rule, challenger = conflict
    desk.remember(B, rule)
    assert (challenger.held, rule.contradicted, desk.live) == ("challenger", True, {A})
    desk.review(challenger, "confirm")
    assert desk.live == {B}


def test_a_verdict_that_blames_and_replaces_a_confirmed_lesson_contradicts_it_once(desk):
    rule = desk.confirmed(A)
    desk.work(B, "failed", blames=[rule], replaces=[rule])
    assert rule.contradictions == 1


def test_keeping_both_settles_the_contradiction_for_good(desk, conflict):
    rule, challenger = conflict
    desk.review(challenger, "confirm", keep_both=True)
    desk.work(B, replaces=[rule])
    assert (desk.live, rule.contradicted) == ({A, B}, False)


@pytest.mark.parametrize(("retired", "live"), [(0, {B}), (1, {A})])
def test_retiring_one_side_of_a_conflict_leaves_the_other_live(desk, conflict, retired, live):
    desk.review(conflict[retired], "retire")
    assert (desk.live, conflict[0].contradicted) == (live, False)


def test_advice_that_blame_retired_returns_once_it_is_repeated(desk):
    desk.work(None, "failed", blames=[retired := desk.work(A)])
    returning = desk.work("An opened box can be refunded.", same_as=retired)
    assert (desk.work(A), returning.held, desk.live) == (returning, "returning", set())
    desk.work("Open is fine.", same_as=retired)
    assert (returning.live, returning.review, retired.review) == (True, "repeated", "retired")


def test_a_person_teaches_a_confirmed_lesson_that_counts_no_work(desk):
    old = desk.confirmed(A)
    new = desk.teach(B, replaces=[old.id], tools=["refund"], always=True)
    assert (new.review, new.basis, new.tools, new.always) == (
        "confirmed",
        "staff",
        ("refund",),
        True,
    )
    assert (desk.live, desk.episode.seen, desk.episode.lesson) == ({B}, 1, B)
    desk.teach(C, "general")
    assert len(desk.episodes) == 1


def test_only_a_person_teaches_retired_advice_anew_and_work_then_counts_on_that(desk):
    retired = desk.review(desk.work(A), "retire")
    anew = desk.teach(A)
    assert (desk.work(A), anew.live, retired.review) == (anew, True, "retired")


def test_teaching_words_that_are_there_confirms_that_lesson(desk):
    held = desk.work(A, basis="claimed")
    assert (desk.teach(A), held.live) == (held, True)


def test_teaching_refuses_an_id_that_names_no_lesson(desk):
    desk.work(A)
    with pytest.raises(Unreadable, match="no such lesson"):
        desk.teach(B, replaces=[desk.episode.id])
