"""Traces from the OpenTelemetry SDK, and OTLP as its specification writes it."""

import gzip
import json
import secrets

import pytest
from google.protobuf.json_format import Parse
from google.rpc.status_pb2 import Status
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SimpleSpanProcessor
from opentelemetry.trace import StatusCode

from seasoned.formats.otlp import MAX_SPANS
from seasoned.service.bodies import MAX_TRACE_BYTES, TRACES_PATH
from tests.integration.service.desk import Desk, measured, ok
from tests.support.stack import until

PROTOBUF = {"Content-Type": "application/x-protobuf"}


@pytest.fixture
def desk(stack):
    desk = Desk(stack)
    with desk.http:
        yield desk


def said(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


def operation(name, **attributes):
    named = {f"gen_ai.{key.replace('__', '.')}": value for key, value in attributes.items()}
    return {"gen_ai.operation.name": name} | named


def episodes(desk, agent):
    return until(lambda: desk.stack.episodes(agent, desk.tenant), what="an episode")


@pytest.mark.parametrize(
    ("processor", "compression"),
    [(BatchSpanProcessor, Compression.Gzip), (SimpleSpanProcessor, Compression.NoCompression)],
    ids=["one batch", "a batch for each span"],
)
def test_an_agents_span_becomes_a_run_with_its_tool_calls(stack, desk, processor, compression):
    headers = {"Authorization": f"Bearer {desk.token('agent', 'clerk').secret}"}
    url = stack.settings.url + TRACES_PATH
    provider = TracerProvider(resource=Resource({"seasoned.responsibility": "refund"}))
    provider.add_span_processor(
        processor(OTLPSpanExporter(url, headers=headers, compression=compression))
    )
    span = provider.get_tracer("test").start_as_current_span
    others = measured([stack.service], "seasoned_spans_total", result="other")
    word = f"lamp{processor.__name__}"
    chat = operation(
        "chat",
        system_instructions='[{"type": "text", "content": "Be a walrus."}]',
        input__messages=said("user", f"Refund my {word}, says jo@example.com"),
        output__messages=said("assistant", "You have store credit."),
    )
    with span("POST /chat"), span("agent", attributes=operation("invoke_agent")):
        with span("node"), span("tool", attributes=operation("execute_tool")) as tool:
            tool.set_attribute("gen_ai.tool.name", "refund")
            tool.set_status(StatusCode.ERROR, "past the return window")
        with span("execute_tool give_credit", attributes=operation("execute_tool")):
            provider.get_tracer("test").start_span("SELECT zebra").end()
        with span("chat", attributes=chat):
            pass
    provider.shutdown()

    (episode,) = episodes(desk, "clerk")
    assert (episode["kind"], episode["steps"]) == ("refund", ["refund", "give_credit"])
    (call,) = [call for call in stack.model.calls if word in call.text]
    for seen in ("past the return window", "You have store credit.", "Be a walrus."):
        assert seen in call.event
    assert measured([stack.service], "seasoned_spans_total", result="other") == others + 4
    kept = stack.stored_text()
    assert not [text for text in ("jo@example.com", "walrus", "zebra") if text in kept]


def json_span(trace, attributes, **more):
    pairs = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    times = {"startTimeUnixNano": "1767600000000000000", "endTimeUnixNano": 1767600001000000000}
    ids = {"traceId": trace, "spanId": secrets.token_hex(8).upper(), "parentSpanId": ""}
    return ids | times | {"name": "span", "kind": 1, "attributes": pairs, "later": 1} | more


def request(*spans):
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"scope": {}, "spans": spans}]}]}


def agent_span(trace, name):
    done = said("assistant", "Done.")
    return json_span(trace, operation("invoke_agent", agent__name=name, output__messages=done))


def test_json_is_taken_in_part_and_counts_once_when_sent_again(stack, desk):
    trace, clerk = secrets.token_hex(16), desk.token("agent", "clerk").http
    own = agent_span(trace, "clerk") | {"status": {"code": 2, "message": "gave up"}}
    for _ in range(2):
        answer = ok(clerk.post(TRACES_PATH, json=request(own, agent_span(trace, "porter"))))
        assert int(answer["partialSuccess"]["rejectedSpans"]) == 1
        assert "another agent" in answer["partialSuccess"]["errorMessage"]
    (episode,) = episodes(desk, "clerk")
    assert (episode["kind"], episode["outcome"], episode["seen"]) == ("clerk", "failed", 1)
    assert episode["last_seen"].startswith("2026-01-05T08:00:01")
    assert desk.get(f"/api/events/run-result/{trace}-{own['spanId'].lower()}")["state"] == "filed"


def test_nobody_adds_a_step_to_anothers_run(stack, desk):
    trace = secrets.token_hex(16)
    run = agent_span(trace, "clerk")
    planted = json_span(trace, operation("execute_tool"), parentSpanId=run["spanId"])
    assert ok(desk.token("agent", "porter").http.post(TRACES_PATH, json=request(planted))) == {}
    ok(desk.token("agent", "clerk").http.post(TRACES_PATH, json=request(run)))
    assert episodes(desk, "clerk")[0]["steps"] == []


def test_spans_that_give_nothing_to_learn_from_get_a_warning(desk):
    def warning(span):
        return ok(desk.http.post(TRACES_PATH, json=request(span)))["partialSuccess"]

    chat = warning(json_span(secrets.token_hex(16), operation("chat")))
    assert "gave no run" in chat.pop("errorMessage")
    assert chat == {}
    silent = json_span(secrets.token_hex(16), operation("invoke_agent", agent__name="mute"))
    assert "CAPTURE_MESSAGE_CONTENT" in warning(silent)["errorMessage"]
    assert warning({"traceId": "W/8="})["rejectedSpans"] == "1"


def test_a_wrong_or_oversized_request_is_refused_with_its_cause(stack, desk):
    def refused(status, body, **headers):
        sent = desk.http.post(TRACES_PATH, content=body, headers=PROTOBUF | headers)
        assert sent.status_code == status
        if sent.headers["content-type"] == "application/json":
            return Parse(sent.content, Status()).message
        return Status.FromString(sent.content).message

    zipped, as_json = {"Content-Encoding": "gzip"}, {"Content-Type": "application/json"}
    assert "bearer" in refused(401, b"", Authorization="Bearer wrong")
    assert "Content-Type" in refused(415, b"", **{"Content-Type": "text/plain"})
    assert "gzip" in refused(415, b"", **{"Content-Encoding": "zstd"})
    assert "protobuf" in refused(400, b"\n\x05ab")
    assert "gzip" in refused(400, gzip.compress(b"\n\0")[:-3], **zipped)
    assert "JSON" in refused(400, "[1]", **as_json)
    assert "unpacks" in refused(413, gzip.compress(bytes(MAX_TRACE_BYTES + 1), 1), **zipped)
    assert "10,000 spans" in refused(413, json.dumps(request(*[{}] * (MAX_SPANS + 1))), **as_json)
    assert desk.http.post(TRACES_PATH, content=b"", headers=PROTOBUF).status_code == 200
