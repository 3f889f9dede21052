"""Masks a text, or all the fields of an event together."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from seasoned.domain.masking_rules import Masking
from seasoned.masking import reduction
from seasoned.masking.cutting import GAP
from seasoned.masking.detection import detect
from seasoned.masking.dropped import unchecked_words
from seasoned.masking.found import Found
from seasoned.masking.numbering import Numbering
from seasoned.masking.patterns import OwnPatterns, TimeLimit
from seasoned.masking.people.names import NameFinder
from seasoned.masking.redaction import Redaction, Redactor
from seasoned.masking.structure.keys import AMOUNT, THING
from seasoned.masking.structure.leaves import Leaf, is_identifier, rebuilt
from seasoned.masking.view import Span, View, blanked, labelled, merged, outside

_LABELS = "email|phone|date|reference|credential|card|iban|id|name|address|redacted"
_NO_RULES = Masking()
_MOST_ROUNDS = 8

_T = TypeVar("_T")


@dataclass(slots=True)
class _Findings:
    """A text with what it gives away by itself. Spans are places in the text as written."""

    text: str
    view: View
    spans: list[Span]
    values: list[Span]  # The spans that are no redactions.
    kept: list[Span]  # Amounts and the operator's exceptions.
    placeholders: list[Span]
    own: list[str]  # Its values, in the form in which `Found` looks for them.

    def add_to(self, found: Found) -> None:
        text, view = self.text, self.view
        for start, end, label in outside(self.values, self.placeholders):
            value = View(text[start:end]).text if view.is_shifted else view.text[start:end]
            self.own.append(found.add(value, label))

    def masked(self, found: Found, identifier: bool, numbering: Numbering | None) -> str:
        spans = self.spans
        if elsewhere := found.spans(self.view.text, self.own, identifier):
            spans = spans + outside(self.view.as_written(elsewhere), self.kept)
        if not spans:
            return self.text
        if numbering and not identifier:
            return labelled(self.text, numbering.numbered(self.text, self.placeholders, spans))
        return labelled(self.text, self.placeholders + spans)


def _detected(view: View, names: NameFinder | None) -> tuple[list[Span], list[Span]]:
    spans, kept = detect(view.text, names)
    return (view.as_written(spans), view.as_written(kept)) if view.is_shifted else (spans, kept)


def _in_parts(text: str, names: NameFinder | None) -> tuple[list[Span], list[Span]]:
    """A quote, a tag or a bracket that a cut left open must not label what follows the gap."""
    result: tuple[list[Span], list[Span]] = ([], [])
    start = 0
    for part in text.split(GAP):
        for spans, more in zip(result, _detected(View(part), names), strict=True):
            spans += [(start + a, start + b, label) for a, b, label in more]
        start += len(part) + len(GAP)
    return result


def _until_stable(step: Callable[[_T], _T], value: _T) -> _T:
    """Repeat until nothing changes: a label can bring a cue and a number closer together."""
    for _ in range(_MOST_ROUNDS):
        before, value = value, step(value)
        if value == before:
            break
    return value


class Masker:
    """Holds no state that changes, so threads may share one."""

    def __init__(
        self,
        rules: Masking = _NO_RULES,
        redactions: Sequence[Redaction] = (),
        salt: bytes = b"",
        agents: Iterable[str] = (),
    ) -> None:
        """The names of `agents` are not taken for people's names in prose."""
        self._own = OwnPatterns(rules) if rules.patterns or rules.exceptions else None
        self._names = NameFinder(agents) if rules.names else None
        self._redactor = Redactor(redactions, salt) if redactions else None
        labels = "|".join([_LABELS, *(rule.label for rule in rules.patterns)])
        self._placeholder = re.compile(rf"\[((?:{labels})(?: [0-9]{{1,6}})?)\]")

    def mask(self, text: str, found: Found | None = None) -> str:
        """Mask a text, and in it also the values `found` earlier in its event."""
        limit = TimeLimit()

        def step(text: str) -> str:
            findings = self._read(text, THING if is_identifier(text) else "", limit)
            if found is None and not findings.spans:
                return text
            known = Found(found)
            findings.add_to(known)
            return findings.masked(known, False, None)

        return _until_stable(step, text)

    def mask_fields(
        self, fields: dict[str, Any], known: Found | None = None, *, numbered: bool = False
    ) -> tuple[dict[str, Any], Found]:
        """Mask an event's fields, keeping their structure. A value in one is masked in all.

        With `numbered`, equal values get equal labels: `[date 1]`, `[date 2]`, `[date 1]`.
        A huge event loses some of its bulk first, so its lists may come back shorter.
        """
        found, limit = Found(known), TimeLimit()
        numbering = Numbering() if numbered else None
        if reduction.is_large(fields):
            fields = self._reduced(fields, found, limit)
        leaves: dict[tuple[str, str], _Findings] = {}

        def read(leaf: Leaf) -> str:
            if (leaf.text, leaf.label) not in leaves:
                findings = leaves[leaf.text, leaf.label] = self._read(leaf.text, leaf.label, limit)
                findings.add_to(found)
                if numbering:
                    numbering.reserve(findings.placeholders)
            return leaf.text

        def write(leaf: Leaf) -> str:
            return leaves[leaf.text, leaf.label].masked(found, leaf.identifier, numbering)

        def step(fields: dict[str, Any]) -> dict[str, Any]:
            unmasked = rebuilt(fields, read)
            if found.is_empty and not any(findings.spans for findings in leaves.values()):
                return unmasked
            return rebuilt(fields, write)

        return _until_stable(step, fields), found

    def plain(self, text: str) -> str:
        """Take the numbers out of numbered labels: `[date 2]` becomes `[date]`."""
        return self._placeholder.sub(lambda label: f"[{label[1].partition(' ')[0]}]", text)

    def redact(self, text: str) -> str:
        """Apply the redactions, and nothing else."""
        return _until_stable(self._redact, text) if self._redactor else text

    def _redact(self, text: str) -> str:
        return labelled(text, self._placeholders(text) + self._redactions(View(text)))

    def _redactions(self, view: View) -> list[Span]:
        return view.as_written(self._redactor.find(view.text)) if self._redactor else []

    def _placeholders(self, text: str) -> list[Span]:
        if "[" not in text:
            return []
        return [(*match.span(), match[1]) for match in self._placeholder.finditer(text)]

    def _reduced(self, fields: dict[str, Any], found: Found, limit: TimeLimit) -> dict[str, Any]:
        """The fields without their bulk. What the dropped parts label is added to `found`."""

        def find(text: str) -> list[Span]:
            findings = self._read(text, "", limit)
            findings.add_to(found)
            return findings.placeholders + findings.spans

        reducer = reduction.Reducer(find)
        fields = reducer.fields(fields)
        for word in unchecked_words(reduction.to_json(fields), reducer.dropped, find):
            found.add(word, "reference")
        return fields

    def _read(self, text: str, label: str, limit: TimeLimit) -> _Findings:
        """Find what is private in a text, or take all of it if its key gave it a `label`."""
        placeholders = self._placeholders(text)
        unlabelled = blanked(text, placeholders) if placeholders else text
        view = View(unlabelled)
        spans: list[Span] = []
        kept = [(0, len(text), AMOUNT)]
        if label != AMOUNT:
            names = None if label else self._names
            spans, kept = _in_parts(unlabelled, names) if GAP in text else _detected(view, names)
            if label and label != THING:
                spans.insert(0, (0, len(text), label))
        if self._own:
            allowed = self._own.exceptions(text, limit)
            spans = outside([*self._own.matches(text, limit), *spans], allowed)
            kept = merged(kept + allowed)
        values = spans
        if self._redactor:
            spans = self._redactions(View(text)) + spans
        return _Findings(text, view, spans, values, kept, placeholders, [])
