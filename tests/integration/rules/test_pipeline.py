"""What holds up an event, what fails it, and how it comes back."""

import asyncio
import json
import time
from collections import Counter

import pytest

from seasoned.admin import exports
from seasoned.domain.decoding import Delivery
from seasoned.domain.events import Remember
from seasoned.kafka import connection, deliveries, topics
from seasoned.replay.retrying import Retried, retry
from seasoned.store import agents
from tests.integration.rules.conftest import EMPTY
from tests.support import eventually
from tests.support.model import Http, verdict
from tests.unit.domain.desk import A, B


async def take_from(mesh, topic, message):
    await topics.ensure_topics(mesh.settings, [topic])
    async with connection.producer(mesh.settings) as producer:
        value, stamp = json.dumps(message).encode(), int(time.time() * 1000)
        at = await producer.send_and_wait(topic, value, timestamp_ms=stamp)
    sent = deliveries.timestamp(stamp)
    await mesh.pipeline.take(Delivery("ticket-closed", topic, at.partition, at.offset, sent, value))


def keys(mesh, state):
    return [key.hex for (key,) in mesh.sql("SELECT key FROM events WHERE state = $1", state)]


def retry_once(mesh):
    """Every deferred event, with no pause and no regard for the circuit breaker."""
    for payload, timeouts in mesh.sql("SELECT payload, timeouts FROM deferred"):
        mesh.judges.model("own").breaker.succeeded()
        mesh.run(mesh.pipeline.retry(payload, timeouts))


@pytest.mark.parametrize("agent", ["clerk", "newcomer"])
def test_an_agent_that_another_transaction_holds_delays_no_other(open_mesh, script, agent):
    mesh = open_mesh(judge_concurrency=1)
    mesh.send(script.remember(A))
    held = [script.work(B, agent=agent, responsibility="claims") for _ in range(3)]
    held += [script.remember(B, agent=agent, kind="claims") for _ in range(100)]

    async def overtake():
        async with mesh.context.database.transaction() as connection:
            await agents.lock(connection, [("default", agent)], create=True)
            waiting = asyncio.gather(*map(mesh.take, held))
            await eventually(lambda: mesh.model.count)
            await mesh.take(script.work(A, tenant="other", agent=agent))
            assert not waiting.done()
        await waiting

    mesh.run(overtake())
    assert mesh.recalled(agent, "other") == {A}
    assert (B, "repeated", len(held)) in mesh.lessons(agent)


def test_an_sql_error_that_one_event_causes_fails_that_event_with_its_cause(mesh, script):
    mesh.sql("""CREATE FUNCTION trip() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN RAISE cardinality_violation; END $$""")
    mesh.sql("""CREATE TRIGGER trip BEFORE INSERT ON record FOR EACH ROW
                WHEN (NEW.entry ->> 'kind' = 'poison') EXECUTE FUNCTION trip()""")
    try:
        mesh.burst([script.remember(A), script.work(B, responsibility="poison"), script.work(A)])
    finally:
        mesh.sql("DROP FUNCTION trip CASCADE")
    assert mesh.sql("SELECT reason, cause FROM events WHERE state = 'failed'") == [
        ("internal_error", "CardinalityViolationError (SQLSTATE 21000)")
    ]
    assert mesh.lessons() == [(A, "unconfirmed", 2)]
    assert mesh.sql("SELECT calls FROM spend") == [(2,)]


@pytest.mark.parametrize(
    "step", ["domain.decoding.decode", "ingest.live.identify", "ingest.pipeline.admit"]
)
def test_a_fault_before_the_judge_fails_the_event_until_it_is_retried(
    open_mesh, script, monkeypatch, step
):
    mesh = open_mesh(on_kafka=True)
    with monkeypatch.context() as broken:
        broken.setattr(f"seasoned.{step}", lambda *_: {}["zanzibar"])
        topic = topics.event_topic(mesh.settings, "ticket-closed")
        mesh.run(take_from(mesh, topic, script.work(A)))
    ((cause,),) = mesh.sql("SELECT cause FROM events WHERE state = 'failed'")
    assert cause.endswith("KeyError")
    assert mesh.run(retry(mesh.context, keys(mesh, "failed"))) == Retried(queued=1)
    mesh.drain()
    assert mesh.live() == {A}


def test_small_events_overtake_large_ones_of_another_agent(mesh, script):
    long = " ".join(f"Ann Baker rang about order A-{700_000 + n}." for n in range(1000))
    large = [script.remember(A, input=long) for _ in range(10)]

    async def overtake():
        waiting = asyncio.gather(*map(mesh.take, large))
        await asyncio.sleep(0)
        await mesh.take(script.remember(B, agent="teller", input=long[:2000]))
        filed = await mesh.pool.fetchval("SELECT count(*) FROM events")
        await waiting
        return filed

    assert mesh.run(overtake()) < len(large)
    assert mesh.lessons() == [(A, "repeated", len(large))]


def test_an_event_that_always_times_out_fails_but_not_while_the_model_answers_nobody(
    open_mesh, script
):
    mesh, silent = open_mesh(judge_timeout=0.3), [True]

    async def answer(call):
        if silent or "cue" in call.event:
            await asyncio.sleep(2)
        return verdict("worked")

    mesh.model.script = answer
    event = mesh.send(script.work(A))
    since = mesh.sql("SELECT at, since FROM events JOIN deferred USING (key)")
    for _ in range(5):
        retry_once(mesh)
    assert mesh.state(event) == ("deferred", "model_unavailable")
    assert mesh.sql("SELECT at, since FROM events JOIN deferred USING (key)") == since

    silent.clear()
    for _ in range(20):  # A busy machine may let the trivial call time out too.
        retry_once(mesh)
    assert mesh.state(event) == ("failed", "timed_out")
    ((calls, tokens),) = mesh.sql("SELECT calls, prompt_tokens FROM spend")
    assert calls >= 12
    assert tokens > 100 * calls


@pytest.mark.parametrize("fault", [{"responsibility": None}, {"output": ""}])
def test_a_skipped_event_that_is_sent_again_mended_is_filed_once(open_mesh, script, fault):
    mesh, event = open_mesh(on_kafka=True), script.work(A)
    broken = mesh.run(mesh.deliver(event | fault))
    mesh.run(mesh.pipeline.take(broken))
    assert mesh.state(event)[0] == "skipped"
    mesh.send(event, event, event | fault)
    mesh.run(mesh.pipeline.take(broken))
    assert (mesh.state(event), mesh.lessons()) == (("filed", None), [(A, "unconfirmed", 1)])
    assert mesh.model.count == 1

    script.judge(event, B)
    mesh.replay()
    assert mesh.lessons() == [(B, "unconfirmed", 1)]


def test_a_failed_event_is_judged_again_when_sent_again_but_not_when_redelivered(mesh, script):
    event = script.answer(script.work(), "no verdict")
    delivery = mesh.run(mesh.deliver(event))
    mesh.run(mesh.pipeline.take(delivery))
    script.judge(event, A)
    mesh.run(mesh.pipeline.take(delivery))
    assert mesh.state(event) == ("failed", "invalid_verdict")
    mesh.send(event)
    assert mesh.lessons() == [(A, "unconfirmed", 1)]


def test_retry_reads_failed_events_again_and_hastens_deferred_ones(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    failed = [script.answer(script.work(input="ann@example.com"), "no verdict") for _ in range(3)]
    late = script.answer(script.work(), Http(429, {"retry-after": "3000"}))
    mesh.send(script.work(A), *failed, late)
    mesh.run(take_from(mesh, topics.event_topic(mesh.settings, "ticket-closed"), "no object"))
    mesh.sql("""UPDATE events SET "offset" = 999 WHERE key = (
                SELECT key FROM events WHERE reason = 'invalid_verdict' LIMIT 1)""")
    for event in (*failed, late):
        script.judge(event, A)

    worker = open_mesh()
    asked = [key for state in ("failed", "deferred", "filed") for key in keys(mesh, state)]
    assert mesh.run(retry(mesh.context, asked)) == Retried(
        queued=3, left={"gone": 1, "unreadable": 1, "settled": 1}
    )
    assert "ann@" not in mesh.stored_text()
    worker.drain()
    assert mesh.lessons() == [(A, "repeated", 4)]


def test_a_source_is_read_live_in_a_replay_and_again_once_its_fields_are_mended(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    topic = f"{mesh.settings.mesh_prefix}.helpdesk"
    fields = {"id": "n", "agent": "owner", "responsibility": "'refund'", "output": "answer"}
    source = {"topic": topic, "type": "ticket-closed", "when": "solved", "fields": fields}
    roster = {"agents": {"clerk": {"model": "own"}}, "sources": {"desk": source}}
    mesh.adopt(roster)
    event = script.work(A)
    for number, solved in enumerate([True, False]):
        message = {"n": number, "who": "clerk", "answer": event["cue"], "solved": solved}
        mesh.run(take_from(mesh, topic, message))
    assert mesh.sql("SELECT reason FROM events") == [("unreadable",)]

    fields["agent"] = "who"
    mesh.adopt(roster)
    assert mesh.run(retry(mesh.context, keys(mesh, "failed"))) == Retried(queued=1)
    mesh.drain()
    assert mesh.sql("SELECT state FROM events") == [("filed",)]
    script.judge(event, B)
    mesh.replay()
    assert mesh.lessons() == [(B, "unconfirmed", 1)]


def test_two_agents_may_remember_under_one_id_and_each_counts_once(open_mesh, script):
    mesh, other = open_mesh(), open_mesh()
    first = script.remember(A)
    second = first | {"agent": "teller", "lesson": B}
    mesh.burst([first, second, second, first])
    other.adopt({"agents": {"cashier": {"formerly": ["teller"]}}})
    other.run(other.pipeline.submit(Remember(**second | {"agent": "cashier"}), 0, "own"))
    assert mesh.lessons() == [(A, "unconfirmed", 1)]
    assert mesh.lessons("cashier") == [(B, "unconfirmed", 1)]


@pytest.mark.parametrize("other_salt", [False, True])
def test_an_import_and_then_the_same_events_count_once(open_mesh, script, other_salt):
    mesh = open_mesh()
    sent = [script.work(A), script.remember(A), script.reply(B, "hold", B)]
    mesh.send(*sent)
    sent.append(mesh.send(script.work(responsibility=None, recalled=[mesh.learned()[A].id])))
    before = mesh.lessons()
    lines = [line.encode() for line in mesh.run(exports.export(mesh.context, "default", "clerk"))]
    mesh.sql(EMPTY)

    mesh = open_mesh()
    if other_salt:
        mesh.context.database.salt = b"another"
    mesh.run(
        exports.import_record(mesh.context, "default", "clerk", exports.read_export(lines), "")
    )
    mesh.send(*sent)
    assert [mesh.state(one)[0] for one in sent] == ["filed"] * 3 + ["skipped"]
    assert mesh.lessons() == before
    assert [seen for _, _, seen in mesh.lessons("boss")] == [1]
    assert mesh.learned()[A].given == {"worked": 1}

    mesh.send(script.feedback(sent[0], comment=None))
    mesh.send(script.feedback(sent[3], comment=None, responsibility="claims"))
    assert +Counter(mesh.episodes()[0].outcomes) == {"worked": 1, "failed": 1}
    assert mesh.learned()[A].given == {"failed": 1}


def test_the_judge_sees_numbered_labels_and_what_is_kept_has_plain_ones(open_mesh, script):
    mesh = open_mesh({"language": "Finnish", "agents": {"clerk": {"model": "own"}}})
    event = script.work(
        "Book [date 2], not [date 1].",
        input={"wanted": "Move it from 2026-03-04 to 2026-05-06"},
        steps=["Book 2026-03-04"],
        context="Bookings go to ann@example.com in zanzibar",
        expected="Booked 2026-05-06 in timbuktu",
    )
    mesh.send(event)
    (call,) = mesh.model.calls
    later = "[date 2 = date 1 + 63d]"
    for shown in (f"[date 1] to {later}", "Book [date 1]", "[email 1] in zan", f"{later} in tim"):
        assert shown in call.event
    assert "Finnish" in call.text
    assert mesh.recalled() == {"Book [date], not [date]."}
    kept = mesh.stored_text()
    assert "Move it from [date] to [date]" in kept
    assert [text for text in ("[date ", "zanzibar", "timbuktu") if text in kept] == []
