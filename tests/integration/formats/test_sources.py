"""A team's own topics and exports, with no converter."""

import json

from seasoned.kafka import connection, topics
from tests.integration.formats.conftest import RECIPES
from tests.integration.service.desk import measured
from tests.support.model import verdict
from tests.support.stack import until, wait_for

TICKET = {
    "type": "record",
    "name": "Ticket",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "status", "type": {"type": "enum", "name": "S", "symbols": ["open", "solved"]}},
        {
            "name": "assignee",
            "type": {
                "type": "record",
                "name": "User",
                "fields": [{"name": "login", "type": "string"}],
            },
        },
        {"name": "tags", "type": {"type": "array", "items": "string"}},
        {"name": "description", "type": "string"},
        {"name": "answer", "type": ["null", "string"]},
    ],
}


def ticket(id, agent, **more):
    said = {"description": "Refund it to jo@example.com.", "answer": "Refunded."}
    fields = {"id": id, "status": "solved", "assignee": {"login": agent}, "tags": ["refund"]}
    return fields | said | more


def send(stack, topic, *values):
    async def produce():
        async with connection.producer(stack.settings) as producer:
            for value in values:
                raw = json.dumps(value).encode() if isinstance(value, dict) else value
                await producer.send_and_wait(topic, raw, key=b"ticket")

    wait_for(produce())


def states(stack, *ids, type="ticket-closed"):
    return [one and one["state"] for one in stack.states(*({"type": type, "id": n} for n in ids))]


def filed(stack, *ids, type="ticket-closed"):
    until(lambda: set(states(stack, *ids, type=type)) == {"filed"}, what=f"{ids} to be filed")


def test_a_teams_topic_teaches_and_what_is_turned_down_is_only_counted(stack):
    topic = f"{stack.team}.json"
    framed = b"\0\0\0\0\x07" + json.dumps(ticket(3, "ada")).encode()
    nobodys = ticket(4, "ada", assignee=None)
    send(stack, topic, ticket(1, "ada", status="open"), None, nobodys, ticket(2, "ada"), framed)
    filed(stack, "2", "3")

    (episode,) = stack.episodes("ada")
    assert (episode["kind"], episode["seen"], states(stack, "1")) == ("refund", 2, [None])
    assert measured([stack.worker], "seasoned_source_turned_down_total", source="desk") == 2
    failed = until(lambda: stack.get("/api/events", state="failed")["events"])
    assert [one["cause"].split(":")[0] for one in failed if one["topic"] == topic] == [
        "sources.desk.fields.agent"
    ]
    assert "jo@example.com" not in stack.stored_text() + stack.logs()


def test_one_message_may_be_both_a_ticket_and_its_rating(stack):
    rating = {"score": "bad", "comment": "The wrong card was refunded."}
    send(stack, f"{stack.team}.json", ticket(10, "bo", rating=rating))
    filed(stack, "10", type="feedback")
    (episode,) = stack.episodes("bo")
    assert (episode["seen"], episode["outcome"]) == (1, "failed")


def test_a_sources_subject_is_hashed_and_can_be_forgotten(stack):
    asked = {"requester": 770077007, "description": "My aardvark came late."}
    send(stack, f"{stack.team}.json", ticket(15, "hal", **asked))
    filed(stack, "15")
    assert "aardvark" in stack.stored_text()
    assert "770077007" not in stack.stored_text()
    stack.run("forget", "770077007", "--yes")
    assert "aardvark" not in stack.stored_text()


def test_a_registry_that_is_down_delays_its_events_and_no_others(stack, registry):
    registry.down, ids = True, [str(n) for n in range(20, 40)]
    try:
        records = [registry.framed(1, TICKET, ticket(int(id), "cy")) for id in ids]
        send(stack, f"{stack.team}.avro", *records)
        until(lambda: any("/schemas/ids/1?" in path for path in registry.asked))
        send(stack, f"{stack.team}.json", ticket(40, "di"))
        filed(stack, "40")
        assert set(states(stack, *ids)) == {None}
    finally:
        registry.down = False
    filed(stack, *ids)
    assert stack.episodes("cy")[0]["seen"] == len(ids)


def test_a_replay_reads_the_teams_topics_too(stack, registry):
    send(stack, f"{stack.team}.json", ticket(50, "eve"), ticket(51, "eve", status="open"))
    send(stack, f"{stack.team}.avro", registry.framed(1, TICKET, ticket(52, "eve")))
    filed(stack, "50", "52")
    usual = stack.model.script
    stack.model.script = lambda call: verdict("worked", "Ask which card was used.")
    try:
        plan = stack.json("replay", "--agent", "eve")["plan"]
    finally:
        stack.model.script = usual
    stack.run("replay", "--apply", plan)
    (episode,) = stack.episodes("eve")
    assert (episode["lesson"], episode["seen"]) == ("Ask which card was used.", 2)


def test_a_teams_topic_is_never_created(stack):
    stack.run("topics")
    absent = [f"{stack.team}.absent"]
    assert list(wait_for(topics.missing_topics(stack.settings, absent))) == absent


def test_an_export_is_backfilled_by_its_source(stack):
    report = stack.json("publish", "--source", "langsmith", RECIPES / "langsmith.json", "--wait")
    assert (report["published"], report["turned_down"], report["filed"]) == (1, 1, 1)
    assert stack.episodes("travel_agent")[0]["steps"] == ["change_flight"]
    assert "You book flights" not in stack.stored_text()


def test_a_conversation_on_kafka_is_judged_masked_and_its_system_prompt_is_not_kept(stack):
    messages = [
        {"role": "system", "content": "Escalate walruses to boss@example.com."},
        {"role": "user", "content": "My parcel is late."},
        {"role": "assistant", "content": "It comes tomorrow."},
    ]
    run = {"id": 60, "agent": "fay", "responsibility": "delay", "messages": messages}
    send(stack, topics.event_topic(stack.settings, "run-result"), run)
    filed(stack, "60", type="run-result")
    (call,) = [call for call in stack.model.calls if "walruses" in call.text]
    assert "It comes tomorrow." in call.event
    assert "boss@example.com" not in call.text

    request = {"model": "m", "messages": messages[:2]}
    lesson = {"kind": "parcel", "outcome": "worked", "lesson": "Track it.", "input": request}
    stack.http.post("/api/agents/fay/experience", json=lesson).raise_for_status()
    assert "walruses" not in stack.stored_text()
    recalled = stack.http.post("/api/agents/fay/experience/recall", json={"query": request}).json()
    assert {one["kind"] for one in recalled["episodes"]} == {"delay", "parcel"}


def test_the_judge_gets_the_newest_message_of_a_long_thread_whole(stack):
    answer = " ".join(f"Point {n} is settled." for n in range(120))
    history = "".join(f"> An older line, number {n}.\n" for n in range(2000))
    email = f"{answer}\n\nRegards,\nGil\n\nOn 5 Jan 2026, Jo <jo@example.com> wrote:\n{history}"
    run = {"type": "run-result", "id": "70", "agent": "gil", "responsibility": "mail"}
    stack.publish(run | {"input": "Any news?", "output": email})
    assert any(answer in call.event for call in stack.model.calls)
