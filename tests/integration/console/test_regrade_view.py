"""A regrade's preview in the console, and the reports that the service keeps."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.support import shop
from tests.support.browser import watched_page
from tests.support.console import enter, reading, recalled, remember, review, sign_in
from tests.support.model import Http, default_script
from tests.support.stack import OWNER


def actions(page, tenant):
    return page.locator("tbody tr").filter(has_text=tenant)


def preview(page):
    sign_in(page, "regrade")
    page.get_by_role("button", name="Preview a regrade").click()
    expect(page.get_by_text("Would retire")).to_be_visible()


def test_a_preview_changes_nothing_and_its_address_opens_it_anywhere(browser, page, stack):
    before = stack.episodes("support_agent", shop.TENANT)
    preview(page)
    expect(actions(page, shop.TENANT)).to_contain_text(
        [
            re.compile(f"Retire{shop.APOLOGY}.*Too general"),
            f"Merge{shop.BILLED_TWICE}Into{shop.CHARGE}",
        ]
    )
    assert stack.episodes("support_agent", shop.TENANT) == before

    calls = sum(call.schema == "regrade_verdict" for call in stack.model.calls)
    with watched_page(browser, stack.env["SEASONED_URL"]) as (other, faults):
        other.goto(page.url)
        enter(other, OWNER)
        dated = re.compile(f"Preview, .*{datetime.now(UTC).year}")
        expect(other.get_by_role("heading", name=dated)).to_be_visible()
        actions(other, shop.TENANT).get_by_role("link", name=shop.APOLOGY).click()
        reading(other, shop.APOLOGY)
        assert faults == []
    assert sum(call.schema == "regrade_verdict" for call in stack.model.calls) == calls


def test_a_preview_says_when_it_is_out_of_date_and_is_applied_as_shown(page, stack, tenant):
    old, new = "Send returns to the old depot.", "Returns now go to the harbour."
    other = remember(stack, tenant, "stock", "Count twice.")
    for lesson in (old, new):
        remember(stack, tenant, "returns", lesson)
    script = stack.model.script

    def replacing(call):
        verdict = default_script(call)
        if old in call.lessons:
            into = call.lessons.index(new) + 1
            verdict["decisions"][call.lessons.index(old)] |= {"action": "replace", "into": into}
        return verdict

    stack.model.script = replacing
    try:
        preview(page)
    finally:
        stack.model.script = script
    expect(actions(page, tenant).first).to_contain_text(f"Replace{old}By{new}")

    remember(stack, tenant, "refunds", "Pay back to the card.")
    page.get_by_role("link", name="All reports").click()
    expect(page.locator("tbody tr").first).to_contain_text(re.compile("owner.*Done"))
    page.go_back()
    expect(page.get_by_text("Would retire")).to_be_visible()
    review(stack, tenant, other, "confirm")
    page.clock.fast_forward("01:00")
    expect(page.locator(".warning")).to_contain_text("Preview it again")

    calls = stack.model.count
    page.get_by_role("button", name="Apply as shown").click()
    page.get_by_role("dialog").get_by_role("button", name="Apply").click()
    expect(page.locator(".figures")).to_contain_text("Replaced1")
    assert recalled(stack, tenant, "returns") == {new}
    assert stack.model.count == calls


def test_a_preview_whose_every_call_is_refused_has_failed(page, stack):
    script, stack.model.script = stack.model.script, lambda _: Http(400, body={"error": "no"})
    try:
        sign_in(page, "regrade")
        page.get_by_role("button", name="Preview a regrade").click()
        expect(page.get_by_role("alert")).to_contain_text("The regrade failed")
    finally:
        stack.model.script = script
    expect(page.get_by_role("button", name="Apply as shown")).to_have_count(0)
