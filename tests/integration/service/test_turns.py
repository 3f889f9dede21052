"""A tenant's backlog delays no other tenant, and past a point is refused."""

import asyncio
import json

import aiohttp
import pytest

from seasoned.kafka import connection, topics
from tests.integration.service.desk import Desk, experience

LONG = "Ann Lee asks about order A-48213 of 3 March. " * 175
BACKLOG = 60
MAX_SENT = 3000


@pytest.fixture
def loud(stack, desk):
    loud = Desk(stack)
    for one in (desk, loud):
        one.remember("refund", "Check the receipt.")
        one.recall(query="refund")
    yield loud
    loud.http.close()


@pytest.mark.parametrize("noise", ["recalls", "lists of events"])
async def test_over_http_the_quiet_tenant_goes_first_and_the_loud_one_gets_429(
    stack, desk, loud, noise
):
    if noise != "recalls":
        stack.publish(*(loud.run("refund", origin="notice") for _ in range(200)))
    secrets = {one: one.token("agent", "clerk").secret for one in (desk, loud)}
    answered = []

    async def ask(sender, query):
        headers = {"Authorization": f"Bearer {secrets[sender]}"}
        if sender is desk or noise == "recalls":
            sent = http.post(experience("clerk", "recall"), json={"query": query}, headers=headers)
        else:
            sent = http.get("/api/events?limit=500", headers=headers)
        async with sent as answer:
            await answer.read()
            answered.append((sender, answer.status, answer.headers.get("Retry-After")))

    unlimited = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(stack.services[0].url, connector=unlimited) as http:
        sent = [asyncio.create_task(ask(loud, f"{n} {LONG}")) for n in range(BACKLOG)]
        await asyncio.wait(sent, return_when=asyncio.FIRST_COMPLETED)
        await ask(desk, "refund")
        assert answered.count((loud, 200, None)) < BACKLOG * 0.75
        assert (desk, 200, None) in answered
        while (loud, 429, "1") not in answered:
            assert len(sent) < MAX_SENT
            sent += [asyncio.create_task(ask(loud, f"{len(sent)} {n} {LONG}")) for n in range(5)]
            await asyncio.sleep(0.05)
        await asyncio.gather(*sent)


async def test_over_kafka_too_with_an_error_reply(stack, desk, loud):
    replies = [topics.reply_topic(stack.settings, one.tenant, "clerk") for one in (desk, loud)]
    await topics.ensure_topics(stack.settings, replies)

    async def recall(sender, id, query):
        request = {"id": id, "tenant": sender.tenant, "agent": "clerk", "query": f"{id} {query}"}
        topic = topics.recall_topic(stack.settings)
        await producer.send(topic, json.dumps(request).encode(), partition=0)

    async with (
        # The backlog and the quiet request travel in one batch, and so arrive together.
        connection.producer(stack.settings, max_batch_size=2**20, linger_ms=100) as producer,
        connection.consumer(stack.settings, *replies, auto_offset_reset="earliest") as heard,
    ):
        for one in (desk, loud):  # The service learns of the reply topics.
            await recall(one, "first", "refund")
            await heard.getone()
        for n in range(BACKLOG):
            await recall(loud, n, LONG)
        await recall(desk, "quiet", "refund")
        records = [await heard.getone()]
        for n in range(BACKLOG, MAX_SENT):
            await recall(loud, n, LONG)
            records += [
                one for some in (await heard.getmany(timeout_ms=10)).values() for one in some
            ]
            if any(b"more recalls than its share" in one.value for one in records):
                break
        else:
            pytest.fail("the loud tenant was never refused")
        while len(records) < n + 2:
            records.append(await heard.getone())
    records.sort(key=lambda one: one.timestamp)
    order = [one.key for one in records if "lessons" in json.loads(one.value)]
    assert order.index(b"quiet") < BACKLOG * 0.75
