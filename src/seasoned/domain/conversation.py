"""A conversation, a chat request or a model's response, as the fields of an event."""

import re
from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Any

from seasoned.domain.inserted_text import split_preambles, without_experience, without_reasoning
from seasoned.domain.messages import (
    PREAMBLE,
    ROLES,
    UNKNOWN_PART,
    Item,
    Text,
    has_role,
    read_message,
    spoken,
)
from seasoned.domain.steps import as_step, normal_steps, paired
from seasoned.domain.strict_json import parsed
from seasoned.domain.tool_calls import Call

MAX_MESSAGES = 50_000

_QUERY_CHARS = 1000
_SYSTEM_KEYS = (
    *("system", "instructions", "system_instructions", "gen_ai.system_instructions"),
    *("systemInstruction", "system_instruction", "system_prompt", "systemPrompt"),
)
_LIST_KEYS = (
    *("messages", "contents", "events", "gen_ai.input.messages", "input", "prompt"),
    *("gen_ai.output.messages", "output"),
)
_MODEL_KEYS = ("model", "modelId")
_PROVIDER_KEYS = (
    *(*_MODEL_KEYS, "choices", "generations", "candidates", "contents"),
    *("stopReason", "toolConfig", "inferenceConfig", "response_id"),
)
_ASKING_KEYS = ("input", "question", "query", "prompt")
_USERS = ("user", PREAMBLE, UNKNOWN_PART)
_WRAPPERS = 3
_WRAPPER_KEYS = 32
_HINTS = ('"role"', '"type"', '"messages"', '"instructions"', '"system', '"model"', '"parts"')
_ANSWERING_TOOL = re.compile(
    r"final_?(?:answer|result|output|response)|(?:finish|submit|done|attempt_completion)$", re.I
)
_ERROR = re.compile(r"\W*(?:[\w.]*(?:error|exception)|traceback|failed|failure|fatal)\b", re.I)
_NO_CONVERSATION = (
    "messages: should be a list of messages, each with a role and content, "
    "as a model's provider or an agent framework writes them"
)


@dataclass(frozen=True, slots=True)
class _Conversation:
    items: list[Item]
    state: dict[str, Any] = field(default_factory=dict)
    """What stood beside the messages, unless that was a model's parameters."""

    def said(self, role: str) -> list[str]:
        return [one.text for one in self.items if isinstance(one, Text) and one.role == role]


def request_text(value: Any) -> str | None:
    """The user's own words in a chat request, or in a text that holds more than those.

    Of a long request, the latest. None if the value is to be taken as it is.
    """
    cleaned = without_experience(value)
    if (request := _read_request(cleaned)) is None:
        words = split_preambles(cleaned)[0] if isinstance(value, str) else value
        return None if words == value else words.strip()
    turns, size = request.said("user"), 0
    for at in reversed(range(len(turns))):
        if size > _QUERY_CHARS // 4 and size + len(turns[at]) > _QUERY_CHARS:
            return "\n".join(turns[at + 1 :])
        size += len(turns[at])
    return "\n".join(turns)


def latest_turn_and_error(value: Any) -> tuple[str | None, str | None]:
    """A conversation's latest user turn and latest tool error, each None if it has none."""
    request = _read_request(without_experience(value)) or _Conversation([])
    errors = (_error(one.result) for one in paired(request.items)[::-1] if isinstance(one, Call))
    return next(reversed(request.said("user")), None), next(filter(None, errors), None)


def conversation_items(value: Any, *, declared: bool = False) -> list[Item] | None:
    """The turns, calls and results of a conversation, in order. None if the value is none."""
    conversation = _read(value, declared=declared)
    return conversation.items if conversation else None


def _error(result: Any) -> str | None:
    """The words of a tool's answer, if it reports an error."""
    result = parsed(result)
    if not isinstance(result, dict):
        return result if isinstance(result, str) and _ERROR.match(result[:200]) else None
    if error := result.get("error") or result.get("errors"):
        return str(error.get("message") or error) if isinstance(error, dict) else str(error)
    if result.get("status") in ("error", "failed") or result.get("success") is False:
        return str(result.get("message") or result)
    return _error(result.get("result"))


def unfolded(fields: dict[str, Any]) -> dict[str, Any]:
    """An event's fields with no conversation left in them. What the event gives itself wins."""
    fields = dict(fields)
    if isinstance(fields.get("steps"), list):
        fields["steps"] = normal_steps(fields["steps"])
    messages = fields.pop("messages", None)
    whole = _read(messages, declared=True)
    if messages and not whole and fields.keys().isdisjoint(("output", "failure", "outcome")):
        raise ValueError(_NO_CONVERSATION)
    request, response = _read_request(fields.get("input")), _read(fields.get("output"))
    preamble = ""
    if not request and "input" in fields:
        fields["input"], preamble = split_preambles(without_experience(fields["input"]))
    if not response and "output" in fields:
        fields["output"] = without_reasoning(without_experience(fields["output"]))
    if whole or request or response:
        fields = _filled(fields, whole, request, response)
    if preamble and not whole and isinstance(steps := fields.get("steps", []), list):
        fields["steps"] = [as_step(Text(PREAMBLE, preamble)), *steps]
    return fields | {
        name: without_experience(fields[name], "[recalled lessons]" if name == "steps" else "")
        for name in fields.keys() & {"title", "steps", "output", "context"}
    }


def _filled(
    fields: dict[str, Any],
    whole: _Conversation | None,
    request: _Conversation | None,
    response: _Conversation | None,
) -> dict[str, Any]:
    """Each turn goes to one field: the opening to `input`, the answer to `output`."""
    taken = {"input": request, "output": response}
    own = {k: one for k, one in fields.items() if not (is_blank(one) or taken.get(k))}
    items = _joined(whole or request, response)
    system = [text for one in (whole, request, response) if one for text in one.said("system")]
    instructions = "\n\n".join(dict.fromkeys(system))
    state = (request.state if request else {}) | (whole.state if whole else {})

    turns = paired(one for one in items if not _is(one, "system"))
    # Where the event has steps of its own, the later turns have no other place than `input`.
    asked = [at for at, one in enumerate(turns) if _is(one, "user")]
    if asked and "steps" not in own:
        replies = (at for at in range(asked[0], len(turns)) if not _is(turns[at], *_USERS))
        first_reply = next(replies, len(turns))
        asked = [at for at in asked if at < first_reply]
    opening = "\n".join(_Conversation([turns[at] for at in asked]).said("user"))
    output, rest = _ending(turns, finished=bool(whole))
    if own.get("output", output) != output:
        rest = turns
    if own.get("input", opening) == opening:
        left_out = set(asked)
        rest = [one for at, one in enumerate(rest) if at not in left_out]
    if response and response.state:
        output = ({"answer": output} if output else {}) | response.state
    filling = {
        "input": opening,
        "steps": list(map(as_step, rest)),
        "output": output,
        "context": state | {"instructions": instructions} if state else instructions,
    }
    return {name: value for name, value in filling.items() if value} | (
        {name: value for name, value in fields.items() if name not in filling} | own
    )


def is_blank(value: Any) -> bool:
    """Whether it is nothing, white space, or an empty object or list, also as JSON text."""
    if isinstance(value, str):
        return len(words := value.split(maxsplit=2)) < 3 and "".join(words) in ("", "{}", "[]")
    return value in (None, {}, [])


def _is(item: Item, *roles: str) -> bool:
    return isinstance(item, Text) and item.role in roles


def _joined(first: _Conversation | None, response: _Conversation | None) -> list[Item]:
    """A graph's output repeats the conversation so far. A model's has only what is new."""
    before, new = first.items if first else [], response.items if response else []
    if response and response.said("user"):
        return new
    return before if new and before[-len(new) :] == new else before + new


def _ending(turns: list[Item], *, finished: bool) -> tuple[Any, list[Item]]:
    """The run's output, and the turns without it. An earlier turn's answer is never that."""
    unknown = False
    for at in reversed(range(len(turns))):
        last = turns[at]
        if isinstance(last, Text) and last.role == "assistant":
            return last.text, turns[:at] + turns[at + 1 :]
        if _is(last, "user"):
            since_opening = dropwhile(lambda one: not _is(one, "user"), turns[:at])
            replied = any(not _is(one, *_USERS) for one in since_opening)
            if not unknown:
                return "[the user spoke last]" if finished and replied else None, turns
            break
        if isinstance(last, Call):
            if unknown:
                break
            if last.input and (last.result is None or _ANSWERING_TOOL.match(last.name)):
                rest = [*turns[:at], replace(last, input=None), *turns[at + 1 :]]
                return {"tool": last.name, "input": parsed(last.input)}, rest
            return f"[the run ended with the call to {last.name or 'a tool'}]", turns
        unknown = unknown or _is(last, UNKNOWN_PART)
    return f"[the run ended with {UNKNOWN_PART}]" if unknown and finished else None, turns


def _read_request(value: Any, wrappers: int = _WRAPPERS) -> _Conversation | None:
    """Also one that a log or a decorator has wrapped, if it would bring a system prompt along."""
    if (request := _read(value)) or not wrappers:
        return request
    if isinstance(value, str) and any(hint in value for hint in _HINTS):
        value = parsed(value)
    parts = value if isinstance(value, dict) and len(value) <= _WRAPPER_KEYS else {}
    if isinstance(value, list) and len(value) <= _WRAPPERS:  # a call's positional arguments
        parts = {str(at): one for at, one in enumerate(value)}
    for key, part in parts.items():
        if (request := _read_request(part, wrappers - 1)) and request.said("system"):
            rest = {name: one for name, one in parts.items() if one and name != key}
            asked = [rest.pop(name) for name in _ASKING_KEYS if isinstance(rest.get(name), str)]
            said = request.said("user")
            turns = [one for text in asked for one in spoken("user", text) if one.text not in said]
            return _Conversation([*request.items, *turns], rest | request.state)
    return None


def _read(value: Any, *, declared: bool = False) -> _Conversation | None:
    """Unless the field is `declared` to hold one, only what is plainly a conversation counts."""
    if isinstance(value, str):
        if not (value.lstrip().startswith(("{", "[")) and any(hint in value for hint in _HINTS)):
            return None
        value = parsed(value)
    if isinstance(value, dict):
        if "role" in value or "lc" in value or "additional_kwargs" in value:
            return _read([value], declared=declared)
        return _read_wrapper(value, declared)
    items = _read_list(value, declared)
    return None if items is None else _Conversation(items)


def _read_wrapper(wrapper: dict[str, Any], declared: bool) -> _Conversation | None:
    """A request's or a response's body, a graph's state, or a span's attributes."""
    holders = (wrapper, config if isinstance(config := wrapper.get("config"), dict) else {})
    system = [one[key] for one in holders for key in _SYSTEM_KEYS if one.get(key)]
    lists = {key: _read_list(parsed(wrapper.get(key)), declared) for key in _LIST_KEYS}
    for key in ("choices", "generations", "output"):
        if not lists.get(key) and isinstance(first := _first(_first(wrapper.get(key))), dict):
            lists[key] = _read_list([first.get("message")], False)
    names_model = any(key in wrapper for key in _MODEL_KEYS)
    if names_model:
        lists["message"] = _read_list([wrapper.get("message")], False)
    for key in ("input", "prompt"):
        if (names_model or system) and not lists[key] and isinstance(wrapper.get(key), str):
            lists[key] = [*spoken("user", wrapper[key])]
    contents = wrapper.get("contents")
    if isinstance(contents, dict):
        lists["contents"] = _read_list([contents], False)
    if contents and not lists["contents"] and (system or "gemini" in str(wrapper.get("model"))):
        lists["contents"] = read_message({"role": "user", "content": contents})
    match wrapper.get("candidates"):
        case [{"content": {"parts": parts}}, *_]:
            lists["candidates"] = read_message({"role": "model", "parts": parts})
        case [{"finishReason": _} | {"finish_reason": _}, *_]:
            lists["candidates"] = []
    found = {key: items for key, items in lists.items() if items is not None}
    if not found:
        return None
    prompts = (read_message({"role": "system", "content": parsed(one)}) for one in system)
    items = [item for one in (*prompts, *found.values()) for item in one or []]
    rest = {key: one for key, one in wrapper.items() if one and key not in (*found, *_SYSTEM_KEYS)}
    return _Conversation(items, rest if wrapper.keys().isdisjoint(_PROVIDER_KEYS) else {})


def _first(value: Any) -> Any:
    return value[0] if isinstance(value, list) and value else value


def _read_list(entries: Any, declared: bool) -> list[Item] | None:
    if not isinstance(entries, list):
        return None
    if len(entries) == 1 and isinstance(_first(entries[0]), dict) and isinstance(entries[0], list):
        entries = entries[0]  # LangChain hands a model a batch of one conversation.
    if declared and len(entries) > MAX_MESSAGES:
        raise ValueError(f"messages: over the limit of {MAX_MESSAGES:,} messages")
    items: list[Item] = []
    messages = 0
    for entry in entries:
        if (read := read_message(entry)) is not None:
            items += read
            messages += declared or has_role(entry) or "call_id" in entry
        elif declared or (isinstance(entry, dict) and "type" in entry and messages):
            # An entry of a kind that is not known here is shown to the judge as it is.
            items += read_message({"role": UNKNOWN_PART, "content": [entry]}) or []
        else:
            return None
    roles = {one.role if isinstance(one, Text) else "tool" for one in items}
    known = declared or not roles or not roles.isdisjoint((*ROLES, PREAMBLE))
    return items if messages and known else None
