"""Runs the detectors in order. What one has claimed, the later ones do not see."""

from string import ascii_uppercase, digits

from seasoned.masking import credentials, dates, emails, figures, pairs, passwords
from seasoned.masking.keys import AMOUNT
from seasoned.masking.view import Span, blanked

# Every digit becomes 0 and every capital A: `in` is several times faster than a pattern.
_SHAPES = bytes.maketrans((digits + ascii_uppercase).encode(), b"0" * 10 + b"A" * 26)


def detect(text: str) -> tuple[list[Span], list[Span]]:
    """The private values in the text of a view, and the values that a key calls amounts."""
    spans = credentials.find(text)
    keyed = [*pairs.find(text)] if "=" in text or ":" in text else []
    if "<" in text:
        keyed += pairs.find_tagged(text)
    amounts: list[Span] = []
    for span in keyed:
        (amounts if span[2] == AMOUNT else spans).append(span)
    if spans or amounts:
        text = blanked(text, spans + amounts)

    addresses: list[Span] = []
    if "@" in text or "]" in text or (")" in text and "at)" in text):
        addresses += emails.find(text)
        # `P@ssw0rd` may be either, so a password's cue gets to see an address with no dot.
        text = blanked(text, [span for span in addresses if "." in text[span[0] : span[1]]])
    if " dot " in text or ("@" in text and " @ " in text):
        addresses += emails.find_spoken(text)
    shape = text.encode("ascii", "replace").translate(_SHAPES).decode()
    found = passwords.find(text) + addresses + dates.find_worded(text)

    if "0" in shape:
        text = blanked(text, found) if found else text
        if days := [*dates.find(text)]:
            text = blanked(text, days)
        found += days
        found += figures.find(text)
    if "AAAAA" in shape:
        found += [*figures.find_lettered(text, found)]
    return spans + found, amounts
