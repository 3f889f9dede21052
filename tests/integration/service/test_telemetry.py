"""Metrics, traces and logs."""

import asyncio
import json
import logging
import re
import secrets
from pathlib import Path

import pytest
import structlog
from prometheus_client.parser import text_string_to_metric_families

from seasoned.settings import Settings
from seasoned.telemetry import logs
from tests.integration.service.desk import experience, measured, ok, probe
from tests.support.stack import until

MONITORING = Path(__file__).parents[3] / "deploy" / "monitoring"
PARENT = "00f067aa0ba902b7"


def new_trace():
    trace = secrets.token_hex(16)
    return trace, f"00-{trace}-{PARENT}-01"


def spans(stack, trace, *names):
    until(lambda: stack.collector.spans(trace).keys() >= set(names), what=names)
    return [stack.collector.spans(trace)[name] for name in names]


def test_the_worker_counts_states_model_calls_and_tokens(stack, desk):
    counters = [
        ("seasoned_events_total", {"state": "filed"}),
        ("seasoned_events_total", {"state": "skipped", "reason": "playground"}),
        ("seasoned_event_seconds_count", {}),
        ("seasoned_model_calls_total", {"model": "cheap", "result": "ok"}),
        ("seasoned_model_seconds_count", {"model": "cheap"}),
        ("seasoned_model_tokens_total", {"model": "cheap", "part": "prompt"}),
    ]

    def read():
        return [measured([stack.worker], name, **labels) for name, labels in counters]

    before = read()
    stack.publish(desk.run("refund", agent="frugal"), desk.run("refund", origin="playground"))
    until(lambda: all(now > then for now, then in zip(read(), before, strict=True)))
    assert read()[-1] - before[-1] == desk.get("/api/spend")["spend"][0]["prompt_tokens"]
    until(lambda: measured([stack.worker], "seasoned_consumer_lag") == 0)


def test_the_worker_shows_model_errors_and_the_oldest_deferred_event(stack, desk):
    stack.publish(desk.run("refund", agent="stranded"))
    stack.sql("UPDATE deferred SET since = now() - interval '1 hour'")
    until(lambda: measured([stack.worker], "seasoned_oldest_deferred_seconds") >= 3600)
    assert measured([stack.worker], "seasoned_deferred_events") >= 1
    assert measured([stack.worker], "seasoned_model_calls_total", result="unavailable") >= 1


def test_the_service_counts_recalls_and_requests(stack, desk):
    def read():
        return [
            measured(stack.services, "seasoned_recalls_total", result="found"),
            measured(stack.services, "seasoned_recalls_total", result="empty"),
            measured(stack.services, "seasoned_recall_seconds_count"),
            measured(stack.services, "seasoned_http_requests_total", route="recall", status="200"),
        ]

    desk.remember("refund", "Check the receipt.")
    before = read()
    for kind in ("refund", "baking", "baking"):
        desk.recall(kind=kind)
    assert [now - then for now, then in zip(read(), before, strict=True)] == [1, 2, 3, 3]


def test_what_the_monitoring_files_read_is_served_and_no_label_names_anyone(stack, desk):
    stack.publish(desk.run("refund"))
    desk.http.get(f"/api/{desk.tenant}/clerk")
    text = "".join(probe(one, "/metrics").text for one in (stack.worker, stack.services[0]))
    samples = [one for family in text_string_to_metric_families(text) for one in family.samples]
    files = "".join(path.read_text() for path in MONITORING.iterdir())
    read = set(re.findall(r"seasoned_[a-z_]+", files))
    assert len(read) > 10
    assert read <= {one.name for one in samples}
    assert not re.search("tenant|clerk", str([one.labels for one in samples]))


def test_a_trace_goes_from_the_request_over_kafka_to_the_judge(stack, desk):
    trace, parent = new_trace()
    ok(desk.http.post("/api/events", json=[desk.run("refund")], headers={"traceparent": parent}))
    chain = spans(stack, trace, "POST /api/events", "learn run-result", "judge")
    parents = [PARENT, *(one.span_id.hex() for one in chain[:2])]
    assert [one.parent_span_id.hex() for one in chain] == parents


@pytest.mark.parametrize("way", ["http", "file"])
def test_an_events_own_traceparent_is_continued(stack, desk, way):
    trace, parent = new_trace()
    event = desk.run("refund", traceparent=parent)
    if way == "http":
        stack.publish(event)
    else:
        stack.run("publish", "-", input=json.dumps(event))
    (learned,) = spans(stack, trace, "learn run-result")
    assert learned.parent_span_id.hex() == PARENT


async def test_traces_and_logs_hold_no_value_of_an_event_or_a_request(stack, desk, producer):
    trace, parent = new_trace()
    desk.http.headers["traceparent"] = parent
    event = desk.run("ocelot", "Wrote to jo@example.com", agent="ocelot", id="ocelot")
    ok(desk.http.post("/api/events", json=[event, event | {"traceparent": "ocelot"}]))
    desk.http.get("/api/events/run-result/ocelot")
    desk.http.post(experience("ocelot"), json={"kind": "ocelot", "outcome": "jo@example.com"})
    desk.listed("ocelot", query="jo@example.com")
    request = {"id": "ocelot", "agent": "clerk", "tenant": desk.tenant, "query": "jo@example.com"}
    await producer.send_and_wait(
        f"{stack.settings.experience_prefix}.recall",
        json.dumps(request).encode(),
        headers=[("traceparent", parent.encode())],
    )
    spans(stack, trace, "judge", "recall", "GET /api/agents/{agent_name}/experience")
    told = b"".join(stack.collector.bodies) + stack.logs().encode()
    assert b"ocelot" not in told
    assert b"example.com" not in told


def test_every_line_of_a_log_is_json(stack):
    for process in stack.running:
        lines = [json.loads(line) for line in process.log.read_text().splitlines()]
        assert lines
        assert all(line.keys() >= {"event", "level", "timestamp"} for line in lines)


@pytest.fixture
def logged(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    yield lambda: capsys.readouterr().err
    structlog.reset_defaults()
    logging.captureWarnings(False)


async def test_an_exception_is_logged_without_its_message(logged):
    logs.configure(Settings(log_format="json"))
    private = "jo@" + "example.com"
    try:
        raise KeyError(private)
    except KeyError as error:
        structlog.get_logger().error("event_broke", exc_info=error)
        forgotten = asyncio.get_running_loop().create_future()
        forgotten.set_exception(error)
        del forgotten  # asyncio reports that nobody read it.
    text = logged()
    ours, asyncios = map(json.loads, text.splitlines())
    assert ours["exception"].endswith("KeyError")
    assert asyncios["exception"].endswith("KeyError")
    assert private not in text
