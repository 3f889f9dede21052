"""A LangGraph agent. It needs `pip install langgraph langchain-openai`.

python examples/langgraph_agent.py "My vase came broken. Can I have my 40 EUR back?"
"""

import asyncio
import os
import sys

from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime

from seasoned.client import Client, Run, call_tool, openai_tools

model = ChatOpenAI(model=os.environ.get("MODEL", "gpt-5-mini")).bind_tools(openai_tools())


async def think(state: MessagesState, runtime: Runtime[Run]) -> MessagesState:
    # The lessons stay out of the state, so that no checkpoint keeps one that was retired.
    system = SystemMessage(f"You handle refunds.\n{runtime.context.prompt}")
    return {"messages": [await model.ainvoke([system, *state["messages"]])]}


async def act(state: MessagesState, runtime: Runtime[Run]) -> MessagesState:
    results = []
    for call in state["messages"][-1].tool_calls:
        # Carry out your own tools here too, and note each with `runtime.context.step`.
        result = await call_tool(runtime.context, call["name"], call["args"])
        results.append(ToolMessage(result, tool_call_id=call["id"]))
    return {"messages": results}


graph = (
    StateGraph(MessagesState, context_schema=Run)
    .add_node(think)
    .add_node(act)
    .add_edge(START, "think")
    .add_conditional_edges(
        "think", lambda state: "act" if state["messages"][-1].tool_calls else END
    )
    .add_edge("act", "think")
    .compile()
)


async def main(request: str) -> None:
    async with Client("support_agent") as seasoned, seasoned.work("refund request", request) as run:
        state = await graph.ainvoke({"messages": [HumanMessage(request)]}, context=run)
        run.output = state["messages"][-1].text
    print(run.output)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
