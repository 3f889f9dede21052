"""Walks over every number and code of a text, and asks what each one is."""

import re
from collections.abc import Iterator

from seasoned.masking import codes, numbers
from seasoned.masking.context import NO_CUE, NOUNS, Cue, Strength, cue_before, unit_after
from seasoned.masking.view import CASED, Span
from seasoned.masking.vocabulary import role_after, roles_before

_DIGIT = re.compile("[0-9]")
_ALNUM = f"[0-9{CASED}]"
# Reads a code's end from a digit onwards, and its start from that digit backwards.
_CODE = re.compile(rf"{_ALNUM}*+(?:[-_]{_ALNUM}++|/[0-9A-Z]++(?![a-z]))*+")
_SMALL = re.compile(rf"[0-9]{{1,2}}+(?![-_./]?{_ALNUM}|[ )(\u2028]++[-/(]? ?[0-9(]|[,'][0-9])")
_LETTER = re.compile(f"[{CASED}]")
_SERIES = re.compile(r"(?<![A-Za-z0-9])[A-Z]{1,4}[ .]$")
_GROUPS = re.compile(r"(?: (?=[A-Z]{0,4}[0-9])[0-9A-Z]{1,8}+(?![a-z%]|[.,:][0-9])){1,8}+")
_CHECK_LETTER = re.compile(r"(?:-[A-Z]| [B-HJ-Z])(?![\w'-])")
_EXTENSION = re.compile(r",? ?(?:x|ext\.?|extension) ?[0-9]{1,5}\b")
_AND = re.compile(
    r"[*\"'`]{0,3}(?:[,、/] ?|,? (?:and|or|&|und|et|y|e|en|och|ve|и) |[和と])[#*\"'`]{0,4}"
)
_CAPITALS = re.compile(r"[A-Z](?<![\w-][A-Z])[A-Z]{4,7}(?![A-Za-z0-9_-])")
_SHOUTED = re.compile(r"[A-Z]{2} $|ED$|ING$|^(?:NUMBER|STATUS|TOTAL|ERROR|URGENT|VALID|ISSUE)$")


def find(text: str) -> Iterator[Span]:
    backwards, done = text[::-1], 0
    last: Span | None = None
    while digit := _DIGIT.search(text, done):
        at = digit.start()
        head = _CODE.match(backwards, len(text) - at - 1, len(text) - done)
        start = len(text) - head.end() if head else at
        if start == at and not _matters(text, at, done) and (small := _SMALL.match(text, at)):
            done = small.end()
            continue
        figure = _number if start == at and _is_number(text, at) else _code
        start, done, label = figure(text, start, done, last)
        if label:
            last = (start, done, label)
            yield last


def _matters(text: str, at: int, done: int) -> bool:
    """Whether a mark stands before the digit that can make even a short number private."""
    return text[max(done, at - 4) : at].lower().rstrip(" .:").endswith(("#", "id", "no", "nr"))


def _is_number(text: str, at: int) -> bool:
    code = _CODE.match(text, at)
    if not code or ("_" not in code[0] and not _LETTER.search(code[0])):
        return True
    run = numbers.RUN.match(text, at)
    return bool(run and _EXTENSION.match(text, run.end()) and run.end() - at > 9)


def _cue(text: str, start: int, size: int, last: Span | None) -> Cue:
    """What announces a value. In a list, that is the value before it, if it is as long."""
    if last and abs(last[1] - last[0] - size) < 2 and _AND.fullmatch(text, last[1], start):
        return Cue(last[2], Strength.NAMED)
    return cue_before(text, start)


def _number(text: str, at: int, done: int, last: Span | None) -> Span:
    if amount := numbers.WRITTEN_AMOUNT.match(text, at):
        dotted = len(amount[0]) > 7 and cue_before(text, at).role == "phone"
        if not (dotted and len(amount[0].partition(".")[2]) > 3):
            return at, amount.end(), ""
    lead = text[max(done, at - 2) : at]
    openings = (at - len(mark) for mark in ("(+", "+", "(") if lead.endswith(mark))
    run = next(filter(None, (numbers.RUN.match(text, start) for start in (*openings, at))))
    start, end = run.start(), numbers.trimmed(text, *run.span())
    if text[start] == "(" and text.find(")", start, end) == end - 1:
        start, end = at, end - 1
    if end - at == 4 and text[max(0, at - 5) : at].rstrip(" -").endswith(
        ("***", "xxx", "XXX", "••")
    ):
        if text[at - 3 : at] != "***" or text[at - 4 : at] == "****":
            return at, end, "card"
    cue = _cue(text, start, end - start, last)
    first = start
    if not cue.strength and cue.role != "standard":
        first, cue = _with_series(text, start, done, cue)
    label = numbers.label(text, start, end, cue)
    if not label:
        return start, end, ""
    if more := (_EXTENSION if label == "phone" else _CHECK_LETTER).match(text, end):
        end = more.end()
    return first, end, label


def _with_series(text: str, start: int, done: int, cue: Cue) -> tuple[int, Cue]:
    """Take in the letters of `invoice FT 2025/118`."""
    series = _SERIES.search(text, max(done, start - 5), start)
    if series and not role_after(series[0][:-1]) == "currency":
        if series[0] == "RFC ":
            return start, Cue("standard")
        if (earlier := cue_before(text, series.start())).strength:
            return series.start(), earlier
    return start, cue


def _code(text: str, start: int, done: int, last: Span | None) -> Span:
    match = _CODE.match(text, start)
    assert match
    code, end = match[0], match.end()
    if len(code) > 3 and (iban := codes.iban_end(text, start)):
        return start, iban, "reference" if code[:2] == "RF" else "iban"
    if len(code) < 2 or (len(code) < 5 and code.islower()):
        return start, end, ""
    measure = codes.is_measure(code)
    cue = NO_CUE if measure and not code.isupper() else _cue(text, start, len(code), last)
    if measure and not (cue.strength > Strength.LOOSE and len(code) == 6 and code[-2] != "0"):
        return start, end, ""
    if len(code) < 6 and code.isupper() and (groups := _GROUPS.match(text, end)):
        whole = text[start : groups.end()]
        digits = sum(map(str.isdigit, whole))
        counted = unit_after(text, groups.end()) in ("currency", "unit")
        if digits > (4 if cue.strength else 9) and not counted:
            return start, groups.end(), cue.role if cue.strength else "reference"
    label = codes.label(code, cue)
    if not label:
        return start, end, ""
    # In `gift_card_7480005` the words say what was used, and only the number is private.
    *words, number = code.split("_")
    if len(words) > 1 and number.isdigit() and all(word.isalpha() for word in words):
        start = end - len(number) if roles_before(words[-1])[0] in NOUNS else start
    return start, end, label


def find_lettered(text: str, earlier: list[Span]) -> Iterator[Span]:
    """Booking codes with no digit, such as `IFOYYZ`, which only their setting gives away."""
    ends = {span[1]: span for span in earlier}
    for match in _CAPITALS.finditer(text):
        start, end = match.span()
        if _SHOUTED.search(match[0]) or _SHOUTED.search(text[max(0, start - 3) : start]):
            if not text[max(0, start - 4) : start].endswith(("ID ", "PNR ")):
                continue
        near = (ends[place] for place in range(start - 12, start) if place in ends)
        last = max(near, default=None)
        if last and last[1] - last[0] != end - start:
            last = None
        cue = _cue(text, start, end - start, last)
        needed = Strength.NAMED if end - start == 6 else Strength.MARKED
        if cue.role == "reference" and cue.strength >= needed:
            ends[end] = (start, end, "reference")
            yield ends[end]
