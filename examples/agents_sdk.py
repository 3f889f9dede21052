"""An agent on the OpenAI Agents SDK. It needs `pip install openai-agents`.

python examples/agents_sdk.py "My vase came broken. Can I have my 40 EUR back?"
"""

import asyncio
import os
import sys

from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from openai import AsyncOpenAI

from seasoned.client import Client, Run, call_tool, openai_tools

set_tracing_disabled(True)  # Or the SDK uploads each run, lessons included, to OpenAI.

tools = [
    FunctionTool(
        name=tool["name"],
        description=tool["description"],
        params_json_schema=tool["parameters"],
        strict_json_schema=False,
        on_invoke_tool=lambda call, arguments: call_tool(call.context, call.tool_name, arguments),
    )
    for tool in openai_tools("responses")
]

agent = Agent[Run](
    name="support_agent",
    instructions=lambda wrapper, _: f"You handle refunds.\n{wrapper.context.prompt}",
    model=OpenAIChatCompletionsModel(os.environ.get("MODEL", "gpt-5-mini"), AsyncOpenAI()),
    tools=tools,
)


async def main(request: str) -> None:
    async with Client(agent.name) as seasoned, seasoned.work("refund request", request) as run:
        run.output = (await Runner.run(agent, request, context=run)).final_output
    print(run.output)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
