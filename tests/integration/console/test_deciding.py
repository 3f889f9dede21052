"""Confirming and retiring a lesson."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import shop
from tests.support.console import (
    DELAY,
    PHONE,
    decide,
    decisions_sent,
    no_dialog,
    reading,
    remember,
    remember_errands,
    review,
    rows,
    settle,
    sign_in,
    stored,
    wait_out,
)


def stop_the_clock(page):
    page.clock.pause_at(datetime.now(UTC) + timedelta(minutes=1))


def test_a_contradiction_comes_first_with_its_evidence_and_the_whole_history(page, stack):
    sign_in(page, "queue", agent="support_agent")
    reading(page, shop.REFUND)
    expect(rows(page).first).to_contain_text("Contradicted")
    against = page.locator(".against")
    year = datetime.now().astimezone().year
    expect(against.locator("dd")).to_have_text(
        [
            re.compile(f"FailedDamaged item refund.*{year}"),
            "The customer was refunded twice.",
            shop.MARKETPLACE_CASE,
            shop.INSTEAD,
        ]
    )
    expect(page.locator(".cases")).to_contain_text("[email]")
    entries = page.locator(".timeline li")
    expect(entries.nth(1)).to_contain_text(re.compile("Confirmed by owner.*returns policy"))

    first = stack.get("/api/review-queue", shop.TENANT, agent="support_agent")["lessons"][0]
    whole = stack.get(f"/api/agents/support_agent/lessons/{first['id']}", shop.TENANT)
    assert entries.count() < whole["history_total"]
    page.get_by_role("button", name="Show earlier").click()
    expect(entries).to_have_count(whole["history_total"])
    expect(page.get_by_role("button", name="Show earlier")).to_have_count(0)

    against.get_by_role("link", name=shop.INSTEAD).click()
    reading(page, shop.INSTEAD)
    page.go_back()
    against.get_by_role("link", name="Open the event").click()
    expect(page.locator(".verdict")).to_contain_text(re.compile(f"twice.*{shop.MARKETPLACE_CASE}"))


def test_the_queue_is_emptied_by_keyboard(page, stack, tenant):
    bad = remember(stack, tenant, "returns", "Refuse every return.")
    good = remember(stack, tenant, "returns", "Ask for the receipt.")
    sent = decisions_sent(page)
    sign_in(page, "queue", tenant)
    reading(page, good["text"])
    page.keyboard.press("j")
    reading(page, bad["text"])
    page.keyboard.press("Control+c")
    page.keyboard.press("n")
    page.keyboard.type("contrary to our rules")
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_contain_text(bad["text"])
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    reading(page, good["text"])
    wait_out(page)
    expect(page.locator(".count")).to_have_text("1")
    page.keyboard.press("c")
    wait_out(page)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert sent == [
        {"action": "retire", "revision": bad["revision"], "note": "contrary to our rules"},
        {"action": "confirm", "revision": good["revision"]},
    ]
    assert stored(stack, tenant, bad)["review"] == "retired"
    assert stored(stack, tenant, good)["review"] == "confirmed"


def test_typing_goes_on_as_text_after_enter_and_no_stray_key_decides(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Ask for the receipt.")
    sent = decisions_sent(page)
    sign_in(page, "lessons", tenant, agent="clerk")
    for label in ("Note", "Search lessons"):
        field = page.get_by_label(label)
        field.click()
        page.keyboard.type("ask for\n receipt\n")
        expect(field).to_have_value("ask for receipt")
    page.wait_for_url("**query=ask*")
    reading(page, lesson["text"])
    expect(field).to_be_focused()

    stop_the_clock(page)
    for view in ("Playbook", "Review"):
        page.get_by_role("link", name=view).click()
        for stray in (
            "r\n",
            "r ",
            "r\t\n",
            "wrong order\t\n",
            "check with legal",
            "c u",
            "/cancel",
        ):
            reading(page, lesson["text"])
            page.locator("blockquote").click()
            page.keyboard.type(stray)
            page.keyboard.press("Escape")
            no_dialog(page)
            expect(page.locator(".pending")).to_have_count(0)
    wait_out(page)
    assert sent == []


def test_a_decision_waits_can_be_cancelled_and_is_sent_from_any_view(page, stack, tenant):
    remember_errands(stack, tenant, range(3))
    sent = decisions_sent(page)
    sign_in(page, "queue", tenant)
    stop_the_clock(page)
    page.get_by_label("Note").fill("Checked.")
    page.get_by_role("button", name="Confirm", exact=True).click()
    reading(page, "Mind shelf 1.")
    page.clock.fast_forward(DELAY - 100)
    page.keyboard.press("z")
    reading(page, "Mind shelf 0.")
    expect(page.get_by_label("Note")).to_have_value("Checked.")
    wait_out(page)
    assert sent == []

    page.keyboard.press("c")
    reading(page, "Mind shelf 1.")
    page.get_by_label("Note").fill("Half a")
    wait_out(page)
    expect(rows(page)).to_have_count(2)
    page.keyboard.type(" thought.")  # The list has changed beside it.
    expect(page.get_by_label("Note")).to_have_value("Half a thought.")

    page.get_by_role("button", name="Confirm", exact=True).click()
    page.get_by_role("link", name="Feed").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert [one["note"] for one in sent] == ["Checked.", "Half a thought."]
    assert stack.get("/api/review-queue", tenant)["lessons_total"] == 1


def test_a_reviewer_is_told_that_another_confirmed_it_and_keeps_the_note(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    page.get_by_label("Note").fill("Against the new policy.")
    review(stack, tenant, lesson, "confirm")
    decide(page, "Retire")
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved. Confirmed by owner")
    page.get_by_role("alert").get_by_role("link", name=lesson["text"]).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("clerk")
    expect(page.get_by_label("Note")).to_have_value("Against the new policy.")
    assert stored(stack, tenant, lesson)["review"] == "confirmed"

    page.get_by_role("button", name="Dismiss").click()
    decide(page, "Save note")
    expect(page.locator(".timeline")).to_contain_text("Against the new policy.")
    expect(page.get_by_role("button", name="Save note")).to_be_disabled()


def test_a_draft_outlasts_the_page_and_a_retirement_by_someone_else(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    page.get_by_label("Note").fill("Checked.")
    page.get_by_role("link", name="Feed").click()
    page.reload()
    page.get_by_role("link", name=lesson["text"]).click()
    expect(page.get_by_label("Note")).to_have_value("Checked.")

    review(stack, tenant, lesson, "retire")
    decide(page)
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    expect(page.locator(".decide")).to_contain_text(re.compile("for good.*not saved: Checked"))
    expect(page.get_by_role("button", name="Confirm", exact=True)).to_have_count(0)
    page.get_by_role("button", name="Sign out").click()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_note_is_shown_as_it_will_be_stored(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    note = page.get_by_label("Note")
    expect(note).to_have_accessible_description(re.compile("stored masked: dates, order numbers"))
    note.fill("Agreed on 3 March 2026, see order A-48213.")
    masked = "Agreed on [date], see order [reference]."
    expect(note).to_have_accessible_description(f"It will be stored masked, as: {masked}")
    decide(page)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert stored(stack, tenant, lesson)["history"][0]["note"] == masked


@pytest.mark.parametrize("then", ["abort", "continue_"], ids=["answer lost", "sent twice"])
def test_a_save_that_went_through_is_shown_as_saved(page, stack, tenant, then):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    page.get_by_label("Note").fill("Checked on 3 March 2026.")

    def drop(route):
        assert route.fetch().ok
        getattr(route, then)()

    page.route(f"**/lessons/{lesson['id']}", drop, times=1)
    decide(page)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [one["what"] for one in stored(stack, tenant, lesson)["history"]] == [
        "confirmed",
        "filed",
    ]


def test_a_save_that_did_not_go_through_or_may_not_have_says_which(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    reading(page, lesson["text"])
    page.route(f"**/lessons/{lesson['id']}", lambda route: route.abort(), times=1)
    decide(page)
    expect(page.get_by_role("alert")).to_contain_text("This was not saved")
    page.get_by_role("button", name="Dismiss").click()
    page.route(f"**/lessons/{lesson['id']}", lambda route: route.abort(), times=2)
    decide(page)
    expect(page.get_by_role("alert")).to_contain_text("may or may not have been saved")
    page.unroute_all()
    decide(page)
    expect(page.get_by_text("Nothing to review")).to_be_visible()


def test_the_place_in_a_list_is_kept_through_a_decision_and_back(page, stack, tenant):
    remember_errands(stack, tenant, range(20))
    sign_in(page, "lessons", tenant, agent="clerk")

    def open_row(number):
        row = rows(page).nth(number)
        row.evaluate("row => row.scrollIntoView({block: 'center'})")
        place = row.bounding_box()["y"]
        row.click()
        reading(page, f"Mind shelf {number}.")
        return row, pytest.approx(place, abs=2)

    row, place = open_row(14)
    decide(page)
    expect(row).to_contain_text("Confirmed")
    settle(page)
    assert row.bounding_box()["y"] == place

    page.set_viewport_size(PHONE)
    all_lessons = page.get_by_role("button", name="All lessons")
    all_lessons.click()
    for number, back in ((15, page.go_back), (11, all_lessons.click)):
        row, place = open_row(number)
        decide(page)
        expect(page.locator(".detail header")).to_contain_text("Confirmed")
        back()
        expect(row).to_be_in_viewport()
        settle(page)
        assert row.bounding_box()["y"] == place


def test_no_key_decides_on_a_lesson_that_is_not_on_show(page, stack, tenant):
    last, slow, first = (remember(stack, tenant, kind, f"On {kind}.") for kind in "abc")
    sent, held = decisions_sent(page), []
    sign_in(page, "queue", tenant)
    page.route(f"**/{slow['id']}?*", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/{slow['id']}?*"):
        page.keyboard.press("j")
    page.keyboard.press("c")  # The lesson is still on its way.
    page.keyboard.press("j")
    reading(page, last["text"])
    with page.expect_request_finished():
        held[0].continue_()
    reading(page, last["text"])

    page.set_viewport_size(PHONE)
    expect(page.locator(".detail")).to_be_hidden()
    page.keyboard.press("c")  # A narrow window shows only the list.
    rows(page).first.click()
    reading(page, first["text"])
    expect(page.locator(".list")).to_be_hidden()
    assert sent == []

    page.keyboard.down("c")
    reading(page, slow["text"])
    page.keyboard.down("c")  # The key is still held.
    page.get_by_role("button", name="All lessons").click()
    wait_out(page)
    expect(rows(page)).to_have_count(2)
    assert len(sent) == 1
    assert stored(stack, tenant, first)["review"] == "confirmed"


def test_single_key_shortcuts_can_be_turned_off(page):
    sign_in(page, "feed")
    for wanted, title in ((False, "Feed"), (True, "Agents")):
        page.get_by_role("button", name="Keys").click()
        page.get_by_label("Use single-key shortcuts").set_checked(wanted)
        page.get_by_role("button", name="Close").click()
        no_dialog(page)
        page.keyboard.press("2")
        assert title.lower() in page.evaluate("location.hash")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
