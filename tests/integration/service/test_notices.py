"""An empty answer gives its true reason, and a failing agent is pointed out."""

from urllib.parse import urljoin

import pytest

from tests.integration.service.desk import experience, lessons, ok
from tests.integration.service.mocks import GARBLED

AGENT = "/api/agents/clrek"


def test_a_list_for_a_mistyped_agent_says_so(desk, seasoned):
    paths = [f"{AGENT}/{name}" for name in ("experience", "lessons", "playbook", "track-record")]
    for path in (*paths, "/api/feed?agent=clrek", "/api/review-queue?agent=clrek"):
        assert ok(desk.http.get(path))["notice"].endswith("did you mean clerk?")
        assert "notice" not in ok(desk.http.get(path.replace("clrek", "clerk")))
    assert "notice" not in ok(desk.token("agent", "clrek").http.get(lessons("clrek")))
    for command in (["list"], ["lessons", "--basis", "staff"], ["undo", "--version", "1"]):
        assert "did you mean clerk?" in seasoned(*command, "clrek", "--tenant", desk.tenant).err


def test_a_recall_that_min_review_emptied_says_so(stack, desk):
    desk.remember("refund", "Check the receipt.")
    desk.teach("Be brief.", always=True)
    asked = {"query": "receipt", "min_review": "confirmed"}
    assert "below min_review confirmed" in desk.recall(**asked)["notice"]
    assert "notice" not in desk.recall(**asked | {"query": "tomorrow's weather"})
    assert "notice" not in desk.recall(query="receipt")
    own = desk.token("agent", "clerk").http.post(experience("clerk", "recall"), json=asked)
    assert "notice" not in ok(own)
    assert "experience off" in desk.recall("quiet", query="receipt")["notice"]
    flags = ("--min-review", "confirmed", "--tenant", desk.tenant)
    assert "below min_review confirmed" in stack.run("recall", "clerk", "receipt", *flags).stderr


def test_an_agent_is_failing_while_its_last_20_events_have_all_failed(stack, desk):
    def failing_after(*events):
        stack.publish(*events)
        return [one["name"] for one in desk.get("/api/agents")["agents"] if one["failing"]]

    GARBLED.add(words := "incorrigible gibberish")
    assert failing_after(desk.run("refund")) == []
    assert failing_after(*(desk.run("refund", words) for _ in range(19))) == []
    assert failing_after(desk.run("refund", words), desk.run("refund", agent="frugal")) == ["clerk"]
    assert failing_after(desk.run("refund")) == []


@pytest.mark.parametrize("name", [".", "..", "a/b"])
def test_an_events_links_work_in_a_browser_whatever_the_agents_name(stack, desk, name):
    stack.publish(desk.run("refund", agent=name, id="1"))
    (verdict,) = desk.get("/api/events/run-result/1")["verdicts"]
    for link in verdict["links"].values():
        assert desk.get(urljoin("/", link.replace("%2E", ".")))["agent"] == name
