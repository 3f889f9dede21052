"""Lessons, feedback and conversations through the client."""

import json
from base64 import b64encode

import pytest

from seasoned.client import SeasonedError, SyncClient, call_tool_sync
from seasoned.kafka import connection, topics
from tests.support.stack import until

PHOTO, CREDIT = "Ask for a photo of glassware.", "Gift cards go back as credit."


@pytest.fixture
def desk(connect):
    with connect(cls=SyncClient) as client:
        for lesson in (PHOTO, CREDIT):
            client.remember("refund", "worked", lesson)
        yield client


def texts(client, query=None, **options):
    return [one.text for one in client.recall(query, kind="refund", **options).lessons]


def state(stack, id, type="run-result"):
    return until(lambda: stack.states({"type": type, "id": id})[0])["state"]


def test_lessons_add_up_until_one_is_replaced(desk):
    assert texts(desk, "a gift card", max_lessons=2) == [CREDIT, PHOTO]
    (photo,) = desk.recall("glassware", kind="refund", max_lessons=1).lessons
    with pytest.raises(SeasonedError, match="replaces: should be the whole id"):
        desk.remember("refund", "corrected", "Take the buyer's word.", replaces=photo.id[:8])
    desk.remember("refund", "corrected", "Take the buyer's word.", replaces=photo.id)
    assert set(texts(desk)) == {CREDIT, "Take the buyer's word."}


def test_a_model_replaces_a_lesson_by_its_words(desk):
    memory = {"kind": "refund", "outcome": "corrected", "lesson": "Take the buyer's word."}
    said = call_tool_sync(desk, "remember", memory | {"replaces": "the photo thing"})
    assert "replaces: should be the exact words" in said
    quoted = f'"{PHOTO.lower()}"'
    assert call_tool_sync(desk, "remember", memory | {"replaces": quoted}) == "Remembered."
    assert set(texts(desk)) == {CREDIT, memory["lesson"]}


def test_only_the_lessons_in_the_prompt_count_as_given(desk, stack):
    with desk.work("refund", "a gift card", max_lessons=1) as run:
        run.output = "Done."
    assert state(stack, run.id) == "filed"
    given = {one.text: sum(one.given.values()) for one in desk.recall(kind="refund").lessons}
    assert (given[CREDIT], given[PHOTO]) == (1, 0)


def test_feedback_changes_a_runs_outcome(connect, stack, agent):
    with connect(cls=SyncClient) as client:
        with client.work("refund", "a vase") as run:
            run.output = "Done."
        assert state(stack, run.id) == "filed"
        client.feedback("bad", run=run.id, id=agent)
        with pytest.raises(SeasonedError, match="run or ticket"):
            client.feedback("bad")
    assert state(stack, agent, "feedback") == "filed"
    assert [(one["outcome"], one["seen"]) for one in stack.episodes(agent)] == [("failed", 1)]


def test_a_chat_request_is_the_query_and_its_image_is_left_behind(desk, stack):
    image = {"url": f"data:image/png;base64,{b64encode(bytes(2**21)).decode()}"}
    content = [{"type": "text", "text": "a gift card"}, {"type": "image_url", "image_url": image}]
    asked = [{"role": "system", "content": PHOTO * 500}, {"role": "user", "content": content}]
    with desk.work("refund", asked, context="Be brief.") as run:
        run.finish(messages=[*asked, {"role": "assistant", "content": "Cash."}], expected="Credit.")
    assert run.lessons[0].text == CREDIT
    assert state(stack, run.id) == "filed"
    assert all(part in stack.model.calls[-1].event for part in ("Be brief.", "Cash.", "Credit."))


def test_only_what_the_caller_said_is_sent(connect, wire):
    with connect(cls=SyncClient, url=wire.url) as client:
        with client.work("refund", "a vase") as run:
            run.output = "Done."
        with client.work("refund", "a vase", max_chars=900, version="v2", subject="lin") as run:
            run.succeed()
        client.publish({"output": "Done."})
        client.chat(kind="refund").finish("Done.")
    assert [one.keys() - {"query", "kind"} for one in wire.recalls] == [set(), {"max_chars"}]
    assert [one.get("recalled") for one in wire.results] == [[], [], None, None]
    assert [one.get("status") for one in wire.results] == [None, "succeeded", None, None]
    assert (wire.results[1]["version"], wire.results[1]["subject"]) == ("v2", "lin")


async def test_only_what_the_caller_said_is_sent_over_kafka(connect, stack, agent):
    async def sent(topic):
        async with connection.consumer(stack.settings, topic, auto_offset_reset="earliest") as read:
            values = (one.value async for one in read if agent.encode() in one.value)
            return json.loads(await anext(values))

    async with connect("kafka") as client:
        await client.recall("a vase")
        await client.publish({"output": "Done."})
    request = await sent(topics.recall_topic(stack.settings))
    assert request.keys() == {"id", "agent", "tenant", "query"}
    assert "recalled" not in await sent(topics.event_topic(stack.settings, "run-result"))
