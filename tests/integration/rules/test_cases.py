"""Faults that users of similar products have met, through Kafka, two workers and the service."""

import json

import pytest
from aiokafka import TopicPartition

from seasoned.kafka import connection, topics
from seasoned.kafka.deliveries import group_lag
from tests.support.mesh import Script
from tests.support.model import Http, ScriptedModel, verdict
from tests.support.stack import open_stack, until, wait_for
from tests.unit.domain.desk import A, B

ROSTER = {
    "manager": {"model": "manager"},
    "agents": {
        "fussy": {"model": "fussy"},
        "boss": {"agent_type": "human", "intent_model": "intent"},
    },
}


@pytest.fixture(scope="module")
def script():
    return Script()


@pytest.fixture(scope="module")
def stack(tmp_path_factory, postgres, kafka, script):
    folder = tmp_path_factory.mktemp("cases")
    with (
        ScriptedModel(script) as model,
        open_stack(folder, postgres, kafka, model, ROSTER) as stack,
    ):
        stack.start("serve", "worker", "worker")
        until(lambda: wait_for(shares(stack.settings)) == [True, True], what="both workers to join")
        yield stack


async def shares(settings):
    """For each member of the group, whether it has been given its partitions."""
    async with connection.admin(settings) as admin:
        (answer,) = await admin.describe_consumer_groups([settings.kafka_group])
    ((_, _, state, _, _, members, *_),) = answer.groups
    return [state == "Stable" and bool(member[-1]) for member in members]


def produce(stack, values, partitions=2):
    """As any producer may: unchecked, and spread over the partitions whatever the agent."""

    async def send():
        topic = topics.event_topic(stack.settings, "run-result")
        async with connection.producer(stack.settings) as producer:
            for number, value in enumerate(values):
                await producer.send(
                    topic, json.dumps(value).encode(), partition=number % partitions
                )

    wait_for(send())


def settled(stack):
    until(lambda: wait_for(group_lag(stack.settings)) == 0, what="the offsets to be committed")


def lessons(stack, agent, tenant=None):
    return [(one["lesson"], one["review"], one["seen"]) for one in stack.episodes(agent, tenant)]


def calls(stack, event):
    return [call for call in stack.model.calls if event["cue"] in call.event.split()]


def teaching(lesson):
    return json.dumps(verdict("worked", lesson))


def test_twenty_refunds_on_two_workers_at_once_make_one_episode(stack, script):
    events = [script.work(A, agent="busy") for _ in range(20)]
    produce(stack, events)
    until(lambda: all(stack.states(*events)))
    assert lessons(stack, "busy") == [(A, "repeated", 20)]
    assert [call.lessons for one in events for call in calls(stack, one)].count([]) == 1


def test_the_same_event_three_times_counts_once_for_one_model_call(stack, script):
    event = script.work(A, agent="echo")
    stack.publish(event, event, event)
    settled(stack)
    assert (lessons(stack, "echo"), len(calls(stack, event))) == ([(A, "unconfirmed", 1)], 1)


def test_nothing_crosses_between_two_tenants_with_an_agent_of_the_same_name(stack, script):
    taught = {"north": A, "south": B}
    events = [
        script.work(lesson, agent="twin", tenant=tenant, id=id, ticket=id)
        for id in "abc"
        for tenant, lesson in taught.items()
    ]
    stack.publish(*events)
    for tenant, lesson in taught.items():
        assert lessons(stack, "twin", tenant) == [(lesson, "repeated", 3)]
    assert all({*calls(stack, one)[0].lessons} <= {taught[one["tenant"]]} for one in events)


def test_a_model_that_twice_answers_in_prose_fails_the_event_and_a_replay_files_it(stack, script):
    event = script.answer(script.work(agent="sorry"), "Sorry, no.")
    (state,) = stack.publish(event)
    assert (state["state"], len(calls(stack, event))) == ("failed", 2)
    assert "no JSON object" in state["cause"]
    script.judge(event, A)
    stack.run("replay", "--apply", stack.json("replay", "--agent", "sorry")["plan"])
    assert stack.states(event)[0]["state"] == "filed"
    assert lessons(stack, "sorry") == [(A, "unconfirmed", 1)]


def test_a_verdict_in_a_code_fence_keeps_the_code_fence_in_its_lesson(stack, script):
    lesson = 'Run\n```json\n{"dry": true}\n```\nfirst.'
    stack.publish(script.answer(script.work(agent="fenced"), f"```json\n{teaching(lesson)}\n```"))
    assert lessons(stack, "fenced") == [(lesson, "unconfirmed", 1)]


def test_decoy_json_in_a_think_block_is_not_the_verdict(stack, script):
    answer = f"<think>Perhaps {teaching(B)}</think>\n{teaching(A)}"
    stack.publish(script.answer(script.work(agent="thinker"), answer))
    assert lessons(stack, "thinker") == [(A, "unconfirmed", 1)]


def test_nul_a_lone_surrogate_or_nan_concerns_only_its_own_event(stack, script):
    failed = stack.get("/api/events/summary")["failed"]
    in_events = [script.work(A, input=one) for one in ("paid\0twice", "\ud800", float("nan"))]
    answers = [teaching("paid\0twice"), teaching("paid\ud800"), teaching(A).replace("null", "NaN")]
    in_verdicts = [script.answer(script.work(agent="odd"), answer) for answer in answers]
    last = script.work(B, agent="odd")
    produce(stack, [*in_events, *in_verdicts, last], partitions=1)
    until(lambda: all(stack.states(*in_verdicts, last)))
    settled(stack)
    assert stack.get("/api/events/summary")["failed"] == failed + 3
    assert lessons(stack, "odd") == [(B, "unconfirmed", 4)]


def test_the_opposite_of_a_repeated_lesson_does_not_inherit_its_standing(stack, script):
    stack.publish(*(script.work(A, agent="turncoat") for _ in range(3)))
    assert lessons(stack, "turncoat") == [(A, "repeated", 3)]
    stack.publish(script.work(B, agent="turncoat"))
    assert lessons(stack, "turncoat") == [(B, "unconfirmed", 4)]


def test_blame_for_a_number_that_was_not_shown_demotes_nothing(stack, script):
    stack.publish(
        script.work(A, agent="spared"), script.work(B, agent="spared", responsibility="b")
    )
    answer = verdict("failed", blamed=[0, 2, -1])
    (state,) = stack.publish(script.answer(script.work(agent="spared"), answer))
    assert state["state"] == "filed"
    assert sorted(lessons(stack, "spared")) == [(B, "unconfirmed", 1), (A, "unconfirmed", 2)]


def test_the_reason_for_a_refusal_in_german_is_asked_for_and_kept_in_german(stack, script):
    why = "Über 500 € entscheidet die Geschäftsführung."
    event = script.reply("Abgelehnt.", "hold", why, reply=f"Nein. {why}", asked_by="asker")
    stack.publish(event)
    (call,) = calls(stack, event)
    (asked,) = (line for line in call.text.splitlines() if line.startswith('"reason"'))
    assert "in the person's language" in asked
    assert why in call.event
    assert lessons(stack, "asker") == [(why, "unconfirmed", 1)]


def test_a_provider_that_refuses_max_tokens_and_temperature_judges_all_the_same(stack, script):
    def fussy(call):
        for name in {"max_tokens", "temperature"} & call.body.keys():
            error = {"message": f"Unsupported parameter: '{name}'", "param": name}
            return Http(400, body={"error": error})
        return teaching(A)

    stack.publish(script.answer(script.work(agent="fussy"), fussy))
    assert lessons(stack, "fussy") == [(A, "unconfirmed", 1)]


def test_a_reply_that_is_only_a_street_address_files_nothing(stack, script):
    reply = {"agent": "customer", "asked_by": "fussy", "reply": "14 Quince Lane, Leeds"}
    (state,) = stack.publish(script.reply(None, "information", **reply))
    assert (state["state"], state["reason"]) == ("skipped", "information")
    assert lessons(stack, "customer") == []
    assert "Quince" not in stack.stored_text()


def test_an_export_can_be_piped_into_an_import(stack, script):
    stack.publish(script.remember(A, agent="source"))
    stack.run("import", "sink", "-", input=stack.run("export", "source").stdout)
    assert lessons(stack, "sink") == [(A, "unconfirmed", 1)]


def test_a_plain_offset_reset_changes_nothing_and_calls_no_model(stack, script):
    stack.publish(script.work(A, agent="reset"), script.answer(script.work(agent="reset"), "No."))
    settled(stack)
    for worker in stack.running[1:]:
        worker.stop()

    async def reset():
        settings, names = stack.settings, topics.event_topics(stack.settings)
        partitions = [TopicPartition(name, number) for name in names for number in (0, 1)]
        group = {"group_id": settings.kafka_group, "enable_auto_commit": False}
        async with connection.consumer(settings, **group) as consumer:
            consumer.assign(partitions)
            await consumer.commit(dict.fromkeys(partitions, 0))

    def kept():
        tables = ("events", "record", "kinds", "lessons", "spend")
        return [sorted(map(str, stack.sql(f"SELECT t::text FROM {name} t"))) for name in tables]

    before, count = kept(), stack.model.count
    wait_for(reset())
    assert wait_for(group_lag(stack.settings)) >= 2
    stack.start("worker")
    settled(stack)
    assert (kept(), stack.model.count) == (before, count)
