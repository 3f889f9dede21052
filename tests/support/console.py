"""What a person does in the console, and what the browser tests set up for it."""

from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

from playwright.sync_api import expect

from seasoned.store.database import open_pool
from tests.support import shop
from tests.support.stack import OWNER, wait_for

DELAY = 5000
PHONE = {"width": 360, "height": 700}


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


def no_dialog(page):
    """Not by role: a closed dialog is hidden at once, but other locators find it for a frame."""
    expect(page.locator("dialog")).to_have_count(0)


def reading(page, lesson):
    """Wait until this lesson is on show and can be decided on."""
    expect(page.locator(".detail[aria-busy=false] blockquote")).to_have_text(lesson)
    settle(page)


def remember(stack, tenant, kind, lesson, agent="clerk", outcome="worked", **more):
    """Returns the lesson."""
    path, headers = f"/api/agents/{quote(agent, safe='')}", {"X-Tenant": tenant.encode()}
    memory = {"kind": kind, "outcome": outcome, "lesson": lesson, **more}
    stack.http.post(f"{path}/experience", json=memory, headers=headers).raise_for_status()
    listed = stack.http.get(f"{path}/lessons", params={"kind": kind}, headers=headers).json()
    return next(one for one in listed["lessons"] if one["text"] == lesson)


def remember_errands(stack, tenant, numbers):
    """One lesson for each number, in a kind of its own. A lower number is newer."""
    memory = {"type": "remember", "tenant": tenant, "agent": "clerk", "outcome": "worked"}
    stack.publish(
        *(
            memory
            | {"id": f"errand-{n}", "kind": f"errand {n:02}", "lesson": f"Mind shelf {n}."}
            | {"time": (datetime(2025, 1, 1, tzinfo=UTC) - timedelta(hours=n)).isoformat()}
            for n in numbers
        )
    )


def work(tenant, id, kind="returns", agent="clerk", **more):
    """A run for `stack.publish`."""
    run = {"type": "run-result", "id": id, "tenant": tenant, "agent": agent, "output": "Done."}
    return run | {"responsibility": kind, **more}


def review(stack, tenant, lesson, action):
    path = f"/api/agents/clerk/lessons/{lesson['id']}"
    stack.http.patch(path, json={"action": action}, headers={"X-Tenant": tenant}).raise_for_status()


def wait_out(page):
    """Let the delay of each decision pass, and wait until they have been sent."""
    page.clock.fast_forward(DELAY)
    expect(page.locator(".pending")).to_have_count(0)
    settle(page)


def decide(page, button="Confirm"):
    page.get_by_role("button", name=button, exact=True).click()
    if button.startswith(("Retire", "Keep the old")):
        page.get_by_role("button", name="Retire for good").click()
    no_dialog(page)
    wait_out(page)


def in_database(stack, change, *arguments):
    async def run():
        async with open_pool(stack.settings) as pool:
            return await change(pool, *arguments)

    return wait_for(run())


def recalled(stack, tenant, kind):
    path, headers = "/api/agents/clerk/experience/recall", {"X-Tenant": tenant}
    answer = stack.http.post(path, json={"kind": kind}, headers=headers).json()
    return {one["text"] for one in answer["lessons"]}


def stored(stack, tenant, lesson):
    return stack.get(f"/api/agents/clerk/lessons/{lesson['id']}", tenant)


def decisions_sent(page):
    sent = []
    page.on("request", lambda one: one.method == "PATCH" and sent.append(one.post_data_json))
    return sent


def rows(page):
    return page.locator(".list .row")
