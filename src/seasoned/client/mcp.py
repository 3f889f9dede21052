"""The two tools over MCP, on standard input and output."""

from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from seasoned.client.agent import Client
from seasoned.client.tools import anthropic_tools, carry_out
from seasoned.domain.errors import SeasonedError

_INSTRUCTIONS = (
    "Your experience from earlier work. Call recall_experience before you start a task, and "
    "remember when a task has taught you something."
)


async def serve(client: Client) -> None:
    """Answer until standard input closes."""

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(one) for one in anthropic_tools()])

    async def call_tool(_: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, failed = await carry_out(client, call.name, call.arguments or {}), False
        except SeasonedError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    server: Server[Any] = Server(
        "seasoned",
        version=version("seasoned"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with client, stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _tool(definition: dict[str, Any]) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=definition["name"] == "recall_experience",
        destructive_hint=False,
        open_world_hint=False,
    )
    return types.Tool(**definition, annotations=hints)
