"""Numbered labels: within one event, equal values get the same number, however they are spelt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from seasoned.masking.found import squeezed
from seasoned.masking.people.name_cues import is_english
from seasoned.masking.structure.keys import BIRTH
from seasoned.masking.timeline import Mention, Timeline
from seasoned.masking.values import calendar_days
from seasoned.masking.view import Span, View, blanked, fold, merged

_PARTS = {"name": re.compile(r"[^\s,]+"), "address": re.compile(r"[^\s,][^,\n]*")}
_SPOKEN = re.compile(r" ?[\[( ](at|dot|@)[\]) ] ?")
_EXTENSION = re.compile(r"[a-z].*", re.IGNORECASE)
_COUNTRY_CODE_DIGITS = 3
_FEWEST_PHONE_DIGITS = 7


class Marked(NamedTuple):
    """A text with its private values, and with the labels that it has already."""

    text: str
    spans: list[Span]
    placeholders: list[Span]


class _Value(NamedTuple):
    start: int
    end: int
    label: str
    written: str | Mention | None  # None for a label that stays as it is.


class Numbering:
    """The numbers given out in one event. It lives only while that event is masked."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}
        self._highest: dict[str, int] = {}
        self._phones: dict[str, str] = {}
        self._timeline = Timeline(partial(self._next, "date"))

    def numbered(self, texts: Sequence[Marked]) -> list[list[Span]]:
        """The spans of each text with their numbers. The first date is the base of the others."""
        for marked in texts:
            self._reserve(marked.placeholders)
        has_dates = any(span[2] == "date" for marked in texts for span in marked.spans)
        values = [[*_values(marked, has_dates)] for marked in texts]
        every = [value for listed in values for value in listed]
        self._timeline.add([one.written for one in every if isinstance(one.written, Mention)])
        alone = {fold(v.written) for v in every if v.label in _PARTS and isinstance(v.written, str)}
        return [
            [span for value in listed for span in self._spans(marked.text, value, alone)]
            for marked, listed in zip(texts, values, strict=True)
        ]

    def _reserve(self, placeholders: Iterable[Span]) -> None:
        """Note the numbers that a text already has, so that no other value gets one of them."""
        for _, _, placeholder in placeholders:
            label, _, rest = placeholder.lower().partition(" ")
            numbers = [int(word) for word in rest.split() if word.isdigit()]
            self._highest[label] = max(self._highest.get(label, 0), 0, *numbers)

    def _next(self, label: str) -> str:
        number = self._highest[label] = self._highest.get(label, 0) % 999_999 + 1
        return f"{label} {number}"

    def _spans(self, text: str, value: _Value, alone: set[str]) -> list[Span]:
        start, end, label, written = value
        if written is None:
            return [(start, end, label)]
        if isinstance(written, Mention):
            return [(start, end, self._timeline.label(written))]
        # "Mia Li" gets the labels of "Mia" and of "Li", if either also stands alone.
        parts = [*_PARTS[label].finditer(text, start, end)] if label in _PARTS else []
        if len(parts) > 1 and any(fold(part[0]) in alone for part in parts):
            return [(*part.span(), self._label(label, View(part[0]).text)) for part in parts]
        return [(start, end, self._label(label, written))]

    def _label(self, label: str, written: str) -> str:
        if label == "email":
            key = _SPOKEN.sub(lambda word: "." if word[1] == "dot" else "@", written.lower())
        elif label == "phone":
            key = self._phone(written)
        else:
            key = written if label == "credential" else squeezed(fold(written)) or written
        if key not in self._labels:
            self._labels[key] = self._next(label)
        return self._labels[key]

    def _phone(self, written: str) -> str:
        """The digits of the first spelling of this number, with or without its country."""
        digits = squeezed(_EXTENSION.sub("", written).replace("(0)", "")).lstrip("0")
        if len(digits) < _FEWEST_PHONE_DIGITS:
            return squeezed(written)
        cuts = range(1, min(_COUNTRY_CODE_DIGITS, len(digits) - _FEWEST_PHONE_DIGITS) + 1)
        national = [digits[cut:] for cut in cuts]
        if digits not in self._phones:
            known = (one for one in national if self._phones.get(one) == one)
            self._phones[digits] = first = next(known, digits)
            for one in national:
                self._phones.setdefault(one, first)
        return self._phones[digits]


def _values(marked: Marked, has_dates: bool) -> Iterator[_Value]:
    text, unchanged = marked.text, set(marked.placeholders)
    spans = merged(marked.placeholders + marked.spans)
    if has_dates and " " in text and (parts := [*calendar_days.parts(blanked(text, spans))]):
        spans = merged(spans + parts)
    done, is_foreign = 0, None
    for at, span in enumerate(spans):
        start, end, label = span
        if span in unchanged or label == "redacted":
            yield _Value(*span, None)
        elif label not in ("date", BIRTH):
            yield _Value(start, end, label.partition(" ")[0].lower(), View(text[start:end]).text)
        else:
            is_birth = label == BIRTH or calendar_days.is_birth(text, start)
            if is_foreign is None:
                is_foreign = " " in text and not is_english(set(text.split()))
            room = (done, spans[at + 1][0] if at + 1 < len(spans) else len(text))
            for first, end, day in calendar_days.single_days(text, start, span[1], room):
                yield _Value(first, end, "date", Mention(View(day).text, is_birth, is_foreign))
        done = end
