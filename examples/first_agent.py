"""The least that it takes: recall before the work, and report it after.

python examples/first_agent.py "My vase came broken. Can I have my 40 EUR back?"
"""

import asyncio
import os
import sys

from openai import AsyncOpenAI

from seasoned.client import Client

MODEL = os.environ.get("MODEL", "gpt-5-mini")


async def main(request: str) -> None:
    async with Client("support_agent") as seasoned, seasoned.work("refund request", request) as run:
        system = {"role": "system", "content": f"You handle refunds.\n{run.prompt}"}
        messages = [system, {"role": "user", "content": request}]
        answer = await AsyncOpenAI().chat.completions.create(model=MODEL, messages=messages)
        run.output = answer.choices[0].message.content
    print(run.output)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
