"""What is asked of providers, and what is made of their errors."""

import asyncio
import json
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from seasoned.domain.events import Reply, Work
from seasoned.domain.verdicts import (
    RegradeDecision,
    ReplyVerdict,
    Shown,
    VerdictLesson,
    WorkVerdict,
)
from seasoned.judge import BadVerdict, Judge, ModelUnavailable, endpoint_for
from seasoned.judge.schemas import SCHEMAS
from tests.support.model import LESSON, Http, ScriptedModel, completion, default_script


def error(status, message, headers=None, **fields):
    return Http(status, headers, {"error": {"message": message, **fields}})


def failed_midway(error):
    """OpenRouter's 200 when the upstream model fails after it has begun."""
    body = completion('{"outcome": "wor', finish_reason="error")
    body["choices"][0]["error"] = error
    return Http(body=body)


def gemini_429(quota):
    rpc = "type.googleapis.com/google.rpc"
    details = [
        {"@type": f"{rpc}.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": f"{rpc}.RetryInfo", "retryDelay": "17s"},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    fields = {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}
    return Http(429, body=[{"error": fields}])


def rejecting(*parameters):
    def script(call):
        for name in parameters:
            if name in call.body:
                return error(400, f"Unsupported parameter: '{name}'", param=name)
        return default_script(call)

    return script


async def test_each_verdict_is_asked_for_by_a_strict_schema(model, judge, endpoint, event):
    await judge.work(endpoint, event, None, [])
    await judge.reply(endpoint, Reply(id="1", agent="a", question="?", reply="!"), None, [], [])
    await judge.regrade(endpoint, [Shown("refund", "Ask first.")])

    work, reply, regrade = (call.body["response_format"]["json_schema"] for call in model.calls)
    names = [(one["name"], one["strict"]) for one in (work, reply, regrade)]
    assert names == [("work_verdict", True), ("reply_verdict", True), ("regrade_verdict", True)]
    for schema, verdict in [
        (work["schema"], WorkVerdict),
        (work["schema"]["properties"]["lessons"]["items"], VerdictLesson),
        (reply["schema"], ReplyVerdict),
        (regrade["schema"]["properties"]["decisions"]["items"], RegradeDecision),
    ]:
        assert list(schema["properties"]) == schema["required"] == list(verdict.model_fields)
        assert schema["additionalProperties"] is False


async def test_a_private_server_gets_bounded_lists_until_it_rejects_them(model, ask):
    rejected = error(400, "Invalid schema for response_format: 'maxItems' is not permitted.")
    model.script = lambda call: rejected if "maxItems" in str(call.body) else default_script(call)
    await ask()
    bounded, plain = (call.body["response_format"]["json_schema"]["schema"] for call in model.calls)
    assert bounded["properties"]["lessons"]["maxItems"] == 3
    assert plain == SCHEMAS["work_verdict"]


async def test_anthropic_is_asked_by_a_forced_tool(model, judge, event, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    endpoint = replace(endpoint_for("claude-sonnet-4-6", []), base_url=model.url)
    assert (await judge.work(endpoint, event, "refund", [])).verdict.lessons[0].text == LESSON
    (call,) = model.calls
    assert call.body["tool_choice"] == {"type": "function", "function": {"name": "work_verdict"}}
    assert "response_format" not in call.body

    model.script = rejecting("tool_choice")
    assert (await judge.work(endpoint, event, "refund", [])).verdict.lessons[0].text == LESSON


@pytest.mark.parametrize(
    "parameters",
    [
        ["max_tokens"],
        ["temperature"],
        ["response_format"],
        ["max_tokens", "max_completion_tokens", "temperature", "response_format"],
    ],
)
async def test_a_parameter_that_is_turned_down_is_not_sent_again(parameters, model, ask):
    model.script = rejecting(*parameters)
    answer = await ask()
    assert (answer.verdict.lessons[0].text, answer.usage.calls) == (LESSON, 1)
    model.calls.clear()
    await ask()
    assert len(model.calls) == 1


async def test_calls_that_meet_one_refusal_together_take_one_step_down(model, ask):
    async def script(call):
        while model.count < 64:
            await asyncio.sleep(0.01)
        if call.body["response_format"]["type"] == "json_schema":
            return error(400, "This response_format type is unavailable")
        return rejecting("max_tokens")(call)

    model.script = script
    await asyncio.gather(*(ask() for _ in range(64)))
    await ask()
    last = model.calls[-1].body
    assert len(model.calls) == 64 * 3 + 1
    assert last["response_format"] == {"type": "json_object"}
    assert last["max_completion_tokens"] > 8000


async def test_a_dialect_belongs_to_one_endpoint(model, judge, endpoint, ask):
    model.script = rejecting("temperature")
    await ask()
    model.script = default_script
    await judge.check(replace(endpoint, model="other"))
    assert model.calls[-1].body["temperature"] == 0


async def test_an_error_that_only_mentions_a_parameter_changes_no_later_call(model, ask):
    model.script = lambda call: error(400, "messages plus max_tokens exceed the context length")
    with pytest.raises(BadVerdict, match="too long"):
        await ask()
    model.script = default_script
    await ask()
    assert "max_tokens" in model.calls[-1].body


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        *[(error(status, "SECRET"), f"HTTP {status}") for status in (408, 500, 503, 529)],
        (error(429, "SECRET"), "rate limit"),
        (error(429, "SECRET", code="insufficient_quota"), "used up"),
        (error(400, "Your credit balance is too low, SECRET"), "used up"),
        (error(402, "SECRET"), "used up"),
        (error(400, "Budget has been exceeded! Current cost: SECRET"), "used up"),
        (error(400, "SECRET", type="budget_exceeded"), "used up"),
        (error(401, "SECRET"), "denied access: set api_key_env"),
        (error(403, "This API key may not use SECRET"), "denied access"),
        (Http(400, body=[{"error": {"message": "API key not valid: SECRET"}}]), "denied access"),
        (error(404, "SECRET"), "check its name"),
        (error(400, "Invalid model name SECRET"), "check its name"),
        (Http(307, {"Location": "/SECRET"}), "base URL"),
        (Http(502, body="<html>SECRET</html>"), "HTTP 502"),
        (Http(200, body="<html>SECRET</html>"), "web page"),
        (error(200, "SECRET", code=429), "rate limit"),
        (failed_midway({"code": 502, "message": "SECRET"}), "HTTP 502"),
        (failed_midway({"code": "server_error", "message": "SECRET"}), "provider failed"),
        (failed_midway(None), "provider failed"),
        (gemini_429("GenerateRequestsPerMinutePerProjectPerModel"), "rate limit"),
        (gemini_429("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "daily quota"),
        (Http(200, {"Content-Encoding": "gzip"}, b"SECRET"), "connection"),
    ],
)
async def test_a_fault_that_is_not_the_events_defers_with_no_retry(answer, cause, model, ask):
    model.script = lambda call: answer
    with pytest.raises(ModelUnavailable, match=cause) as raised:
        await ask()
    assert "SECRET" not in raised.value.cause
    assert len(model.calls) == 1


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "SECRET", code="content_filter"),
        error(400, "SECRET", code="context_length_exceeded"),
        error(403, "m requires moderation. Your input was flagged for SECRET", code=403),
        error(403, "SECRET", code=403, metadata={"reasons": ["x"], "flagged_input": "billing"}),
        Http(413, body="SECRET"),
    ],
)
async def test_an_input_that_the_provider_refuses_fails_at_once(answer, model, ask):
    model.script = lambda call: answer
    with pytest.raises(BadVerdict, match=f"HTTP {answer.status}") as raised:
        await ask()
    assert "SECRET" not in str(raised.value)
    assert len(model.calls) == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "1", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": format_datetime(datetime.now(UTC) + timedelta(days=2), True)}, 3600),
        ({"Retry-After": "soon"}, None),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "-5"}, None),
        ({}, None),
    ],
)
async def test_retry_after_is_passed_on(headers, seconds, model, ask):
    model.script = lambda call: error(429, "slow down", headers)
    with pytest.raises(ModelUnavailable) as raised:
        await ask()
    assert raised.value.retry_after == seconds


async def test_geminis_retry_delay_is_passed_on(model, ask):
    model.script = lambda call: gemini_429("GenerateRequestsPerMinutePerProjectPerModel")
    with pytest.raises(ModelUnavailable) as raised:
        await ask()
    assert raised.value.retry_after == 17


@pytest.mark.parametrize(
    "answer",
    [
        error(400, "User location is not supported for the API use. SECRET"),
        error(400, "Bad generation", failed_generation="SECRET billing temperature"),
        error(200, "SECRET", code=400),
        error(400, "The thinking budget 9 is invalid. Choose a value from 128 to 32768. SECRET"),
        error(400, "Budget 0 is invalid. This model only works in thinking mode. SECRET"),
        error(400, "thinking.enabled.budget_tokens: Input should be at least 1024. SECRET"),
        error(400, "thinking_budget exceeded for SECRET"),
        Http(403, body="<html>Blocked: SECRET</html>"),
        Http(422, body={"detail": ["SECRET"]}),
        Http(body={"choices": []}),
        Http(body={"choices": [{"message": None}]}),
        Http(body=b"SECRET\xff"),
    ],
)
async def test_an_unexplained_rejection_fails_an_event_only_if_others_pass(answer, model, ask):
    model.script = lambda call: answer
    with pytest.raises(ModelUnavailable, match="HTTP") as everyones:
        await ask()
    assert everyones.value.usage.calls == 0

    model.script = lambda call: answer if "Refund 640" in call.text else default_script(call)
    with pytest.raises(BadVerdict, match="rejects it") as its_own:
        await ask()
    assert its_own.value.usage.calls == 1
    assert "SECRET" not in f"{everyones.value}{its_own.value}"

    model.count = 0
    model.script = lambda call: answer if model.count == 1 else default_script(call)
    assert (await ask()).verdict.lessons[0].text == LESSON


@pytest.mark.parametrize(
    "answer",
    [
        Http(400, body={"object": "error", "message": "System role not supported", "code": 400}),
        error(500, "Jinja Exception: System role not supported"),
        error(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        error(400, "Conversation roles must alternate user/assistant/user/assistant/..."),
        error(400, "'messages[0].role' does not support 'system' with this model."),
        error(
            200, "Provider returned error", code=400, metadata={"raw": "System role not supported"}
        ),
    ],
)
async def test_a_model_with_no_system_role_gets_the_instructions_from_the_user(answer, model, ask):
    def script(call):
        return answer if call.body["messages"][0]["role"] == "system" else default_script(call)

    model.script = script
    await ask()
    await ask()
    rejected, _, plain = model.calls
    assert plain.text.split() == rejected.text.split()


def ollama(context):
    def script(call):
        read = min(len(call.text) // 3, context)
        body = completion(json.dumps(default_script(call)), usage=(read, 30))
        return Http(body=body | {"system_fingerprint": "fp_ollama"})

    return script


def rejecting_over(context):
    def script(call):
        fits = len(call.text) // 3 + call.body["max_tokens"] <= context
        return default_script(call) if fits else error(400, "exceeds the available context size")

    return script


@pytest.mark.parametrize("script", [ollama(8192), ollama(4096), rejecting_over(4096)])
async def test_a_model_with_a_small_context_still_gives_a_verdict(script, model, judge, endpoint):
    steps = [{"action": f"look_{n}", "result": "a row of the table, " * 90} for n in range(40)]
    steps[20]["result"] = "Error: over 500"
    event = Work(id="1", agent="a", input="Refund it.", steps=steps, output="I gave up.")
    model.script = script
    assert (await judge.work(endpoint, event, "refund", [])).verdict.lessons[0].text == LESSON
    assert script(model.calls[-1]) != script(model.calls[0])
    assert len(model.calls[-1].text) < 8192 * 3 < len(model.calls[0].text)
    for kept in ("input: Refund it.", "Error: over 500", "output: I gave up."):
        assert kept in model.calls[-1].event


async def test_a_context_too_small_for_the_instructions_is_named(model, ask):
    model.script = ollama(256)
    with pytest.raises(BadVerdict, match="OLLAMA_CONTEXT_LENGTH") as raised:
        await ask()
    assert raised.value.usage.prompt_tokens == 256


@pytest.mark.parametrize("read", [2048, 2050, 4096])
async def test_a_round_token_count_is_not_taken_for_a_cut(read, model, judge, endpoint):
    body = completion(json.dumps({"outcome": "worked"}), usage=(read, 30))
    model.script = lambda call: Http(body=body)
    await judge.work(endpoint, Work(id="1", agent="a", input="word " * read), "refund", [])
    assert len(model.calls) == 1


async def test_what_was_spent_before_an_outage_is_reported(model, ask):
    model.script = lambda call: "Hm." if model.count == 1 else Http(503)
    with pytest.raises(ModelUnavailable) as raised:
        await ask()
    assert raised.value.usage.calls == 1
    assert raised.value.usage.prompt_tokens > 0


async def test_a_server_that_is_down_defers_until_it_is_back(judge, endpoint):
    with ScriptedModel() as server:
        endpoint = replace(endpoint, base_url=server.url)
        await judge.check(endpoint)
    with pytest.raises(ModelUnavailable, match="connection"):
        await judge.check(endpoint)
    with server:
        await judge.check(endpoint)
    assert len(server.calls) == 2


async def trickle():
    while True:
        yield b" "
        await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    "script", [lambda call: asyncio.sleep(600), lambda call: Http(body=trickle())]
)
async def test_the_deadline_covers_a_silent_server_and_a_body_that_trickles(
    script, model, endpoint
):
    model.script = script
    async with aclosing(Judge(timeout=0.3)) as judge:
        with pytest.raises(ModelUnavailable, match=r"no answer within 0\.3 s") as raised:
            await judge.check(endpoint)
    assert raised.value.timed_out
    assert raised.value.usage.calls == 1
    assert raised.value.usage.prompt_tokens > 20


async def test_512_calls_can_be_in_flight_at_once(model, ask):
    all_in = asyncio.Event()

    async def script(call):
        if model.in_flight == 512:
            all_in.set()
        await all_in.wait()
        return default_script(call)

    model.script = script
    await asyncio.gather(*(ask() for _ in range(512)))
    assert model.peak == 512
