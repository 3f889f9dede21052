"""People's names in paths and handles: a home folder, or a full name in a file's or a user's."""

import re
from collections.abc import Iterator
from itertools import pairwise

from seasoned.masking import dictionary
from seasoned.masking.dictionary import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    COMMON_WORD,
    GIVEN_NAME,
    NAME,
    PROPER_NOUN,
    SURNAME,
    WORD,
)
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import words

_ACCOUNTS = words("codes", "accounts")
_HINT = re.compile(r"[/\\]|[._@-][A-Za-z]{2}")
_MENTION = re.compile(r"@(?<![\w.]@)([a-z]{5,30}+)(?![\w(/-]|\.\w)")
_HOME = re.compile(
    r"(?:[/\\](?:home|Users|Documents and Settings)|:\\+users)[/\\]++"
    r"([^\W\d][\w.'-]{1,40}+(?:(?> [^\W\d][\w.'-]{0,30}+){1,3}(?=[/\\]))?)"
    r"|(?<![\w~])~([a-z][\w.-]{2,30}+)(?=/)"
)
_CAPITALISED = r"([A-Z][^\W\d_]{2,20}+)"
_WITH_A_SPACE = (
    re.compile(rf"[/\\]{_CAPITALISED} {_CAPITALISED}"),
    re.compile(rf"[/=]{_CAPITALISED}\+{_CAPITALISED}"),  # as in a URL
    re.compile(rf"{_CAPITALISED} {_CAPITALISED}(?=\.[a-z]{{2,4}}\b)"),
)
_JOINTS = ("", ".", "_", "-")
_JOINT = re.compile("[._-]")
_TOKEN = re.compile(r"(?<![\w./\\-])(?=[^\W_]*+[_./\\-]\S)[\w./\\-]{7,}")
_IS_PATH = re.compile(r"[/\\]|\.(?:[a-z]{2,4}|mp[34])\.?$")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")


def find(text: str) -> Iterator[Span]:
    if not _HINT.search(text):
        return
    for home in _HOME.finditer(text):
        start, folder = home.start(home.lastindex or 0), home[home.lastindex or 0].rstrip(".'")
        if " " in folder and not folder.istitle():
            folder = folder.partition(" ")[0]
        kinds = [dictionary.kind(part) for part in _PART.findall(folder)]
        is_wording = all(kind & COMMON_WORD and not kind & COMMON_GIVEN_NAME for kind in kinds)
        if not is_wording and folder.lower() not in _ACCOUNTS:
            yield start, start + len(folder), "name"
    for name in (one for form in _WITH_A_SPACE for one in form.finditer(text)):
        if _is_full_name(name[1], name[2]):
            yield name.start(1), name.end(), "name"
    for mention in _MENTION.finditer(text):
        if dictionary.is_handle(mention[1]):
            yield *mention.span(1), "name"
    for token in _TOKEN.finditer(text):
        if (is_path := _IS_PATH.search(token[0])) or _has_common_name(token[0]):
            parts = [*_PART.finditer(text, *token.span())]
            for first, last in pairwise(parts):
                joint = text[first.end() : last.start()]
                is_ending = is_path and joint == "." and last is parts[-1] and len(last[0]) < 5
                if joint in _JOINTS and not is_ending and _is_full_name(first[0], last[0]):
                    yield first.start(), last.end(), "name"


def _has_common_name(handle: str) -> bool:
    """Outside a path, as in `john.smith`, both names must be common, for code is written so too."""
    kinds = [dictionary.kind(part) for part in _JOINT.split(handle[:100])]
    return any(
        given & COMMON_GIVEN_NAME and family & COMMON_SURNAME and not (given | family) & COMMON_WORD
        for given, family in pairwise(kinds)
    )


def _is_full_name(first: str, last: str) -> bool:
    given, family = dictionary.kind(first), dictionary.kind(last)
    if not given & NAME or min(len(first), len(last)) < 3 or given & PROPER_NOUN:
        return False
    if family & PROPER_NOUN and not family & COMMON_SURNAME:
        return False
    if given & COMMON_GIVEN_NAME and not given & COMMON_WORD:
        if family & COMMON_WORD:
            return bool(family & COMMON_SURNAME)
        return bool(family & NAME) or (not family and dictionary.name_likeness(last) > 0.5)
    if given & WORD:
        return bool(given & COMMON_GIVEN_NAME and family & SURNAME and not family & WORD)
    wanted = SURNAME if given & GIVEN_NAME else COMMON_GIVEN_NAME
    return bool(family & wanted) and not family & WORD and len(first + last) > 8
