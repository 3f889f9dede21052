"""Runs the detectors in order. What one has claimed, the later ones do not see."""

import re
from string import ascii_uppercase, digits

from seasoned.masking.people import addresses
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
from seasoned.masking.structure.keys import AMOUNT
from seasoned.masking.values import (
    credentials,
    dates,
    email_addresses,
    figures,
    infrastructure,
    passwords,
)
from seasoned.masking.view import BLANK, Span, blanked, merged, outside, reflowed

# Every digit becomes 0 and every capital A: `in` is several times faster than a pattern.
_SHAPES = bytes.maketrans((digits + ascii_uppercase).encode(), b"0" * 10 + b"A" * 26)
_CLOCK_AFTER_A_LABEL = re.compile(BLANK + dates.CLOCK)


def detect(text: str, names: NameFinder | None) -> tuple[list[Span], list[Span]]:
    """The private values in the text of a view, and the values that a label calls amounts."""
    spans = credentials.find(text)
    amounts: list[Span] = []
    for span in _by_structure(text):
        (amounts if span[2] == AMOUNT else spans).append(span)
    if spans or amounts:
        text, amounts = blanked(text, spans + amounts), merged(amounts)
    found = _in_prose(text, names)
    if flowing := reflowed(text):
        found += flowing.as_written(_in_prose(flowing.text, names))
    return spans + outside(found, amounts), amounts


def _by_structure(text: str) -> list[Span]:
    """The values that a key, a column, a tag, a flag or a form's field labels."""
    spans: list[Span] = []
    if "=" in text or ":" in text:
        spans += pairs.find(text)
        spans += lines.find(text)
    if "\n" in text or "|" in text or "\t" in text:
        spans += tables.find(text)
    if "<" in text and ">" in text:
        spans += markup.find(text)
    if "{" in text or "[" in text or "(" in text:
        spans += literals.find(text)
    if " " in text or "(" in text or '"' in text:
        spans += commands.find(text)
        spans += typed_values.find(text)
    return spans


def _in_prose(text: str, names: NameFinder | None) -> list[Span]:
    mailboxes: list[Span] = []
    if "@" in text or "]" in text or (")" in text and "at)" in text):
        mailboxes += email_addresses.find(text)
        # `P@ssw0rd` may be either, so a password's cue gets to see an address with no dot.
        text = blanked(text, [span for span in mailboxes if "." in text[span[0] : span[1]]])
    if " dot " in text or ("@" in text and " @ " in text):
        mailboxes += email_addresses.find_spoken(text)
    shape = text.encode("ascii", "replace").translate(_SHAPES).decode()
    found = passwords.find(text) + mailboxes + dates.find_worded(text)
    text = blanked(text, found) if found else text

    streets: list[Span] = []
    if "0" in shape:
        if f"{BLANK}T" in text:
            text = _CLOCK_AFTER_A_LABEL.sub(lambda clock: BLANK * len(clock[0]), text)
        if ("-0" in shape or "0-" in shape) and (public := [*infrastructure.find(text)]):
            text = blanked(text, public)
        if days := [*dates.find(text)]:
            text = blanked(text, days)
        streets = addresses.find(text) if names and " " in text else []
        found += days + streets
        found += figures.find(text)
    if "AAAAA" in shape:
        found += [*figures.find_lettered(text, found)]
    if names:
        found += names.find(blanked(text, streets) if streets else text)
    return found
