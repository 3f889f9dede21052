"""An agent on the OpenAI Agents SDK. It needs `pip install openai-agents`.

python examples/agents_sdk.py "My vase came broken. Can I have my 40 EUR back?"
"""

import os
import sys

from agents import Agent, function_tool, set_default_openai_api, set_tracing_disabled

from seasoned.client import Client
from seasoned.client.openai_agents import SeasonedRunner

MODEL = os.environ.get("MODEL", "gpt-5.4-mini")

set_tracing_disabled(True)  # Or the SDK uploads each run, lessons included, to OpenAI.
set_default_openai_api("chat_completions")  # So that any OPENAI_BASE_URL serves.


@function_tool
def look_up_order(item: str) -> str:
    """Find the customer's order of an item."""
    return f"One {item}, delivered, 40 EUR."


agent = Agent("support", instructions="You handle refunds.", model=MODEL, tools=[look_up_order])
runner = SeasonedRunner(Client("support_agent"), "refund request")

if __name__ == "__main__":
    print(runner.run_sync(agent, sys.argv[1]).final_output)
