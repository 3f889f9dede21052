"""One run reads the same whichever framework wrote it down."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import (
    AIMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    messages_to_dict,
)

from seasoned.domain.conversation import latest_turn_and_error, request_text
from seasoned.domain.decoding import parse_event
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import request_of

POLICY, ASK, ANSWER = "You are a refund clerk.", "Refund my lamp.", "I cannot refund it."
ARGS = {"item": "lamp"}
PICTURE = "data:image/png;base64,QUJD"


def run(**fields):
    return parse_event({"type": "run-result", "id": "1", "agent": "clerk"} | fields)


def steps(event):
    return [(step.action, step.input, step.result) for step in event.steps]


def chat_call(id, name, arguments="{}"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


CHAT = [
    {"role": "developer", "content": POLICY},
    {
        "role": "user",
        "content": [
            {"type": "text", "text": ASK},
            {"type": "image_url", "image_url": {"url": PICTURE}},
        ],
    },
    {"role": "assistant", "tool_calls": [chat_call("c", "refund", json.dumps(ARGS))]},
    {"role": "tool", "tool_call_id": "c", "content": "Error: too late"},
    {"role": "assistant", "content": ANSWER, "refusal": None, "annotations": []},
]
RESPONSES = {
    "model": "m",
    "instructions": POLICY,
    "input": [
        {
            "role": "user",
            "content": [
                {"type": "input_text", "text": ASK},
                {"type": "input_image", "image_url": PICTURE},
            ],
        },
        {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "QUJD"},
        {"type": "function_call", "id": "f", "call_id": "c", "name": "refund", "arguments": ARGS},
        {"type": "function_call_output", "call_id": "c", "output": "Error: too late"},
        {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": ANSWER, "annotations": []}],
        },
    ],
}
TOOL_USE = {"type": "tool_use", "id": "c", "name": "refund", "input": ARGS}
ANTHROPIC = {
    "model": "m",
    "system": [{"type": "text", "text": POLICY, "cache_control": {"type": "ephemeral"}}],
    "messages": [
        {
            "role": "user",
            "content": [
                {"type": "text", "text": ASK},
                {"type": "image", "source": {"type": "base64", "data": "QUJD"}},
            ],
        },
        {"role": "assistant", "content": [{"type": "thinking", "signature": "QUJD"}, TOOL_USE]},
        {
            "role": "user",
            "content": [
                {
                    "type": "tool_result",
                    "tool_use_id": "c",
                    "is_error": True,
                    "content": [{"type": "text", "text": "too late"}],
                }
            ],
        },
        {"role": "assistant", "content": [{"type": "text", "text": ANSWER}]},
    ],
}
LANGCHAIN = [
    SystemMessage(POLICY),
    HumanMessage([ASK, {"type": "image", "base64": "QUJD", "mime_type": "image/png"}]),
    AIMessage([TOOL_USE], tool_calls=[{"id": "c", "name": "refund", "args": ARGS}]),
    ToolMessage("too late", tool_call_id="c", name="refund", status="error"),
    AIMessage(ANSWER),
]
OTEL = [
    {"role": "system", "parts": [{"type": "text", "content": POLICY}]},
    {
        "role": "user",
        "parts": [
            {"type": "text", "content": ASK},
            {"type": "blob", "modality": "image", "content": "QUJD"},
        ],
    },
    {
        "role": "assistant",
        "parts": [{"type": "tool_call", "id": "c", "name": "refund", "arguments": ARGS}],
    },
    {
        "role": "tool",
        "parts": [{"type": "tool_call_response", "id": "c", "response": "Error: too late"}],
    },
    {"role": "assistant", "parts": [{"type": "text", "content": ANSWER}], "finish_reason": "stop"},
]
GEMINI = {
    "config": {"system_instruction": POLICY, "temperature": 0},
    "contents": [
        {"parts": [{"text": ASK}, {"inlineData": {"mimeType": "image/png", "data": "QUJD"}}]},
        {"role": "model", "parts": [{"function_call": {"name": "refund", "args": ARGS}}]},
        {"parts": [{"functionResponse": {"name": "refund", "response": "Error: too late"}}]},
        {
            "role": "model",
            "parts": [{"text": "Hm.", "thought": True}, {"text": ANSWER, "thoughtSignature": "Q"}],
        },
    ],
}
FAILED_USE = {"toolUseId": "c", "status": "error", "content": [{"text": "too late"}]}
BEDROCK = {
    "modelId": "m",
    "system": [{"text": POLICY}, {"cachePoint": {"type": "default"}}],
    "messages": [
        [
            "user",
            [{"guardContent": {"text": {"text": ASK}}}, {"image": {"source": {"bytes": "Q"}}}],
        ],
        ["assistant", [{"toolUse": {"toolUseId": "c", "name": "refund", "input": ARGS}}]],
        ["user", [{"toolResult": FAILED_USE}]],
        [
            "assistant",
            [
                {"reasoningContent": {"reasoningText": {"text": "Hm."}}},
                {"citationsContent": {"content": [{"text": ANSWER}], "citations": []}},
            ],
        ],
    ],
}
REFUND = {"tool_name": "refund", "tool_call_id": "c", "timestamp": "2026-01-05T08:00:00Z"}
PYDANTIC_AI = [
    {"kind": kind, "parts": [{"part_kind": name} | fields for name, fields in parts.items()]}
    for kind, parts in [
        (
            "request",
            {
                "system-prompt": {"content": POLICY},
                "user-prompt": {"content": [ASK, {"kind": "image-url", "url": PICTURE}]},
            },
        ),
        ("response", {"tool-call": REFUND | {"args": ARGS}}),
        ("request", {"retry-prompt": REFUND | {"content": "too late"}}),
        ("response", {"thinking": {"content": "Hm."}, "text": {"content": ANSWER}}),
    ]
]
ASKING = [{"type": "text", "text": ASK}, {"type": "file", "mediaType": "image/png", "url": PICTURE}]
AGENT_FRAMEWORK = [
    {"type": "message", "role": {"type": "role", "value": role}, "contents": contents}
    for role, contents in [
        ("system", [{"type": "text", "text": POLICY}]),
        ("user", [ASKING[0], {"type": "data", "uri": PICTURE, "media_type": "image/png"}]),
        ("assistant", [RESPONSES["input"][2]]),
        ("tool", [{"type": "function_result", "call_id": "c", "exception": "too late"}]),
        ("assistant", [{"type": "text_reasoning", "text": "Hm."}, ANSWER, {"type": "usage"}]),
    ]
]
SDK_CALL = {"toolCallId": "c", "toolName": "refund", "input": ARGS}
SDK_ERROR = {"state": "output-error", "errorText": "too late"}


def ai_sdk(*middle):
    return {"system": POLICY, "messages": [["user", ASKING], *middle, ["assistant", ANSWER]]}


FORMS = {
    "gemini": GEMINI,
    "bedrock": BEDROCK,
    "pydantic ai": PYDANTIC_AI,
    "agent framework": AGENT_FRAMEWORK,
    "ai sdk ui": ai_sdk(["assistant", [{"type": "dynamic-tool"} | SDK_CALL | SDK_ERROR]]),
    "ai sdk model": ai_sdk(
        ["assistant", [{"type": "step-start"}, {"type": "tool-call"} | SDK_CALL]],
        [
            "tool",
            [
                {
                    "type": "tool-result",
                    "toolCallId": "c",
                    "output": {"type": "error-text", "value": "too late"},
                }
            ],
        ],
    ),
    "claude code log": [
        {"type": "log", "uuid": "u", "message": one} for one in [CHAT[0], *ANTHROPIC["messages"]]
    ],
    "codex log": [{"type": "response_item", "payload": o} for o in [CHAT[0], *RESPONSES["input"]]],
    "chat": CHAT,
    "chat request": {"model": "m", "messages": CHAT, "tools": [{"type": "function"}]},
    "responses": RESPONSES,
    "anthropic": ANTHROPIC,
    "langchain dicts": messages_to_dict(LANGCHAIN),
    "langchain dumpd": {"messages": [dumpd(LANGCHAIN)]},
    "langchain models": [one.model_dump() for one in LANGCHAIN],
    "opentelemetry": OTEL,
    "json text": json.dumps(OTEL),
}


@pytest.mark.parametrize("field", ["messages", "input"])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_a_conversation_fills_the_event(form, field):
    event = run(**{field: form})
    assert (event.input, event.output, event.context) == (f"{ASK}\n[image]", ANSWER, POLICY)
    assert steps(event) in (
        [("refund", ARGS, "Error: too late")],
        [("refund", json.dumps(ARGS), "Error: too late")],
    )
    assert parse_event(json.loads(event.model_dump_json())) == event
    assert request_text(form) == event.input


def test_what_the_event_gives_itself_wins():
    event = run(messages=CHAT, input="Mine", steps=["own"], output="Done", context="Rules")
    assert (event.input, event.output, event.context) == ("Mine", "Done", "Rules")
    assert steps(event) == [("own", None, None)]


def test_results_find_their_calls_in_any_order_and_with_ids_used_again():
    def asks(*calls):
        return {"role": "assistant", "tool_calls": [chat_call(*one) for one in calls]}

    def gives(id, text):
        return {"role": "tool", "tool_call_id": id, "content": text}

    messages = [asks(("0", "a"), ("1", "b")), gives("1", "B"), gives("0", "A")]
    messages += [asks(("0", "a")), gives("0", "again"), gives("9", "stray"), asks(("2", "c"))]
    assert [(step.action, step.result) for step in run(messages=messages).steps] == [
        *[("a", "A"), ("b", "B"), ("a", "again")],
        *[("", "stray"), ("c", None)],
    ]


def test_results_with_no_id_go_by_name():
    messages = [
        {"role": "assistant", "function_call": {"name": "find", "arguments": "{}"}},
        {"role": "function", "name": "find", "content": "found"},
    ]
    assert steps(run(messages=messages)) == [("find", "{}", "found")]


def test_a_dialogue_keeps_its_order_and_has_each_turn_once():
    turns = [["human", "Hi"], ["ai", "Hello"], ["human", ASK], ["ai", ANSWER]]
    event = run(messages=turns)
    assert (event.input, event.output) == ("Hi", ANSWER)
    assert steps(event) == [("", "assistant: Hello", None), ("", f"user: {ASK}", None)]
    assert request_of(event.input, event.steps) == f"Hi\n{ASK}"
    assert run(messages=turns, steps=["own"]).input == f"Hi\n{ASK}"


def test_a_turn_that_the_events_own_fields_displace_is_still_a_step():
    event = run(messages=[["user", ASK], ["assistant", ANSWER]], input="Mine", output="Done")
    assert [step.input for step in event.steps] == [f"user: {ASK}", f"assistant: {ANSWER}"]
    assert (
        run(messages=[["user", ASK], ["assistant", ANSWER]], input=ASK, output=ANSWER).steps == []
    )


def calling(name, arguments="{}", words=None):
    return {"role": "assistant", "content": words, "tool_calls": [chat_call("c", name, arguments)]}


EARLIER = [["user", "Refund my mug."], ["assistant", "Done, refunded."], ["user", ASK]]


@pytest.mark.parametrize(
    ("ending", "output"),
    [
        ([], "[the user spoke last]"),
        ([calling("pay", words="One moment."), CHAT[3]], "[the run ended with the call to pay]"),
        ([calling("pay"), CHAT[3]] * 3, "[the run ended with the call to pay]"),
        ([calling("pay"), CHAT[3], ["assistant", ""]], "[the run ended with the call to pay]"),
        ([calling("decide", '{"ok": false}')], {"tool": "decide", "input": {"ok": False}}),
        ([calling("final_answer", "No."), CHAT[3]], {"tool": "final_answer", "input": "No."}),
        ([["assistant", "<think>Cut off in the mid"]], "[the user spoke last]"),
        ([["assistant", [{"type": "hologram"}]]], "[the run ended with a part of unknown type]"),
        ([["assistant", [ANSWER, {"type": "source-url", "url": "u"}]]], ANSWER),
        ([["assistant", {"approved": False}]], '{"approved": false}'),
    ],
)
def test_an_earlier_turns_answer_is_never_the_output(ending, output):
    event = run(messages=EARLIER + ending)
    assert event.output == output
    assert event.model_dump_json().count("Done, refunded.") == 1


@pytest.mark.parametrize("blank", [" ", "{ }", {}])
def test_a_blank_output_gives_way_to_the_conversations(blank):
    assert run(messages=CHAT, output=blank).output == ANSWER


def test_a_response_that_is_a_tool_call_is_the_output():
    event = run(input=EARLIER, output={"choices": [{"message": calling("decide", "[1]")}]})
    assert (event.output, event.steps[-1].action) == ({"tool": "decide", "input": [1]}, "decide")


def test_a_run_in_which_the_agent_did_nothing_has_no_output():
    assert run(messages=CHAT[:2]).output is None
    assert run(messages=[["assistant", "Hello!"], ["user", ASK]]).output is None
    assert run(input=EARLIER).output is None
    assert run(input=ASK, output={"candidates": [{"finishReason": "SAFETY"}]}).output is None
    assert run(input=EARLIER, output={"choices": [{"message": ["assistant", ""]}]}).output is None


def test_a_part_of_unknown_type_reaches_the_judge_as_a_step():
    event = run(messages=[["user", [ASK, {"type": "gps", "lat": 4}]], ["assistant", ANSWER]])
    assert event.input == ASK
    assert steps(event) == [("", 'a part of unknown type: {"type": "gps", "lat": 4}', None)]


def test_a_query_gives_its_latest_turn_and_its_latest_tool_error():
    fine = {"role": "tool", "tool_call_id": "c", "content": "No errors were found."}
    coded = fine | {"content": '{"error": {"message": "card expired"}}'}
    assert latest_turn_and_error([*EARLIER, *CHAT[2:4], calling("f"), fine]) == (
        ASK,
        "Error: too late",
    )
    assert latest_turn_and_error([*EARLIER, calling("f"), coded]) == (ASK, "card expired")
    assert latest_turn_and_error(EARLIER) == (ASK, None)
    assert latest_turn_and_error(ASK) == (None, None)


@pytest.mark.parametrize(
    "response",
    [
        {"object": "chat.completion", "choices": [{"index": 0, "message": CHAT[-1]}]},
        {"object": "response", "model": "m", "output": RESPONSES["input"][-1:]},
        {"type": "message", "model": "m"} | ANTHROPIC["messages"][-1],
        {"generations": [[{"text": ANSWER, "message": dumpd(LANGCHAIN[-1])}]]},
        {"messages": dumpd(LANGCHAIN)},
        {"candidates": [{"content": GEMINI["contents"][-1]}], "usageMetadata": {"tokens": 9}},
        {"output": {"message": CHAT[-1]}, "stopReason": "end_turn", "usage": {"tokens": 9}},
        {"model": "m", "message": CHAT[-1], "done": True},
    ],
)
def test_a_models_response_is_reduced_to_its_answer(response):
    event = run(input={"messages": CHAT[:-1]}, output=response)
    assert (event.output, len(event.steps)) == (ANSWER, 1)


def test_a_graphs_other_state_goes_to_the_judge_and_not_into_the_case():
    event = run(input={"messages": CHAT[:2], "tier": "gold"})
    assert "gold" not in event.input
    assert event.context == {"tier": "gold", "instructions": POLICY}


@pytest.mark.parametrize(
    "value",
    [
        {"messages": [{"from": "a", "body": "b"}]},
        {"messages": 3, "input": "x"},
        [{"role": "user", "name": "Ann"}, {"role": "admin"}],
        {"role": "nurse", "text": "A job advert"},
        {"model": "Golf", "year": 2019},
        [{"type": "phone_call", "minutes": 3}],
        [{"type": "user", "id": 4}],
        [{"parts": ["bolt", {"sku": 4}]}],
        {"candidates": [{"name": "Ann", "content": "A CV"}]},
        {"model": "Golf", "contents": "two suitcases"},
        '{"role": "user", broken',
    ],
)
def test_other_json_stays_as_it_is(value):
    event = run(input=value, output=value)
    assert (event.input, event.output, request_text(value)) == (value, value, None)


def test_a_system_prompt_is_never_a_case_or_a_query():
    request = {"model": "m", "messages": CHAT[:1]}
    lesson = {"type": "remember", "kind": "refund", "outcome": "worked"}
    assert (run(input=request).input, request_text(request)) == (None, "")
    assert run(**lesson, input={"model": "m", "system": POLICY, "prompt": ASK}).input == ASK


REQUEST = {"model": "m", "messages": [["system", POLICY], ["user", ASK]]}


@pytest.mark.parametrize(
    "wrapped",
    [
        {"request": REQUEST},
        {"args": [], "kwargs": REQUEST},
        {"args": [REQUEST["messages"]]},
        {"url": "/v1/chat", "body": json.dumps(REQUEST)},
        {"question": ASK, "history": [{"Role": "System ", "Content": POLICY}]},
    ],
)
def test_a_request_inside_a_wrapper_gives_only_the_users_words(wrapped):
    event = run(input=wrapped)
    assert event.input == request_text(wrapped) == ASK
    assert POLICY in str(event.context)


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (
            {"functionCall": {"name": "refund", "args": ARGS}},
            {"functionResponse": {"name": "refund", "response": "Too late"}},
        ),
        (
            {"toolUse": {"toolUseId": "c", "name": "refund", "input": ARGS}},
            {"toolResult": {"toolUseId": "c", "content": [{"text": "Too late"}]}},
        ),
    ],
    ids=["gemini", "bedrock"],
)
def test_a_result_that_comes_in_a_users_turn_is_not_the_users_words(call, result):
    turns = [("user", {"text": ASK}), ("model", call), ("user", result)]
    event = run(messages=[{"role": role, "parts": [part]} for role, part in turns])
    assert (event.input, steps(event)) == (ASK, [("refund", ARGS, "Too late")])


def test_too_many_messages_are_refused():
    with pytest.raises(Unreadable, match=r"^messages: over the limit of 50,000"):
        run(messages=[{}] * 50_001)


def test_the_query_of_a_long_chat_is_its_latest_turns():
    turns = [["user", "old " * 500], ["assistant", "Yes."], ["user", "new " * 100], ["user", "ok"]]
    assert request_text(turns) == ("new " * 100).strip() + "\nok"


def test_messages_that_are_no_conversation_are_refused_unless_the_event_stands_without_them():
    with pytest.raises(Unreadable, match=r"^messages: should be a list of messages"):
        run(messages=[{"from": "Ann", "body": "Hello"}])
    assert run(messages=4, output="Done").output == "Done"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ([{"tool": "pay", "args": ARGS, "error": "declined"}], ("pay", ARGS, "Error: declined")),
        ([{"action": {"name": "pay", "args": ARGS}, "observation": "ok"}], ("pay", ARGS, "ok")),
        ([{"Name": "pay", "Arguments": ARGS, "Output": 0}], ("pay", ARGS, 0)),
        (
            [{"action": "pay", "result": "half", "error": "declined", "tries": 2}],
            ("pay", None, {"error": "declined", "result": "half", "tries": 2}),
        ),
        (
            [{"tool": "get", "output": {"kind": "text", "n": 1}}],
            ("get", None, {"kind": "text", "n": 1}),
        ),
        (
            [{"tool": "get", "output": {"type": "text", "n": 1}}],
            ("get", None, '{"type": "text", "n": 1}'),
        ),
        ([{"note": "waited"}], ("", None, {"note": "waited"})),
        ([{"type": "phone_call", "to": "bank"}], ("phone", None, {"to": "bank"})),
        ([[{"tool": "pay", "tool_input": ARGS}, "paid"]], ("pay", ARGS, "paid")),
        ([chat_call("c", "pay"), CHAT[3]], ("pay", "{}", "Error: too late")),
        (CHAT[2:4], ("refund", json.dumps(ARGS), "Error: too late")),
        (
            [TOOL_USE, ANTHROPIC["messages"][2]["content"][0]],
            ("refund", ARGS, "Error: too late"),
        ),
        (
            [{"type": "mcp_call", "id": "m", "name": "pay", "arguments": "{}", "error": "down"}],
            ("pay", "{}", "Error: down"),
        ),
    ],
)
def test_nothing_in_a_step_is_dropped(written, read):
    assert steps(run(steps=written)) == [read]


KEYS = """
    role type content parts text messages input output system model tool_calls function name id
    user assistant tool tool_use tool_result tool_call function_call_output image blob modality lc
    kwargs data choices generations message error status action call_id audio prompt contents kind
    request response part_kind user-prompt retry-prompt candidates config state toolCallId json"""
WORDS = st.sampled_from(KEYS.split())
SHAPES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | WORDS | st.sampled_from([*CHAT, *OTEL]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=300, deadline=None)
@given(st.dictionaries(st.sampled_from(["messages", "input", "output", "steps"]), SHAPES))
def test_any_shape_is_read_or_refused_and_reads_the_same_once_sent_on(fields):
    try:
        event = run(**fields)
    except Unreadable:
        return
    assert parse_event(json.loads(event.model_dump_json())) == event
