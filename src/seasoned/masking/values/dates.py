"""Dates: in digits, with the name of a month, or in the East Asian form."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_letters

from seasoned.masking.values.cues import (
    announces_date,
    counts_something,
    cue_before,
    currency_before,
    unit_after,
)
from seasoned.masking.view import SPACED, Span, fold
from seasoned.masking.vocabulary import cldr, words

_NAMED = [entry.split("=") for entry in (*cldr("months"), *words("dates", "numbered"))]
_SHORT = [entry.split("=") for entry in cldr("short_months")]
MONTH_NUMBERS = {name: int(number) for name, number in (*_SHORT, *_NAMED)}
_DOUBTFUL = words("dates", "doubtful")
_SURE = {*dict(_NAMED), *words("dates", "months"), *words("dates", "sure")} - _DOUBTFUL
_DOUBTFUL_SHORT = words("dates", "doubtful_short")
_MONTHS = {*_SURE, *_DOUBTFUL, *MONTH_NUMBERS}

_DAY = "(?:3[01]|[12][0-9]|0?[1-9])"
_MONTH = "(?:1[0-2]|0?[1-9])"
_YEAR = "(?:1[3-9]|2[015])[0-9]{2}"
_ORDINAL = "(?i:st|nd|rd|th|er|ste|ten|ro|[eè]me|de|e|\\.?[º°ª]|-?го|:e)"
_END = "(?![0-9]|[.,:][0-9])"
_THAI = "[\u0e01-\u0e4e][\u0e01-\u0e4e.]{2,11}"
_NAME = f"(?:[{SPACED}]{{2,14}}+|{_THAI})"
CLOCK = r"T[0-9]{2}:?[0-9]{2}(?::?[0-9]{2}(?:\.[0-9]{1,9})?)?(?:Z|[+-][0-9:]{4,5})?"

_START = re.compile(
    r"[0-9](?<![0-9$€£][0-9])(?<![0-9][.:][0-9])(?:[0-9]{3}|[0-9]?)(?![0-9%]|:[0-9])"
)
_NUMERIC = re.compile(
    rf"(?:{_YEAR}(?P<a>[-/._]|\. | / | - )(?:{_MONTH}(?P=a){_DAY}|{_DAY}(?P=a){_MONTH})(?:{CLOCK})?"
    rf"|{_DAY}(?P<b>[-/.\\]|\. | / | - ){_DAY}(?P=b){_YEAR}"
    rf"|{_DAY}(?P<c>[-/]){_DAY}(?P=c)[0-9]{{2}}(?![-/][0-9])"
    rf"|[0-9]{{2}}(?P<d>[-/])(?:0[1-9]|1[0-2])(?P=d)[0-3][0-9](?![-/][0-9])"
    rf"|[0-3][0-9]\.[01][0-9]\.[0-9]{{2}}"
    rf"|(?:0[1-9]|1[0-2])/(?:19|20)[0-9]{{2}}(?![-/][0-9])"
    rf"|(?P<short>{_DAY}/[0-3]?[0-9](?![-/][0-9])|{_DAY}\.{_MONTH}\.(?:[0-9]{{2}})?)"
    rf"|{_DAY}[-./ ](?:I[VX]|VI{{0,3}}|XI{{0,2}}|I{{1,3}})[-./ ](?:19|20)[0-9]{{2}}(?![-/][0-9])"
    rf"|{_DAY} tháng {_MONTH}(?:(?: năm |, ?|/){_YEAR})?"
    r")(?![0-9]|\.[0-9])"
)
_THEN_YEAR = (
    rf"(?:\.?(?:,? ?|[-/]| de | del | do | of | ?، ?| / | , )(?P<year>{_YEAR}){_END}"
    rf"|(?:[-/]| ?'| (?=[0-9]{{2}}(?! ?\w))|)(?P<yy>[0-9]{{2}}){_END})?"
)
_DAY_FIRST = re.compile(
    rf"{_DAY}(?P<ordinal>{_ORDINAL})?"
    rf"(?:(?: ?[-&] ?| (?:and|to|au|al|bis|y|e|et) ){_DAY}{_ORDINAL}?)?"
    rf"(?P<gap> (?:of|de|di|van|من) | d'| ?[-/.]? ?)"
    rf"(?P<name>(?:كانون|تشرين|ربيع|جمادى|ذو|ذي) {_NAME}|{_NAME}){_THEN_YEAR}"
)
_YEAR_FIRST = re.compile(rf"{_YEAR}[-/., ]{{1,3}}(?P<name>{_NAME})[-/. ]{{1,3}}{_DAY}{_END}")
_AFTER_NAME = re.compile(
    rf"{_DAY}(?P<ordinal>{_ORDINAL})?(?:-{_DAY}{_ORDINAL}?)?(?![0-9A-Za-z]|[.:][0-9]|,[0-9]{{3}}\b)"
    rf"{_THEN_YEAR}|(?:19|20)[0-9]{{2}}{_END}"
)
_NAME_BACKWARDS = re.compile(rf"(?P<gap> eht | ed | ?[-/.]? ?)(?P<name>[{SPACED}]{{2,14}}+)")

_HAN = "[0-9〇零一二三四五六七八九十廿元]"
_EAST_ASIAN = re.compile(
    rf"(?:令和|平成|昭和|民國|民国)?{_HAN}{{1,4}} ?[年년][ の]?{_HAN}{{1,2}} ?[月월]"
    rf"(?:[ の]?{_HAN}{{1,3}} ?[日号號일])?"
    rf"|{_HAN}{{1,2}} ?[月월][ の]?{_HAN}{{1,3}}(?: ?[日号號일]|(?![\w%]|[.,][0-9]))"
)
_NTH = (
    "(?:(?:twenty|thirty)[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)(?:teen)?th"
    "|nineteenth|tenth|eleventh|twelfth|thirteenth|twentieth|thirtieth)"
)
_ENGLISH = "(?:January|February|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber)"
_SPELT = re.compile(rf"\b(?:{_NTH} of {_ENGLISH}|{_ENGLISH} (?:the )?{_NTH})\b(?:,? {_YEAR})?")
_AFTER_ENGLISH = re.compile(f"{_ENGLISH} $")
_FRACTIONS = frozenset(f"{part}/{whole}" for whole in range(2, 11) for part in range(1, whole))
_ENGLISH_NTH = ("st", "nd", "rd", "th")
_HAS_NTH = re.compile("first|second|third|[rfxnhet]th")
_HAS_ENGLISH = re.compile("Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec")


def find_worded(text: str) -> list[Span]:
    """The dates that need no digit."""
    matches: list[re.Match[str]] = []
    if "月" in text or "월" in text:
        matches += _EAST_ASIAN.finditer(text)
    if _HAS_ENGLISH.search(text) and _HAS_NTH.search(text):
        matches += _SPELT.finditer(text)
    return [(*match.span(), "date") for match in matches] if matches else []


def find(text: str) -> Iterator[Span]:
    done, backwards = 0, text[::-1]
    for number in _START.finditer(text):
        start = number.start()
        if start < done:
            continue
        span = _numeric(text, start) or _day_first(text, start)
        if span := span or _name_first(text, backwards, start):
            done = span[1]
            yield (*span, "date")


def _numeric(text: str, start: int) -> tuple[int, int] | None:
    match = _NUMERIC.match(text, start)
    if not match:
        return None
    before = text[max(0, start - 2) : start]
    if before[-1:] in ("v", "V") or (
        "." in match[0] and cue_before(text, start).role == "standard"
    ):
        return None
    if match["a"] or match["b"]:
        return match.span()
    if before[-1:] in ("-", "/") and before[0].isalnum():
        return None
    if match["short"] and not (match[0][0] == "0" or announces_date(text, start)):
        return None
    if match["short"] and match[0] in _FRACTIONS and text.startswith(" of ", match.end()):
        return None
    return None if match[0] == "24/7" or counts_something(text, match.end()) else match.span()


@lru_cache(maxsize=4096)
def month_name(name: str) -> str:
    """The name as the word lists have it, or nothing if it is no month."""
    folded = fold(name).rstrip(".")
    folded = folded if folded in _MONTHS else folded.removeprefix("ב")
    return folded if folded in _MONTHS else ""


def _day_first(text: str, start: int) -> tuple[int, int] | None:
    match = _YEAR_FIRST.match(text, start)
    if match and month_name(match["name"]):
        return match.span()
    match = _DAY_FIRST.match(text, start)
    if not match or not (month := month_name(match["name"])):
        return None
    end = match.end()
    if text[end : end + 1].isdigit() or (start and text[start - 1] in ascii_letters):
        return None
    ends_a_sentence = match["ordinal"] in _ENGLISH_NTH or _AFTER_ENGLISH.search(
        text, max(0, start - 10), start
    )
    if match["gap"] == ". " and ends_a_sentence:
        return None
    if not (month in _SURE or match["year"] or _reads_as_month(text, match, month)):
        return None
    if not match["year"] and currency_before(text, start):
        return None
    if (match["year"] or match["yy"]) and unit_after(text, end) == "currency":
        return start, match.end("name")
    return start, end


def _reads_as_month(text: str, match: re.Match[str], month: str) -> bool:
    """Tells "2 May" and "5 de set" from "tier 2 may", "3 out of 5" and "12th Gen"."""
    if month not in _DOUBTFUL and (
        month not in _DOUBTFUL_SHORT or match["ordinal"] in _ENGLISH_NTH
    ):
        return False
    if match["ordinal"] or match["gap"] in ("/", " de ") or match["name"][0].isupper():
        return True
    following = text[match.end() : match.end() + 3]
    return following[:1] in ".,?!\n" or (following != " of" and announces_date(text, match.start()))


def _name_first(text: str, backwards: str, start: int) -> tuple[int, int] | None:
    behind = _NAME_BACKWARDS.match(backwards, len(text) - start)
    if not behind or not (month := month_name(name := behind["name"][::-1])):
        return None
    match = _AFTER_NAME.match(text, start)
    first = len(text) - behind.end()
    if not match or (first and text[first - 1].isdigit()):
        return None
    if match["year"] or (match["ordinal"] and (month in _SURE or month in _DOUBTFUL)):
        return first, match.end()
    if month in _DOUBTFUL:
        sure = name[0].isupper() or announces_date(text, first)
    else:
        sure = month in _SURE or (month in _DOUBTFUL_SHORT and behind["gap"] == "/")
    if not sure or counts_something(text, match.end()):
        return None
    return first, match.end()
