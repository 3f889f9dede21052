"""A run's steps, from its conversation or from the list that an event gives."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from seasoned.domain.fields import lower_keys
from seasoned.domain.messages import Text, flattened, has_role, read_message
from seasoned.domain.tool_calls import Call, Result, plain_step

_OWN_KEYS = frozenset(("action", "input", "result"))
_SPOKEN_KEYS = frozenset(
    (
        *("role", "type", "id", "content", "parts", "text", "refusal", "audio", "function_call"),
        *("tool_calls", "invalid_tool_calls", "additional_kwargs", "lc", "kwargs", "data"),
        *("contents", "message", "kind"),
    )
)


def paired(items: Iterable[Any]) -> list[Any]:
    """The items with each result moved into its call. A result with no call becomes one."""
    kept: list[Any] = []
    by_id: dict[str | None, int] = {}
    by_name: defaultdict[str, deque[int]] = defaultdict(deque)
    answered: set[int] = set()
    for item in items:
        if isinstance(item, Result):
            at = by_id.pop(item.id, None)
            # With no id to go by, it answers the oldest open call of its name.
            while at is None and by_name[item.name] and (item.name or item.id is None):
                oldest = by_name[item.name].popleft()
                at = None if oldest in answered else oldest
            if at is None:
                kept.append(Call(item.id, item.name, None, item.value))
                continue
            answered.add(at)
            own = kept[at].result
            kept[at] = replace(kept[at], result=item.value if own is None else [item.value, own])
        elif isinstance(item, Call):
            # LangChain lists a call both in a message's content and in its `tool_calls`.
            if (at := by_id.get(item.id)) is not None and _repeats(item, kept[at]):
                kept[at] = replace(kept[at], input=item.input)
                continue
            if item.id is not None:
                by_id[item.id] = len(kept)
            for name in {item.name, ""}:
                by_name[name].append(len(kept))
            kept.append(item)
        else:
            kept.append(item)
    return kept


def _repeats(call: Call, earlier: Call) -> bool:
    same = call.name == earlier.name and call.result == earlier.result is None
    return same and (not earlier.input or earlier.input == call.input)


def as_step(item: Any) -> Any:
    """A turn or a paired call as `{action, input, result}`. Anything else comes back as it is."""
    if isinstance(item, Text):
        # What was said is for the judge. With no action, it is not kept as a step.
        return {"action": "", "input": f"{item.role}: {item.text}"}
    if isinstance(item, Call):
        return {"action": item.name, "input": item.input, "result": item.result}
    return item


def normal_steps(entries: list[Any]) -> list[Any]:
    """Each as `{action, input, result}`. What is no step is left for validation to refuse."""
    if all(map(_is_normal, entries)):
        return entries
    steps: list[Any] = []
    for entry in entries:
        if isinstance(entry, list) and len(entry) == 2 and isinstance(entry[0], dict):
            action = entry[0].get("kwargs", entry[0])  # LangChain's (action, observation).
            entry = (action if isinstance(action, dict) else entry[0]) | {"observation": entry[1]}
        if _is_normal(entry) or not isinstance(entry, dict):
            steps.append(entry)
        elif "action" not in entry and (items := read_message(entry)):
            steps += items
            if has_role(entry) and not isinstance(items[0], Result):
                rest = {key: one for key, one in entry.items() if one and key not in _SPOKEN_KEYS}
                steps += [{"result": rest}] if rest else []
        else:
            steps.append(plain_step(lower_keys(entry), flattened))
    return list(map(as_step, paired(steps)))


def _is_normal(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return not isinstance(entry, list)
    return entry.keys() <= _OWN_KEYS and not isinstance(entry.get("action"), dict)
