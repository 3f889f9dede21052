"""A span in the terms of OpenTelemetry's GenAI conventions, whichever conventions wrote it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from seasoned.domain.strict_json import parsed

OPERATION = "gen_ai.operation.name"
INVOKE_AGENT = "invoke_agent"
EXECUTE_TOOL = "execute_tool"
MODEL_CALLS = ("chat", "generate_content", "text_completion")
CHAIN = "chain"
INPUT, OUTPUT = "gen_ai.input.messages", "gen_ai.output.messages"

# What frameworks call an agent that nobody has named.
_DEFAULT_NAME = re.compile(
    r"agent|agent workflow|unnamed ?agent|unknown|langgraph|strands agents|agentexecutor"
    r"|runnable\w*|\w*(?:agent|crew)[\w-]*\.(?:run|kickoff)",
    re.IGNORECASE,
)
_OPERATIONS = {"AGENT": INVOKE_AGENT, "LLM": "chat", "CHAIN": CHAIN}
_OPERATIONS |= {"TOOL": EXECUTE_TOOL, "RETRIEVER": EXECUTE_TOOL}
_TOOL_KEYS = {
    "tool.name": "gen_ai.tool.name",
    "tool.id": "gen_ai.tool.call.id",
    "input.value": "gen_ai.tool.call.arguments",
    "output.value": "gen_ai.tool.call.result",
}
_MESSAGE_KEY = re.compile(
    r"llm\.(input|output)_messages\.(\d{1,6})\.message\."
    r"(?:(contents|tool_calls)\.(\d{1,6})\.(?:\w+\.)*)?(\w+)"
)


@dataclass(frozen=True, slots=True)
class Span:
    """Of a span that is no GenAI operation, only its place in the trace is read."""

    trace: str
    id: str
    parent: str
    start: int = 0
    end: int = 0
    name: str = ""
    attributes: dict[str, Any] = field(default_factory=dict)
    error: str | None = None
    size: int = 0
    resource: dict[str, Any] = field(default_factory=dict)
    is_client: bool = False

    def get(self, *keys: str) -> Any:
        """The first of these attributes that it, or else its resource, has."""
        values = (holder.get(key) for key in keys for holder in (self.attributes, self.resource))
        return next((value for value in values if value not in (None, "")), None)

    @property
    def operation(self) -> Any:
        return self.attributes.get(OPERATION)

    @property
    def agent(self) -> str | None:
        """The agent's name, if somebody has given it one."""
        name = str(self.get("gen_ai.agent.name") or "agent")
        return self.get("seasoned.agent") or (None if _DEFAULT_NAME.fullmatch(name) else name)


def from_openinference(attributes: dict[str, Any], name: str, scope: str) -> dict[str, Any]:
    """An OpenInference span's attributes, with the GenAI attributes that they stand for."""
    operation = _OPERATIONS.get(str(attributes["openinference.span.kind"]).upper(), "other")
    if operation in (INVOKE_AGENT, CHAIN) and scope.endswith("langchain"):
        operation = _langchain_operation(parsed(attributes.get("metadata")), name)
    added: dict[str, Any] = {OPERATION: operation}
    if operation == EXECUTE_TOOL:
        added |= {ours: attributes.get(theirs) for theirs, ours in _TOOL_KEYS.items()}
    elif operation in MODEL_CALLS:
        added |= _messages(attributes)
    else:
        added["gen_ai.agent.name"] = attributes.get("agent.name") or name
    return added | {key: one for key, one in attributes.items() if not key.startswith("llm.")}


def _langchain_operation(metadata: Any, name: str) -> str:
    """The span's own kind is no help: it is AGENT for whatever has "agent" in its name."""
    metadata = metadata if isinstance(metadata, dict) else {}
    if metadata.get("lc_agent_name") == name != metadata.get("langgraph_node"):
        return INVOKE_AGENT
    if "langgraph_node" in metadata:
        return "other"
    is_graph = metadata.get("ls_integration") in ("langgraph", "langchain_create_agent")
    return INVOKE_AGENT if is_graph or name in ("LangGraph", "AgentExecutor") else CHAIN


def _messages(attributes: dict[str, Any]) -> dict[str, list[Any]]:
    """OpenInference gives each field of each message an attribute of its own."""
    found: defaultdict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    parts: defaultdict[tuple[str, int, str, int], dict[str, Any]] = defaultdict(dict)
    for key, value in attributes.items():
        if match := _MESSAGE_KEY.fullmatch(key):
            side, at, listed, place, name = match.groups()
            message = found[side, int(at)]
            if listed:
                parts[side, int(at), listed, int(place)][name] = value
            elif name not in ("contents", "tool_calls"):
                message[name] = value
    for (side, at, listed, _), part in sorted(parts.items()):
        found[side, at].setdefault(listed, []).append(part)
    messages: dict[str, list[Any]] = {}
    for (side, _), message in sorted(found.items()):
        if "role" in message:
            messages.setdefault(f"gen_ai.{side}.messages", []).append({"content": None} | message)
    return messages
