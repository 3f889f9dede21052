"""Street addresses in prose, read outwards from each house number."""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from seasoned.masking import dictionary
from seasoned.masking.values.cues import counts_something
from seasoned.masking.view import Span, fold, merged
from seasoned.masking.vocabulary import CURRENCY_CODES, words

_SUFFIXES = words("streets", "suffix")
_ANY_SUFFIX = _SUFFIXES | words("streets", "weak_suffix")
_PREFIXES = words("streets", "prefix")
_BEFORE_NUMBER = words("streets", "before_number")
_ENDINGS = tuple(word for word in _BEFORE_NUMBER if len(word) > 2 and word != "ter")
_CUES = words("streets", "cue")
_UNITS = words("streets", "unit")
_STREET_WORDS = _ANY_SUFFIX | _PREFIXES | _BEFORE_NUMBER | _UNITS
_LINKS = frozenset(
    {"de", "del", "della", "delle", "dei", "degli", "di", "da", "do", "dos", "das", "du", "des"}
    | {"la", "le", "las", "los", "van", "von", "der", "den", "y", "e"}
)
_GRAMMAR = words("name_cues", "english") | {"a", "an", "in", "or", "by", "per", "over", "under"}

_NUMBER = re.compile(
    r"(?<![\w.:/$€£+-])[0-9]{1,6}+(?:[A-Za-z]|[-/][0-9]{1,4}+)?(?![\w%]|[.,:-][0-9])"
)
_STREET_WORD = r"(?:\p{L}[\p{L}\p{M}'-]{0,39}|[0-9]{1,3}(?:st|nd|rd|th))"
_AFTER = regex.compile(rf",?(?: (?P<word>(?>{_STREET_WORD}))(?!\w)(?:(?<=\b\w{{1,4}})\.)?){{1,6}}")
_BEFORE = regex.compile(
    rf"(?r)(?:(?<!\w)(?P<word>{_STREET_WORD})(?:(?<=\b\w{{1,4}}|str)\.)? ){{0,5}}"
    rf"(?<!\w)(?P<word>{_STREET_WORD})\.?,? (?:(?:[Nn][or]\.?|nº|#) ?)?"
)
_LEADING_NUMBERS = regex.compile(r"(?r)(?<![\w.,:/$€£+-])(?:[0-9]{1,6},? ){1,2}")
_UNIT = rf"(?i:{'|'.join(sorted(_UNITS))})\b\.? ?#?(?:[0-9]{{1,5}}[A-Za-z]?|[A-Z][0-9]{{0,4}})\b"
_UNITS_AFTER = re.compile(rf"\.?(?:,?[\s>?*|]{{1,8}}(?:{_UNIT}|#[0-9]{{1,4}}\b)){{1,3}}")
_UNIT_BEFORE = regex.compile(rf"(?r)\b{_UNIT},? ")
_COMPASS = re.compile(r" (?:[NS][EW]|[NSEW])\b(?!')")
_POSTCODE = re.compile(
    r"[.,\s][^0-9.;!?\"]{0,50}?(?<![\w$€£#-])"
    r"([0-9]{5}(?:-[0-9]{3,4})?|[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z][A-Z0-9]|[0-9]{4} ?[A-Z]{2})\b"
)
_BOX = re.compile(
    r"\b(?:p\.? ?o\.? ?box|post(?:box|bus|fach|boks)|(?:psc|unit) [0-9]{1,5},? box|apartado"
    r"|caixa postal|[afd]po a[aep]|apt\.?|apartment) #?[0-9]{1,6}[a-z]?\b",
    re.IGNORECASE,
)
_CORNER = regex.compile(
    r"\b(?:corner|intersection) of ((?:[0-9]{1,6} |\p{L}[\p{L}.'-]*+ ){1,6}?(?:and|&)"
    r"(?: (?:[0-9]\w*+|\p{Lu}[\p{L}'-]*+|\p{Ll}{1,3}\.?(?= \p{Lu}))){1,5})"
)
_AT = re.compile(r"(?:\b(?:at|to|on|is)|:)\s+$")


def find(text: str) -> list[Span]:
    places = [place for number in _NUMBER.finditer(text) for place in _streets(text, number)]
    lower = text.lower()
    if any(hint in lower for hint in ("box", "post", "po a", "apt", "apart")):
        places += [box.span() for box in _BOX.finditer(text)]
    if "corner of" in lower or "intersection of" in lower:
        places += [corner.span(1) for corner in _CORNER.finditer(text) if not corner[1].islower()]
    return merged(span for start, end in places for span in _with_details(text, start, end))


def _with_details(text: str, start: int, end: int) -> Iterator[Span]:
    """Take in the numbers before the street, and the flat and postcode. The town stays."""
    for pattern in (_UNIT_BEFORE, _LEADING_NUMBERS, _UNIT_BEFORE):
        if leading := pattern.match(text, max(0, start - 24), start):
            start = leading.start()
    for trailing in (_COMPASS, _UNITS_AFTER):
        if more := trailing.match(text, end):
            end = more.end()
    yield start, end, "address"
    if (postcode := _POSTCODE.match(text, end)) and not counts_something(text, postcode.end()):
        yield (*postcode.span(1), "address")


def _words(match: regex.Match[str] | None) -> list[tuple[int, int, str]]:
    if not match:
        return []
    return sorted((a, b, match.string[a:b]) for a, b in match.spans("word"))


def _streets(text: str, number: re.Match[str]) -> Iterator[tuple[int, int]]:
    start, end = number.span()
    if not _may_be_near_a_street(text, start, end):
        return
    after = _words(_AFTER.match(text, end))
    before = _words(_BEFORE.match(text, max(0, start - 120), start))
    if after and (last := _street_after(text, start, after)):
        yield start, last
    if before and (first := _street_before(text, before, end)) is not None:
        yield first, end


def _may_be_near_a_street(text: str, start: int, end: int) -> bool:
    """A quick look, for most numbers stand among everyday words in lower case."""
    near = [*text[max(0, start - 60) : start].split()[-2:], *text[end : end + 80].split()[:5]]
    return not all(map(_is_everyday, near))


@lru_cache(maxsize=8192)
def _is_everyday(token: str) -> bool:
    word = token.strip(".,;:!?()\"'\0")
    if not word or word in CURRENCY_CODES:
        return True
    is_word = word.islower() and dictionary.kind(word) & dictionary.COMMON_WORD
    return bool(is_word) and word not in _STREET_WORDS


def _is_proper(word: str) -> bool:
    """Whether a word can be part of a street's name."""
    if word[0].isupper() or word[0].isdigit() or word.startswith(("d'", "l'")):
        return True
    return word in _LINKS or not (dictionary.kind(word) & dictionary.WORD or word in _GRAMMAR)


def _is_unusual(word: str) -> bool:
    kind = dictionary.kind(word)
    return len(word) > 2 and not kind & (
        dictionary.WORD | dictionary.PROPER_NOUN | dictionary.MAJOR_PLACE
    )


def _is_announced(text: str, start: int) -> bool:
    near = fold(text[max(0, start - 50) : start])
    return bool(_AT.search(near)) and not _CUES.isdisjoint(re.findall("[a-z]+", near))


def _street_after(text: str, start: int, after: list[tuple[int, int, str]]) -> int | None:
    """The end of `Elm Street` or `rue de la Paix`, after their number."""
    names = [word for _, _, word in after]
    folded = [fold(word) for word in names]
    proper = next((at for at, word in enumerate(names) if not _is_proper(word)), len(names))
    for at in range(min(len(names), 5) - 1, 0, -1):
        if folded[at] not in _ANY_SUFFIX:
            continue
        if at <= proper and (names[at][0].isupper() or folded[at] in _SUFFIXES):
            is_title = names[0][0].isupper() or names[0][0].isdigit() or names[at].islower()
            if is_title and (
                folded[at] in _SUFFIXES or not counts_something(text, after[0][0] - 1)
            ):
                return after[at][1]
        elif _GRAMMAR.isdisjoint(folded[:at]) and not counts_something(text, after[0][0] - 1):
            is_plain = folded[at] in ("street", "st", "avenue", "ave", "road", "rd") and at < 3
            if is_plain or _is_announced(text, start) or _UNITS_AFTER.match(text, after[at][1]):
                return after[at][1]
    if folded[0] in _PREFIXES and len(names) > 1:
        count = next((at for at in range(1, len(names)) if not _is_proper(names[at])), len(names))
        is_english = dictionary.kind(folded[0]) & dictionary.COMMON_WORD and folded[0] != "rue"
        if count > 1 and (not is_english or names[0][0].isupper() or folded[1] in _LINKS):
            return _end_of_name(after[:count])
    if not proper or not any(map(_is_unusual, names[:proper])) or names[0].isupper():
        return None
    end = _end_of_name(after[:proper])
    if _UNITS_AFTER.match(text, end) or _has_ending(names[proper - 1]):
        return end
    if names[0][0].isupper() and not counts_something(text, after[0][0] - 1):
        is_after_at = text.endswith(" at ", 0, start) and after[0][0] - start > 3
        has_two_numbers = _LEADING_NUMBERS.match(text, max(0, start - 8), start)
        if is_after_at or has_two_numbers or _is_announced(text, start):
            return end
    return None


def _end_of_name(name: list[tuple[int, int, str]]) -> int:
    """Without the words in lower case that trail a capitalised name."""
    capitalised = [end for _, end, word in name if word[0].isupper() and fold(word) not in _UNITS]
    return capitalised[-1] if capitalised else name[-1][1]


def _has_ending(word: str) -> bool:
    folded = fold(word)
    is_listed = dictionary.kind(word) & (
        dictionary.WORD | dictionary.GIVEN_NAME | dictionary.PROPER_NOUN
    )
    if folded.endswith("ring") and not word[0].isupper():
        return False
    return len(folded) > 6 and folded.endswith(_ENDINGS) and not is_listed


def _street_before(text: str, before: list[tuple[int, int, str]], end: int) -> int | None:
    """The start of `Hauptstraße` or `Via Roma`, before their number."""
    names = [word for _, _, word in before]
    last = fold(names[-1])
    if last in _UNITS:
        return None
    first = len(names) - 1 if last in _BEFORE_NUMBER else len(names)
    while first and _is_proper(names[first - 1]):
        first -= 1
    anchored = bool(_UNITS_AFTER.match(text, end))
    for at in range(len(names) - 2, -1, -1):
        prefix = fold(names[at])
        if prefix in _PREFIXES and (at >= first - 1 or names[at + 1] in _LINKS):
            is_english = bool(dictionary.kind(prefix) & dictionary.WORD) and prefix != "rue"
            is_short = len(prefix) < 3 and text[before[at][1]] != "."
            is_written_so = names[at][0].isupper() and any(map(_is_unusual, names[at + 1 :]))
            if anchored or is_written_so or not (is_english or is_short):
                return before[at][0]
    if first == len(names):
        return None
    capitalised = [at for at in range(first, len(names)) if names[at][0].isupper()]
    start = before[capitalised[0] if capitalised else first][0]
    is_foreign = any(map(_is_unusual, names[first:]))
    if _has_ending(names[-1]):
        is_one_word = not _LEADING_NUMBERS.match(text, max(0, start - 8), start)
        return before[-1][0] if is_one_word and names[-1][0].isupper() else start
    if last in _BEFORE_NUMBER and first < len(names) - 1:
        is_english = bool(dictionary.kind(last) & dictionary.WORD)
        if (capitalised and not is_english) or (is_foreign and last not in ("gate", "ring")):
            return start
    if anchored and (capitalised or is_foreign):
        return start
    if capitalised and text.startswith((" street", " St.", " st."), end):
        return start
    if not capitalised or counts_something(text, end) or names[-1].isupper():
        return None
    leading = _LEADING_NUMBERS.match(text, max(0, start - 8), start)
    has_two_numbers = leading and not counts_something(text, start - 1)
    return start if is_foreign and (has_two_numbers or _is_announced(text, start)) else None
