"""Words that mix letters and digits: tells `K7Q2ZP` and `INV-2291` from `500mg` and `oauth2`."""

import re

from seasoned.masking import dictionary
from seasoned.masking.values import check_digits
from seasoned.masking.values.cues import NOUNS, Cue, Strength
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import CURRENCY_CODES, role_after, roles_before, words

_IBAN = re.compile(
    r"[A-Za-z]{2}[0-9]{2}(?:[A-Za-z0-9]{11,30}|(?:[ -][A-Z0-9]{4}){2,7}(?:[ -][A-Z0-9]{1,3})?"
    r"|(?: [a-z]{4})?(?: [0-9]{4,10}){2,7}(?: [0-9]{1,3})?)(?![A-Za-z0-9])"
)
_PARTS = re.compile(r"[0-9]+|[^\W\d_]+")
_DIGITS = re.compile("[0-9]+")
_SEGMENTS = re.compile(r"[^\W_]+")
_MEASURE = re.compile(
    r"([0-9]+(?:[-x×][0-9]+){0,2})-?([^\W\d_]+)(?:[-/][^\W\d_]+|-[0-9]+[^\W\d_]{1,3})*"
)
_TIME_OR_SIZE = re.compile(
    r"(?:[0-9]{1,2}[dhms]){1,3}[0-9]{0,2}|[0-9]{1,4}(?:x[0-9]{1,4}){1,2}|0x.{1,8}"
)
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_TICKET = re.compile(r"[A-Z]{2,10}-[0-9]{2,}")
_MODEL = re.compile(r"[A-Z]{2,3}[0-9]{3}")
_QUARTER = re.compile("[QH][1-4][-/]?(?:FY)?(?:19|20)[0-9]{2}|(?:19|20)[0-9]{2}[-/]?[QH][1-4]")
_FORMS = words("codes", "forms")
_WALLETS = words("codes", "wallets")
_WORDED = re.compile("([a-z]{3,20}(?:_[a-z]{2,20}){0,3})_([0-9]++|\0++)")
_LONGEST = 200


def iban_end(text: str, start: int) -> int | None:
    match = _IBAN.match(text, start)
    if not match or sum(map(str.isdigit, match[0])) < 10:
        return None
    if " " not in match[0]:
        return match.end() if match[0][:2].isupper() or check_digits.is_iban(match[0]) else None
    # The last group may be the next word, as in `BE68 5390 0754 7034 EUR`.
    shorter = match[0].rpartition(" ")[0]
    if not check_digits.is_iban(match[0]) and check_digits.is_iban(shorter):
        return start + len(shorter)
    return match.end()


def without_wording(text: str, span: Span) -> Span:
    """In `gift_card_7480005` the words say what was used, and only the number is private."""
    start, end, label = span
    worded = label in ("reference", "card") and _WORDED.fullmatch(text, start, end)
    if not worded:
        return span
    *others, noun = worded[1].split("_")
    if all(dictionary.kind(word) & dictionary.WORD for word in others) and (
        roles_before(noun)[0] in NOUNS or noun in _WALLETS
    ):
        return worded.start(2), end, "reference"
    return span


def is_measure(code: str) -> bool:
    """`500mg`, `30-minute`, `USD1500` or `1920x1080`."""
    if len(code) > 40:
        return False
    if _TIME_OR_SIZE.fullmatch(code) or _QUARTER.fullmatch(code):
        return True
    if match := _MEASURE.fullmatch(code):
        number, unit = match.groups()
        role = role_after(unit)
        if role == "currency":
            return True
        modest = all(len(part) < 5 or part.endswith("00") for part in _DIGITS.findall(number))
        return modest and (role == "unit" or (len(unit) > 3 and unit.islower()) or unit == "am")
    word = code.rstrip("0123456789kKmM")
    modest = len(code) - len(word) < 6 or code.endswith("00")
    return word in CURRENCY_CODES or (modest and word.isalpha() and role_after(word) == "currency")


def label(code: str, cue: Cue) -> str | None:
    if len(code) > _LONGEST:
        return "credential"
    parts = _PARTS.findall(code)
    numbers = [part for part in parts if part.isdigit()]
    digits = sum(map(len, numbers))
    lettered = any(_is_scrambled(segment) for segment in _SEGMENTS.findall(code))
    if cue.strength < Strength.MARKED and digits < 10 and _is_public(parts, cue, lettered):
        return None
    if cue.strength and _fits_cue(code, digits, cue):
        return "reference" if cue.role in ("phone", "card") else cue.role
    if not (lettered or _stands_out(code, numbers, digits)):
        return None
    if check_digits.is_national_id(code):
        return "id"
    random = len(code) > 23 and lettered and not (code.islower() or code.isupper())
    return "credential" if random else "reference"


def _is_public(parts: list[str], cue: Cue, lettered: bool) -> bool:
    """Whether it is a version, a standard or an error code, by its own words or the one before."""
    if lettered:
        return (
            len(parts) < 5
            and parts[0].islower()
            and len(parts[0]) > 2
            and _names_standard(parts[:1])
        )
    if cue.role == "standard":
        return True
    if any(len(part) > 5 and part.isdigit() for part in parts):
        return False
    return _names_standard(parts) or parts[0].upper() == "RFC" or _is_form(parts)


def _is_form(parts: list[str]) -> bool:
    numbers = [part for part in parts if part.isdigit()]
    return len(numbers) == 1 and numbers[0] in _FORMS and not parts[0].isupper()


def _names_standard(parts: list[str]) -> bool:
    return any(len(part) > 1 and roles_before(part) == ("standard",) for part in parts)


def _fits_cue(code: str, digits: int, cue: Cue) -> bool:
    if cue.strength is Strength.MARKED:
        return digits > 1 or len(code) > 3
    if code.islower() and ("_" in code or "-" in code):
        return digits > 2 and cue.strength is Strength.NAMED
    return digits > 2 or (len(code) > 4 and (code.isupper() or len(_PARTS.findall(code)) > 2))


def _is_scrambled(segment: str) -> bool:
    """Whether letters and digits take turns as they do in no word."""
    if len(segment) < 6:
        return False
    turns = len(_PARTS.findall(segment)) - 1
    return turns > 1 if segment.isupper() else turns > 2


def _stands_out(code: str, numbers: list[str], digits: int) -> bool:
    if code.isupper():
        if len(code) == 6 and code.isalnum():
            return not _MODEL.fullmatch(code)
        if digits == 4 and _YEAR.fullmatch(numbers[0]):
            return False
        return digits > 3 or bool(_TICKET.fullmatch(code))
    if digits < 5 and code.islower() and "_" in code and not code[-1].isdigit():
        return False
    long = [n for n in numbers if len(n) > 3 and not (_YEAR.fullmatch(n) or _is_round(n))]
    return bool(long) or digits > 7 or (len(code) > 31 and code.isalnum())


def _is_round(number: str) -> bool:
    return number.endswith("00") and number[0] != "0" and len(number.rstrip("0")) < 3
