"""Finds a text again from salted hashes of it, whatever its case, spacing and escapes."""

import hmac
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from seasoned.domain.errors import SeasonedError
from seasoned.masking.view import LABEL, Span, View, fold
from seasoned.masking.vocabulary import is_unspaced

_FEWEST_BYTES = 4
_WINDOWS = (32, 16, 8, 4, 2)
_CHECK_MASK = 0xFFF
_WHOLE_WORDS_BELOW = 8
# A text that was cut short is known by its start. Hashes of starts that are only a few characters
# apart would let the text be guessed piece by piece. Each has the length of the next.
_STARTS = {12: 32, 32: 80, 80: 200, 200: 500}
_ANY_LABEL, _CUT = "\x01", "\x02"
_LOOSE = re.compile(
    rf"{LABEL.pattern}(?>,? {LABEL.pattern})*+|…|\\+|[\ud800-\udbff][\udc00-\udfff]"
)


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


def _loose_characters(text: str) -> list[str]:
    """Also without backslashes, and with one sign for any labels and one for a cut."""
    characters = _characters(text)
    for match in _LOOSE.finditer(text):
        part, rest = match[0], [""] * (len(match[0]) - 1)
        if (sign := {"[": _ANY_LABEL, "…": _CUT, "\\": ""}.get(part[0])) is None:
            sign = _folded(part.encode("utf-16", "surrogatepass").decode("utf-16"))
        characters[match.start() : match.end()] = [sign, *rest]
    return characters


def _hashed(folded: str, salt: bytes, ending: str = "") -> Redaction:
    if len(folded) < 2 or len(folded.encode(errors="surrogatepass")) < _FEWEST_BYTES:
        raise SeasonedError(
            "the text to redact is too short: give at least 4 characters, or 2 outside ASCII"
        )
    check = sum(_weight(char, salt) for char in folded[: _window(len(folded))]) & _CHECK_MASK
    return Redaction(len(folded), check, _digest(folded + ending, salt).hex())


def fingerprint(text: str, salt: bytes) -> Redaction:
    """Finds the whole text, as it is written."""
    return _hashed("".join(_characters(View(unicodedata.normalize("NFC", text)).text)), salt)


def loose_fingerprints(text: str, salt: bytes) -> list[Redaction]:
    """The first finds the text with any labels and escapes; the rest find it cut short by `…`."""
    view = View(unicodedata.normalize("NFC", text))
    folded = "".join(_loose_characters(view.text)).rstrip(_CUT)
    starts = [_hashed(folded[:size], salt, _CUT) for size in _STARTS if size < len(folded)]
    return [_hashed(folded, salt), *starts]


class Redactor:
    def __init__(self, redactions: Sequence[Redaction], salt: bytes) -> None:
        self._salt = salt
        self._by_window: dict[int, dict[int, list[Redaction]]] = {}
        for redaction in redactions:
            by_check = self._by_window.setdefault(_window(redaction.length), {})
            by_check.setdefault(redaction.check, []).append(redaction)

    def find(self, text: str) -> list[Span]:
        """Where the redacted texts stand in the text of a view."""
        spans = self._find(text, _characters(text))
        if _LOOSE.search(text):
            spans += self._find(text, _loose_characters(text))
        return spans

    def _find(self, text: str, characters: list[str]) -> list[Span]:
        hits = self._search("".join(characters))
        if not hits:
            return []
        places = [place for place, folded in enumerate(characters) for _ in folded]
        spans = [(places[at], _past(text, places[at + size - 1]), size) for at, size in hits]
        return [
            (start, end, "redacted")
            for start, end, length in spans
            if length >= _WHOLE_WORDS_BELOW or not (_joined(text, start) or _joined(text, end))
        ]

    def _search(self, folded: str) -> list[tuple[int, int]]:
        """The place and the length of each redacted text, whole or up to a cut."""
        cuts = [at for at, char in enumerate(folded) if char == _CUT] if _CUT in folded else []
        whole, cut_short = [], {}
        for at, redaction in self._candidates(folded):
            end = at + redaction.length
            if _digest(folded[at:end], self._salt).hex() == redaction.digest:
                whole.append((at, redaction.length))
            elif redaction.length in _STARTS and (nearest := bisect_left(cuts, end)) < len(cuts):
                is_near = (size := cuts[nearest] - at) < _STARTS[redaction.length]
                if is_near and _digest(folded[at:end] + _CUT, self._salt).hex() == redaction.digest:
                    cut_short[at] = size
        starts = {at for at, _ in whole}
        return whole + [(at, size) for at, size in cut_short.items() if at not in starts]

    def _candidates(self, folded: str) -> Iterator[tuple[int, Redaction]]:
        weights = {char: _weight(char, self._salt) for char in set(folded)}
        sums = [0, *accumulate(map(weights.__getitem__, folded))]
        for window, by_check in self._by_window.items():
            for at, (low, high) in enumerate(zip(sums, sums[window:], strict=False)):
                for redaction in by_check.get((high - low) & _CHECK_MASK, ()):
                    yield at, redaction


def _past(text: str, place: int) -> int:
    """The end of the label or the letter at a place, with the accents that follow it."""
    loose = _LOOSE.match(text, place)
    place = loose.end() if loose else place + 1
    while place < len(text) and unicodedata.combining(text[place]):
        place += 1
    return place


def _joined(text: str, place: int) -> bool:
    """Whether the place is inside a word, as the end of "Mark" is in "market"."""
    pair = text[max(0, place - 1) : place + 1]
    return len(pair) == 2 and pair.isalpha() and not any(map(is_unspaced, pair))
