"""Walks over every number and code of a text, and asks what each one is."""

import re
from collections.abc import Iterator

from seasoned.masking.values import codes, numbers
from seasoned.masking.values.cues import Cue, Strength, counts_something, cue_before
from seasoned.masking.view import CASED, Span
from seasoned.masking.vocabulary import CURRENCY_CODES, ORDINARY, roles_before

_ALNUM = f"[0-9{CASED}]"
# Passes over what needs no thought: words, prices, times of day, and one or two digits alone.
_PLAIN = re.compile(
    r"(?>[^0-9]++|(?<=[$€£])[0-9]{1,12}+(?>[.,][0-9]{1,3}+)*+(?>-[0-9]{1,7}+)?+(?![0-9])"
    r"|(?<![\w/#])[0-9]{1,2}+(?>:[0-5][0-9]){1,2}+(?![0-9])"
    rf"|(?<![_/#0-9{CASED}-])(?<!(?i:id|no|nr)[ :.])(?<!(?i:id|no|nr)[:.] )[0-9]{{1,2}}+"
    rf"(?![-_./]?{_ALNUM}|[ )(\u2028]{{1,3}}+[-/(]? ?[0-9(]|[,'][0-9]))*+"
)
# Reads a code's end from a digit onwards, and its start from that digit backwards.
_CODE = re.compile(rf"{_ALNUM}*+(?>[-_]{_ALNUM}++|/[0-9A-Z]++(?![a-z]))*+")
_DIGITS_ONLY = re.compile("[-/0-9]*")
_HIDDEN_CARD = re.compile(r"(?:\*{4}|[xX]{4}|•{2})[ -]?$")
_SERIES = re.compile(r"(?<![A-Za-z0-9])[A-Z]{1,4}[ .]$")
_GROUPS = re.compile(r"(?> (?=[A-Z]{0,4}[0-9])[0-9A-Z]{1,8}+(?![a-z%]|[.,:][0-9])){1,8}+")
_CHECK_LETTER = re.compile(r"(?:-[A-Z]| [B-HJ-Z])(?![\w'-])")
_EXTENSION = re.compile(r",? ?(?:x|ext\.?|extension) ?[0-9]{1,5}\b")
_AND = re.compile(
    r"[*\"'`]{0,3}(?:[,、/] ?|,? (?:and|or|&|und|et|y|e|en|och|ve|и) |[和と])[#*\"'`]{0,4}"
)
_CAPITALS = re.compile(r"[A-Z][A-Z]{4,11}(?![A-Za-z0-9_-])")
_ENGLISH_WORD = re.compile(r"(?:[^aeiou]{0,3}[aeiou]{1,2}){1,2}[^aeiou]{0,3}(?:ed|ing|ent|id|el)")
_AMID_CAPITALS = re.compile(r"(?:[A-Za-z0-9_-]|[A-Z]{2}(?<!ID)(?<!PNR)(?<!REF) )$")


def find(text: str) -> Iterator[Span]:
    backwards, size, done = "", len(text), 0
    last: Span | None = None
    while (plain := _PLAIN.match(text, done)) and (at := plain.end()) < size:
        start = at
        if at > done and text[at - 1] != " ":
            backwards = backwards or text[::-1]
            start = size - _code_end(backwards, size - at - 1, size - done)
        is_number = start == at and _is_number(text, at)
        start, done, label = (_number if is_number else _code)(text, start, done, last)
        if label:
            last = (start, done, label)
            yield last


def _code_end(text: str, start: int, limit: int) -> int:
    code = _CODE.match(text, start, limit)
    return code.end() if code else start


def _is_number(text: str, at: int) -> bool:
    # A bounded look ahead: a long chain of groups is read a few groups at a time.
    if _DIGITS_ONLY.fullmatch(text, at, _code_end(text, at, at + 100)):
        return True
    run = numbers.RUN.match(text, at)
    return bool(run and run.end() - at > 9 and _EXTENSION.match(text, run.end()))


def _cue(text: str, start: int, size: int, last: Span | None) -> Cue:
    """What announces a value. In a list, that is the value before it, if it is as long."""
    if last and abs(last[1] - last[0] - size) < 2 and _AND.fullmatch(text, last[1], start):
        return Cue(last[2], Strength.NAMED)
    return cue_before(text, start)


def _number(text: str, at: int, done: int, last: Span | None) -> Span:
    if (amount := numbers.WRITTEN_AMOUNT.match(text, at)) and not _is_dotted_phone(text, amount):
        return at, amount.end(), ""
    start, end = numbers.extent(text, at, done)
    if end - at == 4 and _HIDDEN_CARD.search(text, max(0, at - 5), at):
        return at, end, "card"
    first, cue = start, _cue(text, start, end - start, last)
    if end - start > 4 and (not cue.role or cue.strength is Strength.LOOSE):
        first, cue = _with_series(text, start, end, done) or (start, cue)
    label = numbers.label(text, start, end, cue)
    if label and (more := (_EXTENSION if label == "phone" else _CHECK_LETTER).match(text, end)):
        end = more.end()
    return first, end, label or ""


def _is_dotted_phone(text: str, amount: re.Match[str]) -> bool:
    decimals = amount[0].partition(".")[2]
    return len(decimals) > 3 and cue_before(text, amount.start()).role == "phone"


def _with_series(text: str, start: int, end: int, done: int) -> tuple[int, Cue] | None:
    """Take in the letters of `invoice FT 2025/118`."""
    series = _SERIES.search(text, max(done, start - 5), start)
    if series and series[0][:-1] not in CURRENCY_CODES:
        cue = cue_before(text, series.start())
        if cue.strength and not counts_something(text, end):
            return series.start(), Cue(cue.role, Strength.MARKED)
    return None


def _code(text: str, start: int, done: int, last: Span | None) -> Span:
    end = _code_end(text, start, len(text))
    code = text[start:end]
    if len(code) > 3 and (iban := codes.iban_end(text, start)):
        return start, iban, "reference" if code[:2] == "RF" else "iban"
    if len(code) < 2 or (len(code) < 5 and code.islower()):
        return start, end, ""
    measure = codes.is_measure(code)
    if measure and not (len(code) == 6 and code.isupper() and "00" not in code):
        return start, end, ""
    cue = _cue(text, start, len(code), last)
    if measure and cue.strength < Strength.NAMED:
        return start, end, ""
    if len(code) < 6 and code.isupper() and (groups := _GROUPS.match(text, end)):
        digits = sum(map(str.isdigit, text[start : groups.end()]))
        if digits > (4 if cue.strength else 9) and not counts_something(text, groups.end()):
            return start, groups.end(), cue.role if cue.strength else "reference"
    return start, end, codes.label(code, cue) or ""


def find_lettered(text: str, earlier: list[Span]) -> Iterator[Span]:
    """Booking codes with no digit, such as `IFOYYZ`, which only their setting gives away."""
    ends = {span[1]: span for span in earlier}
    for match in _CAPITALS.finditer(text):
        start, end = match.span()
        if _is_word(match[0]) or _AMID_CAPITALS.search(text, max(0, start - 2), start):
            continue
        near = (ends[place] for place in range(start - 12, start) if place in ends)
        last = max((span for span in near if span[1] - span[0] == end - start), default=None)
        cue = _cue(text, start, end - start, last)
        needed = Strength.NAMED if end - start == 6 else Strength.MARKED
        if cue.role == "reference" and cue.strength >= needed:
            ends[end] = (start, end, "reference")
            yield ends[end]


def _is_word(capitals: str) -> bool:
    word = capitals.lower()
    return word in ORDINARY or bool(roles_before(word)[0]) or bool(_ENGLISH_WORD.fullmatch(word))
