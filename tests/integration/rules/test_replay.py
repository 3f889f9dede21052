"""Replay from real topics, mostly through the command."""

import json
import os
import signal

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from seasoned.ingest import pipeline
from seasoned.kafka import connection, topics
from tests.support.model import Http
from tests.unit.domain.desk import A, B, C

OFF = {"memory": {"experience": False}}
WHY = "Anything over 500 needs a manager."


@pytest.fixture
def mesh(open_mesh):
    return open_mesh(on_kafka=True)


@pytest.fixture
def replay(command):
    return lambda *options, **how: json.loads(command("replay", "--json", *options, **how).out)


def learned(mesh, script, count, **fields):
    """Events that taught A, and that teach B when they are judged again."""
    events = [script.work(A, **fields) for _ in range(count)]
    mesh.send(*events)
    return [script.judge(event, B) for event in events]


def test_a_plan_shows_before_and_after_and_applying_it_asks_no_model(mesh, script, command):
    learned(mesh, script, 3)
    (episode,) = mesh.episodes()
    shown = command("replay", "--model", "second").out
    assert f"{A} [repeated, seen 3]" in shown.partition(B)[0]
    assert f"{B} [repeated, seen 3]" in shown
    assert mesh.episodes() == [episode]
    assert [(call.model, call.lessons) for call in mesh.model.calls[3:]] == [
        ("second", lessons) for lessons in ([], [B], [B])
    ]

    apply = shown.rpartition("To apply it: seasoned ")[2].split()
    mesh.send(script.work(None))
    assert "to 3 events" in command(*apply).out
    assert (mesh.lessons(), mesh.recalled()) == ([(B, "repeated", 4)], {B})
    assert ([one.id for one in mesh.episodes()], mesh.model.count) == ([episode.id], 7)

    stored = mesh.stored_text()
    assert "nothing changed" in command(*apply).out
    assert mesh.stored_text() == stored
    assert "replay" in command("audit").out


def test_a_replay_joins_no_group_and_leaves_the_live_offsets_alone(mesh, script):
    learned(mesh, script, 2)
    settings, group = mesh.settings, mesh.settings.kafka_group
    partitions = [TopicPartition(topics.event_topic(settings, "run-result"), n) for n in (0, 1)]

    async def commit():
        async with connection.consumer(settings, group_id=group, enable_auto_commit=False) as live:
            live.assign(partitions)
            await live.commit(dict.fromkeys(partitions, 0))

    async def committed():
        async with connection.admin(settings) as admin:
            groups = [name for name, _ in await admin.list_consumer_groups() if group in name]
            offsets = await admin.list_consumer_group_offsets(group)
        return groups, {partition: one.offset for partition, one in offsets.items()}

    mesh.run(commit())
    assert mesh.replay().events == 2
    assert mesh.run(committed()) == ([group], dict.fromkeys(partitions, 0))


def test_a_long_replay_shows_its_progress_and_leaves_unchanged_memories_alone(
    mesh, script, command
):
    mesh.burst([script.remember(A) for _ in range(120)])
    record = mesh.record()
    done = command("replay", "--json")
    assert "messages read: 120 of 120" in done.err
    command("replay", "--apply", json.loads(done.out)["plan"])
    assert mesh.record() == record


def test_an_interrupted_replay_goes_on_without_paying_twice(
    mesh, script, command, replay, monkeypatch
):
    events = learned(mesh, script, 12)
    verdict = script.answers[events[2]["cue"]]

    def interrupt(call):
        os.kill(os.getpid(), signal.SIGINT)
        return verdict(call)

    script.answer(events[2], interrupt)
    monkeypatch.setenv("SEASONED_JUDGE_CONCURRENCY", "1")
    first = replay(status=1)
    assert 3 <= first["events"] < 12
    assert "not complete" in command("replay", "--apply", first["plan"], status=1).err
    second = replay()
    assert (second["plan"], second["resumed"]) == (first["plan"], first["events"])
    assert mesh.model.count == 24
    replay("--apply", second["plan"])
    assert mesh.lessons() == [(B, "repeated", 12)]


def test_a_model_out_of_reach_leaves_a_plan_to_finish_later(mesh, script, command, replay):
    _, last = learned(mesh, script, 2)
    script.answer(last, Http(429, {"Retry-After": "600"}))
    assert "1 event not judged: own: " in command("replay", status=1).err
    script.judge(last, B)
    finished = replay()
    assert (finished["complete"], finished["events"], finished["model_calls"]) == (True, 2, 1)


def test_an_estimate_counts_what_is_past_retention_and_that_stays_as_filed(mesh, script, replay):
    learned(mesh, script, 2, responsibility="old")

    async def expire():
        topic = topics.event_topic(mesh.settings, "run-result")
        async with connection.admin(mesh.settings) as admin:
            ends = {TopicPartition(topic, number): RecordsToDelete(-1) for number in (0, 1)}
            await admin.delete_records(ends)

    mesh.run(expire())
    learned(mesh, script, 3)
    mesh.send(script.remember(C, kind="own"), script.work(A, origin="notice"), b"{")
    before = mesh.stored_text()
    estimate = replay("--estimate")
    assert (mesh.stored_text(), mesh.model.count) == (before, 5)
    assert [estimate[name] for name in ("events", "model_calls", "past_retention")] == [4, 3, 2]
    assert estimate["left"] == {"notice": 1}
    assert 0.7 < estimate["tokens"] / mesh.replay().tokens < 1.3
    assert [lesson for lesson, *_ in mesh.lessons()] == [A, B, C]


def test_a_replay_takes_only_the_events_that_it_is_asked_for(mesh, script, replay):
    for day in (1, 2, 3):
        learned(mesh, script, 1, time=f"2026-01-0{day}T00:00:00Z")
    learned(mesh, script, 1, tenant="other")
    learned(mesh, script, 2, agent="other")
    assert replay("--since", "2026-01-02", "--until", "2026-01-03")["events"] == 1
    assert replay("--tenant", "default", "--agent", "clerk")["events"] == 3
    assert replay("--limit", "2")["model_calls"] == 2


@pytest.mark.parametrize(
    ("options", "status", "says"),
    [
        (["--apply", "nope"], 1, "there is no plan 'nope'"),
        (["--apply", "nope", "--agent", "clerk"], 1, "--apply takes a whole plan"),
        (["--since", "2026-02-01", "--until", "2026-01-01"], 1, "--since should be before"),
        (["--since", "yesterday"], 2, "should be like 2026-01-05"),
        ([], 1, "Kafka has none of the event topics"),
    ],
)
class TestWithNoTopics:
    @pytest.fixture
    def mesh(self, open_mesh):
        return open_mesh()

    def test_a_replay_that_cannot_run_says_why(self, command, options, status, says):
        assert says in command("replay", *options, status=status).err


def test_a_replay_files_what_failed_waited_or_had_no_model_and_keeps_what_it_cannot_judge(
    mesh, script
):
    failed, good = script.answer(script.work(), "Sorry, no."), script.work(C, responsibility="c")
    waiting = script.answer(script.work(), Http(401))
    mesh.send(failed, good, waiting)
    mesh.adopt({})
    unjudged = mesh.send(script.work(A))
    states = [mesh.state(one)[0] for one in (failed, waiting, unjudged)]
    assert states == ["failed", "deferred", "skipped"]
    script.judge(failed, A)
    script.judge(waiting, A)
    script.answer(good, "Sorry, no.")
    assert mesh.replay(model="second").left == {"invalid_verdict": 1}
    assert mesh.sql("SELECT DISTINCT state, reason, cause FROM events") == [("filed", None, None)]
    assert mesh.lessons() == [(A, "repeated", 3), (C, "unconfirmed", 1)]
    assert mesh.sql("SELECT * FROM deferred") == []


def test_an_event_that_meets_a_fault_of_ours_does_not_stop_the_replay(mesh, script, monkeypatch):
    broken, _ = learned(mesh, script, 2)
    mask = pipeline.mask_event
    monkeypatch.setattr(
        pipeline,
        "mask_event",
        lambda event, *rest: mask(None if event.id == broken["id"] else event, *rest),
    )
    assert mesh.replay().left == {"internal_error": 1}
    assert (mesh.lessons(), mesh.state(broken)) == ([(B, "unconfirmed", 2)], ("filed", None))


def test_an_event_that_the_worker_has_not_reached_counts_once_whoever_files_it(mesh, script):
    first, second = (mesh.run(mesh.deliver(script.work(A))) for _ in range(2))
    planned = mesh.plan()
    mesh.run(mesh.pipeline.take(first))
    mesh.apply(planned)
    mesh.run(mesh.pipeline.take(second))
    assert (mesh.lessons(), mesh.model.count) == ([(A, "unconfirmed", 2)], 3)


def test_an_id_that_two_agents_published_stays_with_the_one_it_was_filed_for(mesh, script):
    event = script.work(A)
    dropped, filed = (mesh.run(mesh.deliver(one)) for one in (event | {"agent": "other"}, event))
    mesh.run(mesh.pipeline.take(filed))
    mesh.run(mesh.pipeline.take(dropped))
    mesh.replay()
    assert (mesh.lessons(), mesh.lessons("other")) == ([(A, "unconfirmed", 1)], [])


def test_a_review_stands_whether_it_came_before_the_plan_or_after(mesh, script):
    for kind in "abc":
        learned(mesh, script, 1, responsibility=kind)
    early, late, _ = mesh.episodes()
    mesh.review(early, "confirm")
    planned = mesh.plan()
    mesh.review(late, "retire")
    assert (planned.left, planned.model_calls, mesh.apply(planned).events) == (
        {"reviewed": 1},
        2,
        1,
    )
    assert mesh.lessons() == [(A, "confirmed", 1), (A, "retired", 1), (B, "unconfirmed", 1)]


def test_an_opt_out_holds_whether_it_came_before_the_event_or_after_the_plan(mesh, script):
    roster = {"manager": {"model": "manager"}, "agents": {"boss": {"intent_model": "intent"}}}
    learned(mesh, script, 1, agent="later")
    mesh.adopt(roster | {"agents": roster["agents"] | {"clerk": OFF}})
    mesh.send(script.work(A), script.reply("Refused.", "hold", WHY))
    mesh.adopt(roster)
    planned = mesh.plan()
    mesh.adopt(roster | {"agents": roster["agents"] | {"later": OFF}})
    mesh.apply(planned)
    assert (planned.left, mesh.record("clerk")) == ({"opted_out": 1}, [])
    assert mesh.lessons("later") == [(A, "unconfirmed", 1)]


def test_a_reply_read_anew_changes_both_sides(mesh, script):
    held, approved = script.reply("Refused.", "hold", WHY), script.reply("Approved.")
    mesh.send(held, approved)
    script.read(held, None, "information")
    script.read(approved, "Not yet.", "hold", C)
    mesh.replay()
    assert mesh.state(held) == ("skipped", "information")
    assert (mesh.recalled("boss"), mesh.recalled("clerk")) == ({f"Not yet. — {C}"}, {C})


def test_a_replay_masks_by_todays_rules_and_follows_a_rename(mesh, script):
    mesh.send(script.remember("Ask about Bluebird first."))
    masking = {"patterns": [{"pattern": "Bluebird"}]}
    mesh.adopt({"masking": masking, "agents": {"teller": {"formerly": ["clerk"]}}})
    mesh.replay(agent="teller")
    assert mesh.lessons("teller") == [("Ask about [reference] first.", "unconfirmed", 1)]


@pytest.mark.parametrize(
    ("options", "blames", "recalled"),
    [([], [], set()), (["--undo-blame"], [], {A}), (["--undo-blame"], [A], set())],
    ids=["survives", "undone", "upheld"],
)
def test_the_judges_retirement_is_decided_anew_only_if_asked(
    mesh, script, replay, options, blames, recalled
):
    blamer = mesh.send(script.work(A), script.work(None, "failed", blames=[A]))
    assert A not in mesh.recalled()
    script.judge(blamer, None, "failed", blames=blames)
    plan = replay(*options)["plan"]
    assert ("retired, seen" in mesh.model.calls[-1].text) == (not options)
    replay("--apply", plan)
    assert mesh.recalled() - {None} == recalled
    assert sum(one.seen for one in mesh.episodes()) == 2


def test_redaction_and_erasure_hold_through_a_replay_planned_before_or_after(mesh, script, command):
    named = "Ask Wilhelmina Okafor first."
    mesh.send(script.work(named, input=named), script.work(named, tenant="gone"))
    earlier = mesh.plan()
    command("redact", "wilhelmina okafor")
    command("erase", "gone")
    assert "Okafor" not in mesh.stored_text()
    mesh.apply(earlier)
    calls = mesh.model.count
    assert mesh.replay().events == 1
    assert "Okafor" not in mesh.stored_text() + mesh.model.calls[calls].text
    assert (mesh.recalled(), mesh.record(tenant="gone")) == ({"Ask [redacted] first."}, [])


def test_a_replay_with_no_roster_warns_and_says_what_it_left(mesh, script, command, monkeypatch):
    learned(mesh, script, 1)
    monkeypatch.delenv("SEASONED_CONFIG")
    done = command("replay")
    assert "SEASONED_CONFIG is not set" in done.err
    assert "1 event. No model is set to judge it." in done.out


def test_a_plan_that_nobody_applies_is_dropped_after_30_days(mesh, script):
    learned(mesh, script, 1)
    mesh.plan()
    mesh.sql("UPDATE plans SET created = now() - interval '31 days'")
    fresh = mesh.plan()
    assert mesh.sql("SELECT DISTINCT plan FROM plan_items") == [(fresh.plan,)]
