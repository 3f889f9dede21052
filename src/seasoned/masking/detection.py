"""Runs the detectors in order. What one has claimed, the later ones do not see."""

import re

from seasoned.masking import credentials, dates, emails, figures, pairs
from seasoned.masking.keys import AMOUNT
from seasoned.masking.view import Span, replaced

_DIGIT = re.compile("[0-9]")
_CAPITALS = re.compile("[A-Z]{5}")


def detect(text: str) -> tuple[list[Span], list[Span]]:
    """The private values in the text of a view, and the values that a key calls amounts."""
    spans = [*credentials.find_by_form(text)]
    amounts = []
    if "=" in text or ":" in text:
        for span in pairs.find(text):
            (amounts if span[2] == AMOUNT else spans).append(span)
    if spans or amounts:
        text = replaced(text, spans + amounts, blank=True)
    if "@" in text or "at]" in text or "at)" in text or "protected]" in text:
        addresses = [*emails.find(text)]
        # `P@ssw0rd` may be either, so a password's cue gets to see an address with no dot.
        text = replaced(text, [a for a in addresses if "." in text[a[0] : a[1]]], blank=True)
        found = [*credentials.find_in_prose(text), *addresses]
    else:
        found = [*credentials.find_in_prose(text)]
    found += dates.find_worded(text)
    if _DIGIT.search(text):
        text = replaced(text, found, blank=True) if found else text
        if days := [*dates.find(text)]:
            text = replaced(text, days, blank=True)
        found += days
        found += figures.find(text)
    if _CAPITALS.search(text):
        found += [*figures.find_lettered(text, found)]
    return spans + found, amounts
