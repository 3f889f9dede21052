"""Finds a text again from salted hashes of it, whatever its case and spacing."""

import hmac
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from seasoned.domain.errors import SeasonedError
from seasoned.masking.view import Span, View, fold
from seasoned.masking.vocabulary import is_unspaced

_FEWEST_BYTES = 4
_WINDOWS = (32, 16, 8, 4, 2)
_CHECK_MASK = 0xFFF
_WHOLE_WORDS_BELOW = 8


@dataclass(frozen=True, slots=True)
class Redaction:
    """What is stored of a text that must never be kept again. It does not hold the text.

    `check` is twelve bits of a rolling hash of the text's first window: enough to pass over
    nearly every place in a text cheaply, and too few to tell what the window holds.
    """

    length: int
    check: int
    digest: str


@lru_cache(maxsize=8192)
def _folded(char: str) -> str:
    return "".join(fold(char).split())


def _digest(text: str, salt: bytes) -> bytes:
    return hmac.digest(salt, text.encode(errors="surrogatepass"), "sha256")


@lru_cache(maxsize=8192)
def _weight(char: str, salt: bytes) -> int:
    return int.from_bytes(_digest(char, salt)[:2])


def _window(length: int) -> int:
    return next(window for window in _WINDOWS if window <= length)


def _characters(text: str) -> list[str]:
    return list(map(_folded, text))


def fingerprint(text: str, salt: bytes) -> Redaction:
    folded = "".join(_characters(View(unicodedata.normalize("NFC", text)).text))
    if len(folded) < 2 or len(folded.encode(errors="surrogatepass")) < _FEWEST_BYTES:
        raise SeasonedError(
            "the text to redact is too short: give at least 4 characters, or 2 outside ASCII"
        )
    check = sum(_weight(char, salt) for char in folded[: _window(len(folded))]) & _CHECK_MASK
    return Redaction(len(folded), check, _digest(folded, salt).hex())


class Redactor:
    def __init__(self, redactions: Sequence[Redaction], salt: bytes) -> None:
        self._salt = salt
        self._by_window: dict[int, dict[int, list[Redaction]]] = {}
        for redaction in redactions:
            by_check = self._by_window.setdefault(_window(redaction.length), {})
            by_check.setdefault(redaction.check, []).append(redaction)

    def find(self, text: str) -> list[Span]:
        """Where the redacted texts stand in the text of a view."""
        characters = _characters(text)
        hits = list(self._search("".join(characters)))
        if not hits:
            return []
        places = [place for place, folded in enumerate(characters) for _ in folded]
        spans = [(places[at], _past(text, places[at + length - 1]), length) for at, length in hits]
        return [
            (start, end, "redacted")
            for start, end, length in spans
            if length >= _WHOLE_WORDS_BELOW or not (_joined(text, start) or _joined(text, end))
        ]

    def _search(self, folded: str) -> Iterator[tuple[int, int]]:
        weights = {char: _weight(char, self._salt) for char in set(folded)}
        sums = [0, *accumulate(map(weights.__getitem__, folded))]
        for window, by_check in self._by_window.items():
            for at, (low, high) in enumerate(zip(sums, sums[window:], strict=False)):
                for redaction in by_check.get((high - low) & _CHECK_MASK, ()):
                    candidate = folded[at : at + redaction.length]
                    if _digest(candidate, self._salt).hex() == redaction.digest:
                        yield at, redaction.length


def _past(text: str, place: int) -> int:
    """The end of the letter at a place, with the accents that follow it."""
    place += 1
    while place < len(text) and unicodedata.combining(text[place]):
        place += 1
    return place


def _joined(text: str, place: int) -> bool:
    """Whether the place is inside a word, as the end of "Mark" is in "market"."""
    pair = text[max(0, place - 1) : place + 1]
    return len(pair) == 2 and pair.isalpha() and not any(map(is_unspaced, pair))
