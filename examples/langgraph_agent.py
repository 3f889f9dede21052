"""A LangChain agent, which runs on LangGraph. It needs `pip install langchain langchain-openai`.

python examples/langgraph_agent.py "My vase came broken. Can I have my 40 EUR back?"
"""

import os
import sys

from langchain.agents import create_agent

from seasoned.client import Client
from seasoned.client.langchain import SeasonedMiddleware

MODEL = os.environ.get("MODEL", "gpt-5.4-mini")


def look_up_order(item: str) -> str:
    """Find the customer's order of an item."""
    return f"One {item}, delivered, 40 EUR."


agent = create_agent(
    f"openai:{MODEL}",
    [look_up_order],
    system_prompt="You handle refunds.",
    middleware=[SeasonedMiddleware(Client("support_agent"), "refund request")],
)

if __name__ == "__main__":
    print(agent.invoke({"messages": sys.argv[1]})["messages"][-1].text)
