"""The list of agents, the track record and the feed."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import shop
from tests.support.console import (
    address,
    reading,
    sign_in,
    work,
)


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
    expect(page.locator("main")).to_contain_text("The line is its 95% interval")
    page.get_by_role("link", name=shop.INSTEAD).click()
    reading(page, shop.INSTEAD)


def test_one_range_holds_for_the_tiles_and_the_chart_and_rounding_hides_no_failure(
    page, stack, tenant
):
    memory = {"type": "remember", "tenant": tenant, "agent": "clerk", "kind": "returns"}
    long_ago = memory | {"time": "2019-03-06T12:00:00Z", "lesson": "Ask for the receipt."}
    stack.publish(
        *(memory | {"id": str(n), "outcome": "worked"} for n in range(210)),
        memory | {"id": "failed", "outcome": "failed"},
        *(long_ago | {"id": one, "outcome": one} for one in ("partial", "corrected")),
    )
    sign_in(page, "record", tenant, agent="clerk")
    tiles, chart = page.locator(".figures dd"), page.get_by_role("img", name="Outcomes by week")
    expect(tiles).to_have_text(["213", "99% 210", "<1% 1", "<1% 1", "<1% 1"])
    expect(chart).to_contain_text("Mar 4, 2019")
    expect(chart.locator("rect")).to_have_count(4)
    expect(page.get_by_role("link", name="Ask for the receipt.")).to_be_visible()

    page.get_by_label("Range").select_option("Last 4 weeks")
    expect(tiles).to_have_text(["211", ">99% 210", "0% 0", "0% 0", "<1% 1"])
    expect(chart.locator(".week")).to_have_count(4)
    expect(page.locator(".legend span")).to_have_text(["Worked 210", "Failed 1"])
    expect(page.get_by_role("link", name="Ask for the receipt.")).to_have_count(0)


def test_the_track_record_has_the_weekly_share_and_compares_versions(page):
    sign_in(page, "record", agent="returns_agent", kind="return_label")
    dots = page.get_by_role("img", name="Share that worked").locator("circle")
    expect(dots).to_contain_text(["100% of 8 worked", "11% of 9 worked"])
    versions = page.get_by_role("group", name="Versions").locator("tbody tr")
    expect(versions.filter(has_text="2.3").locator(".number")).to_contain_text(["8", "100%"])
    newer = versions.filter(has_text="2.4")
    expect(newer.locator(".number")).to_contain_text(["10", "20%", "−80.0"])
    newer.get_by_role("link", name="Undo").click()
    expect(page.get_by_role("group", name="Changes")).to_contain_text(shop.LABEL)


def test_the_holdout_card_advises_by_what_the_roster_says(page, stack, tenant):
    advice = {
        "clerk": "Set holdout: 0.1 for this agent",
        "support_agent": "holds out 30% of its tickets, but no ticket has counted yet",
        "forgetful": "Its experience is off",
    }
    stack.publish(*(work(tenant, agent, agent=agent) for agent in advice))
    sign_in(page, "agents", tenant)
    for agent, text in advice.items():
        page.goto(address("record", tenant, agent=agent))
        expect(page.locator("section", has_text="Does recall help?")).to_contain_text(text)


def test_only_an_agent_that_can_learn_is_shown_as_learning(page, stack, tenant):
    reply = {
        "type": "human-reply",
        "id": "r",
        "tenant": tenant,
        "question": "May I?",
        "reply": "No.",
    }
    stack.publish(
        *(work(tenant, agent, agent=agent) for agent in ("clerk", "forgetful", "locked_out")),
        work(tenant, "no kind", kind=None, agent="drifter"),
        work(tenant, "once", agent="garbler"),
        reply | {"agent": "unheard"},
    )
    stack.publish(*(work(tenant, str(n), agent="garbler", output="garbled") for n in range(20)))
    sign_in(page, "agents", tenant)
    states = [
        "Learning",
        "Nothing filed",
        "Experience off",
        "Events fail",
        "Model unavailable",
        "No judge",
    ]
    expect(page.locator("tbody .badge")).to_have_text(states)
    page.get_by_role("link", name="See what became of its events").click()
    expect(page.locator("tbody tr")).to_contain_text(["No kind"])
    page.go_back()
    page.get_by_role("link", name="Its last 20 events all failed").click()
    expect(page.locator("tbody tr")).to_have_count(20)


def test_the_feed_folds_repeats_and_filters_by_agent(page, stack):
    sign_in(page, "feed")
    lessons = page.locator(".row .lesson")
    expect(page.get_by_role("link", name=shop.REFUND)).to_contain_text("taught 34")
    assert len(set(lessons.all_text_contents())) == lessons.count() > 10
    page.get_by_label("Agent", exact=True).select_option("shipping_agent")
    expect(lessons).to_have_text([shop.PARCEL, shop.CUSTOMS])
    page.get_by_role("link", name="Every event").click()
    expect(lessons).to_have_count(9)

    page.get_by_label("Agent", exact=True).select_option("All agents")
    expect(lessons).to_have_count(50)
    page.keyboard.press("]")
    expect(page.locator(".pager")).to_contain_text("51")
