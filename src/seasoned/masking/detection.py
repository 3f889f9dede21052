"""Runs the detectors in order. What one has claimed, the later ones do not see."""

import re
from itertools import filterfalse
from string import ascii_uppercase, digits
from typing import NamedTuple

from seasoned.masking.people import addresses, paths
from seasoned.masking.people.names import NameFinder
from seasoned.masking.structure import (
    commands,
    lines,
    literals,
    markup,
    pairs,
    tables,
    typed_values,
)
from seasoned.masking.structure.expressions import is_code
from seasoned.masking.structure.keys import KEPT
from seasoned.masking.structure.source_code import SourceCode
from seasoned.masking.values import (
    credentials,
    dates,
    email_addresses,
    figures,
    passwords,
    public_codes,
)
from seasoned.masking.view import BLANK, Span, blanked, merged, outside, reflowed

# Every digit becomes 0 and every capital A: `in` is several times faster than a pattern.
_SHAPES = bytes.maketrans((digits + ascii_uppercase).encode(), b"0" * 10 + b"A" * 26)
_SHELL_VARIABLE = re.compile(r"\$\{[A-Z_]{1,60}\}")
_CLOCK_AFTER_A_LABEL = re.compile(BLANK + dates.CLOCK)


class Detected(NamedTuple):
    labelled: list[Span]  # By a key or the like, or by a credential's form.
    guessed: list[Span]  # In prose.
    kept: list[Span]  # What a key calls an amount or a public code.


def detect(text: str, names: NameFinder | None) -> Detected:
    """The private values in the text of a view, and the values that are to stay."""
    spans: list[Span] = []
    kept: list[Span] = []
    code = SourceCode(text)
    for span in (
        *credentials.find(text),
        *filterfalse(code.is_identifier, _by_structure(text, code)),
    ):
        if span[2] in KEPT:
            kept.append(span)
        elif not is_code(text, span):
            spans.append(span)
    if spans or kept:
        text, kept = blanked(text, spans + kept), merged(kept)
    found = _in_prose(text, names)
    if flowing := reflowed(text):
        found += flowing.as_written(_in_prose(flowing.text, names))
    return Detected(spans, outside([*filterfalse(code.is_identifier, found)], kept), kept)


def _by_structure(text: str, code: SourceCode) -> list[Span]:
    """The values that a key, a column, a tag, a flag or a form's field labels."""
    spans: list[Span] = []
    if "=" in text or ":" in text:
        spans += pairs.find(text)
        spans += lines.find(text)
    if "\n" in text or "|" in text or "\t" in text:
        spans += tables.find(code.without_indented_lists())
    if "<" in text and ">" in text:
        spans += markup.find(text)
    if "{" in text or "[" in text or "(" in text:
        spans += literals.find(text)
    if " " in text or "(" in text or '"' in text:
        spans += commands.find(text)
        spans += typed_values.find(text)
    return spans


def _blanks(match: re.Match[str]) -> str:
    return BLANK * len(match[0])


def _in_prose(text: str, names: NameFinder | None) -> list[Span]:
    mailboxes: list[Span] = []
    if "${" in text:
        text = _SHELL_VARIABLE.sub(_blanks, text)
    if "@" in text:
        text = blanked(text, public_codes.find_with_at_sign(text))
    if "@" in text or "]" in text or (")" in text and "at)" in text):
        mailboxes += email_addresses.find(text)
        # `P@ssw0rd` may be either, so a password's cue gets to see an address with no dot.
        text = blanked(text, [span for span in mailboxes if "." in text[span[0] : span[1]]])
    if " dot " in text or ("@" in text and " @ " in text):
        mailboxes += email_addresses.find_spoken(text)
    shape = text.encode("ascii", "replace").translate(_SHAPES).decode()
    found = [span for span in passwords.find(text) if not is_code(text, span)]
    found += mailboxes + dates.find_worded(text)
    text = blanked(text, found) if found else text

    streets: list[Span] = []
    if "0" in shape:
        if f"{BLANK}T" in text:
            text = _CLOCK_AFTER_A_LABEL.sub(_blanks, text)
        text = blanked(text, [*public_codes.find(text)])
        if days := [*dates.find(text)]:
            text = blanked(text, days)
        streets = addresses.find(text) if names and " " in text else []
        found += days + streets
        found += figures.find(text)
    if "AAAAA" in shape:
        found += [*figures.find_lettered(text, found)]
    if names:
        found += names.find(blanked(text, streets) if streets else text)
        found += paths.find(text)
    return found
