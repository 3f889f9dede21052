"""The names of hosts, releases and models, whose numbers and dates are nobody's own."""

import re
from collections.abc import Iterator

from seasoned.masking.values.cues import cue_before
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import roles_before, words

_WORDS = words("codes", "infrastructure")
_PRIVATE = ("reference", "card", "id", "credential")
_CUES = ("host ", "pod ", "pod/", "node ", "server ", "cluster ", "release ", "image ", "branch ")
_NAME = re.compile(r"(?<![\w.@-])[a-z][a-z0-9]{0,30}+(?>[-.][a-z0-9]{1,30}+){1,9}+(?![\w@-])")
_LETTERS = re.compile("[a-z]+")
_LONG_NUMBER = re.compile(r"(?<![0-9])(?!20[123][0-9][01][0-9][0-3][0-9](?![0-9]))[0-9]{6}")


def find(text: str) -> Iterator[Span]:
    """`web-prod-0142` and `gpt-5.5-2026-04-23`, but not `web-order-0142` or `order web-0142`."""
    for name in _NAME.finditer(text):
        parts = _LETTERS.findall(name[0])
        is_announced = text.endswith(_CUES, 0, name.start())
        if (_WORDS.isdisjoint(parts) and not is_announced) or _LONG_NUMBER.search(name[0]):
            continue
        has_noun = any(len(part) > 2 and roles_before(part)[0] in _PRIVATE for part in parts)
        if not has_noun and not cue_before(text, name.start()).strength:
            yield (*name.span(), "")


def is_one(word: str) -> bool:
    return next(find(word), None) == (0, len(word), "")
