"""The console in Chromium, against real processes.

With SEASONED_TEST_SCREENSHOTS=DIR, each view is saved there. docs/console.png is queue-1280.png.
"""

import os
import re
import secrets
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest
from aiokafka import AIOKafkaProducer
from playwright.sync_api import expect

from seasoned.store import tokens
from seasoned.store.database import open_pool
from tests.support import shop
from tests.support.browser import chromium, watched_page
from tests.support.model import Http, ScriptedModel
from tests.support.stack import OWNER, open_stack, until, wait_for

MARKUP = '<img src="x" onerror="document.title=1"><script>alert(1)</script><b>bold</b> &amp; `x`'
ROSTER = shop.ROSTER | {
    "agents": shop.ROSTER["agents"] | {"locked_out": {"model": "locked"}},
    "budget": {"tenants": {shop.TENANT: 250_000, "frugal": 0}},
}


def script(call):
    if call.model == "locked":
        return Http(401, body={"error": {"message": "wrong key"}})
    return "Sorry, no." if "garbled" in call.event else shop.script(call)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def stack(browser, tmp_path_factory, postgres, kafka):
    folder = tmp_path_factory.mktemp("console")
    with (
        ScriptedModel(script) as model,
        open_stack(folder, postgres, kafka, model, ROSTER) as opened,
    ):
        opened.start()
        shop.open_shop(opened)
        yield opened


@pytest.fixture
def watched(browser, stack):
    with watched_page(browser, stack.env["SEASONED_URL"]) as opened:
        yield opened


@pytest.fixture
def page(watched):
    page, faults = watched
    yield page
    assert faults == []


@pytest.fixture
def tenant():
    return f"t-{secrets.token_hex(4)}"


def address(view, tenant=shop.TENANT, **params):
    return f"/#/{view}?{urlencode({'tenant': tenant, **params})}"


def enter(page, token):
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def sign_in(page, view, tenant=shop.TENANT, token=OWNER, **params):
    page.goto(address(view, tenant, **params))
    enter(page, token)
    expect(page.get_by_role("navigation", name="Sections")).to_be_visible()
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def reading(page, lesson):
    """Wait until this lesson is on show and can be decided on."""
    expect(page.locator(".detail[aria-busy=false] blockquote")).to_have_text(lesson)
    settle(page)


def remember(stack, tenant, kind, lesson, agent="clerk", outcome="worked", **more):
    return (
        stack.http.post(
            f"/api/agents/{quote(agent, safe='')}/experience",
            json={"kind": kind, "outcome": outcome, "lesson": lesson, **more},
            headers={"X-Tenant": tenant.encode()},
        )
        .raise_for_status()
        .json()
    )


def in_database(stack, change, *arguments):
    async def run():
        async with open_pool(stack.settings) as pool:
            return await change(pool, *arguments)

    return wait_for(run())


def stored(stack, tenant, episode):
    return stack.get(f"/api/agents/clerk/experience/{episode['id']}", tenant)


def decisions_sent(page):
    sent = []
    page.on("request", lambda one: one.method == "PATCH" and sent.append(one.post_data_json))
    return sent


def rows(page):
    return page.locator(".list .row")


def test_every_view_shows_its_data_and_fits_a_wide_and_a_narrow_window(page):
    sign_in(page, "queue")
    agent = {"agent": "support_agent"}
    views = {
        "queue": (address("queue"), shop.REFUND),
        "agents": (address("agents"), "shipping_agent"),
        "lessons": (address("lessons", **agent), shop.ADDRESS),
        "record": (address("record", **agent), "Outcomes by week"),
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
    reading(page, shop.REFUND)
    expect(page.locator(".account")).to_contain_text("returns-desk in northwind")
    expect(page.get_by_label("Tenant")).to_have_count(0)
    expect(page.get_by_role("link", name="Regrade")).to_have_count(0)
    assert operator not in page.url

    in_database(stack, tokens.revoke, "returns-desk")
    page.keyboard.press("3")
    expect(page.get_by_role("alert")).to_contain_text("no longer valid")
    expect(page.get_by_text(shop.REFUND)).to_have_count(0)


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


def test_a_contradiction_comes_first_with_what_the_run_taught_and_the_whole_history(page, stack):
    sign_in(page, "queue")
    reading(page, shop.REFUND)
    expect(rows(page).first).to_contain_text("Contradicted")
    expect(page.locator(".against")).to_contain_text(shop.INSTEAD)
    expect(page.locator(".cases")).to_contain_text("[email]")
    entries = page.locator(".timeline li")
    expect(entries.nth(1)).to_contain_text(re.compile("Confirmed by owner.*returns policy"))

    first = stack.get("/api/review-queue", shop.TENANT)["episodes"][0]
    whole = stack.get(f"/api/agents/support_agent/experience/{first['id']}", shop.TENANT)
    assert entries.count() < whole["history_total"]
    page.get_by_role("button", name="Show earlier").click()
    expect(entries).to_have_count(whole["history_total"])
    expect(page.get_by_role("button", name="Show earlier")).to_have_count(0)


def test_the_queue_is_emptied_by_keyboard_and_retiring_asks_once(page, stack, tenant):
    bad = remember(stack, tenant, "returns", "Refuse every return.")
    good = remember(stack, tenant, "refunds", "Ask for the receipt.")
    sent = decisions_sent(page)
    sign_in(page, "queue", tenant)
    reading(page, good["lesson"])
    page.keyboard.press("j")
    reading(page, bad["lesson"])
    page.keyboard.press("r")
    expect(page.get_by_role("dialog")).to_contain_text(bad["lesson"])
    page.keyboard.press("c")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("Control+c")
    page.keyboard.press("n")
    page.keyboard.type("contrary to our rules")
    page.keyboard.press("Enter")
    assert sent == []

    page.keyboard.press("r")
    page.keyboard.press("Enter")
    reading(page, good["lesson"])
    expect(page.locator(".count")).to_have_text("1")
    page.keyboard.press("c")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert sent == [
        {"action": "retire", "revision": bad["revision"], "note": "contrary to our rules"},
        {"action": "confirm", "revision": good["revision"]},
    ]
    assert stored(stack, tenant, bad)["review"] == "retired"
    assert stored(stack, tenant, good)["review"] == "confirmed"


def test_a_lesson_that_changed_meanwhile_is_shown_again_and_not_confirmed(page, stack, tenant):
    episode = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    page.get_by_label("Note").fill("Checked.")
    remember(stack, tenant, "returns", "Never refund opened boxes.")
    page.get_by_role("button", name="Confirm", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    reading(page, "Never refund opened boxes.")
    expect(page.get_by_label("Note")).to_have_value("Checked.")
    assert stored(stack, tenant, episode)["review"] == "unconfirmed"

    page.keyboard.press("c")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    now = stored(stack, tenant, episode)
    assert (now["review"], now["lesson"]) == ("confirmed", "Never refund opened boxes.")


def test_a_lesson_that_someone_else_retired_cannot_be_confirmed(page, stack, tenant):
    episode = remember(stack, tenant, "returns", "Refund opened boxes.")
    sign_in(page, "queue", tenant)
    stack.http.patch(
        f"/api/agents/clerk/experience/{episode['id']}",
        json={"action": "retire"},
        headers={"X-Tenant": tenant},
    ).raise_for_status()
    page.keyboard.press("c")
    expect(page.locator(".decide")).to_contain_text(re.compile("nothing was saved.*Retired"))
    expect(page.get_by_role("button", name="Confirm", exact=True)).to_have_count(0)


def test_no_key_decides_on_a_lesson_that_is_not_on_show(page, stack, tenant):
    last, slow, first = (remember(stack, tenant, kind, f"On {kind}.") for kind in "abc")
    sent, held = decisions_sent(page), []
    sign_in(page, "queue", tenant)
    page.route(f"**/{slow['id']}?*", lambda route: held.append(route), times=1)
    with page.expect_request(f"**/{slow['id']}?*"):
        page.keyboard.press("j")
    page.keyboard.press("c")  # The lesson is still on its way.
    page.keyboard.press("j")
    reading(page, last["lesson"])
    with page.expect_request_finished():
        held[0].continue_()
    reading(page, last["lesson"])

    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(".detail")).to_be_hidden()
    page.keyboard.press("c")  # A narrow window shows only the list.
    rows(page).first.click()
    reading(page, first["lesson"])
    expect(page.locator(".list")).to_be_hidden()
    assert sent == []

    page.keyboard.down("c")
    reading(page, slow["lesson"])
    page.keyboard.down("c")  # The key is still held.
    page.get_by_role("button", name="All lessons").click()
    expect(rows(page)).to_have_count(2)
    assert len(sent) == 1
    assert stored(stack, tenant, first)["review"] == "confirmed"


def test_single_key_shortcuts_can_be_turned_off(page):
    sign_in(page, "feed")
    for wanted, title in ((False, "Feed"), (True, "Agents")):
        page.get_by_role("button", name="Keys").click()
        page.get_by_label("Use single-key shortcuts").set_checked(wanted)
        page.get_by_role("button", name="Close").click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.keyboard.press("2")
        assert title.lower() in page.evaluate("location.hash")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)


def test_lessons_are_paged_searched_and_filtered_and_a_reload_keeps_the_place(page, stack, tenant):
    remember(stack, tenant, "chargeback", "Send the bank proof of delivery.", outcome="failed")
    for number in range(26):
        remember(stack, tenant, f"errand {number}", f"Mind shelf {number}.")
    sign_in(page, "lessons", tenant, agent="clerk")
    expect(page.locator(".pager")).to_contain_text("1–25 of 27")
    page.keyboard.press("]")
    reading(page, "Mind shelf 0.")
    page.reload()
    expect(page.locator(".pager")).to_contain_text("26–27 of 27")
    reading(page, "Mind shelf 0.")
    page.keyboard.press("k")
    reading(page, "Mind shelf 1.")

    page.keyboard.press("/")
    page.keyboard.type("chargeback")
    reading(page, "Send the bank proof of delivery.")
    expect(rows(page)).to_have_count(1)
    page.get_by_label("Standing").select_option("Retired")
    page.get_by_role("link", name="Clear the search and filters").click()
    expect(rows(page)).to_have_count(25)
    page.get_by_label("Outcome", exact=True).select_option("Failed")
    expect(rows(page)).to_have_text([re.compile("proof of delivery")])


def test_markup_is_shown_as_text_in_every_view(page, stack):
    tenant, agent, kind = "<u>a&b=c</u>", "<i>desk/#1?</i>", "<s>x</s>"
    remember(stack, tenant, kind, MARKUP, agent, "failed", steps=[MARKUP], input=MARKUP)
    sign_in(page, "queue", tenant)
    reading(page, MARKUP)
    expect(page.locator(".steps li")).to_have_text(MARKUP)
    expect(page.locator(".cases li")).to_have_text(MARKUP)
    made_by_text = page.locator("main :is(img, script, b, i, s, u), .top u")
    page.get_by_label("Note").fill(f"<b>note</b> {MARKUP}")
    page.get_by_role("button", name="Confirm", exact=True).click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    for link, text in (
        ("Feed", MARKUP),
        ("Agents", agent),
        ("Track record", MARKUP),
        ("Lessons", f"<b>note</b> {MARKUP}"),
    ):
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.locator("main")).to_contain_text(text)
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
    reading(page, shop.REFUND)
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


def test_the_track_record_draws_what_the_service_counted(page, stack):
    track = stack.get("/api/agents/support_agent/track-record", shop.TENANT)
    sign_in(page, "record", agent="support_agent")
    chart = page.get_by_role("img", name="Outcomes by week")

    def drawn(outcome):
        marks = chart.locator(f"rect[data-tone={outcome}]")
        return sum(marks.evaluate_all("all => all.map((one) => one.getBBox().height)"))

    for tally in (track, track["kinds"][0]):
        if "kind" in tally:
            page.get_by_label("Kind", exact=True).select_option(tally["kind"])
        outcomes = tally["outcomes"]
        expect(page.locator(".legend")).to_contain_text(f"Worked {outcomes['worked']}")
        ratio = outcomes["failed"] / outcomes["worked"]
        assert drawn("failed") / drawn("worked") == pytest.approx(ratio, rel=0.01)

    for group in ("with_recall", "held_out"):
        counts = "{succeeded} of {tickets} tickets".format(**track["holdout"][group])
        expect(page.locator("main")).to_contain_text(counts)
    interval = page.get_by_role("img", name="95% interval").get_attribute("aria-label")
    shown = [float(one) for one in re.findall(r"-?\d+\.\d", interval.replace("−", "-"))]
    exact = [track["holdout"]["difference"], *track["holdout"]["interval"]]
    assert shown == pytest.approx([100 * one for one in exact], abs=0.051)
    page.get_by_role("link", name=shop.INSTEAD).click()
    reading(page, shop.INSTEAD)


def test_the_feed_shows_a_repeated_lesson_once_on_each_page(page, stack):
    sign_in(page, "feed")
    for offset in (0, 50):
        taught = stack.get("/api/feed", shop.TENANT, limit=50, offset=offset)["lessons"]
        distinct = dict.fromkeys((one["episode"], one["lesson"]) for one in taught)
        assert len(distinct) < len(taught)
        expect(page.locator(".pager")).to_contain_text(f"{offset + 1}–")
        expect(page.locator(".row .lesson")).to_have_text([lesson for _, lesson in distinct])
        page.keyboard.press("]")
    expect(page.get_by_role("button", name="Next page")).to_be_disabled()


def test_a_regrade_preview_changes_nothing_and_a_reload_does_not_pay_again(page, stack):
    before = stack.episodes("support_agent", shop.TENANT)
    sign_in(page, "regrade")
    page.get_by_role("button", name="Preview a regrade").click()
    actions = page.locator("tbody tr")
    expect(actions.nth(0)).to_contain_text(re.compile(f"Retire{shop.APOLOGY}.*Too general"))
    expect(actions.nth(1)).to_contain_text(f"Merge{shop.BILLED_TWICE}Into{shop.CHARGE}")
    assert stack.episodes("support_agent", shop.TENANT) == before

    calls = sum(call.schema == "regrade_verdict" for call in stack.model.calls)
    page.reload()
    actions.get_by_role("link", name=shop.APOLOGY).click()
    reading(page, shop.APOLOGY)
    assert sum(call.schema == "regrade_verdict" for call in stack.model.calls) == calls


def test_failed_and_deferred_events_show_their_cause_and_place(page, stack, tenant):
    work = {"type": "run-result", "tenant": tenant, "responsibility": "returns"}
    failed, deferred = stack.publish(
        work | {"id": "1", "agent": "clerk", "output": "garbled"},
        work | {"id": "2", "agent": "locked_out", "output": "Done."},
    )

    async def send_unreadable():
        async with AIOKafkaProducer(bootstrap_servers=stack.settings.kafka_bootstrap) as producer:
            await producer.send_and_wait(failed["topic"], b"{not json")

    wait_for(send_unreadable())
    until(lambda: stack.get("/api/events/summary")["failed"] == 2)
    sign_in(page, "events", tenant)
    events = page.locator("tbody tr")
    expect(events).to_contain_text(["Unreadable", failed["cause"]])
    page.get_by_role("link", name=f"Only {tenant}").click()
    expect(events).to_have_count(1)
    expect(events).to_contain_text("partition {partition}, offset {offset}".format(**failed))
    expect(events).to_contain_text("seasoned replay")
    page.get_by_role("link", name="Deferred").click()
    expect(events).to_contain_text(re.compile("locked_out.*Model unavailable"))
    assert deferred["state"] == "deferred"


def test_spend_adds_up_and_says_when_a_budget_is_used_up(page, stack):
    spend = stack.get("/api/spend", shop.TENANT)["spend"]
    tokens = sum(one["prompt_tokens"] + one["completion_tokens"] for one in spend)
    sign_in(page, "spend", only="tenant")
    expect(page.locator(".figures dd").first).to_have_text(f"{tokens:,}")
    agents = page.get_by_role("group", name="Spend").locator("tbody tr")
    expect(agents).to_contain_text([one["agent"] for one in spend])
    budgets = page.get_by_role("group", name="Budgets")
    expect(budgets).to_contain_text("250,000")
    expect(budgets).not_to_contain_text("Used up")
    page.goto(address("spend", "frugal", only="tenant"))
    expect(budgets).to_contain_text("Used up")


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
        page.goto(address(view, tenant, agent="nobody", only="tenant", offset=75, days="x"))
        expect(page.get_by_role("heading", name=title)).to_be_visible()
    page.get_by_role("link", name="Feed").click()
    expect(page.get_by_role("heading", name="Nothing learned yet")).to_be_visible()


def test_a_view_shows_that_it_is_loading_and_why_it_could_not(page, stack, tenant):
    episode = remember(stack, tenant, "returns", "Ask for the receipt.")
    sign_in(page, "lessons", tenant, agent="clerk", episode="gone")
    expect(page.get_by_role("alert")).to_contain_text("no such episode")

    held = []
    page.route("**/api/review-queue?*", lambda route: held.append(route), times=1)
    page.keyboard.press("1")
    expect(page.locator(".skeleton")).to_be_visible()
    until(lambda: page.title() and held)[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    reading(page, episode["lesson"])

    page.context.set_offline(True)
    page.keyboard.press("c")
    expect(page.get_by_role("alert")).to_contain_text("may not have been saved")
    page.context.set_offline(False)
    page.keyboard.press("c")
    expect(page.get_by_text("Nothing to review")).to_be_visible()


def test_the_api_reference_needs_no_token_and_shows_every_route_and_schema(page, stack):
    described = stack.get("/openapi.json")
    page.goto("/docs#schema-Decision")
    expect(page.locator("#schema-Decision")).to_be_in_viewport()
    expect(page.locator("#schema-Decision")).to_contain_text("at most 2,000 characters")
    routes = [f"{verb.upper()} {path}" for path, of in described["paths"].items() for verb in of]
    titles = page.get_by_role("heading", level=3).all_text_contents()
    assert sorted(titles) == sorted([*routes, *described["components"]["schemas"]])
    targets = page.locator("a[href^='#']").evaluate_all("all => all.map((a) => a.hash.slice(1))")
    assert set(targets) <= set(page.locator("[id]").evaluate_all("all => all.map((e) => e.id)"))
