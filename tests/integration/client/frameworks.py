"""One support agent in each framework. `say(text)` plays a user's turn and returns the answer."""

import asyncio
import json

import agents
import pydantic_ai
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from openai import AsyncOpenAI, OpenAI
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from seasoned.client.langchain import SeasonedMiddleware
from seasoned.client.openai_agents import SeasonedRunner
from seasoned.client.pydantic_ai import SeasonedCapability

POLICY = "Never refund more than 30 EUR."
KIND = "support"
TURNS = 3


def look_up(item: str) -> str:
    """Find the customer's order."""
    if item == "locked":
        return "Error: the warehouse ledger is locked"
    if item == "crash":
        raise OSError("the disk is gone")
    return f"One {item}, delivered."


def _reach(url):
    return {"base_url": url, "api_key": "scripted", "max_retries": 0}


def plain_loop(client, url, chat, **options):
    model, messages = OpenAI(**_reach(url)), [{"role": "system", "content": POLICY}]
    tools = [{"type": "function", "function": {"name": "look_up", "description": look_up.__doc__}}]
    run = client.chat(chat, kind=KIND, **options)

    def turn():
        for _ in range(TURNS):
            request = run.prepare(model="agent", messages=messages, tools=tools)
            messages.append(answer := model.chat.completions.create(**request).choices[0].message)
            if not answer.tool_calls:
                return answer.content
            for call in answer.tool_calls:
                result = look_up(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        raise RuntimeError("too many turns")

    def say(text):
        messages.append({"role": "user", "content": text})
        say.history = messages
        try:
            answer = turn()
        except Exception:
            run.finish(messages=messages)
            with run:
                raise
        run.finish(messages=messages)
        return answer

    return say


def agents_sdk(client, url, chat, streamed=False, **options):
    runner, history = SeasonedRunner(client, KIND, **options), []
    session = chat and agents.SQLiteSession(chat)
    tool = agents.function_tool(look_up, failure_error_function=None)
    arguments = {"session": session, "max_turns": TURNS, "run_config": {"tracing_disabled": True}}

    async def turn(text):
        async with AsyncOpenAI(**_reach(url)) as openai:
            model = agents.OpenAIChatCompletionsModel("agent", openai)
            agent = agents.Agent("support", instructions=POLICY, model=model, tools=[tool])
            input = text if session else [*history, {"role": "user", "content": text}]
            if streamed:
                result = runner.run_streamed(agent, input, **arguments)
                async for _ in result.stream_events():
                    pass
            else:
                result = await runner.run(agent, input, **arguments)
        history[:] = await session.get_items() if session else result.to_input_list()
        return result.final_output

    def say(text):
        say.history = history
        return asyncio.run(turn(text))

    return say


def agents_sdk_streamed(client, url, chat, **options):
    return agents_sdk(client, url, chat, streamed=True, **options)


def _graph_user(graph, chat, wait=False):
    config = {"recursion_limit": 2 * TURNS, "configurable": {"thread_id": chat} if chat else {}}

    def say(text):
        state = {"messages": [*([] if chat else say.history), ("user", text)]}
        done = asyncio.run(graph.ainvoke(state, config)) if wait else graph.invoke(state, config)
        say.history = done["messages"]
        return say.history[-1].text

    say.history = []
    return say


def langchain(client, url, chat, wait=False, **options):
    graph = create_agent(
        ChatOpenAI(model="agent", default_headers={"Connection": "close"}, **_reach(url)),
        [look_up],
        system_prompt=POLICY,
        middleware=[SeasonedMiddleware(client, KIND, **options)],
        checkpointer=chat and InMemorySaver(),
    )
    return _graph_user(graph, chat, wait)


def langchain_async(client, url, chat, **options):
    return langchain(client, url, chat, wait=True, **options)


def langgraph(client, url, chat, **options):
    model = SeasonedMiddleware(client, KIND, **options).bind(
        ChatOpenAI(model="agent", **_reach(url)), [look_up]
    )

    def think(state):
        return {"messages": [model.invoke([("system", POLICY), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_node(think).add_node("tools", ToolNode([look_up]))
    graph.add_edge(START, "think").add_conditional_edges("think", tools_condition)
    graph.add_edge("tools", "think")
    return _graph_user(graph.compile(checkpointer=chat and InMemorySaver()), chat)


def pydantic(client, url, chat, **options):
    capabilities = [SeasonedCapability(client, KIND, **options)]
    agent = pydantic_ai.Agent(instructions=POLICY, tools=[look_up], capabilities=capabilities)
    limits = pydantic_ai.UsageLimits(request_limit=TURNS)

    async def turn(text):
        async with AsyncOpenAI(**_reach(url)) as openai:
            model = OpenAIChatModel("agent", provider=OpenAIProvider(openai_client=openai))
            earlier = {"message_history": say.history, "conversation_id": chat}
            return await agent.run(text, model=model, usage_limits=limits, **earlier)

    def say(text):
        result = asyncio.run(turn(text))
        say.history = result.all_messages()
        return result.output

    say.history = []
    return say


EACH = [plain_loop, agents_sdk, langchain, langgraph, pydantic]
VARIANTS = [agents_sdk_streamed, langchain_async]
