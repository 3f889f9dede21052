"""Finding what matters in the review queue, and deciding on pairs and on several lessons."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import shop
from tests.support.console import (
    decide,
    reading,
    recalled,
    remember,
    remember_errands,
    review,
    rows,
    sign_in,
    wait_out,
)


def texts(page):
    return rows(page).locator(".lesson")


def queued(stack, tenant):
    return {one["text"]: one for one in stack.get("/api/review-queue", tenant)["lessons"]}


def test_each_row_says_why_it_is_there_and_a_lesson_shows_its_grounds(page):
    sign_in(page, "queue")
    reading(page, shop.LABEL)
    expect(rows(page).first).to_contain_text("0 of its 8 runs worked, against 9 of 9 others")
    expect(rows(page).nth(1)).to_contain_text("1 contradiction to answer")
    detail = page.locator(".detail")
    expect(detail).to_contain_text(re.compile("Observed.*by gpt-5.4-mini.*owner.*version 2.4"))
    expect(detail).to_contain_text(re.compile("Given to 8 runs.*Followed by 8 runs"))
    expect(detail.locator(".causes li")).to_have_text([re.compile(f"{shop.NO_ORDER}.*8 runs")])

    rows(page).filter(has_text="Rests only on an outsider's word").click()
    reading(page, shop.CLAIM)
    expect(detail.locator(".warning")).to_contain_text("held out of recall. Only an outsider")


def test_the_queue_is_searched_filtered_and_sorted_and_back_keeps_that(page):
    sign_in(page, "queue")
    page.get_by_label("Agent").select_option("returns_agent")
    expect(rows(page)).to_have_count(5)
    page.get_by_label("Reason").select_option("Held")
    expect(texts(page)).to_have_text([shop.NEW_WINDOW, shop.CLAIM])
    page.get_by_label("Sort").select_option("Oldest")
    expect(texts(page)).to_have_text([shop.CLAIM, shop.NEW_WINDOW])
    page.get_by_label("Basis").select_option("Claimed")
    expect(texts(page)).to_have_text([shop.CLAIM])

    page.get_by_label("Search lessons").fill("parc")
    page.get_by_role("link", name="Clear the filters").click()
    expect(rows(page)).to_have_count(3)
    page.get_by_label("Kind").fill("Return label")
    page.keyboard.press("Enter")
    expect(texts(page)).to_have_text([shop.WEIGH, shop.LABEL])
    rows(page).last.click()
    reading(page, shop.LABEL)
    page.get_by_role("link", name="its event").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.go_back()
    reading(page, shop.LABEL)
    expect(rows(page)).to_have_count(2)
    expect(page.get_by_label("Search lessons")).to_have_value("parc")


@pytest.mark.parametrize(
    ("opened", "choice", "given"),
    [
        (shop.OLD_WINDOW, "Keep the old", {shop.OLD_WINDOW}),
        (shop.NEW_WINDOW, "Take the new", {shop.NEW_WINDOW}),
        (shop.OLD_WINDOW, "Both hold", {shop.OLD_WINDOW, shop.NEW_WINDOW}),
    ],
    ids=["old", "new", "both"],
)
def test_a_conflict_is_decided_as_a_pair(page, stack, tenant, opened, choice, given):
    shop.teach_a_conflict(stack, tenant, "clerk")
    sign_in(page, "queue", tenant)
    rows(page).filter(has_text=opened).click()
    reading(page, opened)
    expect(page.locator(".side .lesson")).to_have_text([shop.OLD_WINDOW, shop.NEW_WINDOW])
    expect(page.get_by_role("button", name="Confirm")).to_have_count(0)
    decide(page, choice)
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert recalled(stack, tenant, "return window") == given


def test_a_replaced_lesson_is_taken_back_in_place_of_its_successor(page, stack, tenant):
    old = remember(stack, tenant, "returns", "Refund opened boxes.")
    remember(stack, tenant, "returns", "Never refund opened boxes.")
    sign_in(page, "lessons", tenant, agent="clerk", lesson=old["id"])
    page.get_by_role("button", name="Keep the old").click()
    wait_out(page)
    assert recalled(stack, tenant, "returns") == {old["text"]}


def test_several_are_decided_at_once_but_no_side_of_a_conflict_unseen(page, stack, tenant):
    shop.teach_a_conflict(stack, tenant, "clerk")
    remember_errands(stack, tenant, range(4))
    sign_in(page, "queue", tenant)
    rows(page).filter(has_text="Mind shelf 0.").click()
    page.keyboard.press("x")
    page.locator(".list li", has_text="Mind shelf 2.").get_by_role("checkbox").check()
    decide(page, "Retire selected")
    expect(rows(page)).to_have_count(4)

    page.get_by_label("Select this page").check()
    page.get_by_role("button", name="Confirm selected").click()
    expect(page.get_by_role("dialog")).to_contain_text("Confirm 1 held or failing lesson too?")
    decide(page, "Confirm all")
    expect(page.get_by_role("alert")).to_contain_text(["it conflicts with another"] * 2)
    expect(texts(page)).to_have_text([shop.OLD_WINDOW, shop.NEW_WINDOW])
    lessons = stack.get("/api/agents/clerk/lessons", tenant, query="shelf")["lessons"]
    reviews = [one["review"] for one in sorted(lessons, key=lambda one: one["text"])]
    assert reviews == ["retired", "confirmed", "retired", "confirmed"]


def test_going_on_reaches_the_next_unread_lesson_while_rows_come_and_go(page, stack, tenant):
    remember_errands(stack, tenant, range(10, 70))
    lessons = queued(stack, tenant)

    def a_colleague_decides(numbers):
        for n in numbers:
            review(stack, tenant, lessons[f"Mind shelf {n}."], "confirm")

    def go_on(key, start, end):
        rows(page).filter(has_text=f"Mind shelf {start}.").click()
        reading(page, f"Mind shelf {start}.")
        page.keyboard.press(key)
        reading(page, f"Mind shelf {end}.")

    sign_in(page, "queue", tenant)
    a_colleague_decides([10, 11, 12, 13])
    go_on("j", 34, 35)
    remember_errands(stack, tenant, range(4))
    go_on("c", 37, 38)
    wait_out(page)
    a_colleague_decides([14, 15, 16, 39])
    go_on("c", 38, 40)
