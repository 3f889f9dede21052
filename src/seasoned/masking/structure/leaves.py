"""Walks over an event's fields, and tells for each text in them what its place says."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from seasoned.masking.structure import commands, keys, stand_ins

_OWN_KEYS = frozenset({"action", "input", "result", "kind", "reason"})
_IDENTIFIER = re.compile(r"[a-z][A-Za-z0-9_.:-]*")
_ONE_WORD = re.compile(rf"\S{{1,{keys.LONGEST_KEY}}}")
_LAST_PLAIN_LABEL = re.compile(r"(\[[a-z_]++)\](?!.*\])")


class Leaf(NamedTuple):
    """A string, a number or a key, with the label that its place gives it."""

    text: str
    label: str = ""
    identifier: bool = False
    is_key: bool = False

    @property
    def is_action(self) -> bool:
        """Whether it is the name of a tool or of a kind."""
        return self.identifier and self.label == keys.THING


Visit = Callable[[Leaf], str]


def rebuilt(fields: dict[str, Any], visit: Visit) -> dict[str, Any]:
    """The fields, with each leaf replaced by what `visit` makes of it."""
    return {
        name: _value(value, "action" if name in ("kind", "steps") else "", "", (), visit)
        for name, value in fields.items()
    }


def is_identifier(text: str) -> bool:
    """Whether it is written as a tool's or a kind's name is."""
    return bool(_IDENTIFIER.fullmatch(text))


def _value(value: Any, key: str, outer: str, siblings: Collection[str], visit: Visit) -> Any:
    if isinstance(value, dict):
        return _object(value, keys.inherited(key, outer), visit)
    if isinstance(value, list | tuple):
        return _list(value, key, outer, (), visit)
    if value is None or isinstance(value, bool):
        return value
    text = value if isinstance(value, str) else str(value)
    if key in ("action", "kind") and isinstance(value, str):
        identifier = is_identifier(text)
        return visit(Leaf(text, keys.THING if identifier else "", identifier))
    label = keys.label(key, outer, text, lambda: siblings) if key else ""
    if isinstance(value, float) and not label:
        text = text.removesuffix(".0")
    elif not label and key and keys.names_a_thing(key) and _ONE_WORD.fullmatch(text):
        label = keys.THING
    masked = visit(Leaf(text, label))
    return value if masked == text else masked


def _list(
    items: Sequence[Any], key: str, outer: str, header: Sequence[str], visit: Visit
) -> list[Any]:
    is_command = all(isinstance(one, str) for one in items) and any(one[:1] == "-" for one in items)
    if is_command and (labels := commands.in_arguments(items)):
        return [
            visit(Leaf(one, labels[at])) if at in labels else _value(one, key, outer, (), visit)
            for at, one in enumerate(items)
        ]
    rows = [item for item in items if isinstance(item, list | tuple)]
    row_keys = iter(stand_ins.row_keys(rows, header) if rows else ())
    return [
        _row(item, next(row_keys), key, outer, visit)
        if isinstance(item, list | tuple)
        else _value(item, key, outer, (), visit)
        for item in items
    ]


def _row(cells: Sequence[Any], names: list[str], key: str, outer: str, visit: Visit) -> list[Any]:
    if not any(names):
        return _list(cells, key, outer, (), visit)
    siblings = names[:50]
    return [
        _value(cell, name if keys.meaning(name) else key, outer, siblings, visit)
        for cell, name in zip(cells, names, strict=True)
    ]


def _object(value: dict[Any, Any], outer: str, visit: Visit) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    names = [str(key) for key in value]
    siblings = names[:50]
    stand_in_keys = stand_ins.stand_in_keys(value)
    header: list[str] | None = None
    number = 1
    for name, (key, item) in zip(names, value.items(), strict=True):
        under = stand_in_keys.get(key, name)
        masked = name if name in _OWN_KEYS else visit(Leaf(name, "", is_identifier(name), True))
        if masked != name:
            key = masked
            # Two keys that get one label stay two keys: `[date]` and `[date 2]`.
            while key in result or key in value:
                number += 1
                key = _LAST_PLAIN_LABEL.sub(rf"\1 {number}]", masked)
                key = f"{masked} ({number})" if key == masked else key
        if isinstance(item, list) and item and isinstance(item[0], list):
            header = stand_ins.columns(value) if header is None else header
            result[key] = _list(item, under, outer, header, visit)
        else:
            result[key] = _value(item, under, outer, siblings, visit)
    return result
