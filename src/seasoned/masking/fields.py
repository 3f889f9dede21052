"""Walks over an event's fields, and tells for each text in them what its place says."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from seasoned.masking import keys

_OWN_KEYS = frozenset({"action", "input", "result", "kind", "reason"})
_IDENTIFIER = re.compile(r"[a-z][A-Za-z0-9_.:-]*")


class Leaf(NamedTuple):
    """A string, a number or a key, with the label that its own key gives it."""

    text: str
    label: str = ""
    identifier: bool = False


Visit = Callable[[Leaf], str]


def rebuilt(fields: dict[str, Any], visit: Visit) -> dict[str, Any]:
    """The fields, with each leaf replaced by what `visit` makes of it."""
    return {
        name: _value(value, "action" if name in ("kind", "steps") else "", "", (), visit)
        for name, value in fields.items()
    }


def _name(text: str, visit: Visit) -> str:
    return visit(Leaf(text, identifier=bool(_IDENTIFIER.fullmatch(text))))


def _value(value: Any, key: str, outer: str, siblings: Collection[str], visit: Visit) -> Any:
    if isinstance(value, dict):
        return _object(value, keys.inherited(key, outer), visit)
    if isinstance(value, list | tuple):
        return [_value(item, key, outer, (), visit) for item in value]
    if value is None or isinstance(value, bool):
        return value
    text = str(value)
    if key in ("action", "kind") and isinstance(value, str):
        return _name(text, visit)
    label = keys.label(key, outer, text, lambda: siblings) if key else ""
    if isinstance(value, float) and not label:
        text = text.removesuffix(".0")
    masked = visit(Leaf(text, label))
    return value if masked == text else masked


def _object(value: dict[Any, Any], outer: str, visit: Visit) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    names = [str(key) for key in value]
    siblings = names[:50]
    number = 1
    for name, (key, item) in zip(names, value.items(), strict=True):
        masked = name if name in _OWN_KEYS else _name(name, visit)
        if masked != name:
            key = masked
            # Two keys that get one label stay two keys: `[date]` and `[date 2]`.
            head, _, tail = masked.rpartition("]")
            while key in result or key in value:
                number += 1
                key = f"{head.rstrip('0123456789 ')} {number}]{tail}"
        result[key] = _value(item, name, outer, siblings, visit)
    return result
