"""What holds for every view.

With SEASONED_TEST_SCREENSHOTS=DIR, each view is saved there. docs/console.png is queue-1280.png.
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from seasoned.store import tokens
from tests.support import shop
from tests.support.console import (
    address,
    decide,
    enter,
    in_database,
    reading,
    remember,
    rows,
    settle,
    sign_in,
)
from tests.support.stack import OWNER, until

MARKUP = '<img src="x" onerror="document.title=1"><script>alert(1)</script><b>bold</b> &amp; `x`'


def test_every_view_shows_its_data_and_fits_a_wide_and_a_narrow_window(page, stack):
    sign_in(page, "queue")
    agent = {"agent": "support_agent"}
    (refund,) = stack.get("/api/review-queue", shop.TENANT, limit=1, **agent)["lessons"]
    (new,) = stack.get("/api/review-queue", shop.TENANT, query=shop.NEW_WINDOW)["lessons"]
    lesson = {"kind": refund["kind"], "lesson": refund["id"]}
    views = {
        "queue": (address("queue"), shop.NO_ORDER),
        "conflict": (address("queue", of=new["agent"], lesson=new["id"]), "Both hold"),
        "agents": (address("agents"), "shipping_agent"),
        "lessons": (address("lessons", **agent), shop.ADDRESS),
        "lesson": (address("lessons", **agent, **lesson), shop.MARKETPLACE_CASE),
        "recall": (address("recall", **agent, kind="damaged item refund"), "The exact prompt"),
        "record": (address("record", **agent), "Outcomes by week"),
        "teach": (address("teach", **agent), "Teach a rule"),
        "undo": (address("undo", agent="returns_agent", version="2.4"), shop.LABEL),
        "feed": (address("feed"), shop.INSTEAD),
        "events": (address("events", state="filed"), "ticket-closed"),
        "spend": (address("spend"), "llama3.3"),
        "regrade": (address("regrade"), "A preview changes nothing"),
        "reference": ("/docs", "/api/review-queue"),
    }
    for view, (url, text) in views.items():
        page.goto(url)
        expect(page.locator("main")).to_contain_text(text)
        settle(page)
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 880})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, view
            if folder := os.environ.get("SEASONED_TEST_SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{view}-{width}.png", animations="disabled")


def test_colours_follow_the_systems_light_or_dark(page):
    page.goto("/")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.search(r"\d+", background)[0]) < 128) == (scheme == "dark")


def test_only_an_operator_or_the_owner_gets_in_and_a_revoked_token_is_signed_out(page, stack):
    operator, agent = (
        in_database(stack, tokens.create, tokens.Token(tenant=shop.TENANT, **one))
        for one in (
            {"name": "returns-desk", "role": "operator"},
            {"name": "bot", "role": "agent", "agent": "support_agent"},
        )
    )
    page.goto(address("queue", "someone-else"))
    enter(page, "wrong-tökén-✓")
    expect(page.get_by_role("alert")).to_have_text("This token is not valid.")
    enter(page, agent)
    expect(page.get_by_role("alert")).to_contain_text("an agent's token")

    enter(page, f" {operator} ")
    reading(page, shop.LABEL)
    expect(page.locator(".account")).to_contain_text("returns-desk in northwind")
    expect(page.get_by_label("Tenant")).to_have_count(0)
    expect(page.get_by_role("link", name="Regrade")).to_have_count(0)
    assert operator not in page.url

    in_database(stack, tokens.revoke, "returns-desk")
    page.keyboard.press("3")
    expect(page.get_by_role("alert")).to_contain_text("no longer valid")
    expect(page.get_by_text(shop.LABEL)).to_have_count(0)


def test_the_owner_picks_a_tenant_which_a_reload_keeps_until_signing_out(page, stack):
    remember(stack, "Zürich 支店", "returns", "Ask for the receipt.")
    sign_in(page, "queue")
    page.get_by_label("Tenant").select_option("Zürich 支店")
    reading(page, "Ask for the receipt.")
    page.reload()
    reading(page, "Ask for the receipt.")
    expect(rows(page)).to_have_count(1)

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_focused()
    assert OWNER not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_markup_is_shown_as_text_in_every_view(page, stack):
    tenant, agent, kind = "<u>a&b=c</u>", "<i>desk/#1?</i>", "<s>x</s>"
    remember(stack, tenant, kind, MARKUP, agent, "failed", steps=[MARKUP], input=MARKUP)
    sign_in(page, "queue", tenant)
    reading(page, MARKUP)
    expect(page.locator(".steps li")).to_have_text(MARKUP)
    expect(page.locator(".cases li")).to_have_text(MARKUP)
    made_by_text = page.locator("main :is(img, script, b, i, s, u), .top u")
    page.get_by_label("Note").fill(f"<b>note</b> {MARKUP}")
    decide(page)
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    for link, text in (
        ("Feed", MARKUP),
        ("Agents", agent),
        ("Track record", MARKUP),
        ("Playbook", f"<b>note</b> {MARKUP}"),
    ):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("main")).to_contain_text(text)
        expect(made_by_text).to_have_count(0)
    page.goto(address("recall", tenant, agent=agent, kind=kind, query=MARKUP))
    expect(page.locator(".row .lesson")).to_have_text(MARKUP)
    expect(made_by_text).to_have_count(0)


def test_the_longest_names_and_lessons_stay_inside_a_narrow_window(page, stack):
    name, lesson = "w" * 200, "w" * 4000
    remember(stack, name, name, lesson, name, "failed", steps=[name], input=lesson)
    page.set_viewport_size({"width": 360, "height": 700})
    sign_in(page, "queue", name)
    rows(page).click()
    reading(page, lesson)
    for view in ("queue", "agents", "lessons", "record", "feed", "events"):
        if view != "queue":
            page.goto(address(view, name, agent=name, only="tenant"))
        expect(page.locator("main")).to_contain_text(name)
        settle(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view


def test_the_console_works_behind_a_proxy_that_strips_a_prefix(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.route(
        "**/tools/**",
        lambda route: route.continue_(url=route.request.url.replace("/tools/", "/", 1)),
    )
    page.goto("/tools" + address("queue"))
    enter(page, OWNER)
    reading(page, shop.LABEL)
    page.get_by_role("link", name="API").click()
    expect(page.locator("main")).to_contain_text("/api/review-queue")
    assert page.url.endswith("/tools/docs")
    assert [url for url in asked if "/tools/" not in url] == []


def test_the_browser_itself_refuses_markup_from_a_string(watched):
    page, faults = watched
    page.goto("/")
    expect(page.get_by_label("Token")).to_be_visible()
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>bold</b>'")
    until(lambda: page.title() and faults)
    assert faults == ["violates require-trusted-types-for"]


def test_each_view_says_so_when_it_has_nothing_to_show(page, tenant):
    sign_in(page, "queue", tenant)
    for view, title in {
        "queue": "Nothing to review",
        "agents": "No agents yet",
        "lessons": "No lessons yet",
        "record": "No work on record",
        "feed": "The feed ends before this page",
        "events": "No failed events",
        "spend": "Nothing spent",
        "constructor": "There is no such page",
    }.items():
        agent = "" if view == "queue" else "support_agent"
        page.goto(address(view, tenant, agent=agent, only="tenant", offset=75, days="x"))
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    page.get_by_role("link", name="Feed").click()
    expect(page.get_by_role("heading", name="Nothing learned yet")).to_be_visible()


def test_a_wrong_value_in_a_filter_gets_a_message_beside_its_field(page):
    sign_in(page, "events")
    for view, wrong, label, message in (
        ("events", {"agent": "a" * 300}, "Agent", "200 characters"),
        ("events", {"reason": "gone"}, "Reason", "not one of the choices"),
        ("events", {"since": "2026-02-01", "until": "2026-01-01"}, "Before", "after the start"),
        ("spend", {"since": "soon"}, "First day", "date"),
        ("undo", {"agent": "support_agent", "token": "t" * 300}, "Name of the token", "200 char"),
        ("queue", {"needs": "love"}, "Reason", "not one of the choices"),
    ):
        page.goto(address(view, **wrong))
        field = page.get_by_label(label, exact=True)
        expect(page.locator("label", has=field).get_by_role("alert")).to_contain_text(message)
        expect(field).to_have_attribute("aria-invalid", "true")
    field.select_option("Held")
    expect(rows(page)).to_have_count(2)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_back_keeps_the_page_and_the_search(page, stack, tenant):
    memory = {"type": "remember", "tenant": tenant, "kind": "returns", "outcome": "worked"}
    names = [f"desk {n:02}" for n in range(52)]
    stack.publish(*(memory | {"id": name, "agent": name} for name in ["clerk", *names]))
    sign_in(page, "agents", tenant)
    page.get_by_label("Find an agent").fill("desk")
    page.get_by_role("button", name="Next page").click()
    page.get_by_role("link", name="desk 51").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("desk 51")
    page.go_back()
    expect(page.locator(".pager")).to_contain_text("51–52 of 52")
    expect(page.get_by_label("Find an agent")).to_have_value("desk")


def test_a_view_shows_that_it_is_loading_and_why_it_could_not(page, stack, tenant):
    lesson = remember(stack, tenant, "returns", "Ask for the receipt.")
    sign_in(page, "lessons", tenant, agent="clerk", lesson="gone")
    expect(page.get_by_role("alert")).to_contain_text("no such lesson")

    held = []
    page.route("**/api/review-queue?limit=125*", lambda route: held.append(route), times=1)
    page.keyboard.press("1")
    expect(page.locator(".skeleton")).to_be_visible()
    until(lambda: page.title() and held)[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    reading(page, lesson["text"])
