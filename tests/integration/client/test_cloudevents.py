"""CloudEvents, as the official SDK writes them, on the real topics."""

import json
from datetime import UTC, datetime

import pytest
from cloudevents.core.bindings.kafka import to_binary_event, to_structured_event
from cloudevents.core.v1.event import CloudEvent

from seasoned.kafka import connection, topics
from tests.support import eventually

TIME = datetime(2026, 1, 5, 8, tzinfo=UTC)
MEMORY = {"kind": "refund", "outcome": "worked", "lesson": "Ask for a photo."}

modes = pytest.mark.parametrize("mode", [to_binary_event, to_structured_event])


def cloud(data, **attributes):
    fixed = {"type": "com.example.done", "source": "/desk", "datacontenttype": "application/json"}
    return CloudEvent(fixed | attributes, data)


async def send(stack, type, *messages):
    """The messages go to one partition. Returns where the last one is."""
    topic = topics.event_topic(stack.settings, type)
    async with connection.producer(stack.settings) as producer:
        for one in messages:
            headers = list(one.headers.items())
            sent = await producer.send_and_wait(topic, one.value, partition=0, headers=headers)
    return sent.topic, sent.partition, sent.offset


async def state_of(stack, type, id, tenant=None):
    return await eventually(lambda: stack.states({"type": type, "id": id, "tenant": tenant})[0])


@modes
async def test_attributes_give_the_id_time_agent_and_tenant(stack, agent, mode):
    work = {"responsibility": "refund", "output": "Done."}
    await send(stack, "run-result", mode(cloud(work, id=agent, time=TIME, agent=agent, tenant="ü")))
    state = await state_of(stack, "run-result", agent, "ü")
    assert (state["state"], state["agent"]) == ("filed", agent)
    assert datetime.fromisoformat(state["time"]) == TIME


@modes
async def test_the_data_wins_over_the_attributes(stack, agent, mode):
    data = MEMORY | {"id": agent, "agent": agent}
    await send(stack, "remember", mode(cloud(data, id="envelope", agent="envelope")))
    assert (await state_of(stack, "remember", agent))["agent"] == agent
    assert stack.episodes("envelope") == []


async def test_one_event_in_every_form_counts_once(stack, agent):
    event = cloud(MEMORY, id=agent, agent=agent)
    last = cloud(MEMORY, id=f"{agent}-last", agent=agent)
    forms = to_binary_event(event), to_structured_event(event), to_binary_event(last)
    stack.publish(MEMORY | {"type": "remember", "id": agent, "agent": agent})
    await send(stack, "remember", *forms)
    await state_of(stack, "remember", f"{agent}-last")
    assert [one["seen"] for one in stack.episodes(agent)] == [2]


@modes
async def test_data_that_was_already_json_bytes_is_read(stack, agent, mode):
    await send(stack, "remember", mode(cloud(json.dumps(MEMORY).encode(), id=agent, agent=agent)))
    assert (await state_of(stack, "remember", agent))["state"] == "filed"


@modes
async def test_data_that_is_no_json_object_fails_with_its_cause(stack, agent, mode):
    text = cloud("just words", id=agent, agent=agent, datacontenttype="text/plain")
    place = await send(stack, "remember", mode(text))

    def failed():
        events = stack.get("/api/events", state="failed")["events"]
        return [one for one in events if (one["topic"], one["partition"], one["offset"]) == place]

    (event,) = await eventually(failed)
    assert "JSON" in event["cause"]
