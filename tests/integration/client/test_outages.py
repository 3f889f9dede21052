"""An agent never stops for Seasoned."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from seasoned.client import Client, Recalled, SeasonedError
from seasoned.kafka import connection, topics
from tests.support import eventually


def reaching(transport, address, **options):
    where = {"url": f"http://{address}", "token": "t", "kafka_bootstrap": address}
    return Client("agent", transport=transport, **where | options)


def warnings(caplog):
    return "\n".join(one.getMessage() for one in caplog.records if one.name == "seasoned.client")


@asynccontextmanager
async def relay(address):
    """Passes connections on to `address` while `up` is true."""
    state, tasks = SimpleNamespace(up=False), []

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def accept(reader, writer):
        if not state.up:
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection(*address.split(":"))
        tasks.append(asyncio.gather(copy(reader, far_writer), copy(far_reader, writer)))

    async with await asyncio.start_server(accept, "127.0.0.1", 0) as server:
        state.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield state
        await asyncio.gather(*tasks)


@pytest.mark.parametrize("transport", ["http", "kafka"])
async def test_a_recall_that_times_out_is_empty_and_warns(transport, silent, caplog):
    async with reaching(transport, silent, timeout=0.1) as client:
        assert await client.recall("write to lin@example.com") == Recalled()
    assert warnings(caplog) == "Seasoned recalled nothing for agent: no answer within 0.1 s"


@pytest.mark.parametrize("transport", ["http", "kafka"])
async def test_work_goes_on_with_seasoned_down_and_the_loss_is_logged(transport, closed, caplog):
    async with (
        reaching(transport, closed) as client,
        client.work("refund", "write to lin@example.com") as run,
    ):
        run.output = "Done."
    assert run.prompt == ""
    assert "did not get a result" in warnings(caplog)
    assert closed in warnings(caplog)
    assert "lin@example.com" not in caplog.text
    assert asyncio.all_tasks() == {asyncio.current_task()}


@pytest.mark.parametrize("transport", ["http", "kafka"])
async def test_publish_and_remember_say_when_they_fail(transport, closed):
    async with reaching(transport, closed) as client:
        with pytest.raises(SeasonedError, match=closed):
            await client.publish({"output": "Done."})
        with pytest.raises(SeasonedError, match=closed):
            await client.remember("refund", "worked")


@pytest.mark.parametrize("transport", ["http", "kafka"])
async def test_a_result_outlasts_a_short_outage_as_it_was_and_recall_comes_back(
    transport, connect, stack, agent
):
    settings = stack.settings
    real = urlsplit(settings.url).netloc if transport == "http" else settings.kafka_bootstrap
    async with (
        relay(real) as way,
        connect(transport, url=f"http://{way.address}", kafka_bootstrap=way.address) as client,
    ):
        async with client.work("refund", "a vase") as run:
            run.output = ["as it was"]
        run.output[0] = "changed later"
        way.up = True
        await eventually(lambda: stack.episodes(agent))
        assert [one.seen for one in (await client.recall(kind="refund")).episodes] == [1]
    assert "as it was" in stack.model.calls[0].event


async def test_a_cancelled_run_does_not_wait_for_its_report(connect, stack, agent):
    async def work(client, started):
        async with client.work("refund", "a vase", id=agent):
            started.set()
            await asyncio.Future()

    async with connect() as client:
        task = asyncio.create_task(work(client, started := asyncio.Event()))
        await started.wait()
        task.cancel()
        for _ in range(3):  # Too few turns of the loop for any request.
            await asyncio.sleep(0)
        assert task.cancelled()
    assert await eventually(lambda: stack.states({"type": "run-result", "id": agent})[0])


async def test_a_refused_token_is_reported_and_not_tried_again(connect, caplog):
    async with connect(token="wrong") as client, client.work("refund", "a vase") as run:
        run.output = "Done."
    assert warnings(caplog).count("does not accept SEASONED_TOKEN") == 2
    assert "again" not in warnings(caplog)


async def test_a_result_over_the_limit_is_reported_and_does_not_raise(connect, caplog):
    async with connect() as client, client.work("refund", "a vase") as run:
        run.output = "x" * 2**20
    assert "over the limit of 1,048,576" in warnings(caplog)


async def test_a_missing_recall_topic_is_named(connect, agent, caplog):
    async with connect("kafka", experience_prefix=agent) as client:
        assert await client.recall("a vase") == Recalled()
    assert f"the topic {agent}.recall is missing" in warnings(caplog)


async def test_recall_comes_back_after_the_reply_topic_was_deleted(connect, stack, agent):
    async def answered():
        return (await client.recall(kind="refund")).episodes

    async def deleted():
        return await topics.missing_topics(stack.settings, [topic])

    topic = topics.reply_topic(stack.settings, "default", agent)
    memory = {"kind": "refund", "outcome": "worked"}
    stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status()
    async with connect("kafka", timeout=1) as client, connection.admin(stack.settings) as admin:
        await eventually(answered)
        await admin.delete_topics([topic])
        await eventually(deleted)
        assert await eventually(answered, 60)


async def test_a_closed_client_says_so(client):
    await client.aclose()
    with pytest.raises(SeasonedError, match="closed"):
        await client.publish({})
