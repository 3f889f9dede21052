"""A plain tool loop, in which the model may also recall and remember by itself.

python examples/openai_loop.py "My vase came broken. Can I have my 40 EUR back?"
"""

import asyncio
import os
import sys

from openai import AsyncOpenAI

from seasoned.client import Client, Run, call_tool, openai_tools

MODEL = os.environ.get("MODEL", "gpt-5-mini")
MAX_TURNS = 8


async def handle(openai: AsyncOpenAI, run: Run, request: str) -> None:
    messages = [
        {"role": "system", "content": f"You handle refunds.\n{run.prompt}"},
        {"role": "user", "content": request},
    ]
    for _ in range(MAX_TURNS):
        answer = await openai.chat.completions.create(
            model=MODEL, messages=messages, tools=openai_tools()
        )
        message = answer.choices[0].message
        if not message.tool_calls:
            run.output = message.content
            return
        messages.append(message)
        for call in message.tool_calls:
            # Carry out your own tools here too, and note each with `run.step`.
            result = await call_tool(run, call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    raise RuntimeError(f"no answer after {MAX_TURNS} turns")


async def main(request: str) -> None:
    async with (
        AsyncOpenAI() as openai,
        Client("support_agent") as seasoned,
        seasoned.work("refund request", request) as run,
    ):
        await handle(openai, run, request)
    print(run.output)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
