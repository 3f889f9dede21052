"""What each provider is sent so that it caches a prompt's start, and what it reports back."""

import json
from dataclasses import replace

import pytest

from seasoned.domain.events import Work
from seasoned.domain.providers import Provider
from seasoned.domain.verdicts import Shown
from seasoned.judge import Usage, endpoint_for
from tests.support.model import Http, completion, default_script

OPENAI, OPENROUTER = "https://api.openai.com/v1", "https://openrouter.ai/api/v1"


@pytest.fixture
def send(model, judge):
    """Sends the scripted server the request that `url` would get, and returns the call."""

    async def send(name, url, request="Refund it.", context="Never over 500.", **provider):
        endpoint = endpoint_for(name, [Provider(models="*", base_url=url, **provider)])
        event = Work(id="1", agent="a", input=request, context=context)
        scripted = replace(endpoint, base_url=model.url, problem=None)
        await judge.work(scripted, event, "k", [Shown("k", f"About: {request}")])
        return model.calls[-1]

    return send


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("claude-sonnet-4-6", "https://api.anthropic.com/v1"),
        ("gemini-2.5-flash", "https://generativelanguage.googleapis.com/v1beta/openai"),
        ("deepseek-chat", "https://api.deepseek.com"),
        ("openai/gpt-5.4-mini", OPENROUTER),
        ("gpt-5.6", "http://localhost:4000"),
    ],
)
async def test_an_endpoint_that_needs_no_mark_or_takes_none_gets_none(name, url, send):
    call = await send(name, url)
    assert not [key for key in call.body if "cache" in key]
    assert all(isinstance(message["content"], str) for message in call.body["messages"])


async def test_openai_gets_one_key_for_each_context(send):
    calls = [
        await send("gpt-5.4-mini", OPENAI),
        await send("gpt-5.4-mini", OPENAI, request="Another."),
        await send("gpt-5.4-mini", OPENAI, context="Another."),
    ]
    one, same, other = (call.body["prompt_cache_key"] for call in calls)
    assert one == same != other
    assert "prompt_cache_options" not in calls[0].body


@pytest.mark.parametrize(
    ("name", "url", "provider", "mark"),
    [
        ("gpt-5.6", OPENAI, {}, "prompt_cache_breakpoint"),
        ("anthropic/claude-sonnet-4.6", OPENROUTER, {}, "cache_control"),
        ("claude-sonnet-4-6", "http://gateway:4000", {"caching": "cache_control"}, "cache_control"),
    ],
)
async def test_the_mark_ends_the_part_that_events_share(name, url, provider, mark, send):
    call = await send(name, url, **provider)
    shared, own = call.body["messages"][1]["content"]
    assert (mark in shared, mark in own) == (True, False)
    assert shared["text"] == "<context>\n Never over 500.\n</context>\n"
    assert ("prompt_cache_options" in call.body) == (url == OPENAI)
    assert call.text == (await send("local", "http://localhost")).text

    instructions, data = (await send(name, url, context=None, **provider)).body["messages"]
    assert [mark in part for part in instructions["content"]] == [True]
    assert isinstance(data["content"], str)


async def test_a_model_that_rejects_the_mark_is_asked_without(model, send):
    rejected = Http(400, body={"error": {"message": "Unknown parameter: 'prompt_cache_options'."}})
    model.script = lambda call: rejected if "_cache" in str(call.body) else default_script(call)
    await send("gpt-5.6", OPENAI)
    await send("gpt-5.6", OPENAI)
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("reported", "cached"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 600}}, 600),
        ({"prompt_cache_hit_tokens": 640, "prompt_cache_miss_tokens": 60}, 640),
        ({"prompt_tokens_details": {"cached_tokens": 9000}}, 700),
        ({"prompt_tokens_details": None}, 0),
    ],
)
async def test_cached_tokens_are_counted_within_the_prompts(reported, cached, model, ask):
    body = completion(json.dumps({"outcome": "worked"}), usage=(700, 30))
    body["usage"] |= reported
    model.script = lambda call: Http(body=body)
    assert (await ask()).usage == Usage(1, 700, 30, cached)
