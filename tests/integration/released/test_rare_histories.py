"""Old histories that the dumps lack, built entry by entry."""

from datetime import UTC, datetime, timedelta

from seasoned.domain.rebuilding import derive, mend
from seasoned.domain.record import EventOrder
from seasoned.domain.withdrawal import Replay
from seasoned.domain.words import digest
from seasoned.store.upgrade.old_record import Filing, Pointer, Ruling, derived_id, old_wording
from seasoned.store.upgrade.translation import translate
from seasoned.store.upgrade.waiting import OldBlame, OldItem, plan_items

A, B = "Refund opened boxes.", "Ask for a photo first."
EPISODE, ONE, OTHER = map(derived_id, ("episode", "one", "other"))


def at(minute):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=minute)


def filed(minute, text, id=ONE, **fields):
    key = digest(str(minute))
    defaults = {"type": "run-result", "source": "work", "kind": "refund", "outcome": "worked"}
    defaults |= {"episode": EPISODE, "event": key, "piece": key, "model": "judge"}
    defaults |= {"meaning": text and old_wording(text), "stamp": EventOrder(at(minute))}
    return Filing(at=at(minute), lesson=text, lesson_id=id, **defaults | fields)


def ruled(minute, what, text, id=ONE, role="person", **fields):
    return Ruling(what=what, at=at(minute), lesson=text, lesson_id=id, role=role, **fields)


def opened(*entries, **options):
    return mend(derive(translate(entries, {ONE: A, OTHER: B}, **options)), at(99)).lessons


def test_lessons_with_the_same_words_stay_apart():
    lessons = opened(filed(1, A), filed(2, A), filed(3, A, OTHER))
    assert [(one.seen, one.review, one.live) for one in lessons.values()] == [
        (2, "unconfirmed", True),
        (1, "unconfirmed", True),
    ]


def test_words_that_differ_in_case_still_agree():
    (lesson,) = opened(*(filed(n, text, None) for n, text in enumerate([A, A.upper(), A]))).values()
    assert (lesson.text, lesson.review) == (A, "repeated")


def test_a_retirement_keeps_its_words_though_a_replay_withdrew_their_verdict():
    first = filed(1, A)
    withdrawn = ruled(3, "superseded", None, role="replay", episode=EPISODE, event=first.event)
    lesson = opened(first, ruled(2, "retired", A, role="regrade"), withdrawn)[ONE]
    assert (lesson.text, lesson.review, lesson.seen) == (A, "retired", 0)


def test_words_that_only_a_forgotten_person_gave_go():
    theirs, agrees = filed(1, A), filed(2, None, meaning=old_wording(A))
    assert opened(theirs, agrees)[ONE].text == A
    assert opened(theirs, agrees, forgotten={theirs.event})[ONE].text is None


def planned(filings, record=(), blame=None):
    items = [
        OldItem(fate={"key": one.event}, agent="clerk", source=one.source, filing=one, blame=blame)
        for one in filings
    ]
    return [one["learning"] for one in plan_items(items, record, undo_blame=True)]


def test_a_plan_is_filed_by_time_but_a_late_decision_after_the_one_it_names():
    reply = {"type": "human-reply", "source": "decision"}
    late = filed(1, B, same_as=Pointer("refund", "decision", old_wording(A)), **reply)
    filings = [late, filed(4, B), filed(3, A, **reply), filed(2, B)]
    assert [one.work.order.time.minute for one in planned(filings)] == [2, 3, 1, 4]


def test_a_plan_that_undoes_blame_upholds_the_blame_that_it_repeats():
    run = filed(2, None, "", outcome="failed")
    blamed = ruled(2, "retired", A, role="judge", event=run.event)
    record = translate([filed(1, A), blamed, run], {ONE: A})
    again = OldBlame((Pointer("refund", "work", old_wording(A), epoch=1, lesson=ONE),))
    for blame, review in (again, "retired"), (None, "unconfirmed"):
        replay = Replay(record, undo_blame=True)
        replay.withdraw([run.event], at(9))
        replay.file(*planned([run], record, blame))
        assert replay.experience.lessons[ONE].review == review
