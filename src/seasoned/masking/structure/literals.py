"""Reads JSON and reprs inside a text, even escaped or cut short, to label them as fields are."""

import re
from collections.abc import Iterator
from typing import Any, Self

from seasoned.masking.structure import keys, leaves, pairs, stand_ins
from seasoned.masking.view import BLANK, Span

_HOLDING = "|".join(
    f"{word[0]}_?{'_?'.join(word[1:])}" for word in stand_ins.VALUE | stand_ins.TYPED
)
_HINT = re.compile(
    rf"""["'{{ (](?i:{_HOLDING})\\*+["']?[:=]|[\[(]\s*+[\[(]|["'], ?\\*+["'0-9].{{0,200}}?\)"""
    r"|(?i:\) ?values ?\()"
)
_TOKEN = re.compile(r"""[\[\]{}()]|=>|[:=,]|\\{0,7}["']|[^\s\[\]{}():=,"'\\]++""")
_INSERT = re.compile(r"\(([^()]{1,1000}+)\)\s*+VALUES\s*+(?=\()", re.IGNORECASE)
_DEEPEST = 24
_MOST_ESCAPED = 2


class _Located(str):
    """A string that knows where in the text it starts."""

    start: int
    is_quoted: bool

    @classmethod
    def at(cls, text: str, start: int, end: int, is_quoted: bool) -> Self:
        located = cls(text[start:end])
        located.start, located.is_quoted = start, is_quoted
        return located


class _Container:
    """An open bracket with what has been read in it."""

    def __init__(self, bracket: str, key: str | None) -> None:
        self.bracket, self.key = bracket, key
        self.items: list[Any] = []
        self.pairs: dict[str, Any] = {}

    def add(self, key: str | None, value: Any) -> None:
        if key is None:
            self.items.append(value)
        else:
            self.pairs[key] = value

    def value(self) -> Any:
        if self.pairs:
            return self.pairs | {"": self.items}
        # Of a call, an aside or a list of strings, only the strings and numbers count.
        if self.bracket == "(" or any(getattr(item, "is_quoted", False) for item in self.items):
            return [item for item in self.items if not _is_bare_word(item)]
        return self.items


def _is_bare_word(item: Any) -> bool:
    is_bare = isinstance(item, _Located) and not item.is_quoted and BLANK not in item
    return (
        is_bare and not item[-1].isdigit() and item.lower() not in ("none", "null", "true", "false")
    )


def _parse(text: str, place: int, end: int, escaped: int = 0) -> list[Any]:
    """The bracketed values in a range. Whatever is malformed is passed over."""
    found: list[Any] = []
    stack: list[_Container] = []
    key: str | None = None

    def close() -> None:
        done = stack.pop()
        if not (done.items or done.pairs) and done.key is None and len(stack) >= _DEEPEST - 1:
            return
        stack[-1].add(done.key, done.value()) if stack else found.append(done.value())

    while token := _TOKEN.search(text, place, end):
        mark, place = token[0], token.end()
        if mark in "[{(":
            if len(stack) == _DEEPEST:
                close()
            stack.append(_Container(mark, key))
        elif not stack:
            continue
        elif mark in "]})":
            close()
        elif mark in (":", "=", "=>"):
            items = stack[-1].items
            key = str(items.pop()) if items and isinstance(items[-1], str) else None
            continue
        elif mark[-1] in "\"'" and not text[token.start() - 1].isalnum():
            start, stop, place = pairs.value_at(text, token.start()) or (place, place, place)
            stack[-1].add(key, _Located.at(text, start, min(stop, end), True))
            if escaped < _MOST_ESCAPED and _HINT.search(text, start, stop):
                found += _parse(text, start, min(stop, end), escaped + 1)
        elif mark != ",":
            stack[-1].add(key, _Located.at(text, *token.span(), False))
        key = None
    while stack:
        close()
    return found


def find(text: str) -> Iterator[Span]:
    if not _HINT.search(text):
        return
    # Each value is a row by itself, so that `fill("#pin", "4921")` reads as a pair.
    values: list[Any] = [[value] for value in _parse(text, 0, len(text))]
    inserts = [*_INSERT.finditer(text)]
    for at, insert in enumerate(inserts, 1):
        end = inserts[at].start() if at < len(inserts) else len(text)
        names = [name.strip(' \n"`[]\\') for name in insert[1].split(",")]
        values.append({"columns": names, "rows": _parse(text, insert.end(), end)})
    seen: list[leaves.Leaf] = []

    def note(leaf: leaves.Leaf) -> str:
        seen.append(leaf)
        return leaf.text

    for value in values:
        leaves.rebuilt({"": value}, note)
    for value, label, *_ in seen:
        if label and label != keys.THING and isinstance(value, _Located):
            yield value.start, value.start + len(value), label
