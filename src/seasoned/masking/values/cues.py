"""What the words on either side of a number or a code say about it."""

import re
from enum import IntEnum
from typing import NamedTuple

from seasoned.masking.view import SPACED, UNSPACED
from seasoned.masking.vocabulary import role_after, roles_before, words

_REACH = 44
_SIGNS = "$¢£¤¥฿₠-⃀﷼￠￡￥￦"
_WORD = f"[{SPACED}]{{1,30}}|[{UNSPACED}]{{1,{_REACH}}}"
_TOKEN = re.compile(rf"[nN]\.?[°º]|{_WORD}|[0-9]+|:\s+|[#№.,\n;!?\0。、،।<≤≥+×{_SIGNS}]|>(?<=\w >)")
_NEXT = re.compile(rf"[ -]?(?:([%‰°{_SIGNS}]|(?<=[0-9])\+(?![\w(]))|({_WORD}))( ?[0-9])?")
_SIGN = re.compile(f"[{_SIGNS}]")
_IN_APPOSITION = re.compile(r"(?<=\w, )[\w-]{5,30}+,(?![0-9])")
_WHEN = words("before", "when")
_UP_TO = ("p to ", "is zu ", "asta ", "usqu'à ", "até ", "ino a ", " до ")
_MARKS = (
    dict.fromkeys(".,\n", ("pause",))
    | dict.fromkeys(["n.º", "n.°", "N.º", "N.°"], ("marker",))
    | {"+": ("link",)}
    | dict.fromkeys("<>≤≥×", ("amount",))
    | dict.fromkeys(";!?\0。、،।", ("stop",))
)
_BETWEEN = frozenset({"link", "preposition", "when"})
_DECISIVE = frozenset({"tail", "amount", "standard"})
NOUNS = frozenset({"reference", "phone", "card", "id", "address", "credential"})


class Strength(IntEnum):
    NONE = 0
    LOOSE = 1  # the invoice is 48213
    NAMED = 2  # invoice 48213
    MARKED = 3  # invoice no. 48213


class Cue(NamedTuple):
    """`role` is a label where there is strength; else `amount`, `standard` or nothing."""

    role: str = ""
    strength: Strength = Strength.NONE


NO_CUE = Cue()


def _tokens_before(text: str, place: int) -> list[str]:
    return _TOKEN.findall(text, max(0, place - _REACH), place)


def _roles(text: str, place: int) -> list[str]:
    """The roles of the nearest words, the nearest first."""
    found: list[str] = []
    for token in reversed(_tokens_before(text, place)):
        if token[0] == ":":
            continue
        if token[0] in "0123456789":
            break
        found += _MARKS.get(token) or roles_before(token)
        if len(found) > 5 or found[-1] == "stop" or found[0] in _DECISIVE:
            break
    return [*found, "stop", "stop", "stop"]


def cue_before(text: str, place: int) -> Cue:
    if text.endswith(_UP_TO, 0, place):
        return Cue("amount")
    roles = _roles(text, place)
    at = 0
    while roles[at] in ("link", "pause", "preposition", "when"):
        at += 1
    skipped, nearest = roles[:at], roles[at]
    if nearest == "tail":
        return Cue("card", Strength.NAMED)
    if nearest in ("amount", "standard"):
        return NO_CUE if "pause" in skipped[1:] else Cue(nearest)
    if nearest == "stop":
        return NO_CUE
    further = [role for role in roles[at + 1 :] if role not in _BETWEEN]
    if nearest == "marker":
        return _marked(further[1:] if further[0] == "pause" else further)
    if nearest in NOUNS:
        if skipped == ["pause"] and _IN_APPOSITION.match(text, place):  # My order, 58113, is late.
            return Cue(nearest, Strength.NAMED)
        return _named(nearest, skipped, further, text[max(0, place - 6) : place].lower())
    if not nearest and (further[0] in ("marker", "phone", "id") and "pause" not in skipped):
        return Cue("reference" if further[0] == "marker" else further[0], Strength.LOOSE)
    return NO_CUE


def _marked(further: list[str]) -> Cue:
    noun = further[1] if further[0] == "marker" else further[0]
    if noun in ("amount", "standard"):
        return Cue(noun)
    return Cue(noun, Strength.MARKED) if noun in NOUNS else Cue("reference", Strength.NAMED)


def _named(noun: str, skipped: list[str], further: list[str], last: str) -> Cue:
    if last.rstrip(" .:").endswith((" no", " n")):
        return Cue(noun, Strength.MARKED)
    if noun == "phone":
        return Cue(noun, Strength.NAMED)
    if further[0] == "amount" and skipped:
        return Cue("amount")
    if "pause" in skipped or "preposition" in skipped[:1]:
        return NO_CUE
    if further[0] == "marker":
        return Cue(noun, Strength.MARKED)
    plain = not skipped or noun in ("id", "credential", "address")
    return Cue(noun, Strength.NAMED if plain else Strength.LOOSE)


def unit_after(text: str, place: int) -> str:
    """`currency`, `unit`, `marker`, `link` or nothing, for what follows a number."""
    match = _NEXT.match(text, place)
    if not match:
        return ""
    sign, word, number = match.groups()
    role = "currency" if sign else role_after(word)
    # In `48213 EUR 500` the currency may be the next number's, so it counts for less.
    return "unit" if role == "currency" and number else role


def counts_something(text: str, place: int) -> bool:
    return unit_after(text, place) in ("currency", "unit")


def currency_before(text: str, place: int) -> bool:
    near = text[max(0, place - 12) : place].rstrip(" .")
    if not near or not (near[-1].isalpha() or near[-1] > "\x7f" or near[-1] == "$"):
        return False
    *earlier, last = _TOKEN.findall(near) or [" "]
    if earlier and earlier[-1].isdigit() and text[place - 1] == " ":
        return False
    return bool(_SIGN.match(last)) or role_after(last) == "currency"


def announces_date(text: str, place: int) -> bool:
    tokens = [token for token in _tokens_before(text, place) if token[0] not in ":."]
    return bool(tokens) and tokens[-1].lower() in _WHEN
