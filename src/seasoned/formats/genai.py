"""An agent's span and the spans under it, as the fields of a `run-result`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from seasoned.domain.conversation import conversation_items
from seasoned.domain.errors import Unreadable
from seasoned.domain.messages import Item, Text, read_message
from seasoned.domain.steps import paired
from seasoned.domain.strict_json import parsed
from seasoned.domain.tool_calls import Call, Result
from seasoned.formats.spans import EXECUTE_TOOL, INPUT, INVOKE_AGENT, MODEL_CALLS, OUTPUT, Span

_OWN_FIELDS = ("id", "tenant", "origin", "status", "recalled", "expected")
_TRACELOOP = "traceloop.association.properties."
_INHERITED = {
    "ticket": (
        *("seasoned.ticket", "gen_ai.conversation.id", "session.id"),
        *(f"{_TRACELOOP}thread_id", f"{_TRACELOOP}session_id"),
    ),
    "subject": ("seasoned.subject", "enduser.id", "user.id", f"{_TRACELOOP}user_id"),
    "version": ("seasoned.version", "gen_ai.agent.version"),
}
# An id that is made anew for each run or process, or the SDK's name for a service that has none.
_NO_NAME = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){4}[0-9a-f]{8}|unknown_service.*")
_PARALLEL_CALLS = "(merged tools)"  # Google ADK's span around calls that have their own


def run_result(run: Span, inner: Sequence[Span], token_agent: str | None) -> dict[str, Any]:
    """`inner` is in order of start. Raises Unreadable if nothing names the agent."""
    others = (run.get("gen_ai.agent.id"), run.get("service.name"))
    other = next((name for name in others if name and not _NO_NAME.fullmatch(str(name))), None)
    if not (agent := run.agent or token_agent or other):
        raise Unreadable("agent: give it a name, or set `seasoned.agent` or OTEL_SERVICE_NAME")
    fields = {
        "type": "run-result",
        "id": f"{run.trace}-{run.id}",
        "agent": agent,
        "time": run.end or None,
        "responsibility": run.get("seasoned.responsibility", "seasoned.kind") or agent,
    }
    for name, keys in _INHERITED.items():
        holders = (run, *(one for one in inner if one.operation != INVOKE_AGENT))
        fields[name] = next(filter(None, (one.get(*keys) for one in holders)), None)
    if reason := run.get("seasoned.failure"):
        fields["failure"] = {"kind": "business", "reason": reason}
    elif run.error:
        fields["failure"] = {"kind": "technical", "reason": run.error}
    own = {name: run.get(f"seasoned.{name}") for name in _OWN_FIELDS}
    return fields | _content(run, inner) | {k: one for k, one in own.items() if one is not None}


def _content(run: Span, inner: Sequence[Span]) -> dict[str, Any]:
    """The run's conversation, and the input and output that its span gives in another form."""
    items = paired(_conversation(run, [one for one in inner if one.operation in MODEL_CALLS]))
    values = {"input": run.get("input.value"), "output": run.get("output.value", "final_result")}
    fields = {name: one for name, one in values.items() if one and _value_items(one) is None}
    last = items[-1] if items else None
    if "output" in fields and isinstance(last, Call) and last.name.startswith("final_result"):
        items.pop()
    tools = [one for one in inner if one.operation in (EXECUTE_TOOL, INVOKE_AGENT)]
    entries = _with_spans(items, [one for one in tools if _tool_name(one) != _PARALLEL_CALLS])
    if "input" in fields or _said(items, "user", "assistant"):
        return fields | {"messages": entries}
    # With no content captured, the last tool's span is not how the run ended.
    return fields | {"steps": [one for one in entries if "role" not in one]}


def _conversation(run: Span, model_calls: Sequence[Span]) -> list[Item]:
    """What the agent's span lacks comes from its model calls, the last one first."""
    holders = [run, *reversed(model_calls)]
    asked, answered = (
        next(filter(None, (_items(one.get(key), role) for one in holders)), [])
        for key, role in ((INPUT, "user"), (OUTPUT, "assistant"))
    )
    if whole := _items(run.get("pydantic_ai.all_messages"), "user"):
        asked, answered = whole, []
    elif not (asked or answered):
        asked, answered = (
            _value_items(run.get(f"{key}.value")) or [] for key in ("input", "output")
        )
    items = answered if _said(answered, "user") else asked + answered
    if model_calls and not any(isinstance(one, Call) for one in items):
        last = _items(model_calls[-1].get(INPUT), "user")
        items = last + answered if any(isinstance(one, Call) for one in last) else items
    # A span's limit on attributes may have cost a long conversation its start.
    first = _items(model_calls[0].get(INPUT), "user") if model_calls else []
    system = next(filter(None, (one.get("gen_ai.system_instructions") for one in holders)), None)
    start = read_message({"role": "system", "parts": parsed(system)}) or []
    for role in ("system", "user"):
        start += [] if _said(start + items, role) else _said(first, role)
    return start + items


def _said(items: Sequence[Item], *roles: str) -> list[Item]:
    return [one for one in items if isinstance(one, Text) and one.role in roles]


def _items(value: Any, role: str) -> list[Item]:
    """An attribute cut by a length limit is no longer JSON, and may hold the system prompt."""
    value = parsed(value)
    if isinstance(value, list) or (isinstance(value, dict) and "role" in value):
        try:
            return conversation_items(value, declared=True) or []
        except ValueError as error:
            raise Unreadable(str(error)) from None
    cut = role == "user" and isinstance(value, str) and value.lstrip().startswith("[")
    role = "system" if cut and '"role"' in value else role
    return read_message({"role": role, "content": value}) or []


def _value_items(value: Any) -> list[Item] | None:
    return conversation_items(value) or conversation_items([parsed(value)])


def _with_spans(items: Sequence[Item], spans: Sequence[Span]) -> list[dict[str, Any]]:
    """The conversation's entries. A tool's span completes its call, or is added in its place."""
    by_id, by_name = {}, defaultdict[str, list[int]](list)
    for at, one in enumerate(items):
        if isinstance(one, Call):
            by_id[one.id] = at
            by_name[one.name].append(at)
        elif isinstance(one, Text) and one.role == "user":
            by_name.clear()
    places = {one.id: by_id.get(str(one.get("gen_ai.tool.call.id"))) for one in spans}
    taken = set(places.values())
    entries = [
        [_call(one) if isinstance(one, Call) else {"role": one.role, "content": one.text}]
        for one in items
        if not isinstance(one, Result)
    ] + [[]]
    # The spans of a run's first calls are the likeliest to be missing, so pair from the end.
    following = len(items) - bool(_said(items[-1:], "assistant"))
    for span in reversed(spans):
        place, named = places[span.id], by_name[_tool_name(span)]
        while place is None and named:  # Google ADK's spans and messages have different ids.
            place = None if named[-1] in taken else named[-1]
            named.pop()
        if place is None:
            entries[following].append(_call(Call(None, _tool_name(span), None), span))
        elif isinstance(call := items[place], Call):
            entries[place][0], following = _call(call, span), place
    return [entry for group in entries for entry in reversed(group)]


def _tool_name(span: Span) -> str:
    return str(span.get("gen_ai.tool.name") or span.name.removeprefix(f"{EXECUTE_TOOL} "))


def _call(call: Call, span: Span | None = None) -> dict[str, Any]:
    entry = {"type": "tool_call", "name": call.name, "input": call.input, "result": call.result}
    if span:
        entry["error"] = span.error
        for name, key in (("input", "arguments"), ("result", "result")):
            if entry[name] is None:
                entry[name] = _unwrapped(span.get(f"gen_ai.tool.call.{key}"))
    return entry


def _unwrapped(value: Any) -> Any:
    """LangChain's instrumentations record a call's whole message, or its settings too."""
    if not isinstance(fields := parsed(value), dict):
        return value
    if "input_str" in fields:
        return fields.get("inputs") or fields["input_str"]
    items = read_message(fields.get("output") if "kwargs" in fields else fields) or []
    return next((one.value for one in items if isinstance(one, Result)), value)
