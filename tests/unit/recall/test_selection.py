"""Which lessons a recall gives, and in what order."""

from seasoned.domain.recall import RecallQuery, RecallRequest
from seasoned.recall.selection import select
from seasoned.recall.shortening import masked_queries
from tests.unit.recall.test_prompt import lesson

PLAYBOOK = [
    lesson("Be polite.", always=True),
    lesson("Pay in euros.", tools=("pay",), second=1),
    lesson("Pay once.", tools=("pay",), second=2),
    lesson("Ship flat.", tools=("ship",)),
    lesson("Ask for a photo."),
    lesson("Request a picture!"),
    lesson("Keep the receipt.", settled="confirmed"),
]


def selected(*matches, playbook=PLAYBOOK, **asked):
    live = {one.id: one for one in playbook}
    return [one.text for one in select(RecallQuery(**asked), live, matches)]


def test_an_always_lesson_comes_first_and_does_not_count():
    assert selected() == ["Be polite."]
    matches = "Keep the receipt.", "Be polite.", "Ship flat."
    assert selected(*matches, max_lessons=1) == ["Be polite.", "Keep the receipt."]
    assert selected(min_review="confirmed") == selected(exclude=["Be polite."]) == []


def test_tools_take_turns_and_no_other_lesson_comes_with_them():
    assert selected(tools=["Pay", "ship"])[1:] == ["Pay once.", "Ship flat.", "Pay in euros."]


def test_lessons_about_the_tools_come_before_closer_ones_and_in_the_order_of_their_match():
    found = selected("Keep the receipt.", "Pay in euros.", tools=["pay"])
    assert found[1:] == ["Pay in euros.", "Pay once.", "Keep the receipt."]


def test_a_tool_with_many_lessons_leaves_room_for_the_best_match():
    playbook = [*PLAYBOOK[4:], *(lesson(f"Use code {n}.", tools=("pay",)) for n in range(30))]
    found = selected("Keep the receipt.", playbook=playbook, tools=["pay"])
    assert (len(found), found[-1]) == (8, "Keep the receipt.")


def test_an_excluded_lesson_does_not_come_back_in_other_words():
    assert selected("Request a picture!", exclude=["Ask for a photo.", "gone"]) == ["Be polite."]


def test_a_conversations_latest_turn_survives_being_sent():
    chat = [{"role": "user", "content": text} for text in ("Hello", "My vase broke")]
    sent = RecallQuery.model_validate({"Query": chat}).model_dump(mode="json")
    received = RecallRequest.model_validate(sent | {"id": "1", "agent": "clerk"})
    assert received.texts == ["Hello\nMy vase broke", "My vase broke"]


def test_no_part_of_a_value_that_the_cut_splits_is_left_in_a_long_query():
    def mask(text):
        return text.replace("4111 1111 1111 1111", "[card]")

    for padding in range(1400, 2000, 7):
        (masked,) = masked_queries(["x" * padding + " 4111 1111 1111 1111 " + "y" * 6000], mask)
        assert "4" not in masked
        assert 1400 < len(masked) <= 1500
