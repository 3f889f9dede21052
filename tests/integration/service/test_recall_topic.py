"""Recall over Kafka, with plain Kafka clients."""

import asyncio
import hashlib
import json
import time
from contextlib import asynccontextmanager
from datetime import datetime

import pytest
from aiokafka import TopicPartition

from seasoned.kafka import connection, deliveries, topics
from tests.integration.service.desk import Desk, measured, ok, unique
from tests.support import eventually

DROPPED = "seasoned_recall_requests_dropped_total"


@pytest.fixture
def ask(stack, desk, producer):
    """Requests go to one partition, so that they are read in order."""

    async def ask(id, raw=None, age=0, **fields):
        request = {"id": id, "agent": "clerk", "tenant": desk.tenant, "kind": "refund"} | fields
        await producer.send_and_wait(
            f"{stack.settings.experience_prefix}.recall",
            json.dumps(request).encode() if raw is None else raw,
            partition=0,
            timestamp_ms=int((time.time() - age) * 1000),
        )

    return ask


@asynccontextmanager
async def listening(stack, topic):
    """Creates the topic, and gives a function that waits for its next reply."""
    await topics.ensure_topics(stack.settings, [topic])
    async with connection.consumer(stack.settings, auto_offset_reset="earliest") as consumer:
        consumer.assign([TopicPartition(topic, 0)])

        async def hear():
            record = await asyncio.wait_for(consumer.getone(), 60)
            reply = json.loads(record.value)
            assert record.key.decode() == reply["id"]
            hear.written = deliveries.timestamp(record.timestamp)
            return reply

        yield hear


@pytest.fixture
async def hear(stack, desk):
    async with listening(stack, topics.reply_topic(stack.settings, desk.tenant, "clerk")) as hear:
        yield hear


async def test_the_reply_comes_on_the_agents_own_topic_and_equals_that_over_http(stack, desk, ask):
    agent = "é x.y_" + "z" * 70
    desk.remember("refund", "Check the receipt.", agent=agent)
    digest = hashlib.sha256(f"{desk.tenant}\0{agent}".encode()).hexdigest()[:16]
    topic = f"{stack.settings.experience_prefix}.reply.{desk.tenant}.--x-y-{'z' * 54}.{digest}"
    async with listening(stack, topic) as hear:
        await ask("one", agent=agent)
        reply = await hear()
    assert reply["episodes"]
    assert reply == {"id": "one", **desk.recall(agent, kind="refund")}


async def test_lessons_come_over_kafka_for_a_chat_request(desk, ask, hear):
    for lesson in ("Ask for a photo of glassware.", "Gift cards go back as credit."):
        desk.remember("refund", lesson)
    chat = [{"role": "system", "content": "gift cards"}, {"role": "user", "content": "glassware"}]
    await ask("one", query={"messages": chat}, max_lessons=1)
    reply = await hear()
    assert [one["text"] for one in reply["lessons"]] == ["Ask for a photo of glassware."]
    assert "photo" in reply["prompt"]
    assert "Gift" not in reply["prompt"]


async def test_reply_to_is_honoured_only_for_a_listed_topic_and_its_tenants(stack, desk, ask, hear):
    Desk(stack, "hosted").remember("refund", "For the runtime.")
    thief = topics.reply_topic(stack.settings, desk.tenant, "thief")
    async with listening(stack, stack.runtime_topic) as runtime, listening(stack, thief) as stolen:
        await ask("unlisted topic", reply_to=thief)
        await ask("unlisted tenant", reply_to=stack.runtime_topic)
        assert {(await hear())["id"] for _ in range(2)} == {"unlisted topic", "unlisted tenant"}
        await ask("listed", tenant="hosted", reply_to=stack.runtime_topic)
        await ask("own", agent="thief")
        assert "For the runtime." in (await runtime())["prompt"]
        assert (await stolen())["id"] == "own"


async def test_missing_reply_topics_delay_nobody_and_are_not_created(stack, desk, ask, hear):
    before = measured(stack.services, DROPPED, reason="no_reply_topic")
    ghosts = [unique("ghost") for _ in range(130)]  # More than are answered at once.
    await asyncio.gather(*(ask(ghost, agent=ghost) for ghost in ghosts))
    await ask("real")
    assert (await hear())["id"] == "real"
    answered = hear.written
    await eventually(
        lambda: measured(stack.services, DROPPED, reason="no_reply_topic") == before + len(ghosts)
    )
    given_up = [json.loads(line) for line in stack.logs().splitlines() if desk.tenant in line]
    assert {line["event"] for line in given_up} == {"reply_topic_missing"}
    assert all(answered < datetime.fromisoformat(line["timestamp"]) for line in given_up)
    names = [topics.reply_topic(stack.settings, desk.tenant, ghost) for ghost in ghosts]
    assert await topics.missing_topics(stack.settings, names) == names


async def test_a_request_older_than_thirty_seconds_is_dropped(stack, ask, hear):
    before = measured(stack.services, DROPPED, reason="too_old")
    await ask("stale", age=31)
    await ask("fresh", age=5)
    assert (await hear())["id"] == "fresh"
    assert measured(stack.services, DROPPED, reason="too_old") == before + 1


async def test_a_bad_request_is_answered_with_its_cause(ask, hear):
    for id, fields, cause in [
        ("a", {"limit": 0}, "limit: "),
        ("b", {"min_review": "walrus"}, "min_review: "),
        ("c", {"query": "walrus " * 2000}, "query: "),
        ("d", {"query": "walrus " * 50_000}, "over the limit"),
        ("e", {"query": "wal\0rus"}, "NUL"),
        ("f", {"limit": float("nan")}, "invalid JSON"),
        (7, {"limit": "walrus"}, "limit: "),
    ]:
        await ask(id, **fields)
        reply = await hear()
        assert reply.keys() == {"id", "error"}
        assert reply["id"] == str(id)
        assert cause in reply["error"]
        assert "walrus" not in reply["error"]


async def test_a_request_that_names_nobody_holds_up_no_other(stack, ask, hear):
    before = measured(stack.services, DROPPED, reason="unreadable")
    junk = [b"", b"\xff\xfe", b"[]", b'{"id": "x", "query": "narwhal"}', b"[" * 100_000]
    for raw in junk:
        await ask(None, raw)
    await ask("after")
    assert (await hear())["id"] == "after"
    assert measured(stack.services, DROPPED, reason="unreadable") == before + len(junk)
    assert "narwhal" not in stack.logs()


async def test_a_reply_too_large_for_kafka_keeps_its_most_relevant_episodes(desk, ask, hear):
    for n in range(40):
        desk.remember(f"kind {n}", "退款" * 2000, steps=["审批" * 100] * 30)
    await ask("large", kind=None, limit=50)
    kinds = [one["kind"] for one in (await hear())["episodes"]]
    assert 20 < len(kinds) < 40
    assert kinds == desk.recalled(limit=len(kinds))


async def test_a_recall_calls_no_model_and_leaves_no_trace_of_its_query(stack, desk, ask, hear):
    episode = desk.remember("refund", "Check the receipt.")
    await ask("one", query="refund a platypus", ticket="wombat-1")
    assert (await hear())["episodes"]
    assert desk.recalled(query="refund a platypus", ticket="wombat-1") == ["refund"]
    assert desk.listed(query="refund a platypus") == ["refund"]
    kept = stack.stored_text() + stack.logs() + "".join(call.text for call in stack.model.calls)
    assert "platypus" not in kept
    assert "wombat" not in kept

    ok(desk.review(episode, "retire"))
    await ask("two")
    reply = await hear()
    assert (reply["id"], reply["lessons"], "receipt" in json.dumps(reply)) == ("two", [], False)
