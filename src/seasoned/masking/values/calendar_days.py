"""Reads the calendar day that a date names, and finds what else in a text gives that day away."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from seasoned.masking.structure.keys import EPOCH
from seasoned.masking.values.dates import CLOCK, MONTH_NUMBERS, month_name
from seasoned.masking.view import SPACED, Span
from seasoned.masking.vocabulary import cldr, written

_ORDINALS = written("dates", "ordinals")
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}
_BUDDHIST_ERA = 543
_NUMBER = re.compile("[0-9]+|[〇零一二三四五六七八九十廿元]+")
_WORD = re.compile(f"[{SPACED}]+|[\u0e01-\u0e4e.]{{3,}}")
_CLOCK = re.compile(f"(?<=[0-9])(?:{CLOCK}| [0-9]{{1,2}}:[0-9]{{2}}.*)$")
_COMPACT = re.compile("((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})")
_BIRTH = re.compile(
    rf"(?<![a-z])(?:{'|'.join(map(re.escape, written('dates', 'birth')))})[^0-9\n;]{{0,32}}$", re.I
)

_LONG = "|".join(map(re.escape, sorted(cldr("weekdays"), key=lambda name: (-len(name), name))))
_SHORT = "|".join(sorted({*cldr("short_weekdays"), "tues", "thur", "thurs"}, reverse=True))
_WEEKDAY = rf"(?:(?i:{_LONG})|(?![a-z]++(?![.,]))(?i:{_SHORT})\.?)(?![{SPACED}])"
_WEEKDAY_BEFORE = re.compile(
    rf"(?<![{SPACED}]){_WEEKDAY}(?:,? (?:(?:the|den|der|dem|le|el|dia|il|on) |- |\()?|,|、)?$"
)
_AFTER = re.compile(
    rf"(?:,? (?:of |in )?\(?(?:19|20)[0-9]{{2}}(?![0-9]|[.,:][0-9])\)?|\s?(?:года|г\.))?"
    rf"(?: ?[(（]{_WEEKDAY}[)）]|(?:,? (?:(?:which )?(?:is|was) )?(?:an? )?)?(?i:{_LONG}))?"
)
_NTH = "(?:st|nd|rd|th)"
_RANGE = re.compile(
    rf"(?<![0-9])(?<![0-9][-/.])([0-9]{{1,2}}{_NTH}?)(?: ?[-&] ?| [a-z]{{1,3}} )"
    rf"(?<! of )(?<! de )([0-9]{{1,2}}{_NTH}?)(?![0-9]|[-/][0-9])"
)
_OTHER_DAY = re.compile(
    rf"(?:,? (?:or|and|to|through|until) (?:the )?| ?- ?|, )([0-9]{{1,2}}{_NTH}\b"
    r"|[0-9]{1,2}(?=[.,?!)](?![0-9])|$))(?:,? (?:19|20)[0-9]{2}\b)?"
)
_PART = re.compile(
    rf"\b(?:the ([0-9]{{1,2}}{_NTH})(?= ?[.,;?!)]|$| (?:and|or|to|at|for|in|from|instead|is|but)\b)"
    r"|(?:in|of|for|year|early|late|mid|this|next|last|[0-9]{2}:[0-9]{2}(?: [A-Z]{3,4})?)[ -]"
    r"([A-Z][a-z]{2,8}|20[0-9]{2})\b(?![ .,-][0-9])"
    r"|([A-Z][a-z]{2,5}day)(?=,? (?:at )?[0-9][0-9:apmAPM ]{1,8},? (?:on )?\0))"
)


class Reading(NamedTuple):
    """What a date says. `order` tells apart the readings of one like 05/06/2024."""

    year: int | None
    month: int
    day: int
    order: str = ""


def readings(date: str) -> list[Reading]:
    """Each day that the date may name. There is none for a month alone, or another calendar."""
    if epoch := EPOCH.fullmatch(date):
        return [Reading(*datetime.fromtimestamp(int(epoch[1]), UTC).timetuple()[:3])]
    date = _COMPACT.sub(r"\1-\2-\3", _CLOCK.sub("", date))
    numbers = [_number(part) for part in _NUMBER.findall(date[:60])]
    words = _WORD.findall(date[:60])
    months = [MONTH_NUMBERS.get(month_name(word)) for word in words]
    months += [_ROMAN.index(word) + 1 for word in words if word in _ROMAN]
    spelt = [_ORDINALS.index(word) + 1 for word in words if word in _ORDINALS]
    numbers[:0] = [day + 20 * ("twenty" in words) + 30 * ("thirty" in words) for day in spelt]
    if month := next(filter(None, reversed(months)), None):
        numbers, orders = (
            [month, *numbers],
            ["md", "mdy", "myd"][: 3 if max([0, *numbers]) > 99 else 2],
        )
        orders = [order for order in orders if len(order) == len(numbers)]
    elif "月" in date or "월" in date:
        orders = ["ymd" if "年" in date or "년" in date else "md"]
        numbers[:1] = [number + _ERAS.get(date[:2], 0) for number in numbers[:1]]
    elif words and words[0] not in ("tháng", "T"):
        return []
    elif "." in date or words:
        orders = ["dm", "dmy", "ymd"][: 3 if numbers and numbers[0] > 31 else 2]
    else:
        orders = ["dm", "md", "dmy", "mdy", "ymd"]
    found = (_reading(order, numbers) for order in orders if len(order) == len(numbers))
    valid = list({one[:3]: one for one in found if one}.values())
    return [valid[0]._replace(order="")] if month and valid else valid


def _number(part: str) -> int:
    if part.isascii():
        return int(part[:9])
    tens, ten, ones = part.replace("元", "一").replace("廿", "二十").rpartition("十")
    digits = (tens or "一") + (ones or "〇") if ten else ones
    return int("".join(str(int(unicodedata.numeric(char))) for char in digits[:9]))


def _reading(order: str, numbers: list[int]) -> Reading | None:
    parts = dict(zip(order, numbers, strict=True))
    if (year := parts.get("y")) is not None:
        year += 2000 if year < 50 else 1900 if year < 100 else -_BUDDHIST_ERA * (year > 2400)
    valid = 0 < parts["m"] < 13 and 0 < parts["d"] < 32 and 1800 < (year or 2000) < 2200
    return Reading(year, parts["m"], parts["d"], order[:2]) if valid else None


def is_birth(text: str, start: int) -> bool:
    """Whether the words before a date say that it is a birth date."""
    return bool(_BIRTH.search(text, max(0, start - 48), start))


def single_days(
    text: str, start: int, end: int, room: tuple[int, int]
) -> list[tuple[int, int, str]]:
    """The place of each day in a date such as "Tuesday, May 21 or 22", and that day written out.

    A place takes in a weekday and a year beside it, within `room`, and leaves out a time of day.
    """
    date = text[start:end]
    if clock := _CLOCK.search(date):
        date, end = date[: clock.start()], start + clock.start()
    elif after := _AFTER.match(text, end, room[1]):
        end = after.end()
        date += "".join(f" {year}" for year in _NUMBER.findall(after[0])[:1] if len(year) == 4)
    near = max(room[0], start - 24, text.rfind('"', max(0, start - 24), start))
    weekday = _WEEKDAY_BEFORE.search(text, near, start)
    first = weekday.start() if weekday else start
    if not any(map(month_name, _WORD.findall(date))):
        return [(first, end, date)]
    if both := _RANGE.search(date):
        head, tail = date[: both.start()], date[both.end() :]
        return [
            (first, start + both.end(1), head + both[1] + tail),
            (start + both.start(2), end, head + both[2] + tail),
        ]
    days = [(first, end, date)]
    while (other := _OTHER_DAY.match(text, days[-1][1], room[1])) and (day := _NUMBER.search(date)):
        is_later = len(day[0]) < 3 and int(other[1].rstrip("stndrh")) > int(day[0])
        in_full = date[: day.start()] + other[1] + date[day.end() :].lstrip("stndrh")
        days.append((other.start(1), other.end(), in_full if is_later else other[1]))
    return days


def parts(text: str) -> Iterator[Span]:
    """A part of a date by itself: "the 21st", "in May", "of 2024"."""
    for part in _PART.finditer(text):
        if not part[2] or part[2].isdigit() or MONTH_NUMBERS.get(part[2].lower()):
            yield (*part.span(part.lastindex or 0), "date")
