"""Each framework's adapter, and the plain loop: the real framework against a scripted model."""

import json
from itertools import pairwise
from uuid import uuid4

import agents
import pytest
from agents.run import ModelInputData
from openai import AsyncOpenAI
from openai.types.responses import ResponseFunctionToolCall

from seasoned.client import SyncClient
from seasoned.client.openai_agents import SeasonedRunner
from tests.integration.client import frameworks
from tests.integration.client.frameworks import POLICY
from tests.support.model import Http, ScriptedModel, completion
from tests.support.stack import until

GLASS, LEDGER = (
    "Ask for a photo of shattered glassware.",
    "A locked warehouse ledger opens at noon.",
)
BROKEN = "My glassware came shattered."

each_framework = pytest.mark.parametrize("framework", frameworks.EACH)
each_variant = pytest.mark.parametrize("framework", frameworks.EACH + frameworks.VARIANTS)


def agent_script(call):
    """`find X` calls the tool once. `find loop` calls it for ever."""
    messages = call.body["messages"]
    asking = [(at, one["content"]) for at, one in enumerate(messages) if "find " in str(one)]
    at, said = asking[-1] if asking else (0, "")
    item = said.partition("find ")[2].split("\n")[0]
    message = {"content": "How can I help?"}
    if item and (item == "loop" or "tool" not in [one["role"] for one in messages[at:]]):
        function = {"name": "look_up", "arguments": json.dumps({"item": item})}
        used = {"index": 0, "id": uuid4().hex, "type": "function", "function": function}
        message = {"content": None, "tool_calls": [used]}
    body = completion(**message)
    if not call.body.get("stream"):
        return Http(body=body)
    body["choices"][0]["delta"] = body["choices"][0].pop("message")
    events = f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n"
    return Http(headers={"Content-Type": "text/event-stream"}, body=events)


@pytest.fixture
def model():
    with ScriptedModel(agent_script) as model:
        yield model


@pytest.fixture
def seasoned(connect, wire):
    with connect(cls=SyncClient, url=wire.url) as client:
        yield client


def teach(seasoned, kind, lesson):
    seasoned.remember(kind, "worked", lesson)
    return seasoned.recall(kind=kind).lessons[0].id


def sent(model):
    return [json.dumps(call.body["messages"]) for call in model.calls]


@pytest.mark.parametrize(
    ("framework", "chat"),
    [*((one, "chat-7") for one in frameworks.EACH), *((one, None) for one in frameworks.VARIANTS)],
)
def test_a_chat_gets_each_lesson_when_it_is_needed_and_is_judged_once(
    framework, chat, seasoned, model, wire, stack
):
    ids = [teach(seasoned, "glassware", GLASS), teach(seasoned, "warehouse ledger", LEDGER)]
    say = framework(seasoned, model.url, chat, version="v2")
    for text in ("Hi", "yes", "yes", BROKEN, "find locked", "Thanks"):
        assert say(text) == "How can I help?"

    assert [one.count(GLASS) for one in sent(model)] == [0, 0, 0, 1, 1, 1, 1]
    assert [one.count("opens at noon") for one in sent(model)][:4] == [0] * 4
    assert [one.count("opens at noon") for one in sent(model)][5:] == [1, 1]
    assert any("ledger is locked" in str(one.get("latest")) for one in wire.recalls)
    for earlier, later in pairwise(call.body for call in model.calls):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
        assert later["tools"] == earlier["tools"]
    assert "<experience>" not in str(say.history)
    assert wire.results == []

    seasoned.close()
    (result,) = wire.results
    assert (result["recalled"], result["context"], result["version"]) == (ids, POLICY, "v2")
    assert result["ticket"] == (chat or result["ticket"])
    assert "status" not in result
    assert "<experience>" not in str(result)
    assert str(result["steps"]).count("user: yes") == 2
    assert str(result).count("How can I help?") == 6
    assert until(lambda: stack.states(result)[0])["state"] == "filed"
    (judged,) = stack.model.calls
    assert all(part in judged.text for part in (POLICY, BROKEN, "ledger is locked", GLASS))


@each_framework
def test_a_tools_lesson_is_in_its_description_from_the_start(
    framework, seasoned, model, wire, stack, agent
):
    def taught(text, tool):
        lesson = {"text": text, "kind": "orders", "tools": [tool]}
        return (
            stack.http.post(f"/api/agents/{agent}/lessons", json=lesson).raise_for_status().json()
        )

    lesson = taught("Pass the item in lower case.", "look_up")
    taught("Name the courier.", "ship")
    say = framework(seasoned, model.url, "chat-7")
    say("Hi")
    say("find vase")
    (description,) = {call.body["tools"][0]["function"]["description"] for call in model.calls}
    assert description.startswith("Find the customer's order.")
    assert description.count(lesson["text"]) == 1
    assert lesson["text"] not in sent(model)[-1]
    seasoned.close()
    assert wire.results[0]["recalled"] == [lesson["id"]]


@each_variant
@pytest.mark.parametrize(("item", "calls"), [("crash", 1), ("loop", frameworks.TURNS)])
def test_a_crash_or_a_turn_limit_is_reported_with_the_conversation(
    framework, item, calls, seasoned, model, wire, stack
):
    with pytest.raises(Exception, match=r"disk is gone|turns|limit") as raised:
        framework(seasoned, model.url, "chat-7")(f"find {item}")
    seasoned.close()
    (result,) = wire.results
    assert (result["input"], result["context"]) == (f"find {item}", POLICY)
    assert [one["action"] for one in result["steps"]] == ["look_up"] * calls
    # LangGraph raises these outside of the model's node and of any middleware.
    unseen = framework is frameworks.langgraph or raised.typename == "GraphRecursionError"
    assert result.get("status") == (None if unseen else "failed")
    assert until(lambda: stack.states(result)[0])["state"] == "filed"


@each_framework
def test_the_caller_says_whom_a_chat_is_about_and_how_it_went(framework, seasoned, model, wire):
    with seasoned.chat("chat-7", subject="lin", ticket="T-1") as run:
        framework(seasoned, model.url, "chat-7")("Hi")
        run.succeed()
    (result,) = until(lambda: wire.results)
    told = {"id": run.id, "subject": "lin", "ticket": "T-1", "status": "succeeded", "recalled": []}
    assert result.items() >= (told | {"responsibility": frameworks.KIND}).items()
    assert {one["ticket"] for one in wire.recalls} == {"T-1"}


@each_framework
def test_two_chats_that_begin_alike_stay_apart(framework, seasoned, model, wire):
    users = {name: framework(seasoned, model.url, None) for name in ("Ada", "Bo")}
    for text in ("Hi", "I am {}", "Bye from {}"):
        for name, say in users.items():
            say(text.format(name))
    seasoned.close()
    counts = [(str(one).count(" Ada"), str(one).count(" Bo")) for one in wire.results]
    assert sorted(counts) == [(0, 2), (2, 0)]


@each_framework
def test_the_agent_works_on_while_seasoned_is_away(framework, connect, closed, model):
    with connect(cls=SyncClient, url=f"http://{closed}") as client:
        say = framework(client, model.url, "chat-7")
        assert say("find locked") == "How can I help?"
    assert say("And with the client closed?") == "How can I help?"
    client.close()  # Or that chat would be given up, with a warning, during a later test.


async def test_the_agents_sdk_keeps_its_hooks_filter_and_inner_agents(seasoned, model, wire):
    class Hooks(agents.RunHooks):
        async def on_agent_start(self, *_):
            seen.append("start")

        async def on_tool_start(self, *_):
            seen.append("tool")

    def own_filter(call):
        return ModelInputData(call.model_data.input, f"{call.model_data.instructions} Be brief.")

    def script(call):
        if call.body["messages"][0]["content"].startswith("Inner"):
            return Http(body=completion("Found."))
        answer = agent_script(call)
        for one in answer.body["choices"][0]["message"].get("tool_calls", ()):
            one["function"]["arguments"] = json.dumps({"input": "Search the ledger."})
        return answer

    seen, model.script = [], script
    teach(seasoned, "glassware", GLASS)
    async with AsyncOpenAI(base_url=model.url, api_key="scripted") as openai:
        config = agents.RunConfig(
            agents.OpenAIChatCompletionsModel("agent", openai),
            tracing_disabled=True,
            call_model_input_filter=own_filter,
        )
        inner = agents.Agent("inner", instructions="Inner").as_tool("look_up", "Ask the clerk.")
        await SeasonedRunner(seasoned, "support").run(
            agents.Agent("support", instructions=POLICY, tools=[inner]),
            f"{BROKEN} find it",
            run_config=config,
            hooks=Hooks(),
        )
    seasoned.close()
    assert (seen, config.call_model_input_filter) == (["start", "tool"], own_filter)
    assert [one.count(GLASS) for one in sent(model)] == [1, 0, 1]
    assert wire.results[0]["context"] == f"{POLICY} Be brief."
    assert [one["action"] for one in wire.results[0]["steps"]] == ["look_up"]


async def test_the_agents_sdk_sends_a_provider_that_keeps_the_history_nothing_twice(seasoned, wire):
    class Provider(agents.Model):
        stream_response = None

        async def get_response(self, input, **_):
            received.extend(input)
            arguments = json.dumps({"item": next(items)})
            call = {"name": "look_up", "arguments": arguments, "call_id": uuid4().hex}
            output = [ResponseFunctionToolCall(type="function_call", **call)]
            return agents.ModelResponse(output, agents.Usage(), uuid4().hex)

    received, items = [], iter(["locked", "vase", "jug"])
    teach(seasoned, "glassware", GLASS)
    teach(seasoned, "warehouse ledger", LEDGER)
    tools = [agents.function_tool(frameworks.look_up)]
    with pytest.raises(agents.MaxTurnsExceeded):
        await SeasonedRunner(seasoned, "support").run(
            agents.Agent("support", model=Provider(), tools=tools),
            BROKEN,
            max_turns=3,
            conversation_id="chat-7",
            run_config={"tracing_disabled": True},
        )
    seasoned.close()
    texts = BROKEN, GLASS, "ledger is locked", LEDGER, "One vase"
    assert [str(received).count(one) for one in texts] == [1] * 5
    assert [one["action"] for one in wire.results[0]["steps"]] == ["look_up"] * 3
