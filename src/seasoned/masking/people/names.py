"""People's names in prose.

A run of capitalised words gets points for how its words are listed and spelt, and for the words
around it. With enough points it is a name. A name in lower case has to be listed or introduced.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from seasoned.masking import dictionary
from seasoned.masking.dictionary import (
    COMMON_GIVEN_NAME,
    COMMON_SURNAME,
    COMMON_WORD,
    GIVEN_NAME,
    MAJOR_PLACE,
    NAME,
    PLACE,
    PROPER_NOUN,
    RARE_WORD,
    SURNAME,
    WORD,
)
from seasoned.masking.found import squeezed
from seasoned.masking.people import name_cues
from seasoned.masking.view import BLANK, Span, fold
from seasoned.masking.vocabulary import CURRENCY_CODES, cldr, words

_ENOUGH = 3.0
_PARTICLES = words("name_cues", "particles")
_WEEKDAYS = cldr("weekdays")
_KEYWORDS = words("code", "keywords")
_EPONYMS = words("name_cues", "eponyms")
_ALONE = r"(?![\w@/=]|[.-]\w|\(|'t\b)"
_CAPITALISED = r"(?:(?:d'|[ae]l-)?\p{Lu}[\p{L}\p{M}]{0,29}+(?:'\p{Lu}\p{L}++|-\p{L}++){0,2}+)"
_WORD = regex.compile(_CAPITALISED)
_RUN = regex.compile(
    rf"(?<![\w@/#$=-]|\w\.){_CAPITALISED}"
    rf"(?:(?:(?<=\b\p{{Lu}})\. ?|  ?)(?:(?:{'|'.join(sorted(_PARTICLES))}) ){{0,2}}"
    rf"{_CAPITALISED}){{0,9}}{_ALONE}"
)
_LOWER_CASE_WORD = re.compile(rf"(?<![\w@/#$=.-])[^\W\d_]{{2,30}}+{_ALONE}")
_NEXT_WORD = re.compile(rf"(?:(?<=\b\w)\.)? ([^\W\d_]{{1,30}}+(?:-[^\W\d_]++)?){_ALONE}")
_ON = re.compile(r"\b(?:[Oo]n|before|after|until|Day,?(?: and| or)?) $")
_AND = re.compile(r",? (?:and|or|&) |, ")
_PUNCTUATION = str.maketrans(dict.fromkeys(".,;:!?()\"'", " "))
_INTRODUCING = frozenset({"name", "surname", "mr", "mrs"})


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    kind: int


class NameFinder:
    def __init__(self, exempt: Iterable[str] = ()) -> None:
        self._exempt = frozenset(map(squeezed, exempt))
        self._lower_case_names = dictionary.load().lower_case_names

    def find(self, text: str) -> list[Span]:
        distinct = set(text.translate(_PUNCTUATION).split())
        places: list[tuple[int, int]] = []
        if any(map(_may_open_a_name, distinct)):
            places += _capitalised(text, name_cues.is_english(distinct))
        plain = distinct if text.isascii() else {fold(w) for w in distinct if w.islower()}
        may_have = not (self._lower_case_names.isdisjoint(plain) and _INTRODUCING.isdisjoint(plain))
        if may_have and name_cues.is_english(distinct):
            places += _in_lower_case(text, self._lower_case_names)
        return [
            (start, end, "name")
            for start, end in places
            if squeezed(text[start:end]) not in self._exempt
            and not (text[start:end].lower() in _WEEKDAYS and BLANK in text[end : end + 3])
        ]


@lru_cache(maxsize=16384)
def _may_open_a_name(token: str) -> bool:
    """Whether a piece of text has a capitalised word that is more than an everyday one."""
    if token.islower() or token in CURRENCY_CODES:
        return False
    return any(
        fold(word) in name_cues.TITLES or _kind(word) & NAME or not _kind(word) & COMMON_WORD
        for word in _WORD.findall(token)
        if len(word) > 1
    )


@lru_cache(maxsize=16384)
def _kind(word: str) -> int:
    if known := dictionary.kind(word):
        return known
    parts = [dictionary.kind(part) for part in word.split("-")]
    if len(parts) > 1 and all(part & NAME for part in parts) and word.istitle():
        return (parts[0] | parts[-1]) & NAME | (parts[0] & parts[-1])
    if len(parts) == 2 and parts[0] & NAME and not parts[0] & WORD and len(word) < 11:
        return GIVEN_NAME  # Hyun-woo
    if len(parts) > 1 and any(part & (WORD | PROPER_NOUN) and not part & NAME for part in parts):
        return COMMON_WORD
    is_camel_case = not (word.istitle() or word.isupper() or word.islower())
    return PROPER_NOUN if is_camel_case and not regex.match(r"Ma?c|D[eia']|L[ae]|.l-", word) else 0


def _capitalised(text: str, english: bool) -> Iterator[tuple[int, int]]:
    scored = [
        (group[0].start, group[-1].end, _points(text, group, english))
        for run in _RUN.finditer(text)
        if not _is_abbreviation(run[0])
        for group in _groups(text, *run.span())
        if not _is_part_of_a_thing(text, group, run.start(), run.end())
    ]
    # In a list, one name speaks for its neighbours.
    for order in (range(1, len(scored)), range(len(scored) - 2, -1, -1)):
        for at in order:
            other, (start, end, points) = scored[at - order.step], scored[at]
            between = (other[1], start) if order.step > 0 else (end, other[0])
            if other[2] >= _ENOUGH > points >= 1 and _AND.fullmatch(text, *between):
                scored[at] = (start, end, _ENOUGH)
    return ((start, end) for start, end, points in scored if points >= _ENOUGH)


def _is_abbreviation(word: str) -> bool:
    return 1 < len(word) < 4 and word.isupper() and not _kind(word) & COMMON_GIVEN_NAME


def _is_part_of_a_thing(text: str, group: list[_Word], start: int, end: int) -> bool:
    """Whether the run goes on to make it a place or a company: Los Angeles, Kroll Ratings Ltd."""
    earlier, later = text[start : group[0].start].split(), text[group[-1].end : end].split()
    own = text[group[0].start : group[-1].end]
    if group[-1].text == "Day" and (len(group) > 2 or _ON.search(text, max(0, start - 30), start)):
        return name_cues.before(text, group[0].start) < 1
    longer = [f"{word} {own}" for word in earlier[-1:]] + [f"{own} {word}" for word in later[:1]]
    if any(dictionary.kind(phrase) & (PLACE | PROPER_NOUN) for phrase in longer):
        return name_cues.before(text, group[0].start) < 1
    return len(later) in (2, 3) and fold(later[-1]) in name_cues.THING_NOUNS and not earlier


def _groups(text: str, start: int, end: int) -> Iterator[list[_Word]]:
    """The stretches of a run whose words could all be part of one name."""
    group: list[_Word] = []
    for match in _WORD.finditer(text, start, end):
        word = _Word(*match.span(), match[0], _kind(match[0]))
        if _may_follow(text, group, word):
            group.append(word)
        else:
            yield from _trimmed(group)
            group = []
    yield from _trimmed(group)


def _may_follow(text: str, group: list[_Word], word: _Word) -> bool:
    if len(word.text) == 1:
        return bool(group) or text.startswith(".", word.end)
    folded = fold(word.text)
    if folded in name_cues.TITLES or (group and folded in name_cues.THING_NOUNS):
        return False
    if _is_abbreviation(word.text):
        return False
    if not word.kind & (COMMON_WORD | PROPER_NOUN):
        # A sentence may open with a rare verb: Reassign Reese Jones.
        is_word = word.kind == RARE_WORD or (not word.kind and _is_prefixed(folded))
        return bool(group) or not (is_word and name_cues.opens_sentence(text, word.start))
    if group:
        return bool(word.kind & NAME) or (len(group[-1].text) == 1 and len(group) > 1)
    if word.kind & COMMON_GIVEN_NAME:
        return True
    cue = name_cues.before(text, word.start)
    return cue == name_cues.CERTAIN and (bool(word.kind & NAME) or text[word.start - 2] == ".")


def _is_prefixed(word: str) -> bool:
    return word.startswith(("re", "un")) and len(word) > 6 and bool(_kind(word[2:]) & COMMON_WORD)


def _trimmed(group: list[_Word]) -> Iterator[list[_Word]]:
    while group and len(group[-1].text) == 1:
        group.pop()
    if group:
        yield group


def _points(text: str, group: list[_Word], english: bool) -> float:
    start, end = group[0].start, group[-1].end
    full = [word for word in group if len(word.text) > 1]
    whole = dictionary.kind(text[start:end])
    english = english and full[0].text[0] < "ɐ"
    before = name_cues.before(
        text, start, is_place=bool(whole & PLACE) and text[end : end + 2] != "'s"
    )
    after = name_cues.after(text, start, end)
    if before == name_cues.CERTAIN:
        return before
    if whole & PROPER_NOUN or (before == -name_cues.CERTAIN and text[start - 1] == " "):
        return 0
    if before < 1 and after < 1 and fold(text[start:end]).replace("-", " ") in _EPONYMS:
        return 0
    if before < 1 and after <= 0 and name_cues.is_a_tool(text, start, end):
        return 0
    if len(group) > 1:
        if whole & PLACE:
            return 1.5 + before + after
        points = _as_first(full[0], english) + _as_last(full[-1], english)
        if english and not any(word.kind & ~NAME for word in full):
            points = max(points, 2 + sum(dictionary.name_likeness(word.text) for word in full))
        if len(full) == 1:
            points = 1.5 + _as_last(full[0], english)
        elif len(full) < len(group):
            points += 2
        if text[start:end].isupper() and not all(word.kind & NAME for word in full):
            points -= 2
        return points + max(before, -1.5) + after
    following = _WORD.match(text, end + 1) if text[end : end + 1] == " " else None
    in_a_title = following and len(following[0]) > 1 and after <= 0.5
    return _as_only(text, group[0], english) + before + after - (1.5 if in_a_title else 0)


def _unlisted(word: _Word, english: bool) -> float:
    if not english or word.kind & (WORD | PLACE):
        return 0
    return 2 * dictionary.name_likeness(word.text)


def _as_first(word: _Word, english: bool) -> float:
    if word.kind & COMMON_GIVEN_NAME:
        return 1.5 if word.kind & (COMMON_WORD | PROPER_NOUN) else 3
    if word.kind & GIVEN_NAME:
        return 2.5 if english and not word.kind & (WORD | MAJOR_PLACE) else 1.5
    if word.kind & SURNAME:
        return 0.5 if word.kind & WORD or not english else 1.5
    return 0.9 * _unlisted(word, english)


def _as_last(word: _Word, english: bool) -> float:
    if word.kind & COMMON_WORD:
        return 1.5 if word.kind & COMMON_SURNAME else 0.5
    return 2 if word.kind & NAME else max(0.5, _unlisted(word, english))


def _as_only(text: str, word: _Word, english: bool) -> float:
    kind = word.kind
    if word.text.isupper():
        return 1.5 if kind & COMMON_GIVEN_NAME and not kind & WORD else 0
    if kind & COMMON_WORD:
        return 1 if name_cues.opens_sentence(text, word.start) else 2
    if kind & MAJOR_PLACE:
        return 2 if kind & COMMON_GIVEN_NAME else 0
    if kind & COMMON_GIVEN_NAME:
        return 3.5 if english else 2.5
    if kind & (WORD | PLACE):
        return 2.5 if kind & COMMON_SURNAME else 1.5 if kind & NAME else 0
    if kind & (GIVEN_NAME | COMMON_SURNAME):
        return 3 if english else 1.5
    if kind & SURNAME:
        return 2.2 + dictionary.name_likeness(word.text) if english else 1
    return _unlisted(word, english)


def _in_lower_case(text: str, listed: frozenset[str]) -> Iterator[tuple[int, int]]:
    done = 0
    for match in _LOWER_CASE_WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        if start < done or not word.islower() or (kind := _kind(word)) & COMMON_WORD:
            continue
        if word in _KEYWORDS:
            continue
        cue = name_cues.before(text, start, is_place=bool(kind & PLACE))
        if cue < name_cues.CERTAIN and (fold(word) not in listed or cue < 0):
            continue
        last = _end_of_surname(text, end, kind)
        is_known = kind & COMMON_GIVEN_NAME and not kind & MAJOR_PLACE and (len(word) > 3 or cue)
        is_quoted = text[start - 1 : start] in ('"', "'") and text[end : end + 1] in ('"', "'")
        if cue == name_cues.CERTAIN or last > end or (is_known and not is_quoted):
            done = last
            yield start, last


def _end_of_surname(text: str, end: int, first: int) -> int:
    """Where a name in lower case ends whose given name ends at `end`."""
    place = end
    for _ in range(4):
        if not (following := _NEXT_WORD.match(text, place)):
            break
        word, place = following[1], following.end()
        if len(word) == 1 or word in _PARTICLES:
            continue
        kind = _kind(word)
        if kind & COMMON_WORD:
            closes = not _NEXT_WORD.match(text, place)
            return place if closes and kind & COMMON_SURNAME and first & COMMON_GIVEN_NAME else end
        if not kind & NAME and (kind or len(word) < 4 or dictionary.name_likeness(word) < 0.5):
            break
        end = place
    return end
