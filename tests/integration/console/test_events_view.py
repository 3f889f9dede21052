"""Finding an event in the console, and having it judged again."""

import json
import re

from aiokafka import AIOKafkaProducer
from playwright.sync_api import expect

from tests.support import shop
from tests.support.console import no_dialog, reading, settle, sign_in
from tests.support.stack import until, wait_for


def run(tenant, id, agent="clerk", **fields):
    own = {"id": id, "tenant": tenant, "agent": agent, "responsibility": "lost parcel"}
    return {"type": "run-result", "output": "worked: lost parcel"} | own | fields


def send_raw(stack, topic, value):
    async def send():
        async with AIOKafkaProducer(bootstrap_servers=stack.settings.kafka_bootstrap) as producer:
            await producer.send_and_wait(topic, value)

    wait_for(send())


def listed(page):
    return page.locator("tbody tr")


def find(page, **fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Find").click()


def test_failed_and_deferred_events_show_their_cause_place_and_advice(page, stack, tenant):
    failed, deferred = stack.publish(
        run(tenant, "1", output="garbled"), run(tenant, "2", "locked_out")
    )
    send_raw(stack, failed["topic"], b"{not json")
    until(lambda: stack.get("/api/events", reason="unreadable")["total"])
    sign_in(page, "events", tenant)
    expect(listed(page)).to_contain_text(["Unreadable", failed["cause"]])
    page.get_by_role("link", name=f"Only {tenant}").click()
    expect(listed(page)).to_have_count(1)
    expect(listed(page)).to_contain_text("partition {partition}, offset {offset}".format(**failed))
    expect(listed(page)).to_contain_text(failed["advice"].replace("`", ""))
    page.get_by_role("link", name="Deferred").click()
    expect(listed(page)).to_contain_text(
        re.compile("locked_out.*Model unavailable.*First deferred")
    )
    expect(listed(page).locator(".waiting time")).to_have_attribute(
        "datetime", deferred["waiting_since"]
    )


def test_an_id_leads_to_the_verdict_its_feedback_the_lesson_and_the_agent(page, stack, tenant):
    id = "<b>48213</b>/#1 & 2"
    stack.publish(run(tenant, id, input="<i>Where</i> is it?", steps=["open_trace"]))
    stack.publish(run(tenant, "later") | {"type": "feedback", "run": id, "score": "bad"})
    sign_in(page, "events", tenant, state="failed")
    find(page, **{"Event id": "48213"})
    expect(page.get_by_role("heading", name="No such event")).to_be_visible()
    find(page, **{"Event id": f" {id} "})
    verdict = page.locator(".verdict").first
    expect(verdict).to_contain_text(re.compile("Worked.*<i>Where</i> is it.*open_trace"))
    expect(page.locator(".feedback")).to_contain_text("Failed")

    page.locator(".feedback").get_by_role("link", name="just now").click()
    expect(page.get_by_role("heading", name="Filed feedback")).to_be_visible()
    page.get_by_role("link", name="The work that it is about").click()
    expect(page.get_by_role("heading", name="Filed run-result")).to_be_visible()
    page.reload()
    verdict.get_by_role("link", name=shop.PARCEL).click()
    reading(page, shop.PARCEL)
    page.go_back()
    verdict.get_by_role("link", name="clerk").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("clerk")


def test_an_event_with_a_wrong_field_is_found_by_its_id_until_it_is_mended(page, stack, tenant):
    (sound,) = stack.publish(run(tenant, "1"))
    send_raw(stack, sound["topic"], json.dumps(run(tenant, "2", status="splendid")).encode())
    until(lambda: stack.get("/api/events/summary", tenant)["failed"])
    sign_in(page, "events", tenant, only="tenant", id="2")
    expect(page.locator("main section")).to_contain_text(re.compile("Failed.*clerk.*status"))
    stack.publish(run(tenant, "2"))
    until(lambda: stack.get("/api/events/summary", tenant)["filed"] == 2)
    page.get_by_role("link", name="Clear filters").click()
    expect(page.get_by_role("link", name="Failed 0")).to_be_visible()


def test_each_filter_narrows_the_list_and_a_reload_keeps_it(page, stack, tenant):
    stack.publish(
        run(tenant, "1", "anna", output="", time="2026-01-01T12:00:00Z"),
        run(tenant, "2", "bert", origin="notice", time="2026-01-02T12:00:00Z"),
        run(tenant, "3", "cleo", type="ticket-closed", output="", time="2026-01-03T12:00:00Z"),
        run(tenant, "4", "dora", time="2026-01-04T12:00:00Z"),
    )

    def shows(*agents):
        expect(listed(page)).to_have_count(len(agents))
        for agent in agents:
            expect(page.locator("tbody")).to_contain_text(agent)
        settle(page)

    def clear():
        page.get_by_role("link", name="Clear filters").click()
        shows("anna", "bert", "cleo")

    sign_in(page, "events", tenant, only="tenant")
    shows("anna", "bert", "cleo")
    page.get_by_label("Reason").select_option("No output")
    shows("anna", "cleo")
    page.get_by_label("Type").select_option("ticket-closed")
    shows("cleo")
    page.reload()
    shows("cleo")
    clear()
    find(page, Agent="dora")
    shows("dora")
    clear()
    page.get_by_role("link", name="All 4").click()
    shows("anna", "bert", "cleo", "dora")
    find(page, From="2026-01-02T00:00", Before="2026-01-04T00:00")
    shows("bert", "cleo")


def test_one_event_is_retried_at_once_and_many_after_a_question(page, stack, tenant):
    script = stack.model.script
    events = [run(tenant, str(n), output="garbled worked: lost parcel") for n in range(3)]
    stack.publish(*events)
    sign_in(page, "events", tenant, only="tenant")

    def filed():
        return [one["state"] for one in stack.states(*events)].count("filed")

    stack.model.script = lambda call: (shop.script if "garbled" in call.event else script)(call)
    try:
        listed(page).first.get_by_role("button", name="Retry").click()
        expect(page.get_by_text("Queued 1 event again")).to_be_visible()
        until(lambda: filed() == 1)
        page.get_by_role("button", name="Retry all 2").click()
        page.keyboard.press("Enter")  # Cancel has the focus.
        no_dialog(page)
        page.get_by_role("button", name="Retry all 2").click()
        page.get_by_role("dialog").get_by_role("button", name="Retry").click()
        expect(page.get_by_text("Queued 2 events again")).to_be_visible()
        until(lambda: filed() == 3)
    finally:
        stack.model.script = script
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_role("link", name="Filed 3")).to_be_visible()


def test_the_next_page_misses_no_deferred_event_while_others_leave(page, stack, tenant):
    def order(action, **body):
        stack.http.post(f"/api/{action}", json={"tenant": tenant, **body}).raise_for_status()

    for agent in ("stays", "leaves"):
        order("pause", agent=agent)
    memory = {"type": "remember", "kind": "walk", "outcome": "worked"}
    stack.publish(*(run(tenant, f"s{n}", "stays") | memory for n in range(45)))
    stack.publish(*(run(tenant, f"l{n}", "leaves") | memory for n in range(10)))
    sign_in(page, "events", tenant, only="tenant")
    expect(listed(page).filter(has_text="--agent stays")).to_have_count(40)
    order("resume", agent="leaves")
    until(lambda: stack.get("/api/events/summary", tenant)["deferred"] == 45)
    page.get_by_role("button", name="Next page").click()
    expect(listed(page)).to_have_count(5)
    expect(page.get_by_role("button", name="Next page")).to_be_disabled()
    order("resume")
