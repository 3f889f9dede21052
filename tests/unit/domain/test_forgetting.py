"""What goes when a person is forgotten, and what stays."""

from tests.unit.domain.desk import A, B, C, judged, masked, read, reply

REWORDED = "An opened box can be refunded."


def test_a_lesson_takes_the_earliest_known_words_and_goes_with_its_last_teacher(desk):
    lesson = desk.work(A, subject="ann")
    desk.work(REWORDED, same_as=lesson, subject="bob")
    desk.work("Open is fine.", same_as=lesson, subject="bob")
    desk.forget("ann")
    assert (lesson.text, lesson.seen, lesson.review) == (REWORDED, 3, "repeated")
    desk.forget("bob")
    assert (desk.listed, desk.episode.seen) == ([], 3)


def test_a_lesson_never_takes_the_words_of_a_claim(desk):
    desk.work(B, same_as=desk.work(A, subject="ann"), basis="claimed")
    desk.forget("ann")
    assert desk.listed == []


def test_what_a_forgotten_persons_lesson_had_replaced_comes_back(desk):
    desk.work(B, replaces=[desk.work(A)], subject="ann")
    desk.forget("ann")
    assert desk.live == {A}


def test_the_rest_of_their_ticket_and_the_feedback_lose_their_text_and_no_other(desk):
    desk.work(C, input="other", steps=["look"], time=1)
    desk.take(judged(run := masked(ticket="T", subject="ann", input="secret", steps=["secret"])))
    desk.work("Secret.", "failed", ticket="T", kind="shipping", input="secret", cause="secret")
    desk.remember("A secret.", ticket="T")
    desk.take(read(reply(question="secret", ticket="T"), "Secret yes."))
    desk.feedback(run, "Secret advice.", cause="secret")
    desk.forget("ann")
    held = desk.record, desk.experience.kinds, desk.experience.lessons
    assert "secret" not in repr(held).lower()
    assert (desk.live, desk.episodes[0].steps, desk.episodes[0].seen) == ({C}, ["look"], 3)


def test_a_confirmed_lesson_goes_with_the_note_that_may_quote_it(desk):
    desk.review(desk.work("A secret.", subject="ann"), "confirm", note="That secret holds.")
    desk.forget("ann")
    assert "secret" not in repr(desk.record)
