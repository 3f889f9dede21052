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
from seasoned.masking.numbering import Marked, Numbering
from seasoned.masking.patterns import OwnPatterns, TimeLimit
from seasoned.masking.people.names import NameFinder
from seasoned.masking.redaction import Redaction, Redactor
from seasoned.masking.structure.keys import AMOUNT, BIRTH, THING
from seasoned.masking.structure.leaves import Leaf, is_identifier, rebuilt
from seasoned.masking.values.codes import without_wording
from seasoned.masking.values.dates import CLOCK
from seasoned.masking.view import LABELS, Span, View, blanked, labelled, merged, outside

# A numbered date, also as a model may repeat it. It has no room for a private value.
_DATE = (
    r"(?i:date [0-9]{1,6}(?> ?[=,:+−–-] ?| |date [0-9]{1,6}\b"
    r"|(?<![0-9])[0-9]{1,6} ?(?:d|days?|h|hours?|m|min)\b){0,12}+)"
)
_OFFSET_DATE = re.compile(
    rf"\[{_DATE}\](?:{CLOCK})?|\b[Dd]ate [0-9]{{1,6}} = date [0-9]{{1,6}} [+−-] [0-9]{{1,6}}d\b"
)
_IN_PARTS = re.compile(
    r"\[(name) [0-9]+\](?: \[name [0-9]+\])+|\[(address) [0-9]+\](?:, \[address [0-9]+\])+"
)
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

    def marked(self, found: Found, identifier: bool = False) -> Marked:
        """The text with its own values, and with those that were found elsewhere."""
        elsewhere = self.view.as_written(found.spans(self.view.text, self.own, identifier))
        return Marked(self.text, self.spans + outside(elsewhere, self.kept), self.placeholders)


def _unnumbered(marked: Marked) -> list[Span]:
    spans = [(a, b, "date" if label == BIRTH else label) for a, b, label in marked.spans]
    return marked.placeholders + spans if spans else []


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
        labels = "|".join([LABELS, *(rule.label for rule in rules.patterns)])
        self._placeholder = re.compile(rf"\[((?:{labels})(?: [0-9]{{1,6}})?|{_DATE})\]")

    def mask(self, text: str, found: Found | None = None) -> str:
        """Mask a text, and in it also the values `found` earlier in its event."""
        limit = TimeLimit()

        def step(text: str) -> str:
            findings = self._read(text, THING if is_identifier(text) else "", limit)
            if found is None and not findings.spans:
                return text
            known = Found(found)
            findings.add_to(known)
            return labelled(text, _unnumbered(findings.marked(known)))

        return _until_stable(step, text)

    def mask_fields(
        self, fields: dict[str, Any], known: Found | None = None, *, numbered: bool = False
    ) -> tuple[dict[str, Any], Found]:
        """Mask an event's fields, keeping their structure. A value in one is masked in all.

        With `numbered`, equal values get equal labels, and a date says how far it is from the
        first: `[date 1]`, `[date 2 = date 1 + 6d]`, `[date 1]`.
        A huge event loses some of its bulk first, so its lists may come back shorter.
        """
        found, limit = Found(known), TimeLimit()
        numbering = Numbering() if numbered else None
        if reduction.is_large(fields):
            fields = self._reduced(fields, found, limit)
        read: dict[tuple[str, str], _Findings] = {}

        def step(fields: dict[str, Any]) -> dict[str, Any]:
            leaves: dict[Leaf, _Findings] = {}

            def note(leaf: Leaf) -> str:
                if (key := leaf[:2]) not in read:
                    read[key] = self._read(leaf.text, leaf.label, limit)
                    read[key].add_to(found)
                leaves[leaf] = read[key]
                return leaf.text

            # The context comes first, so that dates are counted from the current time in it.
            rebuilt(dict(sorted(fields.items(), key=lambda field: field[0] != "context")), note)
            marked = {leaf: one.marked(found, leaf.identifier) for leaf, one in leaves.items()}
            spans = {leaf: _unnumbered(one) for leaf, one in marked.items()}
            if numbering:
                texts = {leaf: one for leaf, one in marked.items() if not leaf.is_action}
                spans |= zip(texts, numbering.numbered([*texts.values()]), strict=True)
            masked = {leaf: labelled(leaf.text, spans[leaf]) for leaf in leaves}
            return rebuilt(fields, masked.__getitem__)

        return _until_stable(step, fields), found

    def plain(self, text: str) -> str:
        """Take the numbers and offsets out of labels: `[date 2 = date 1 + 6d]` becomes `[date]`."""
        text = _IN_PARTS.sub(r"[\1\2]", _OFFSET_DATE.sub("[date]", text))
        return self._placeholder.sub(lambda label: f"[{label[1].split()[0].lower()}]", text)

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
            if "_" in text:
                spans = [without_wording(unlabelled, span) for span in spans]
        if self._own:
            allowed = self._own.exceptions(text, limit)
            spans = outside([*self._own.matches(text, limit), *spans], allowed)
            kept = merged(kept + allowed)
        values = spans
        if self._redactor:
            spans = self._redactions(View(text)) + spans
        return _Findings(text, view, spans, values, kept, placeholders, [])
