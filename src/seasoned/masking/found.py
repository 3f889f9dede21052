"""The values found in one event, and where else they turn up."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from seasoned.masking.numbers import is_amount
from seasoned.masking.view import Span, lowered
from seasoned.masking.vocabulary import is_unspaced, words

_ORDINARY = words("names", "ordinary")
_PARTICLES = words("names", "particles")
_SEPARATORS = re.compile(r"[\W_]+")
_LETTER = re.compile(r"[^\W_]")
_WORDS = re.compile(r"[^\s,;/()]+")
_WORDY = re.compile(r"(?:[A-Z]?[a-z]++[0-9]?+|[0-9]{1,2}+(?![0-9])|[-_. ])++")
_DECIMAL = re.compile(r"[0-9][.,][0-9]")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"*-])\s*$")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_HEAD = 2
_FEW = 64
_PIECE = 48
_LONGEST = 200


def squeezed(text: str) -> str:
    """The letters and digits alone, in lower case."""
    if text.isascii():
        return text.encode().translate(None, _PUNCTUATION).decode().lower()
    return lowered(_SEPARATORS.sub("", text)).replace("ς", "σ").replace("ı", "i")


class _Value(NamedTuple):
    label: str
    written: str


class Found:
    """The private values of one event. It lives in memory only, and shows none of them."""

    __slots__ = ("_sizes", "_values")

    def __init__(self, known: "Found | None" = None) -> None:
        self._values: dict[str, _Value] = dict(known._values) if known else {}
        self._sizes: dict[str, set[int]] | None = None

    def __repr__(self) -> str:
        return f"<Found: {len(self._values)} values>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("found values are never stored")

    def add(self, written: str, label: str) -> str:
        """Remember a value. Returns the form in which it is looked for."""
        key = squeezed(written)
        if label == "name" or (label == "address" and "," in written):
            parts = _WORDS.findall(written) if label == "name" else written.split(",")
            for part in parts[:8]:
                if part.lower().strip(".") not in _PARTICLES:
                    self._keep(squeezed(part), part.strip(), label)
        self._keep(key, written, label)
        return key

    def _keep(self, key: str, written: str, label: str) -> None:
        short = (label == "name" and key.isalpha()) or (key and is_unspaced(key[0]))
        if len(key) < (2 if short else 3 if label == "credential" else 4):
            return
        # A long value is looked for piece by piece, which bounds the work at each place.
        for start in range(0, len(key), _PIECE):
            piece = key[max(0, min(start, len(key) - _PIECE)) : start + _PIECE]
            self._values.setdefault(piece, _Value(label, written[:_LONGEST]))
        self._sizes = None

    def spans(self, text: str, own: list[str], identifier: bool = False) -> list[Span]:
        """Where the values stand in a text, whose detectors found the `own` ones already.

        In an `identifier`, such as a kind of work, a value made of plain words does not count.
        """
        if not self._values:
            return []
        letters = squeezed(text)
        hits = [*self._search(letters, own)]
        if not hits:
            return []
        places = [match.start() for match in _LETTER.finditer(text)]
        sure, doubtful = [], []
        for at, key in hits:
            value = self._values[key]
            start, end = places[at], places[at + len(key) - 1] + 1
            if not _stands_alone(text, start, end, key, value):
                continue
            if identifier and _WORDY.fullmatch(value.written) and end - start < len(text):
                if value.label != "name" or " " not in value.written:
                    continue
            if len(key) < _PIECE and value.label == "credential":
                start, end = _with_marks(text, start, end, value.written)
            span = (start, end, value.label)
            (doubtful if _is_ordinary(text, start, end, key, value) else sure).append(span)
        return sure + _beside_a_name(text, doubtful, sure)

    def _search(self, letters: str, own: list[str]) -> Iterator[tuple[int, str]]:
        if len(self._values) <= _FEW:
            for key in self._values:
                if key in letters and (len(own) > _FEW or letters.count(key) > own.count(key)):
                    at = -1
                    while (at := letters.find(key, at + 1)) >= 0:
                        yield at, key
            return
        if (sizes := self._sizes) is None:
            sizes = {}
            for key in self._values:
                sizes.setdefault(key[:_HEAD], set()).add(len(key))
            self._sizes = sizes
        for at in range(len(letters) - 1):
            for size in sizes.get(letters[at : at + _HEAD], ()):
                if (key := letters[at : at + size]) in self._values:
                    yield at, key


def _stands_alone(text: str, start: int, end: int, key: str, value: _Value) -> bool:
    """Whether this is the value, and not a part of a longer word, number or amount."""
    if len(key) == _PIECE:
        return True
    before, after = text[start - 1 : start], text[end : end + 1]
    if (key[0].isdigit() and before.isdigit()) or (key[-1].isdigit() and after.isdigit()):
        return False
    if end - start > (2 * len(key) if len(key) > 6 else max(len(key), len(value.written))):
        return False
    if key.isdigit():
        around = text[max(0, start - 2) : end + 2]
        if len(key) < 10 and _DECIMAL.search(around) and value.written not in around.split(","):
            return False
        return len(key) > 9 or not is_amount(text, start, end)
    if is_unspaced(key[0]):
        return True
    if len(key) > 5 and end - start == len(key) and not _WORDY.fullmatch(value.written):
        if value.label not in ("name", "address"):
            return True
    joined_left = _is_letter(before) and not (before.islower() and text[start].isupper())
    joined_right = _is_letter(after) and not (after.isupper() and text[end - 1].islower())
    if key.isalpha() and value.written.isalpha() and end - start > len(key):
        return False
    return not joined_left and not joined_right


def _is_letter(char: str) -> bool:
    return char.isalpha() and not is_unspaced(char)


def _with_marks(text: str, start: int, end: int, written: str) -> tuple[int, int]:
    """Take in the marks at either end of a password, such as the `!` of `Summer24!`."""
    lead = _LETTER.search(written)
    first = start - (lead.start() if lead else 0)
    if first >= 0 and text[first : first + len(written)].lower() == written.lower():
        return first, first + len(written)
    return start, end


def _is_ordinary(text: str, start: int, end: int, key: str, value: _Value) -> bool:
    """Whether the value is also an everyday word, and is not written here as a name is."""
    if not key.isalpha() or key[0] > "\u0530" or (len(key) > 3 and key not in _ORDINARY):
        return False
    if not text[start:end].istitle() or value.label not in ("name", "address"):
        return len(text) > end - start
    opens = _SENTENCE_START.search(text[max(0, start - 3) : start])
    return bool(opens) and text[end : end + 1] == " "


def _beside_a_name(text: str, doubtful: list[Span], sure: list[Span]) -> list[Span]:
    """In "will smith" and "Will Brown", the second name settles the first."""
    starts = {span[0] for span in sure if span[2] == "name"}
    ends = {span[1] for span in sure if span[2] == "name"}
    return [
        (start, end, label)
        for start, end, label in doubtful
        if label == "name"
        and (
            end + 1 in starts
            or (start - 1 in ends and (text[start].isupper() or text[start - 1] != " "))
        )
    ]
