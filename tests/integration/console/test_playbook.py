"""An agent's lessons, and what it would recall."""

import re
from itertools import product

from playwright.sync_api import expect

from tests.support import shop
from tests.support.console import (
    address,
    decide,
    reading,
    recalled,
    remember,
    remember_errands,
    review,
    rows,
    sign_in,
    work,
)


def test_the_playbook_shows_each_kinds_lessons_their_use_and_what_replaced_what(page, stack):
    playbook = stack.get("/api/agents/support_agent/playbook", shop.TENANT)
    sign_in(page, "lessons", agent="support_agent")
    headings = page.locator(".kind-heading")
    expect(headings.locator("h2")).to_have_text(
        [k["kind"].replace("_", " ").capitalize() for k in playbook["kinds"]]
    )
    expect(rows(page).locator(".lesson")).to_have_text([one["text"] for one in playbook["lessons"]])

    page.get_by_label("Kind", exact=True).select_option("Damaged item refund")
    expect(headings).to_have_text([re.compile(r"4 live lessonsworked \d+ of 37 times")])
    expect(rows(page)).to_have_count(5)
    refund = rows(page).filter(has_text=shop.REFUND)
    expect(refund).to_contain_text(re.compile("taught 34×given 34×.*Contradicted"))
    refund.click()
    (given,) = (one["given"] for one in playbook["lessons"] if one["text"] == shop.REFUND)
    legend = [f"{outcome.capitalize()} {runs}" for outcome, runs in given.items()]
    assert sorted(
        page.locator("section", has_text="Given to").locator(".legend").inner_text().split("\n")
    ) == sorted(legend)

    old = rows(page).filter(has_text=shop.SLOW_REFUND)
    expect(old).to_contain_text(f"Replaced by: {shop.FAST_REFUND}")
    old.click()
    reading(page, shop.SLOW_REFUND)
    expect(page.get_by_role("button", name="Confirm", exact=True)).to_have_count(0)
    for other in (shop.FAST_REFUND, shop.SLOW_REFUND):
        page.get_by_role("link", name=other).click()
        reading(page, other)


def test_a_long_history_does_not_hide_a_contradiction_and_each_standing_has_a_filter(
    page, stack, tenant
):
    lesson = remember(stack, tenant, "returns", "Refund opened boxes.")
    review(stack, tenant, lesson, "confirm")
    rival = remember(stack, tenant, "returns", "Never refund opened boxes.")
    memory = {"type": "remember", "tenant": tenant, "agent": "clerk", "outcome": "worked"}
    again = memory | {"kind": "returns", "lesson": lesson["text"]}
    # A kind holds 200 live lessons, so the oldest of these is archived.
    aisles = [
        memory | {"id": f"a{n}", "kind": "stock", "lesson": f"Look in aisle {''.join(name)}."}
        for n, name in enumerate(product("bdfgk", "aeiou", "lmnprstv"))
    ]
    oldest = remember(stack, tenant, "stock", "Count twice.")
    stack.publish(*(again | {"id": str(n)} for n in range(22)), *aisles)

    sign_in(page, "lessons", tenant, agent="clerk")
    expect(rows(page).filter(has_text="Contradicted")).to_contain_text(lesson["text"])
    for standing, text in {
        "Contradicted": lesson["text"],
        "Replaced": rival["text"],
        "Archived": oldest["text"],
    }.items():
        page.get_by_label("Status").select_option(standing)
        reading(page, text)
        expect(rows(page)).to_contain_text([standing])
        expect(rows(page)).to_have_count(1)
        expect(page.locator(".detail header")).to_contain_text(standing)

    decide(page)
    expect(page.locator(".detail header .badge")).to_have_text(["Confirmed"])
    assert oldest["text"] in recalled(stack, tenant, "stock")


def test_lessons_are_paged_searched_and_filtered_and_a_reload_keeps_the_place(page, stack, tenant):
    remember(stack, tenant, "chargeback", "Send the bank proof of delivery.", outcome="failed")
    remember_errands(stack, tenant, range(26))
    sign_in(page, "lessons", tenant, agent="clerk")
    expect(page.locator(".pager")).to_contain_text("1–25 of 27")
    page.keyboard.press("]")
    reading(page, "Mind shelf 24.")
    page.reload()
    expect(page.locator(".pager")).to_contain_text("26–27 of 27")
    reading(page, "Mind shelf 24.")
    page.keyboard.press("k")
    reading(page, "Mind shelf 23.")

    page.keyboard.press("/")
    page.keyboard.type("deliv")
    reading(page, "Send the bank proof of delivery.")
    expect(rows(page)).to_have_count(1)
    page.get_by_label("Standing").select_option("Retired")
    expect(page.get_by_text("The search alone finds 1 lesson.")).to_be_visible()
    page.get_by_role("link", name="Clear the filters").click()
    reading(page, "Send the bank proof of delivery.")
    page.get_by_label("Search lessons").fill("zebra")
    page.get_by_role("link", name="Clear the search and filters").click()
    expect(rows(page)).to_have_count(25)
    page.get_by_label("Outcome", exact=True).select_option("Failed")
    expect(rows(page)).to_have_text([re.compile("proof of delivery")])


def test_a_trial_recall_shows_the_prompt_that_the_agent_gets(page, stack):
    question = {"query": "My lamp came broken, photo attached.", "kind": "damaged item refund"}
    path, headers = "/api/agents/support_agent/experience/recall", {"X-Tenant": shop.TENANT}
    given = stack.http.post(path, json=question, headers=headers).json()
    sign_in(page, "lessons", agent="support_agent")
    page.get_by_role("link", name="Try a recall").click()
    page.get_by_label("The work at hand").fill("zebra")
    page.get_by_role("button", name="Recall").click()
    expect(page.get_by_text("It would recall nothing")).to_be_visible()

    page.get_by_label("The work at hand").fill(question["query"])
    page.get_by_label("Kind").fill(question["kind"])
    page.keyboard.press("Enter")
    assert page.locator("pre").text_content() == given["prompt"]
    expect(page.locator(".row .lesson")).to_have_text([one["text"] for one in given["lessons"]])
    page.get_by_role("link", name=shop.REFUND).click()
    reading(page, shop.REFUND)
    page.go_back()
    assert page.locator("pre").text_content() == given["prompt"]


def test_an_empty_recall_or_playbook_gives_its_true_reason(page, stack, tenant):
    remember(stack, tenant, "returns", "Ask for the receipt.")
    sign_in(page, "recall", tenant, agent="clerk", query="receipt", min_review="confirmed")
    expect(page.locator(".state")).to_contain_text("There are relevant lessons")
    for view in ("lessons", "record", "recall", "queue", "feed"):
        page.goto(address(view, tenant, agent="clerc", query="receipt"))
        expect(page.locator(".state")).to_contain_text("did you mean clerk?")


def test_the_playbook_is_downloaded_even_for_an_agent_named_like_a_folder(page, stack, tenant):
    remember(stack, tenant, "returns", "Ask for the receipt.", agent=" ..")
    sign_in(page, "lessons", tenant, agent="..")
    reading(page, "Ask for the receipt.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename.endswith("playbook.md")
    assert "Ask for the receipt." in download.value.path().read_text()


def test_feedback_shows_on_the_work_that_it_is_about(page, stack, tenant):
    stack.publish(work(tenant, "1", input="A drill will not charge."), work(tenant, "2"))
    feedback = {"type": "feedback", "id": "f", "tenant": tenant, "agent": "clerk", "run": "1"}
    stack.publish(feedback | {"score": "bad", "comment": "It had a swollen battery."})
    sign_in(page, "feed", tenant, every="event")
    page.get_by_role("link", name="Corrected, by later feedback").click()
    entry = page.locator(".timeline li").filter(has_text="Feedback on this work")
    expect(entry).to_contain_text(re.compile("Filed as worked.*Corrected"))
    latest = page.locator("section", has_text="Feedback on the work that taught it").locator("li")
    expect(latest).to_have_text([re.compile("filed as worked.*will not charge.*Corrected")])
    latest.get_by_role("link", name=shop.BATTERY).click()
    reading(page, shop.BATTERY)
    page.get_by_role("link", name="the work it is about").click()
    expect(page.locator("main")).to_contain_text(re.compile("run-result.*will not charge"))


def test_an_address_that_names_an_episode_opens_its_lesson(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Ask for the receipt.", outcome="failed")
    remember(stack, tenant, "refunds", "Pay back to the card.")
    sign_in(page, "queue", tenant, agent="clerk", episode=lesson["episode"])
    reading(page, lesson["text"])
    assert f"lesson={lesson['id']}" in page.url
    old = {"agent": "clerk", "review": "unconfirmed", "outcome": "failed"}
    page.goto(address("lessons", tenant, episode=lesson["episode"], **old))
    expect(rows(page)).to_have_count(1)
    reading(page, lesson["text"])

    untaught = stack.http.post(
        "/api/agents/clerk/experience",
        json={"kind": "greeting", "outcome": "worked"},
        headers={"X-Tenant": tenant},
    ).json()
    page.goto(address("lessons", tenant, agent="clerk", episode=untaught["id"]))
    expect(page.get_by_text("has taught nothing")).to_be_visible()
