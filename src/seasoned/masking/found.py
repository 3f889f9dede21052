"""The values found in one event, and where else they turn up."""

import json
import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple, NoReturn

from seasoned.masking import dictionary
from seasoned.masking.values.numbers import is_amount
from seasoned.masking.view import BLANK, Span, blanked, lowered
from seasoned.masking.vocabulary import ORDINARY, PARTICLES, is_unspaced

_SEPARATORS = re.compile(r"[\W_]+")
_LETTER = re.compile(r"[^\W_]")
_WORDS = re.compile(r"[^\s,;/()]+")
_WORDY = re.compile(r"(?>[A-Z]?[a-z]++[0-9]?+|[0-9]{1,2}+(?![0-9])|[-_. ])++")
_DECIMAL = re.compile(r"[0-9][.,][0-9]")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"*-])\s*$")
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_ESCAPED = re.compile(r"""\\(?=[\\"'/])""")
_HEAD = 2
_STUB = 4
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


class _Index:
    """Values by the form in which they are looked for."""

    def __init__(self, known: "_Index | None") -> None:
        self.values: dict[str, _Value] = dict(known.values) if known else {}
        self._sizes: dict[str, set[int]] | None = None

    def add(self, key: str, value: _Value) -> None:
        self.values[key], self._sizes = value, None

    def search(self, text: str, own: list[str]) -> list[tuple[int, str]]:
        """Each key with its places. It may pass over a key that stands there only as `own` does."""
        if len(self.values) <= _FEW and len(own) <= _FEW:
            return [
                (at, key)
                for key in self.values
                if key in text and text.count(key) > own.count(key)
                for at in _places(key, text)
            ]
        if (sizes := self._sizes) is None:
            sizes = {}
            for key in self.values:
                sizes.setdefault(key[:_HEAD], set()).add(len(key))
            self._sizes = sizes
        return [
            (at, key)
            for at in range(len(text) - 1)
            for size in sizes.get(text[at : at + _HEAD], ())
            if (key := text[at : at + size]) in self.values
        ]


class Found:
    """The private values of one event. It lives in memory only, and shows none of them."""

    __slots__ = ("_letters", "_stubs", "_verbatim", "public")

    def __init__(self, known: "Found | None" = None) -> None:
        self._letters: _Index = _Index(known._letters if known else None)
        self._verbatim: _Index = _Index(known._verbatim if known else None)
        self._stubs: dict[str, str] = dict(known._stubs) if known else {}
        self.public: set[str] = set(known.public) if known else set()
        """The codes that a key such as `product_id` calls public."""

    def __repr__(self) -> str:
        return f"<Found: {len(self._letters.values)} values>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("found values are never stored")

    def add(self, written: str, label: str) -> str:
        """Remember a value. Returns the form in which it is looked for."""
        if label == "name" or label == "address":
            parts = _WORDS.findall(written) if label == "name" else written.split(",")
            for part in parts[:8]:
                if part.lower().strip(".") not in PARTICLES:
                    self._keep(squeezed(part), part.strip(), label)
        key = squeezed(written)
        if label == "credential" and len(key) < len(written) and 3 < len(written) < _PIECE:
            # Of a password that is mostly symbols, the letters alone tell too little.
            for form in (written, _ESCAPED.sub("", written), json.dumps(written)[1:-1]):
                self._verbatim.add(form, _Value(label, form))
        # An id that was cut short may be a mere word, as `certificate_` is.
        is_word = (
            label == "reference" and written.islower() and dictionary.kind(key) & dictionary.WORD
        )
        if not is_word:
            self._keep(key, written, label)
        return key

    def label(self, written: str) -> str:
        """The label that a value was first found with, or nothing."""
        value = self._letters.values.get(squeezed(written))
        return value.label if value else ""

    def _keep(self, key: str, written: str, label: str) -> None:
        if key in self._letters.values or (len(key) < 4 and not _may_be_short(key, label)):
            return
        if len(key) < _PIECE:
            self._letters.add(key, _Value(label, written[:_LONGEST]))
            if len(key) > _STUB and label in ("email", "reference", "credential"):
                self._stubs.setdefault(key[:_STUB], key)
            return
        # A long value is looked for piece by piece, which bounds the work at each place.
        for start in (*range(0, len(key) - _PIECE, _PIECE), len(key) - _PIECE):
            self._letters.add(key[start : start + _PIECE], _Value(label, ""))

    def spans(self, text: str, own: list[str], identifier: bool, taken: list[Span]) -> list[Span]:
        """Where the values stand in a text, whose detectors found the `own` ones, at `taken`.

        In an `identifier`, such as a kind of work, a value made of plain words does not count.
        """
        sure = self._cut_short(text) if self._stubs and not identifier else []
        if self._verbatim.values and not identifier:
            secrets = self._verbatim.search(text, [])
            sure += [(at, at + len(key), "credential") for at, key in secrets]
        hits = self._letters.search(squeezed(text), own) if self._letters.values else []
        if not hits:
            return sure
        places = [*compress(range(len(text)), map(str.isalnum, text))]
        doubtful: list[Span] = []
        rest = blanked(text, taken)
        for at, key in hits:
            value = self._letters.values[key]
            start, end = places[at], places[at + len(key) - 1] + 1
            if rest.count(BLANK, start, end) == end - start:
                sure += [(start, end, "name")] if value.label == "name" else ()
                continue
            if not _stands_alone(text, start, end, key, value):
                continue
            if identifier and _is_wording(value) and (end - start < len(text) or "_" in text):
                continue
            if value.label == "credential":
                start, end = _with_marks(text, start, end, value.written)
            span = (start, end, value.label)
            (doubtful if _is_ordinary(text, start, end, key, value) else sure).append(span)
        return sure + _beside_a_name(text, doubtful, sure)

    def _cut_short(self, text: str) -> list[Span]:
        """The start of a value at the very end of a text, as in a title that was cut to size."""
        end = len(text.rstrip(".…"))
        tail = text[max(0, end - _PIECE) : end].rpartition(" ")[2].rpartition('"')[2]
        if len(tail) < _STUB or tail.isalpha():
            return []
        stub = squeezed(tail)
        key = self._stubs.get(stub[:_STUB], "")
        if not key.startswith(stub) or len(stub) < _STUB or is_amount(text, end - len(tail), end):
            return []
        label, written = self._letters.values[key]
        is_start = written.lower().lstrip("#").startswith(tail.lower().lstrip("#"))
        return [(end - len(tail), end, label)] if is_start and "_" not in tail else []


def _places(key: str, letters: str) -> Iterator[int]:
    at = letters.find(key)
    while at >= 0:
        yield at
        at = letters.find(key, at + (_PIECE if len(key) == _PIECE else 1))


def _may_be_short(key: str, label: str) -> bool:
    if len(key) < 2:
        return False
    if is_unspaced(key[0]) or (label == "name" and key.isalpha()):
        return True
    return len(key) == 3 and (label == "credential" or not (key.isalpha() or key.isdigit()))


def _is_wording(value: _Value) -> bool:
    is_full_name = value.label == "name" and " " in value.written
    return bool(_WORDY.fullmatch(value.written)) and not is_full_name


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
    is_code = value.label not in ("name", "address") and not _WORDY.fullmatch(value.written)
    if is_code and len(key) > 5 and end - start == len(key):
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
    if not key.isalpha() or key[0] > "\u0530":
        return False
    is_word = value.label in ("name", "address") and dictionary.kind(key) & dictionary.COMMON_WORD
    if len(key) > 3 and key not in ORDINARY and not is_word:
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
