"""Reduces an event that is too large to mask whole. The middle of tools' answers goes first."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

from seasoned.masking import cutting
from seasoned.masking.dropped import Dropped
from seasoned.masking.view import LABEL

WHOLE_CHARS = 100_000
LEFT_OUT = "…"

_SMALLEST_CUT = 1000
_ITEM_COST = 16  # A value takes as long to mask as so many characters more.
_FEW_ITEMS = 8
_DEEPEST = 6
_ERROR_CHARS = 2000
_THINKING = ("think", "reason", "plan", "reflect")
_NOT_AN_ERROR = re.compile(r'"(?:errors?|failed)": ?(?:null|false|0|\[\]|"")')

_K = TypeVar("_K")

to_json = json.JSONEncoder(ensure_ascii=False, default=str).encode
_compact = json.JSONEncoder(ensure_ascii=False, default=str, separators=(",", ":")).encode


def _size(value: Any) -> int:
    if isinstance(value, str):
        return len(value)
    text = _compact(value)
    return len(text) - text.count('\\"') - text.count("\\n")


def is_large(fields: dict[str, Any], whole_chars: int) -> bool:
    """A label counts as a short value, so that an event does not grow large by being masked."""
    if (size := sum(map(_size, fields.values()))) <= whole_chars:
        return False
    return size - sum(len(label) - 4 for label in LABEL.findall(_compact(fields))) > whole_chars


class Reducer:
    """Reduces one event, and keeps in `dropped` what it left out."""

    def __init__(self, find: cutting.Find) -> None:
        self._find = find
        self.dropped: list[Dropped] = []

    def fields(self, fields: dict[str, Any], whole_chars: int) -> dict[str, Any]:
        """Every field stays. `steps` stays a list of the same objects, but may have fewer."""
        steps = fields["steps"] if isinstance(fields.get("steps"), list) else []
        others = {name: value for name, value in fields.items() if value is not steps}
        errors = {
            at: size for at, step in enumerate(steps) if (size := _error_size(step, whole_chars))
        }
        sizes = [*map(_size, others.values()), min(sum(errors.values()), whole_chars // 2)]
        *shares, _ = _shares(sizes, whole_chars * 95 // 100)
        kept = {
            name: self._value(value, name, share, 0)
            for (name, value), share in zip(others.items(), shares, strict=True)
        }
        if len(kept) < len(fields):
            kept["steps"] = self._steps(steps, errors, whole_chars * 97 // 100 - sum(shares))
        return {name: kept[name] for name in fields}

    def _steps(self, steps: list[Any], errors: dict[int, int], budget: int) -> list[Any]:
        """The budget goes to the actions, then to errors, to inputs, and to the other results."""
        places = _ends_first(range(len(steps)))
        thoughts = [
            at
            for at, step in enumerate(steps)
            if isinstance(step, dict) and step.get("action") in _THINKING
        ]
        # The first error is often the cause of the rest.
        order = [
            *dict.fromkeys(chain(places[:2], _ends_first(errors), _ends_first(thoughts), places))
        ]
        kept: dict[int, Any] = {}
        left = max(budget - sum(errors.values()), budget // 5) // 2
        for at in order:
            step = steps[at]
            if isinstance(step, dict):
                step = {
                    key: LEFT_OUT if _size(part) > 60 and key != "action" else part
                    for key, part in step.items()
                }
            step = self._value(step, "steps", _SMALLEST_CUT, 0)
            if (size := _size(step) + 3) > left and len(kept) > 1:
                break
            kept[at], left, budget = step, left - size, budget - size
        if len(kept) < len(steps):
            self._drop("steps", [step for at, step in enumerate(steps) if at not in kept])
        waiting = [
            (at, key)
            for at, step in kept.items()
            if isinstance(step, dict)
            for key, part in step.items()
            if part is LEFT_OUT and key in steps[at]
        ]
        sizes = {(at, key): _size(steps[at][key]) for at, key in waiting}
        shares: dict[tuple[int, str], int] = {}
        for wanted in (
            {
                (at, key): min(sizes[at, key], errors[at])
                for at, key in waiting
                if key != "input" and at in errors
            },
            {(at, key): sizes[at, key] for at, key in waiting if key == "input"},
        ):
            given = _allotted(wanted.items(), budget)
            shares, budget = shares | given, budget - sum(given.values())
        rest = {
            place: size - shares.get(place, 0)
            for place, size in sizes.items()
            if place[1] != "input"
        }
        more = _allotted(rest.items(), budget)
        for at, key in waiting:
            if share := shares.get((at, key), 0) + more.get((at, key), 0):
                kept[at][key] = self._value(steps[at][key], key, share, 1)
            else:
                self._drop(key, steps[at][key])
        return [kept[at] for at in sorted(kept)]

    def _value(self, value: Any, key: str, budget: int, depth: int) -> Any:
        if _size(value) <= budget:
            return value
        if isinstance(value, str):
            return self._text(value, key, budget, depth)
        if depth > _DEEPEST or not isinstance(value, dict | list | tuple):
            return self._cut(to_json(value), key, budget)
        if isinstance(value, dict):
            return self._object(value, key, budget, depth)
        return self._list(value, key, budget, depth)

    def _text(self, text: str, key: str, budget: int, depth: int) -> str:
        if text[0] in "[{" and depth < _DEEPEST // 2:
            try:
                value = self._value(json.loads(text), key, budget, depth + 1)
                return value if isinstance(value, str) else _compact(value)
            except (ValueError, RecursionError):
                pass  # Then it is text like any other.
        return self._cut(text, key, budget)

    def _cut(self, text: str, key: str, budget: int) -> str:
        if len(text) <= (size := max(budget, _SMALLEST_CUT // 4)):
            return text
        kept, gaps = cutting.cut(text, size, self._find)
        self.dropped += [Dropped(key, text, start, end) for start, end in gaps]
        return kept

    def _list(self, items: Sequence[Any], key: str, budget: int, depth: int) -> list[Any]:
        shares = _of_items(items, budget)
        result = {at: self._value(items[at], key, shares[at], depth + 1) for at in sorted(shares)}
        if len(result) < len(items):
            # The first item stays with the dropped ones, for it may be their header.
            self._drop(key, [item for at, item in enumerate(items) if not at or at not in result])
            result[next(at for at in range(len(items)) if at not in result)] = LEFT_OUT
        return [result[at] for at in sorted(result)]

    def _object(self, value: dict[Any, Any], key: str, budget: int, depth: int) -> dict[Any, Any]:
        items = [item for item in value.items() if len(str(item[0])) <= _SMALLEST_CUT // 4]
        kept = {
            items[at][0]: self._value(items[at][1], str(items[at][0]), share, depth + 1)
            for at, share in sorted(_of_items(items, budget).items())
        }
        if len(kept) < len(value):
            self._drop(key, {name: item for name, item in value.items() if name not in kept})
            kept[LEFT_OUT] = LEFT_OUT
        return kept

    def _drop(self, key: str, value: Any) -> None:
        text = value if isinstance(value, str) else to_json({key: value})
        self.dropped.append(Dropped(key, text, 0, len(text)))


def _error_size(step: Any, whole_chars: int) -> int:
    """How much of a step's result is an error: all if it opens as one, some if it holds one."""
    if not isinstance(step, dict) or not (result := step.get("error") or step.get("result")):
        return 0
    text = result if isinstance(result, str) else _compact(result)
    if step.get("error") or cutting.ERROR.search(_NOT_AN_ERROR.sub("", text[:200].lower())[:100]):
        return min(len(text), whole_chars // 5)
    holds_one = any(mark in text for mark in cutting.ERROR_LINES)
    return min(len(text), _ERROR_CHARS) if holds_one else 0


def _ends_first(places: Iterable[int]) -> list[int]:
    listed = [*places]
    return [at for pair in zip(listed, reversed(listed), strict=True) for at in pair][: len(listed)]


def _of_items(items: Sequence[Any], budget: int) -> dict[int, int]:
    """The shares of those that stay: of a few, the small ones first; of many, both ends."""
    places = _ends_first(range(len(items)))
    sizes: Iterable[tuple[int, int]] = ((at, _size(items[at]) + _ITEM_COST) for at in places)
    if len(items) <= _FEW_ITEMS:
        sizes = sorted(sizes, key=lambda pair: pair[1])
    return _allotted(sizes, budget, at_least_one=True)


def _allotted(
    sizes: Iterable[tuple[_K, int]], budget: int, at_least_one: bool = False
) -> dict[_K, int]:
    """Share a budget among the first ones, as many as can each be whole or get a useful part."""
    taken: dict[_K, int] = {}
    left = budget
    for place, size in sizes:
        if left < min(size, _SMALLEST_CUT // 2) and (taken or not at_least_one):
            break
        taken[place], left = size, left - min(size, _SMALLEST_CUT)
    return dict(zip(taken, _shares([*taken.values()], budget), strict=True))


def _shares(sizes: list[int], budget: int) -> list[int]:
    """Divide a budget evenly. What a small value does not need goes to the larger ones."""
    shares = [0] * len(sizes)
    for done, at in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[at] = min(sizes[at], max(0, budget) // (len(sizes) - done))
        budget -= shares[at]
    return shares
