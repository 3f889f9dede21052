"""Masks a text, or all the fields of an event together."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar
from uuid import uuid4

from seasoned.domain.masking_rules import Masking
from seasoned.masking import reduction
from seasoned.masking.detection import Detected
from seasoned.masking.dropped import unchecked_secrets
from seasoned.masking.findings import Findings, add_values, detected_in, detected_once, unnumbered
from seasoned.masking.found import Found
from seasoned.masking.numbering import Numbering
from seasoned.masking.patterns import OwnPatterns, TimeLimit
from seasoned.masking.people import paths
from seasoned.masking.people.names import NameFinder
from seasoned.masking.redaction import Redaction, Redactor
from seasoned.masking.structure.expressions import is_variable
from seasoned.masking.structure.keys import KEPT, THING
from seasoned.masking.structure.leaves import Leaf, is_identifier, rebuilt
from seasoned.masking.values.codes import without_wording
from seasoned.masking.values.dates import CLOCK
from seasoned.masking.values.public_codes import in_catalogue
from seasoned.masking.view import BLANK, LABELS, Span, View, blanked, labelled, merged, outside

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
_WORDS_ALONE = re.compile(r"[A-Za-z_]{1,64}")
_NO_RULES = Masking()
_MOST_ROUNDS = 8

_T = TypeVar("_T")


def _ends_its_string(text: str, span: Span) -> bool:
    return span[1] == len(text) or text.startswith(('"', '\\"'), span[1])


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
        self.id = uuid4().hex  # Any change of rules or redactions makes another masker.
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
            add_values([findings], known := Found(found))
            return labelled(text, unnumbered(findings.marked(known)))

        return _until_stable(step, text)

    def mask_fields(
        self,
        fields: dict[str, Any],
        known: Found | None = None,
        *,
        numbered: bool = False,
        whole_chars: int = reduction.WHOLE_CHARS,
    ) -> tuple[dict[str, Any], Found]:
        """Mask an event's fields, keeping their structure. A value in one is masked in all.

        With `numbered`, equal values get equal labels, and a date says how far it is from the
        first: `[date 1]`, `[date 2 = date 1 + 6d]`, `[date 1]`.
        An event of over `whole_chars` characters is cut to that size, its steps' results first.
        """
        found, limit = Found(known), TimeLimit()
        numbering = Numbering() if numbered else None
        if reduction.is_large(fields, whole_chars):
            fields = self._reduced(fields, whole_chars, found, limit)
        if isinstance(steps := fields.get("steps"), list):
            found.public.update(code for step in steps for code in in_catalogue(step))
        read: dict[tuple[str, str], Findings] = {}
        context, added = fields.get("context"), 0

        def findings(text: str, label: str, is_context: bool) -> Findings:
            if (text, label) not in read:
                read[text, label] = self._read(text, label, limit, is_context and not label)
            return read[text, label]

        def note(leaf: Leaf) -> str:
            leaves[leaf] = findings(leaf.text, leaf.label, leaf.text is context)
            return leaf.text

        def is_final(leaf: Leaf, spans: list[Span], masked: str) -> bool:
            """A label can bring a cue and a number closer together, but not across a quote.

            In a key, it can change what that says of its value.
            """
            if leaf.is_key:
                return masked == leaf.text
            if all(_ends_its_string(leaf.text, span) for span in merged(spans)):
                return True
            again = findings(masked, leaf.label, leaf.text is context)
            return labelled(masked, unnumbered(again.marked(found, leaf.identifier))) == masked

        for _ in range(_MOST_ROUNDS):
            leaves: dict[Leaf, Findings] = {}
            # The context comes first, so that dates are counted from the current time in it.
            ordered = dict(sorted(fields.items(), key=lambda field: field[0] != "context"))
            unmasked = rebuilt(ordered, note)
            add_values([*read.values()][added:], found)
            added = len(read)
            marked = {leaf: one.marked(found, leaf.identifier) for leaf, one in leaves.items()}
            if not any(one.spans for one in marked.values()):
                return {name: unmasked[name] for name in fields}, found
            texts = {leaf: one for leaf, one in marked.items() if not leaf.is_action}
            numbers = numbering.numbered([*texts.values()]) if numbering else ()
            spans = dict(zip(texts, numbers, strict=False))
            masked = {
                leaf: labelled(leaf.text, spans.get(leaf) or unnumbered(one))
                for leaf, one in marked.items()
            }
            fields = rebuilt(fields, masked.__getitem__)
            if all(is_final(leaf, one.spans, masked[leaf]) for leaf, one in marked.items()):
                break
        return fields, found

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

    def _reduced(
        self, fields: dict[str, Any], whole_chars: int, found: Found, limit: TimeLimit
    ) -> dict[str, Any]:
        """The fields without their bulk. What the dropped parts label is added to `found`."""

        def find(text: str) -> list[Span]:
            findings = self._read(text, "", limit)
            add_values([findings], found)
            return unnumbered(findings.marked(Found()))

        reducer = reduction.Reducer(find)
        fields = reducer.fields(fields, whole_chars)
        for word in unchecked_secrets(reduction.to_json(fields), reducer.dropped, find):
            found.add(word, "credential")
        return fields

    def _read(self, text: str, label: str, limit: TimeLimit, is_context: bool = False) -> Findings:
        """Find what is private in a text, or take all of it if its key gave it a `label`."""
        placeholders = self._placeholders(text)
        view = View(unlabelled := blanked(text, placeholders))
        spans, guessed, kept = Detected([], [], [])
        if label in KEPT:
            kept = [(0, len(text), label)]
        elif unlabelled.strip(BLANK):
            is_private = label and label != THING and not is_variable(text)
            if not (is_private and text.replace("-", "").isalnum()):
                recurs = is_context or (not is_private and _WORDS_ALONE.fullmatch(text))
                find = detected_once if recurs else detected_in
                spans, guessed, kept = find(unlabelled, view, None if label else self._names)
            if is_private:
                spans = [(0, len(text), label), *spans]
            elif label == THING and self._names:  # It may be a file's name or a handle.
                guessed = guessed + view.as_written([*paths.find(view.text)])
        if "_" in text:
            spans = [without_wording(unlabelled, span) for span in spans]
            guessed = [without_wording(unlabelled, span) for span in guessed]
        if self._own:
            allowed = self._own.exceptions(text, limit)
            spans = outside([*self._own.matches(text, limit), *spans], allowed)
            guessed, kept = outside(guessed, allowed), merged(kept + allowed)
        redactions = self._redactions(View(text)) if self._redactor else []
        detected = Detected(spans, guessed, kept)
        return Findings(text, view, detected, redactions, placeholders, [])
