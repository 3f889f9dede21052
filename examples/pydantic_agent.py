"""An agent on Pydantic AI. It needs `pip install "pydantic-ai-slim[openai]"`.

python examples/pydantic_agent.py "My vase came broken. Can I have my 40 EUR back?"
"""

import os
import sys

from pydantic_ai import Agent

from seasoned.client import Client
from seasoned.client.pydantic_ai import SeasonedCapability

MODEL = os.environ.get("MODEL", "gpt-5.4-mini")


def look_up_order(item: str) -> str:
    """Find the customer's order of an item."""
    return f"One {item}, delivered, 40 EUR."


agent = Agent(
    f"openai-chat:{MODEL}",
    instructions="You handle refunds.",
    tools=[look_up_order],
    capabilities=[SeasonedCapability(Client("support_agent"), "refund request")],
)

if __name__ == "__main__":
    print(agent.run_sync(sys.argv[1]).output)
