"""Runs of digits: tells phone, card, id and reference numbers from amounts."""

import re
from http import HTTPStatus

from seasoned.masking.values import check_digits
from seasoned.masking.values.cues import (
    Cue,
    Strength,
    counts_something,
    cue_before,
    currency_before,
    unit_after,
)

_GROUP = r"(?:[0-9]++|\(\+?[0-9]{1,5}\))"
_NOT_AN_AMOUNT = r"(?![0-9]++(?::[0-9]|,[0-9]{1,3}\b|\.[0-9]{1,2}\b(?![.-][0-9])|[A-Za-z%]))"
RUN = re.compile(
    # A number that opens as a phone number does may have spaces round its hyphens.
    rf"(?=[0+(])\+? ?{_GROUP}(?>(?:[-./]|(?: ?[-/] ?|[ \u2028]){_NOT_AN_AMOUNT}|(?<=\))|(?=\())"
    rf"{_GROUP}){{0,11}}+"
    r"|[0-9]{3} - [0-9]{3} - [0-9]{4}\b"
    rf"|[0-9]++(?>(?:[-./]|[ \u2028]{_NOT_AN_AMOUNT}|(?<=\))|(?=\()){_GROUP}){{0,11}}+"
)
WRITTEN_AMOUNT = re.compile(
    r"(?:[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]++)?|[0-9]{1,3}(?>'[0-9]{3})++"
    r"|[0-9]{1,3}(?>[ .][0-9]{3})++,[0-9]{1,2}|[0-9]{1,3}(?> [0-9]{3})++\.[0-9]{1,2}"
    r"|[0-9]{1,12}\.[0-9]++(?![-./][0-9])|[0-9]{1,9},[0-9]{1,2}|[0-9],[0-9]{1,8})(?![0-9])"
)
_JOINED = re.compile(r"(?<=[a-z]\+)[0-9]{1,9}+(?![-. (]{1,2}[0-9]|[0-9])")
_DIGITS = re.compile("[0-9]+")
_WHOLE = r"[1-9](?:[0-9]*|[0-9]{0,2}(?:(?: [0-9]{3})+|(?:\.[0-9]{3})+))"
_AMOUNT = re.compile(rf"\+?{_WHOLE}(?:[-/]{_WHOLE}|\.[0-9]{{1,2}})?|[0-9.]+-[0-9]+\.[0-9]{{1,2}}")
_VERSION = re.compile(
    r"[0-9]{1,2}\.[0-9]{1,2}(?:\.[0-9]+){1,2}|(?:[12]?[0-9]{1,2}\.){3}[0-9/]{1,6}"
    r"|[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{1,3}-[0-9]{1,4}"
)
_YEARS = re.compile(r"(?:19|20)[0-9]{2}(?:[-/ ](?:19|20)[0-9]{2})+")
_TIME = r"(?:[01][0-9]\.?|2[0-4]\.?|[0-9]\.)(?:00|15|30|45)"
_HOURS = re.compile(f"{_TIME} ?- ?{_TIME}")
_THREE_THREE_FOUR = re.compile(r"[2-9][0-9]{2}[-. ][0-9]{3}[-. ][0-9]{4}")
_BARE_CODE = re.compile(r"(?i:\b(?:codes?|c[oó]digo|codice|код)|(\brequests?)):? $")
_STATUSES = frozenset(str(status.value) for status in HTTPStatus)
_MEBIBYTE, _DAY_IN_SECONDS = 2**20, 86400
_SHORT = {"phone": 7, "card": 6, "id": 8}
_FEWEST = {"phone": 6, "card": 4, "id": 4, "address": 4, "credential": 3}


def extent(text: str, at: int, earliest: int) -> tuple[int, int]:
    """Where the run of digits that has its first digit `at` starts and ends."""
    run = None
    # In a URL, the plus of `order+58113` stands for a space.
    if at > earliest and text[at - 1] in "+(" and not _JOINED.match(text, at):
        bracketed = at - 1 > earliest and text[at - 2 : at] in ("(+", "+(")
        run = (bracketed and RUN.match(text, at - 2)) or RUN.match(text, at - 1)
    run = run or RUN.match(text, at)
    start, end = (run.start(), _trimmed(text, *run.span())) if run else (at, at + 1)
    if text[start] == "(" and text.find(")", start, end) == end - 1:
        return at, end - 1
    return start, max(end, at + 1)


def _trimmed(text: str, start: int, end: int) -> int:
    """Leave out a last group that counts something, as in `48213 3 times`."""
    head, space, last = text[start:end].rpartition(" ")
    if not space or _AMOUNT.fullmatch(text, start, end) or last[0] in "0(" or head in "+":
        return end
    unit = unit_after(text, end)
    if unit == "currency" or (unit == "unit" and len(last) < 3):
        return start + len(head.rstrip(" -/"))
    return end


def is_amount(text: str, start: int, end: int) -> bool:
    """Whether a currency, a unit or a word such as "limit" stands next to the number."""
    return bool(_AMOUNT.fullmatch(text, start, end)) and (
        counts_something(text, end)
        or currency_before(text, start)
        or cue_before(text, start).role == "amount"
    )


def label(text: str, start: int, end: int, cue: Cue) -> str | None:
    run = text[start:end]
    groups = _DIGITS.findall(run)
    digits = "".join(groups)
    size = len(digits)
    if size < 4 and not cue.strength:
        return None
    after = unit_after(text, end)
    if size == 3 and cue == ("reference", Strength.NAMED) and _is_status(text, start, run):
        return None
    if after == "marker" and not cue.strength:
        return "reference"
    if _AMOUNT.fullmatch(run):
        if size > 12 and not digits.endswith("000") and check_digits.is_card(digits):
            return "card"
        if after == "currency" or (cue.strength < Strength.MARKED and currency_before(text, start)):
            return None
        if _counts(run, digits, after, cue):
            return None
    if cue.strength and size >= _fewest(cue):
        return _by_form(run, groups, cue.role)
    if cue.role == "standard" and (size < 9 or "." in run):
        return None
    if _is_plain(run, groups, size):
        return None
    by_form = _by_form(run, groups, "")
    # Under a key that says nothing of phones, bare digits are more often an id.
    is_datum = text[start - 1 : start] == '"' == text[end : end + 1] and run.isdigit()
    return "reference" if by_form == "phone" and is_datum and run[0] != "0" else by_form


def _is_status(text: str, start: int, run: str) -> bool:
    """`failed with code 137` and `the request 404s`, but not `request 173`."""
    word = _BARE_CODE.search(text, max(0, start - 11), start)
    return bool(word and (not word[1] or run in _STATUSES))


def _fewest(cue: Cue) -> int:
    fewest = _FEWEST.get(cue.role, 1 if cue.strength is Strength.MARKED else 3)
    unsure = cue.strength is Strength.LOOSE or cue == ("id", Strength.NAMED)
    return max(fewest, 5) if unsure else fewest


def _counts(run: str, digits: str, after: str, cue: Cue) -> bool:
    """Whether a number that is written as amounts are is one."""
    size, is_round = len(digits), digits.endswith("000")
    if size > 13 and run.isdigit():
        return False
    if run[0] == "+":
        return size < 8 or (is_round and not check_digits.is_phone(run))
    if cue.strength is Strength.MARKED or (cue.strength and cue.role != "reference"):
        # "Tax 12500" and "call 300 people" count; their nouns name a number only when it is long.
        short = size < _SHORT.get(cue.role, 0) and cue.strength < Strength.MARKED
        return short and (after == "unit" or digits[-1] == "0")
    if cue.strength is Strength.NAMED:
        if after == "unit":
            return size < 4 or digits[-1] == "0"
        return after != "link" and ((is_round and size < 7) or (size == 3 and digits[-1] == "0"))
    if cue.strength is Strength.LOOSE:
        return digits.endswith("00") or after == "unit" or not (run.isdigit() or size > 7)
    if is_round:
        return size < 10 or digits.endswith("00000") or after == "unit" or cue.role == "amount"
    return (after == "unit" or cue.role == "amount") and size < 10


def _is_plain(run: str, groups: list[str], size: int) -> bool:
    """Whether a number that nothing announces is too short or too regular to be private."""
    if len(groups) == 1:
        if run[0] == "0":
            return size < 5
        return size < 7 or (size < 11 and run.isdigit() and _is_setting(int(run)))
    if size < 7 or size < 2 * len(groups) - 1 or _YEARS.fullmatch(run) or _HOURS.fullmatch(run):
        return True
    if run[0] in "0+(" or _THREE_THREE_FOUR.fullmatch(run):
        return False
    if _VERSION.fullmatch(run) or all(group[-1] == "0" and group[0] != "0" for group in groups):
        return True
    if _AMOUNT.fullmatch(run) and "-" not in run and "/" not in run:
        return size < 9
    if set(run) <= set("0123456789/") and all(len(group) < 5 for group in groups):
        return True
    return size < 8 and " " in run


def _is_setting(number: int) -> bool:
    """Whether it is round to a computer: a size in bytes, or whole days in seconds."""
    return number % _MEBIBYTE == 0 or number % _DAY_IN_SECONDS == 0


def _by_form(run: str, groups: list[str], cued: str) -> str:
    """The label that the number's own form gives, else the one that its cue gives."""
    digits = "".join(groups)
    if run[0] in "+(":
        return "phone"
    if cued not in ("", "reference"):
        return cued
    if len(digits) > 12 and check_digits.is_card(digits):
        return "card"
    if cued:
        return cued
    if check_digits.is_national_id(run):
        return "id"
    if len(groups) == 4 and len(digits) == 16:
        return "card"
    return "phone" if check_digits.could_be_phone(run, digits) else "reference"
