"""What one text gives away by itself, and how that joins what its event's other texts do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2s

from seasoned.masking.cutting import GAP
from seasoned.masking.detection import Detected, detect
from seasoned.masking.found import Found
from seasoned.masking.numbering import Marked
from seasoned.masking.people.names import NameFinder
from seasoned.masking.structure.keys import BIRTH, PUBLIC
from seasoned.masking.view import Span, View, outside

_SHORTEST_PUBLIC_CODE = 6  # A shorter one may be a private value by chance.


@dataclass(slots=True)
class Findings:
    """A text with what it gives away by itself. Spans are places in the text as written."""

    text: str
    view: View
    detected: Detected
    redactions: list[Span]
    placeholders: list[Span]
    own: list[str]  # Its values, in the form in which `Found` looks for them.

    def _values(self, spans: list[Span]) -> Iterator[tuple[str, str]]:
        text, view = self.text, self.view
        for start, end, label in spans:
            yield View(text[start:end]).text if view.is_shifted else view.text[start:end], label

    def _guessed(self, found: Found) -> list[Span]:
        """What looks like a phone may be, by a key elsewhere, an order's id or a product's."""
        return [
            (start, end, found.label(self.text[start:end]) or label if label == "phone" else label)
            for start, end, label in self.detected.guessed
            if label in ("credential", "date") or self.text[start:end] not in found.public
        ]

    def add_labelled(self, found: Found) -> None:
        codes = self._values([span for span in self.detected.kept if span[2] == PUBLIC])
        found.public.update(code for code, _ in codes if len(code) >= _SHORTEST_PUBLIC_CODE)
        self._add(self.detected.labelled, found)

    def add_guessed(self, found: Found) -> None:
        self._add(self._guessed(found), found)

    def _add(self, spans: list[Span], found: Found) -> None:
        counts: dict[tuple[str, str], int] = {}
        for value in self._values(outside(spans, self.placeholders)):
            counts[value] = counts.get(value, 0) + 1
        for (written, label), count in counts.items():
            self.own += [found.add(written, label)] * count

    def marked(self, found: Found, identifier: bool = False) -> Marked:
        """The text with its own values, and with those that were found elsewhere."""
        spans = self.detected.labelled + self._guessed(found)
        if not spans or spans[0][:2] != (0, len(self.text)):
            elsewhere = self.view.as_written(
                found.spans(
                    self.view.text, self.own, identifier, spans if not self.view.is_shifted else []
                )
            )
            spans += outside(elsewhere, self.detected.kept)
        spans = self.redactions + spans
        return Marked(self.text, spans, self.placeholders)


def add_values(findings: Sequence[Findings], found: Found) -> None:
    """What a key says of a value comes before what its form suggests."""
    for one in findings:
        if one.detected.labelled or one.detected.kept:
            one.add_labelled(found)
    for one in findings:
        if one.detected.guessed:
            one.add_guessed(found)


def unnumbered(marked: Marked) -> list[Span]:
    spans = [(a, b, "date" if label == BIRTH else label) for a, b, label in marked.spans]
    return marked.placeholders + spans if spans else []


def detected_in(text: str, view: View, names: NameFinder | None) -> Detected:
    if GAP not in text:
        detected = detect(view.text, names)
        return Detected(*map(view.as_written, detected)) if view.is_shifted else detected
    # A quote, a tag or a bracket that a cut left open must not label what follows the gap.
    result, start = Detected([], [], []), 0
    for part in text.split(GAP):
        for spans, more in zip(result, detected_in(part, View(part), names), strict=True):
            spans += [(start + a, start + b, label) for a, b, label in more]
        start += len(part) + len(GAP)
    return result


@lru_cache(maxsize=4096)
def _remembered(digest: bytes, names: NameFinder | None) -> list[Detected]:
    """A place for one text's findings. They are positions, so no text is kept."""
    return []


def detected_once(text: str, view: View, names: NameFinder | None) -> Detected:
    """For what comes in event after event: the policy, keys, and the names of tools and kinds."""
    place = _remembered(blake2s(text.encode(errors="surrogatepass")).digest(), names)
    if not place:
        place.append(detected_in(text, view, names))
    return place[0]
