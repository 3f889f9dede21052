"""A plain tool loop, in which the model may also recall and remember by itself.

python examples/openai_loop.py "My vase came broken. Can I have my 40 EUR back?"
"""

import os
import sys

from openai import OpenAI

from seasoned.client import SyncClient, call_tool_sync, openai_tools

MODEL = os.environ.get("MODEL", "gpt-5.4-mini")
MAX_TURNS = 8

openai, seasoned = OpenAI(), SyncClient("support_agent")


def handle(request: str) -> str:
    with seasoned.work("refund request", request) as run:
        system = {"role": "system", "content": "You handle refunds."}
        messages = [system, {"role": "user", "content": request}]
        for _ in range(MAX_TURNS):
            prepared = run.prepare(model=MODEL, messages=messages, tools=openai_tools())
            answer = openai.chat.completions.create(**prepared)
            messages.append(message := answer.choices[0].message)
            if not message.tool_calls:
                return message.content
            for call in message.tool_calls:
                result = call_tool_sync(run, call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        raise RuntimeError(f"no answer after {MAX_TURNS} turns")


if __name__ == "__main__":
    print(handle(sys.argv[1]))
