"""A replay's verdicts in place of the old ones, an undo, and two records joined into one."""

import pytest

from seasoned.domain import archiving
from tests.unit.domain.desk import A, B, C, Desk, judged, masked, read, reply


def learn(desk, *texts, **event):
    events = [masked(**event) for _ in texts]
    return [desk.take(judged(*one)) for one in zip(events, texts, strict=True)][-1], events


def teaching(events, text, outcome="worked"):
    return [(one, judged(one, text, outcome)) for one in events]


def test_new_verdicts_supersede_the_old_with_no_double_count(desk):
    _, events = learn(desk, A, A, A)
    before = desk.episode
    for _ in range(2):
        desk.replay(*teaching(events, B, "partial"))
    after = desk.episode
    assert (after.id, after.seen, after.outcomes["partial"]) == (before.id, 3, 3)
    assert (list(desk.lessons), after.review) == ([B], "repeated")
    assert after.revision > before.revision


def test_the_same_words_keep_their_lessons_id_and_its_runs(desk):
    lesson, events = learn(desk, A)
    desk.work(recalled=[lesson.id])
    desk.replay(*teaching(events, A))
    assert (desk[lesson].live, desk[lesson].given, desk[lesson].seen) == (True, {"worked": 1}, 1)


def test_a_replay_of_older_work_leaves_a_newer_lesson(desk):
    _, events = learn(desk, A, C)
    desk.replay(*teaching(events[:1], B))
    assert (desk.episode.lesson, desk.episode.seen, desk.live) == (C, 2, {B, C})


def test_a_replay_that_no_longer_replaces_a_lesson_brings_it_back(desk):
    desk.take(judged(of := masked(time=10**6), B, replaces=[desk.work(A)]))
    desk.replay(*teaching([of], C))
    assert desk.live == {A, C}


def test_a_decision_keeps_its_ids_in_new_words_and_leaves_nothing_as_information(desk):
    decision = desk.take(read(answer := reply(), A))
    episode = desk.episode.id
    desk.replay((answer, read(answer, C)))
    assert (desk.episode.id, desk[decision].text) == (episode, C)
    desk.replay((answer, read(answer, None, "information")))
    assert (desk.episodes, desk.listed) == ([], [])


@pytest.mark.parametrize("action", ["confirm", "retire"])
def test_only_the_events_that_taught_a_reviewed_lesson_stay_as_they_are(desk, action):
    lesson, events = learn(desk, C, A)
    desk.review(lesson, action)
    desk.replay(*teaching(events, B, "failed"), undo_blame=True)
    assert (set(desk.lessons), desk.episode.outcomes["failed"]) == ({A, B}, 1)


@pytest.fixture
def blamed(desk):
    """A lesson, retired by a run that taught nothing else."""
    lesson, (teacher,) = learn(desk, A)
    desk.take(judged(blamer := masked(), None, "failed", blames=[lesson]))
    return lesson, teacher, blamer


@pytest.mark.parametrize("words", [A, "Open boxes are refunded."])
def test_the_judges_retirement_survives_a_replay_in_whatever_words(desk, blamed, words):
    lesson, teacher, blamer = blamed
    desk.replay(*teaching([teacher], words), *teaching([blamer], None))
    assert (desk.listed, desk[lesson].review) == ([desk[lesson]], "retired")


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_work_stays_on_its_retired_lesson_though_the_same_advice_has_returned(desk, times):
    first, again = (masked(time=time) for time in times)
    retired = desk.take(judged(first, A))
    desk.work(None, "failed", blames=[retired])
    returned = desk.take(judged(again, A))
    desk.replay(*teaching([first, again], A))
    assert [(one.id, one.seen) for one in desk.listed] == [(retired.id, 1), (returned.id, 1)]


@pytest.mark.parametrize("undo_blame", [False, True])
def test_the_same_verdicts_again_bring_back_no_rule_that_was_replaced_twice(desk, undo_blame):
    verdicts, lessons = [], []
    for text in (A, B, C):
        last, event = lessons[-1:], masked()
        verdict = judged(event, text, "failed", replaces=last, blames=last * (text == C))
        verdicts.append((event, verdict))
        lessons.append(desk.take(verdict))
    assert desk.live == {C}
    desk.replay(*verdicts, undo_blame=undo_blame)
    assert desk.live == {C}


def test_a_replay_brings_back_no_rule_whose_successor_a_confirmed_one_replaced(desk):
    oldest = desk.take(first := judged(one := masked(), A))
    older = desk.take(second := judged(two := masked(), B, replaces=[oldest]))
    desk.review(desk.work(C, replaces=[older]), "confirm")
    desk.replay((one, first), (two, second))
    assert desk.live == {C}


def test_undoing_blame_brings_back_a_lesson_that_the_new_verdict_does_not_blame(desk, blamed):
    lesson, teacher, blamer = blamed
    desk.replay(*teaching([teacher], A), *teaching([blamer], None), undo_blame=True)
    assert (desk[lesson].live, desk.episode.seen) == (True, 2)


def test_undoing_blame_keeps_a_retirement_that_the_new_verdict_upholds(desk):
    lesson, (teacher,) = learn(desk, A)
    desk.take(blame := judged(blamer := masked(), None, "failed", blames=[lesson]))
    desk.replay(*teaching([teacher], A), (blamer, blame), undo_blame=True)
    assert desk[lesson].review == "retired"


def test_undoing_blame_leaves_a_retirement_that_a_person_has_seconded(desk, blamed):
    lesson, _, blamer = blamed
    desk.review(lesson, "retire")
    desk.replay(*teaching([blamer], None), undo_blame=True)
    assert desk[lesson].review == "retired"


def test_a_regrades_retirement_survives_even_if_blame_is_undone(desk):
    lesson, events = learn(desk, A)
    desk.regrade([lesson], (1, "retire"))
    desk.replay(*teaching(events, A), undo_blame=True)
    assert [(one.review, one.seen) for one in desk.listed] == [("retired", 1)]


def test_replaying_the_work_before_a_demotion_does_not_win_the_standing_back(desk):
    lesson, events = learn(desk, A, A, A)
    desk.work(None, "failed", blames=[lesson])
    desk.replay(*teaching(events, A))
    assert desk[lesson].review == "unconfirmed"


def test_merged_work_keeps_its_merge_and_its_standing_through_a_replay(desk):
    survivor, refunds = learn(desk, A, A)
    other, returns = learn(desk, "Refund them.", kind="returns")
    desk.regrade([survivor, other], (2, "merge", 1))
    desk.replay(*teaching(refunds, A), *teaching(returns, "Refund those."))
    assert [(one.id, one.seen, one.review) for one in desk.listed] == [(survivor.id, 3, "repeated")]


def test_merged_decisions_stay_merged_through_a_replay(desk):
    replies = reply(), reply()
    survivor, other = desk.take(read(replies[0], A)), desk.take(read(replies[1], "Refund them."))
    desk.regrade([survivor, other], (2, "merge", 1))
    desk.replay((replies[0], read(replies[0], "Yes.")), (replies[1], read(replies[1], "Fine.")))
    assert (desk.episode.id, desk.episode.seen) == (survivor.episode, 2)


def of_version(by):
    return by.version == "bad"


def test_an_undo_takes_back_lessons_blames_and_replacements_and_leaves_the_counts(desk):
    replaced, blamed = desk.repeated(A), desk.work(C)
    desk.work(B, "failed", replaces=[replaced], blames=[blamed, replaced], version="bad")
    desk.repeated(B, version="bad")
    assert desk.live == {B}
    desk.undo(of_version)
    assert (desk.live, desk[replaced].review, desk.episode.seen) == ({A, C}, "repeated", 8)


def test_an_undo_takes_back_agreements_and_leaves_what_a_person_confirmed(desk):
    lesson = desk.work(A)
    desk.work(A, version="bad")
    desk.work(follows=[lesson], version="bad")
    desk.confirmed(C, version="bad")
    desk.undo(of_version)
    assert (desk[lesson].review, desk.live) == ("unconfirmed", {A, C})


def test_undoing_the_work_that_bore_a_claim_out_holds_it_again(desk):
    claim = desk.work(A, basis="claimed")
    desk.work(A, version="bad")
    desk.undo(of_version)
    assert desk[claim].held == "claimed"


def test_an_undo_brings_back_what_a_flood_had_archived(desk, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", 2)
    desk.work(A)
    for number in range(5):
        desk.work(f"Junk {number}.", version="bad")
    desk.undo(of_version)
    assert desk.live == {A}


def test_an_undo_holds_through_a_replay(desk):
    _, events = learn(desk, A, version="bad")
    desk.undo(of_version)
    desk.replay(*teaching(events, A))
    assert (desk.live, desk.episode.seen) == (set(), 1)


def test_two_names_work_of_one_kind_is_joined_with_each_ticket_once(desk):
    other = Desk()
    desk.work(B, time=2, ticket="T")
    other.work(A, time=1)
    other.work(B, time=0, ticket="T")
    given_out = other.episode.id
    for _ in range(2):
        desk.join(other)
    assert (desk.episode.lesson, desk.episode.seen, desk.lessons[B].seen) == (B, 2, 1)
    assert desk.experience.kind(given_out).id == desk.episode.id


@pytest.mark.parametrize(("action", "review"), [("confirm", "confirmed"), ("retire", "retired")])
def test_a_review_under_one_name_covers_the_same_words_under_the_other(desk, action, review):
    other = Desk()
    other.review(other.work(A), action)
    desk.work(A)
    desk.join(other)
    assert [(one.review, one.seen) for one in desk.listed] == [(review, 2)]


def test_joined_names_keep_within_the_cap(desk, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", 4)
    other = Desk()
    for number in range(3):
        desk.work(A, kind=f"old_{number}")
        other.work(A, kind=f"new_{number}")
    desk.join(other)
    assert {one.kind for one in desk.episodes if one.archived} == {"old_0", "new_0"}


@pytest.mark.parametrize(("here", "review"), [("confirm", "confirmed"), ("retire", "retired")])
@pytest.mark.parametrize("there", ["confirm", "demote", "merge", "regrade", "replace"])
def test_what_happened_to_a_copy_elsewhere_never_undoes_a_review_here(desk, here, review, there):
    theirs, lesson = Desk(), desk.repeated(A)
    theirs.join(desk)
    desk.review(lesson, here)
    copy = theirs[lesson]
    match there:
        case "confirm":
            theirs.review(copy, "confirm")
        case "demote":
            theirs.work(None, "failed", blames=[copy])
        case "merge":
            theirs.regrade([copy, theirs.work(C, kind="returns")], (1, "merge", 2))
        case "regrade":
            theirs.regrade([copy], (1, "retire"))
        case "replace":
            theirs.remember(B)
    desk.join(theirs)
    assert (desk[lesson].review, desk[lesson].live) == (review, here == "confirm")
