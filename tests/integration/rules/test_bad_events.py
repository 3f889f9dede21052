"""A bad event fails by itself, and says why without quoting itself."""

import json
from itertools import count

import pytest
from structlog.testing import capture_logs

from tests.support.model import Http
from tests.unit.domain.desk import A

RAW = "zanzibar"
_ids = count()


def written(**fields):
    event = {"id": f"{RAW}-{next(_ids)}", "agent": "clerk", "responsibility": "refund"}
    return json.dumps(event | {"output": RAW} | fields).encode()


BAD = [
    (written()[:-5], "invalid JSON"),
    (RAW.encode(), "invalid JSON"),
    (b"", "invalid JSON"),
    (written().replace(b"refund", b"\xff\xfe"), "invalid JSON"),
    (json.dumps([RAW]).encode(), "must be a JSON object"),
    (None, "tombstone"),
    (written(agent=None), "agent: Field required"),
    (written(agent={RAW: RAW}), "agent: "),
    (written(agent=RAW * 50), "agent: "),
    (written(steps=RAW), "steps: "),
    (written(steps=[{"action": [RAW]}]), "steps.0.action: "),
    (written(status=RAW), "status: "),
    (written(time=RAW), "time: should be an RFC 3339 time"),
    (written(time=f"2026-{RAW}"), "time: "),
    (written(time="2026-01-05T08:00:00"), "time: "),
    (written(output=f"{RAW}\0twice"), "NUL"),
    (written(input={f"{RAW}\0": 1}), "NUL"),
    (written(output=f"{RAW}\ud800"), "invalid JSON"),
    (written(output={RAW: float("nan")}), "invalid JSON"),
    (written(output=RAW * 140_000), "over the limit of 1,048,576"),
    (written(input="deep").replace(b'"deep"', b"[" * 70 + b"]" * 70), "nested deeper"),
    (written(input="deep").replace(b'"deep"', b"[" * 200_000 + b"]" * 200_000), "recursion limit"),
]


def test_each_bad_event_fails_alone_with_a_cause_that_holds_none_of_it(mesh, script):
    with capture_logs() as logs:
        mesh.burst([one for bad, _ in BAD for one in (bad, script.remember(A))])
    failed = mesh.sql(
        """SELECT cause, topic FROM events WHERE state = 'failed' ORDER BY "offset" """
    )
    assert len(failed) == len(BAD)
    for (cause, topic), (_, expected) in zip(failed, BAD, strict=True):
        assert expected in cause
        assert topic.endswith(".run-result")
    assert mesh.lessons() == [(A, "repeated", len(BAD))]
    assert RAW not in mesh.stored_text() + repr(logs)


def test_a_bad_message_that_comes_again_fails_once(mesh):
    delivery = mesh.run(mesh.deliver(b"{"))
    for _ in range(2):
        mesh.run(mesh.pipeline.take(delivery))
    assert mesh.sql("SELECT state FROM events") == [("failed",)]


def failed(mesh):
    query = """SELECT e.tenant, name, cause FROM events e LEFT JOIN agents a ON a.id = agent_id
               WHERE state = 'failed' ORDER BY "offset" """
    return [(tenant, agent, cause.partition(":")[0]) for tenant, agent, cause in mesh.sql(query)]


def test_an_event_with_a_wrong_field_fails_under_its_id_until_it_is_mended(mesh, script):
    event = script.work(A, tenant="shop")
    deliveries = [mesh.run(mesh.deliver(event | {name: RAW})) for name in ("status", "time")]
    for delivery in deliveries:
        mesh.run(mesh.pipeline.take(delivery))
    assert mesh.state(event) == ("failed", "unreadable")
    assert failed(mesh) == [("shop", "clerk", "time")]
    mesh.send(event)
    assert (mesh.state(event), failed(mesh)) == (("filed", None), [])
    for delivery in deliveries:  # As after a rewind.
        mesh.run(mesh.pipeline.take(delivery))
    assert (mesh.state(event), failed(mesh)) == (("filed", None), [])
    assert mesh.lessons(tenant="shop") == [(A, "unconfirmed", 1)]


@pytest.mark.parametrize("state", ["filed", "deferred"])
def test_a_copy_with_a_wrong_field_never_displaces_a_good_one(mesh, script, state):
    event = script.work(A)
    mesh.send(event if state == "filed" else script.answer(event, Http(503)))
    mesh.send(script.judge(event, A) | {"status": RAW})
    assert mesh.state(event)[0] == state
    mesh.drain()
    assert mesh.lessons() == [(A, "unconfirmed", 1)]


@pytest.mark.parametrize(
    "odd",
    [
        {"time": "0001-01-01T00:00:00+14:00"},
        {"time": "9999-12-31T23:59:59-12:00"},
        {"input": {"huge": "HUGE", "long": 10**300}},
        {"responsibility": "🙂" * 5000, "agent": "é" * 200, "tenant": "🙂" * 200},
        {"agent": "a'); DROP TABLE agents; --", "responsibility": '%_"\\{}'},
        {"steps": [{}, "", {"action": None}], "recalled": ["x"] * 100, "failure": {}},
    ],
    ids=["first day", "last day", "numbers", "long names", "punctuation", "empty parts"],
)
def test_an_odd_but_valid_event_is_filed(mesh, script, odd):
    event = script.work(A, **odd)
    mesh.send(json.dumps(event).replace('"HUGE"', "1e999").encode())
    assert mesh.state(event) == ("filed", None)
    assert mesh.recalled(event["agent"], event.get("tenant", "default")) == {A}
