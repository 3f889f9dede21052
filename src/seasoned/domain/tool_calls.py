"""Tool calls and their results, under whatever names a framework gives their keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Flatten = Callable[[Any], Any]
"""Turns content parts into text."""

_NAME_KEYS = ("action", "tool", "tool_name", "toolname", "name", "function", "step")
_INPUT_KEYS = (
    *("input", "arguments", "args", "tool_input", "action_input", "inputs", "parameters", "params"),
    *("server_tool_call", "action", "operation", "queries", "code"),
)
_RESULT_KEYS = (
    *("result", "output", "observation", "response", "content", "parts", "outputs", "results"),
    "server_tool_call_response",
)
_ID_KEYS = ("tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId", "id")
_TYPE_KEYS = ("type", "part_kind", "block_type", "content_type")
_CALL_TYPES = ("_call", "tool_use", "tooluse", "tool-call", "toolcall", "approval_request")
_RESULT_TYPES = (
    *("_call_output", "tool_result", "tool-result", "toolresult", "_call_response"),
    *("function_result", "tool-return", "tool-error", "retry-prompt"),
)
# Gemini and Bedrock tell a part's type by its key.
_CALL_PARTS = (
    "functionCall",
    "function_call",
    "toolUse",
    "tool_call",
    "executableCode",
    "executable_code",
)
_RESULT_PARTS = (
    *("functionResponse", "function_response", "toolResult", "tool_call_result"),
    *("codeExecutionResult", "code_execution_result"),
)
_BOOKKEEPING = frozenset(
    (
        *(*_ID_KEYS, *_TYPE_KEYS, "role", "index", "cache_control", "caller", "provider_data"),
        *("timestamp", "hosted", "provider_name", "provider_details", "tool_kind"),
        *("providerExecuted", "providerOptions", "providerMetadata", "callProviderMetadata"),
        *("thoughtSignature", "partialJson", "additional_properties", "informational_only"),
    )
)
_FINE = ("success", "completed", "output-available", "input-available", "result", "OUTCOME_OK")
_FAILED = ("error", "failed", "denied", "output-error", "output-denied", "OUTCOME_FAILED")
_STATE_KEYS = ("status", "outcome", "state")
_ERROR_KEYS = ("error", "errortext", "exception")


@dataclass(frozen=True, slots=True)
class Call:
    """A call that the provider ran itself has its result with it."""

    id: str | None
    name: str
    input: Any
    result: Any = None


@dataclass(frozen=True, slots=True)
class Result:
    id: str | None
    name: str
    value: Any


def part_type(part: Any) -> str:
    """The type that a content part or a message names, in lower case, or else ""."""
    keys = (*_TYPE_KEYS, "kind") if isinstance(part, dict) else ()
    return next((str(part[key]).strip().lower() for key in keys if part.get(key)), "")


def tool_item(entry: dict[str, Any], flatten: Flatten) -> Call | Result | None:
    """The call or result that a content part or a Responses item is, if it is either."""
    type = part_type(entry)
    if type.endswith(_RESULT_TYPES):
        return read_result(entry, flatten)
    if type.endswith(_CALL_TYPES) or isinstance(entry.get("function"), dict):
        return read_call(entry, flatten)
    # The AI SDK's and OpenCode's parts hold a call with its result.
    if type.startswith("tool-") and "toolCallId" in entry:
        return read_call({"name": str(entry.get("type"))[len("tool-") :]} | entry, flatten)
    if type == "dynamic-tool":
        return read_call(entry, flatten)
    if type == "tool" and isinstance(state := entry.get("state"), dict):
        return read_call({"tool": entry.get("tool")} | state, flatten)
    for key in (*_CALL_PARTS, "toolInvocation", *_RESULT_PARTS):
        if isinstance(part := entry.get(key), dict):
            part = part | {"name": "code_execution"} if "code" in key.lower() else part
            return (read_result if key in _RESULT_PARTS else read_call)(part, flatten)
    return None


def read_call(entry: dict[str, Any], flatten: Flatten) -> Call:
    for wrapper in ("function", "custom"):
        if isinstance(inner := entry.get(wrapper), dict):
            entry = entry | {wrapper: None} | inner
    type, fields = str(entry.get("type") or ""), _without_bookkeeping(entry)
    if type == "image_generation_call" and "result" in fields:
        fields["result"] = "[image]"
    step = plain_step(fields, flatten)
    name = step["action"] or type.removesuffix("_call")
    return Call(_id(entry), name, step["input"], step["result"])


def read_result(entry: dict[str, Any], flatten: Flatten) -> Result:
    fields = _without_bookkeeping(entry)
    name = _take_name(fields)
    if "result" in fields:
        fields.pop("items", None)  # Agent Framework gives the result a second time, in parts.
    if isinstance(output := fields.get("output"), dict) and output.keys() == {"type", "value"}:
        fields |= {"output": output["value"], "is_error": str(output["type"]).startswith("error")}
    if part_type(entry) == "retry-prompt":
        fields["is_error"] = True
    return Result(_id(entry), name, _result(fields, flatten))


def plain_step(fields: dict[str, Any], flatten: Flatten) -> dict[str, Any]:
    """`{action, input, result}`. Keys that are none of these go into the result."""
    fields = dict(fields)
    call = fields.get("action")
    if isinstance(call, dict) and _take_name(dict(call)) and call.keys().isdisjoint(fields):
        fields = call | {key: one for key, one in fields.items() if key != "action"}
    action, input = _take_name(fields), _take(fields, _INPUT_KEYS)
    return {"action": action, "input": input, "result": _result(fields, flatten)}


def _id(entry: dict[str, Any]) -> str | None:
    return next((str(entry[key]) for key in _ID_KEYS if entry.get(key) is not None), None)


def _without_bookkeeping(entry: dict[str, Any]) -> dict[str, Any]:
    return {
        key.lower(): value
        for key, value in entry.items()
        if key not in _BOOKKEEPING
        and value is not None
        and not (key in _STATE_KEYS and value in _FINE)
        and not (key in ("additional_kwargs", "response_metadata") and not value)
    }


def _take(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields.pop(key) for key in keys if key in fields), None)


def _take_name(fields: dict[str, Any]) -> str:
    key = next((key for key in _NAME_KEYS if isinstance(fields.get(key), str)), None)
    return str(fields.pop(key)) if key else ""


def _result(fields: dict[str, Any], flatten: Flatten) -> Any:
    """An error comes first, where no cut can lose it."""
    value = flatten(_take(fields, _RESULT_KEYS))
    flagged = any([fields.pop("is_error", None), fields.pop("iserror", None)])
    error = next(filter(None, (fields.pop(key, None) for key in _ERROR_KEYS)), None)
    for key in _STATE_KEYS:
        if fields.get(key) in _FAILED and (error or value is not None):
            flagged = bool(fields.pop(key))
    if error:
        if isinstance(error, str) and value in (None, error, f"Error: {error}") and not fields:
            return f"Error: {error}"
        return {"error": error} | ({} if value is None else {"result": value}) | fields
    if flagged and isinstance(value, str | None):
        value = "Error: " + (value or "").removeprefix("Error: ")
    elif flagged:
        value = {"error": value}
    return ({} if value is None else {"result": value}) | fields if fields else value
