"""A regrade's preview: when it is out of date or has failed, and applying it as it was shown."""

import re

from tests.integration.service.desk import lessons, ok, problem
from tests.integration.service.mocks import REFUSED

REGRADE = "/api/experience/regrade"


def test_a_preview_is_out_of_date_only_once_one_of_its_lessons_has_changed(stack, desk):
    episode = desk.remember("vague", "Something useless.")
    answer = stack.http.post(REGRADE)
    kept = ok(stack.http.get(stack.services[1].url + answer.headers["content-location"]))
    assert kept["report"] == ok(answer)
    assert (kept["by"], kept["dry_run"], kept["stale"]) == ("owner", True, False)

    stack.publish(desk.run("other", recalled=[episode["lesson_id"]]))
    assert not stack.get(kept["url"])["stale"]
    ok(desk.review(episode, "confirm"))
    newest = stack.get(REGRADE)["jobs"][0]
    assert (newest["url"], newest["created"], newest["stale"]) == (
        kept["url"],
        kept["created"],
        True,
    )
    assert newest["report"] == kept["report"] | {"actions": []}


def test_a_preview_is_applied_as_it_was_shown_with_no_model_call(stack, desk, seasoned):
    for text in ("A twin on cards.", "A twin on cash."):
        desk.remember("refund", text, "porter")
    desk.remember("refund", "Something useless.")
    saved = desk.remember("greeting", "Smiling is never useless.")
    shown = seasoned("regrade").out
    (row,) = (line for line in shown.splitlines() if desk.tenant in line and "Something" in line)
    assert "retire" in row
    assert "It says nothing." in row
    id = re.search(r"seasoned regrade --apply (\S+)", shown)[1]

    ok(desk.review(saved, "confirm"))
    desk.remember("later", "Also useless.")
    calls = stack.model.count
    assert "have changed since" in seasoned("regrade", id).out
    done = seasoned("regrade", "--apply", id)
    assert (done.code, stack.model.count) == (0, calls)
    assert {one["text"]: one["review"] for one in desk.get(lessons("clerk"))["lessons"]} == {
        "Something useless.": "retired",
        "Smiling is never useless.": "confirmed",
        "Also useless.": "unconfirmed",
    }
    assert [one["seen"] for one in desk.get(lessons("porter"))["lessons"]] == [2]

    applied = stack.get(REGRADE)["jobs"][0]
    assert "dry run" in problem(stack.http.post(f"{applied['url']}/apply"), 409)
    again = ok(stack.http.post(f"{REGRADE}/{id}/apply"))
    assert {one["action"] for one in again["actions"]} == {"keep"}


def test_a_preview_in_which_every_call_was_refused_has_failed(stack, desk, seasoned):
    desk.remember("vague", "Something useless.")
    REFUSED.add("regrade_verdict")
    try:
        done = seasoned("regrade")
    finally:
        REFUSED.clear()
    job = stack.get(REGRADE)["jobs"][0]
    assert (done.code, done.out, job["state"]) == (1, "", "failed")
    assert job["error"].startswith("manager gave no verdict: ")
    assert job["error"] in done.err
    assert problem(stack.http.post(f"{job['url']}/apply"), 409)
