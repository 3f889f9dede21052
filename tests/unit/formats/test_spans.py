"""From OTLP's bytes to runs."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from seasoned.domain.decoding import parse_event
from seasoned.domain.errors import Unreadable
from seasoned.formats import traces
from seasoned.formats.genai import run_result
from seasoned.formats.otlp import MAX_SPANS, MAX_VALUES, TooLarge, read_spans
from seasoned.formats.spans import Span
from seasoned.formats.traces import WAIT_SECONDS, OpenTraces, Sender
from tests.unit.formats.test_conversations import ANSWER, ARGS, ASK, OTEL, POLICY

SENDER = Sender("acme", "token")
RECORDED = Path(__file__).parent / "recorded"


def span(id, parent, operation, error=None, **attributes):
    named = {f"gen_ai.{key.replace('__', '.')}": value for key, value in attributes.items()}
    return Span("t", id, parent, 0, 0, id, {"gen_ai.operation.name": operation} | named, error)


def request(count):
    message = ExportTraceServiceRequest()
    spans = message.resource_spans.add(schema_url="s").scope_spans.add().spans
    for _ in range(count):
        one = spans.add(trace_id=b"t" * 16, span_id=b"s" * 8, start_time_unix_nano=1)
        one.attributes.add(key="gen_ai.operation.name").value.string_value = "chat"
    return message.SerializeToString()


def test_a_request_may_have_as_many_spans_as_the_limit_and_no_more():
    assert len(read_spans(request(MAX_SPANS), as_json=False).spans) == MAX_SPANS
    with pytest.raises(TooLarge):
        read_spans(request(MAX_SPANS + 1), as_json=False)


@settings(max_examples=300, deadline=None)
@given(st.integers(0, 150), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_bytes_are_read_or_refused(at, inserted, removed):
    body = request(2)
    with suppress(Unreadable):
        damaged = body[:at] + inserted + body[at + removed :]
        assert len(read_spans(damaged, as_json=False).spans) <= 2


def test_a_tool_span_is_completed_from_the_conversation():
    run = span("run", "", "invoke_agent", input__messages=OTEL[:-1], output__messages=OTEL[-1:])
    tool = span("tool", "run", "execute_tool", "Timeout", tool__name="refund")
    event = parse_event(run_result(run, [tool], "clerk"))
    assert (event.agent, event.output, event.context) == ("clerk", ANSWER, POLICY)
    (step,) = event.steps
    assert (step.input, step.result) == (ARGS, {"error": "Timeout", "result": "Error: too late"})


def test_messages_cut_by_an_attribute_limit_are_no_case():
    run = span("run", "", "invoke_agent", input__messages=json.dumps(OTEL, indent=1)[:150])
    assert parse_event(run_result(run, [], "clerk")).input is None


def test_the_system_prompt_comes_from_a_model_call_if_the_agents_span_lacks_it():
    run = span("run", "", "invoke_agent", input__messages=OTEL[1:2], output__messages=OTEL[-1:])
    chat = span("chat", "run", "chat", input__messages=OTEL[:-1])
    assert parse_event(run_result(run, [chat], "clerk")).context == POLICY


def test_messages_written_as_span_events_are_read():
    message = ExportTraceServiceRequest.FromString(request(1))
    (one,) = message.resource_spans[0].scope_spans[0].spans
    one.attributes[0].value.string_value = "invoke_agent"
    for name, key, text in [
        ("gen_ai.system.message", "content", POLICY),
        ("gen_ai.user.message", "content", json.dumps([{"text": ASK}])),
        ("gen_ai.choice", "message", json.dumps({"role": "assistant", "content": ANSWER})),
    ]:
        one.events.add(name=name).attributes.add(key=key).value.string_value = text
    (run,) = read_spans(message.SerializeToString(), as_json=False).spans
    event = parse_event(run_result(run, [], "clerk"))
    assert (event.context, event.input, event.output) == (POLICY, ASK, ANSWER)


def test_a_nameless_span_around_agents_is_no_run():
    spans = [span("clerk", "flow", "invoke_agent"), span("flow", "", "invoke_agent")]
    assert [run.id for run, _ in OpenTraces().add(SENDER, spans)[0]] == ["clerk"]


def test_an_agent_that_another_calls_has_its_own_run():
    spans = [
        span("search", "helper", "execute_tool"),
        span("helper", "boss", "invoke_agent", agent__name="helper"),
        span("think", "boss", "chat"),
        span("boss", "helper", "invoke_agent", agent__name="boss"),
    ]
    runs, _ = OpenTraces().add(SENDER, spans)
    assert {run.id: {one.id for one in inner} for run, inner in runs} == {
        "helper": {"search", "boss"},
        "boss": {"helper", "think"},
    }


@pytest.mark.parametrize(
    ("later", "room", "found"),
    [(WAIT_SECONDS - 1, 10**6, 1), (WAIT_SECONDS + 1, 10**6, 0), (1, 10, 0)],
)
def test_spans_wait_for_their_agent_within_limits(monkeypatch, later, room, found):
    monkeypatch.setattr(traces, "MAX_WAITING_BYTES", room)
    now = 0
    waiting = OpenTraces(lambda: now)
    waiting.add(SENDER, [span("tool", "run", "execute_tool")])
    now = later
    ((_, inner),), _ = waiting.add(SENDER, [span("run", "", "invoke_agent")])
    assert len(inner) == found


def events(batches):
    waiting, found = OpenTraces(), []
    for batch in batches:
        runs, _ = waiting.add(SENDER, batch)
        found += [parse_event(run_result(*run, None)) for run in runs]
        waiting.finish(SENDER, batch)
    return found


def recorded(name):
    spans, faults = read_spans((RECORDED / f"{name}.json").read_bytes(), as_json=True)
    assert not faults
    return sorted(spans, key=lambda one: one.end)


@pytest.mark.parametrize("apart", [False, True], ids=["one batch", "a batch for each span"])
@pytest.mark.parametrize("name", sorted({one.stem for one in RECORDED.glob("*.json")} - {"adk"}))
def test_a_real_frameworks_trace_is_one_whole_run(name, apart):
    spans = recorded(name)
    (event,) = events([[one] for one in spans] if apart else [spans])
    assert (event.agent, event.ticket) == ("shop" if "unnamed" in name else "billing", "T-1")
    assert event.input == "Please refund my 640 EUR lamp."
    assert "Refunds over 500 need a manager." in event.context
    assert "I cannot refund 640 without a manager." in event.output
    (step,) = event.steps
    assert step.action == "refund"
    assert "640" in str(step.input)
    assert "approval required" in str(step.result)


def test_a_trace_with_no_content_has_no_output():
    (event,) = events([recorded("adk")])
    assert (event.output, [step.action for step in event.steps]) == (None, ["refund"])


def test_pydantic_ais_own_span_is_enough():
    (event,) = events([recorded("pydantic_ai")[-1:]])
    assert json.loads(event.output)["approved"] is False
    assert [step.action for step in event.steps] == ["refund"]


def test_the_outermost_chain_with_a_model_call_is_a_run():
    words = {"input__messages": OTEL[1:2], "output__messages": OTEL[-1:]}
    chains = [span("inner", "outer", "chain"), span("outer", "web", "chain", agent__name="faq")]
    spans = [span("chat", "inner", "chat", **words), *chains, Span("t", "web", "")]
    (event,) = events([one] for one in spans)
    assert (event.agent, event.output) == ("faq", ANSWER)


@pytest.mark.parametrize("order", [[[0, 1, 2, 3]], [[0, 1, 2], [3]], [[3], [0, 1, 2]]])
def test_a_clients_and_a_servers_span_of_one_call_count_once(order):
    call = {"agent__name": "clerk", "input__messages": OTEL[1:2], "output__messages": OTEL[-1:]}
    spans = [
        span("tool", "server", "execute_tool"),
        span("server", "http", "invoke_agent", **call),
        Span("t", "http", "client"),
        replace(span("client", "", "invoke_agent", **call), is_client=True),
    ]
    assert len({one.id for one in events([spans[at] for at in batch] for batch in order)}) == 1


def test_tool_spans_that_the_conversation_lacks_keep_their_order():
    run = span("run", "", "invoke_agent", input__messages=OTEL[:-1], output__messages=OTEL[-1:])
    names = ["find", "check", "refund", "(merged tools)", "log", "mail"]
    tools = [span(name, "run", "execute_tool") for name in names]
    event = parse_event(run_result(run, tools, "clerk"))
    assert [step.action for step in event.steps] == ["find", "check", "refund", "log", "mail"]
    assert event.output == ANSWER


def test_an_agent_that_nothing_names_is_refused():
    run = span("run", "", "invoke_agent", agent__name="LangGraph")
    with pytest.raises(Unreadable, match=r"^agent: give it a name"):
        run_result(replace(run, resource={"service.name": "unknown_service:python"}), [], None)


@pytest.mark.parametrize("loud", [Sender("other", "token"), Sender("acme", "other")])
def test_a_flood_of_spans_evicts_only_its_senders(loud):
    waiting = OpenTraces()
    waiting.add(SENDER, [span("tool", "run", "execute_tool")])
    waiting.add(loud, [span("tool", "run", "execute_tool")])
    for batch in range(7):
        waiting.add(loud, [Span(f"t{batch}", str(at), "p") for at in range(MAX_SPANS)])
    run = [span("run", "", "invoke_agent")]
    assert [len(waiting.add(one, run)[0][0].inner) for one in (SENDER, loud)] == [1, 0]


def nested(number, content):
    size, length = len(content), bytearray()
    while size >= 0x80:
        length.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content


@pytest.mark.parametrize("path", [[13], [9], [11, 3], [9, 2, 5, 1]], ids=str)
def test_a_span_of_countless_empty_entries_is_refused(path):
    body = nested(path[-1], b"") * (MAX_VALUES + 2)
    for number in reversed([1, 2, 2, *path[:-1]]):
        body = nested(number, body)
    with pytest.raises(TooLarge, match="500,000 values"):
        read_spans(body, as_json=False)


def test_a_bad_span_costs_no_other():
    good = nested(1, b"t" * 16) + nested(2, b"s" * 8)
    written = [good, good + nested(5, b"\xff"), nested(1, b"short"), good[:-3]]
    body = nested(1, nested(2, b"".join(nested(2, one) for one in written)))
    assert [len(part) for part in read_spans(body, as_json=False)] == [1, 3]

    good = {"traceId": "a" * 32, "spanId": "b" * 16}
    written = [good, good | {"spanId": "zz"}, good | {"name": "\ud83d"}, 4]
    body = json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": written}]}]}).encode()
    assert [len(part) for part in read_spans(body, as_json=True)] == [1, 3]
