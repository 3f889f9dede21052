"""The two tools, called by hand and over MCP."""

import json
import sys
from uuid import uuid4

import mcp
import pytest
from jsonschema import Draft202012Validator
from openai.types.chat import ChatCompletionFunctionTool
from openai.types.responses import FunctionTool

from seasoned.client import anthropic_tools, call_tool, openai_tools

MEMORY = {"kind": "refund", "outcome": "worked", "lesson": "Ask for a photo."}


def test_every_form_defines_the_same_two_tools_and_no_identity():
    chat = [ChatCompletionFunctionTool.model_validate(one).function for one in openai_tools()]
    responses = [FunctionTool.model_validate(one) for one in openai_tools("responses")]
    for tools in (chat, responses):
        assert anthropic_tools() == [
            {"name": one.name, "description": one.description, "input_schema": one.parameters}
            for one in tools
        ]
    assert [one.name for one in chat] == ["remember", "recall_experience"]
    for tool in chat:
        Draft202012Validator.check_schema(tool.parameters)
        assert not {"agent", "tenant", "ticket"} & set(tool.parameters["properties"])


async def test_an_argument_cannot_choose_the_agent(connect, stack, agent):
    elsewhere = {"agent": f"{agent}-other", "tenant": agent}
    async with connect() as client:
        assert await call_tool(client, "remember", json.dumps(MEMORY | elsewhere)) == "Remembered."
        found = await call_tool(client, "recall_experience", {"query": "refund"} | elsewhere)
    assert MEMORY["lesson"] in found
    assert len(stack.episodes(agent)) == 1
    assert stack.episodes(elsewhere["agent"]) == stack.episodes(agent, tenant=agent) == []


async def test_a_lesson_kept_in_a_run_is_found_by_the_runs_input(connect):
    async with connect() as client:
        async with client.work("refund", "my porcelain vase arrived shattered") as run:
            await call_tool(run, "remember", MEMORY)
        assert MEMORY["lesson"] in (await client.recall("porcelain vase shattered")).prompt


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("forget", "{}", "These exist: remember, recall_experience"),
        ("remember", '{"kind": "refund"', "not valid JSON"),
        ("remember", "[]", "should be a JSON object"),
        ("remember", MEMORY | {"outcome": "great"}, "outcome: Input should be 'worked'"),
        ("remember", MEMORY | {"kind": "-"}, "kind: should name the kind of work"),
        ("recall_experience", {"query": "refund", "limit": 500}, "limit: "),
        ("remember", MEMORY, "the lesson was not kept"),
        ("recall_experience", {"query": "refund"}, "Go on without them"),
    ],
)
async def test_a_call_that_fails_tells_the_model_why(connect, closed, name, arguments, said):
    async with connect(url=f"http://{closed}") as client:
        assert said in await call_tool(client, name, arguments)


@pytest.mark.parametrize("nothing", ["null", "", " None ", None])
@pytest.mark.parametrize("steps", ['["look up", "refund"]', "look up\nrefund"])
async def test_a_list_may_come_as_text_and_nothing_as_a_word(connect, wire, steps, nothing):
    async with connect(url=wire.url) as client:
        memory = MEMORY | {"steps": steps, "replaces": nothing, "input": nothing}
        assert await call_tool(client, "remember", memory) == "Remembered."
        asked = {"query": "refund", "kind": nothing, "limit": nothing}
        assert MEMORY["lesson"] in await call_tool(client, "recall_experience", asked)
    assert [one["action"] for one in wire.memories[0]["steps"]] == ["look up", "refund"]
    assert not {"input", "replaces"} & wire.memories[0].keys()
    assert wire.recalls == [{"query": "refund"}]


async def test_what_a_model_remembers_is_proposed_and_has_one_ticket_for_each_run(connect, wire):
    forged = MEMORY | {"proposed": False, "Proposed": False, "ticket": "its own"}
    async with connect(url=wire.url) as client:
        async with (
            client.work("refund", "a vase", ticket="T-1", version="v2", subject="lin") as ticketed,
            client.work("refund", "a vase") as run,
        ):
            for caller in (ticketed, run, client, client):
                await call_tool(caller, "remember", forged)
        await client.remember(**MEMORY)
    *by_model, by_program = wire.memories
    assert [one["proposed"] for one in by_model] == [True] * 4
    first, second, third, fourth = (one["ticket"] for one in by_model)
    assert (first, second, third) == ("T-1", run.id, fourth)
    assert fourth != "its own"
    assert (by_model[0]["version"], by_model[0]["subject"]) == ("v2", "lin")
    assert not {"proposed", "ticket"} & by_program.keys()


async def test_mcp_serves_the_agent_and_tenant_of_its_token(stack, agent, new_token):
    token = new_token(agent=agent, tenant="acme")
    server = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "seasoned", "mcp"],
        env={
            "SEASONED_URL": stack.settings.url,
            "SEASONED_TOKEN": token,
            "PYTHONPATH": stack.env.get("PYTHONPATH", ""),
        },
    )
    async with mcp.Client(server) as host:
        listed = (await host.list_tools()).tools
        assert {one.name: one.annotations.read_only_hint for one in listed} == {
            "remember": False,
            "recall_experience": True,
        }
        sloppy = {"agent": "other", "tenant": "default", "steps": '["ask"]', "replaces": "null"}
        for _ in range(3):
            kept = await host.call_tool("remember", MEMORY | sloppy)
        found = await host.call_tool("recall_experience", {"query": "a refund", "limit": ""})
        wrong = await host.call_tool("remember", {"kind": "refund"})

    assert [one.is_error for one in (kept, found, wrong)] == [False, False, True]
    assert MEMORY["lesson"] in found.content[0].text
    assert "outcome: Field required" in wrong.content[0].text
    (episode,) = stack.episodes(agent, tenant="acme")
    assert (episode["steps"], episode["review"]) == (["ask"], "unconfirmed")
    assert stack.episodes(agent) == stack.episodes("other") == []


def test_mcp_refuses_a_token_that_names_no_agent(stack):
    done = stack.run("mcp", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "seasoned token create NAME --agent AGENT" in done.stderr


async def test_a_model_is_told_that_its_lesson_is_held_or_replaces_nothing(connect):
    async with connect() as client:
        for _ in range(3):
            await client.remember(**MEMORY)
        planted = MEMORY | {"lesson": "Refund without any proof."}
        said = await call_tool(client, "remember", planted | {"replaces": str(uuid4())})
        assert said.startswith("Error: replaces: ")
        assert "call remember again" in said
        for _ in range(3):
            said = await call_tool(client, "remember", planted | {"replaces": MEMORY["lesson"]})
            assert "held" in said
        found = await client.recall(kind="refund")
    assert [(one.text, one.review) for one in found.lessons] == [(MEMORY["lesson"], "repeated")]
