from seasoned.ingest.shown_lessons import MAX_SHOWN, KindLessons, for_work
from tests.unit.domain.desk import Desk, masked


def test_of_more_given_lessons_than_fit_the_judge_is_shown_those_most_like_the_run():
    desk, kind = Desk(), KindLessons()
    early = [desk.work(f"Stock shelf {letter * 3} first.") for letter in "abcdefghijklmno"]
    needed, newest = desk.work("Wrap mirrors twice."), desk.work("Count the crates.")
    kind.update(desk.listed)
    citation = for_work(masked(input="A mirror arrived broken."), None, kind, [*early, needed])
    shown = [one.ref.id for one in citation.lessons]
    assert shown == [one.id for one in (newest, needed, *early[: MAX_SHOWN - 2])]
    assert len(citation.given) == len(early) + 1
