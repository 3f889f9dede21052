"""What a regrade verdict may do, however odd it is."""

from itertools import product

import pytest

from seasoned.domain.errors import Conflict
from tests.unit.domain.desk import A, B, Desk, judged, masked


def three(desk):
    return [desk.work(f"Lesson {name}.", kind=name) for name in "abc"]


def test_a_merge_adds_up_the_counts_and_the_survivor_serves_both_kinds(desk):
    survivor, other = desk.repeated(A), desk.work("Refund them.", "failed", kind="returns")
    assert desk.regrade([survivor, other], (2, "merge", 1)) == ["keep", "merge"]
    assert (other.merged_into, other.live) == (survivor.id, False)
    assert (survivor.text, survivor.seen, survivor.kinds) == (A, 4, ["refund", "returns"])
    assert desk.work("Refund them.", kind="returns") is survivor
    assert [(one.seen, one.lesson) for one in desk.episodes] == [(3, A), (2, A)]


def test_a_piece_of_work_that_both_lessons_count_is_counted_once_after_their_merge(desk):
    survivor, other = desk.work(A, ticket="T"), desk.work("Refund them.", ticket="T")
    desk.take(judged(run := masked(recalled=[survivor.id, other.id])))
    desk.regrade([survivor, other], (2, "merge", 1))
    assert (survivor.given, survivor.seen, survivor.agreements) == ({"worked": 1}, 1, 1)
    desk.feedback(run)
    assert survivor.given == {"failed": 1}


def test_a_merged_lesson_cannot_be_reviewed(desk):
    lessons = three(desk)
    desk.regrade(lessons, (2, "merge", 1))
    with pytest.raises(Conflict, match=lessons[0].id):
        desk.review(lessons[1], "confirm")


def test_only_a_repeated_lesson_replaces_a_repeated_one(desk):
    older, newer = desk.repeated(A), desk.work(B)
    assert desk.regrade([older, newer], (1, "replace", 2)) == ["keep", "keep"]
    desk.repeated(B)
    desk.regrade([older, newer], (1, "replace", 2))
    assert desk.live == {B}


def test_a_chain_of_merges_ends_in_its_last_lesson(desk):
    a, b, c = three(desk)
    desk.regrade([a, b, c], (1, "merge", 2), (2, "merge", 3))
    assert (a.merged_into, b.merged_into, c.seen) == (c.id, c.id, 3)


def test_in_a_cycle_of_merges_the_first_lesson_stays(desk):
    a, b, c = three(desk)
    desk.regrade([a, b, c], (1, "merge", 2), (2, "merge", 3), (3, "merge", 1))
    assert (desk.listed, a.seen) == ([a], 3)


@pytest.mark.parametrize(
    "answers",
    [
        [],
        [(1, "merge")],
        [(1, "merge", 1)],
        [(1, "merge", 0)],
        [(1, "merge", -1)],
        [(1, "merge", 4)],
        [(0, "retire"), (-1, "retire"), (4, "merge", 1)],
        [(1, "retire"), (1, "keep"), (1, "retire")],
    ],
)
def test_a_lesson_with_no_valid_answer_is_kept(desk, answers):
    assert desk.regrade(three(desk), *answers) == ["keep"] * 3
    assert desk.experience.live_lessons == 3


def test_no_verdict_loses_a_count_or_retires_a_lesson_that_it_did_not_name():
    choices = [("keep",), ("retire",), *(("merge", into) for into in range(5))]
    for verdict in product(choices, repeat=3):
        desk = Desk()
        lessons = three(desk)
        desk.regrade(lessons, *((number, *one) for number, one in enumerate(verdict, 1)))
        assert sum(one.seen for one in desk.listed) == 3
        for lesson, answer in zip(lessons, verdict, strict=True):
            assert desk.experience.lesson(lesson.id).live == (answer != ("retire",)), verdict


def test_lessons_of_different_sources_are_never_merged(desk):
    assert desk.regrade([desk.work(A), desk.decide(A)], (2, "merge", 1)) == ["keep", "keep"]


@pytest.mark.parametrize("changed", [0, 1])
@pytest.mark.parametrize("change", ["replace", "confirm", "retire"])
def test_no_merge_happens_if_either_lesson_changed_meanwhile(desk, changed, change):
    lessons = three(desk)
    regradings = desk.regrading(lessons, (2, "merge", 1), (3, "retire"))
    if change == "replace":
        desk.work(B, replaces=[lessons[changed]], kind=lessons[changed].kind)
    else:
        desk.review(lessons[changed], change)
    assert desk.carry_out(regradings) == ["keep", "keep", "retire"]
