"""Teaching a rule, and undoing what a stretch of work taught."""

from playwright.sync_api import expect

from tests.support.console import reading, recalled, remember, sign_in


def test_a_rule_is_taught_as_it_was_previewed_and_replaces_a_near_lesson(page, stack, tenant):
    old = remember(stack, tenant, "returns", "Ask for the receipt before a refund.")
    sign_in(page, "teach", tenant, agent="clerk")
    rule, teach = page.get_by_label("The rule"), page.get_by_role("button", name="Teach this rule")
    rule.fill("mia@example.com")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("no word is left")

    rule.fill("<b>No</b> receipt is needed for a refund, says mia@example.com.")
    page.get_by_role("button", name="Preview").click()
    masked = "<b>No</b> receipt is needed for a refund, says [email]."
    expect(page.locator("blockquote")).to_have_text(masked)
    page.get_by_label("Kind").fill("returns")
    expect(teach).to_have_count(0)
    page.get_by_label("Tools").fill("issue_refund, look_up_order")
    page.keyboard.press("Enter")
    page.locator("li", has_text=old["text"]).get_by_label("Replace this lesson").check()
    assert recalled(stack, tenant, "returns") == {old["text"]}

    teach.click()
    reading(page, masked)
    expect(page.locator(".terms dd")).to_contain_text(["Staff", "by owner", "issue_refund, look"])
    assert recalled(stack, tenant, "returns") == {masked}


def test_an_undo_is_previewed_and_then_applied(page, stack, tenant):
    good, bad = "Refund opened boxes.", "Never refund opened boxes."
    remember(stack, tenant, "returns", good, version="1")
    remember(stack, tenant, "returns", bad, version="2")
    sign_in(page, "undo", tenant, agent="clerk", version="3")
    expect(page.get_by_text("Nothing to undo")).to_be_visible()
    page.get_by_label("Version").fill("2")
    page.keyboard.press("Enter")
    changes = page.locator("tbody tr")
    expect(changes).to_contain_text([good, bad])
    expect(changes.locator(".badge")).to_have_text(
        ["Replaced", "Unconfirmed", "Unconfirmed", "Withdrawn"]
    )
    assert recalled(stack, tenant, "returns") == {bad}

    page.get_by_role("button", name="Apply this undo").click()
    page.get_by_role("dialog").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Withdrew what 1 event taught")).to_be_visible()
    assert recalled(stack, tenant, "returns") == {good}
