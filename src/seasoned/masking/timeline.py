"""Labels the dates of one event with their distance from each other, and with nothing else."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from statistics import median_high
from typing import NamedTuple

from seasoned.masking.found import squeezed
from seasoned.masking.values.calendar_days import Reading, readings

_YEAR = 366
_YEARS_BEFORE_A_BIRTH = 10


class Mention(NamedTuple):
    """A date as written, with what its place says about it."""

    written: str
    is_birth: bool = False
    is_day_first: bool = False


class Timeline:
    """Days that are at most a year apart are counted from the first of them to be mentioned."""

    def __init__(self, next_label: Callable[[], str]) -> None:
        self._next_label = next_label
        self._days: dict[Mention, date | str] = {}
        self._labels: dict[date | str, str] = {}
        self._bases: dict[date, date] = {}
        self._births: set[date] = set()

    def label(self, mention: Mention) -> str:
        return self._labels[self._days[mention]]

    def add(self, mentions: Sequence[Mention]) -> None:
        """Settle which day each mention names, by all of them together, and label the new days."""
        new = {
            one: readings(one.written) for one in dict.fromkeys(mentions) if one not in self._days
        }
        chosen = _chosen(new)
        dated = {one: _day(read, read.year) for one, read in chosen.items() if read.year}
        self._births |= _births(dated)
        known = [day for day in (*self._bases, *dated.values()) if day]
        others = [day for day in known if day not in self._births]
        # A date with no year is a day that is mentioned with one, or else near the first day.
        same = {(day.month, day.day): day for day in reversed(others)}
        born = {(day.month, day.day): day for day in self._births}
        near = others[0] if others else None
        for mention in new:
            day = dated.get(mention)
            if (read := chosen.get(mention)) and not read.year:
                day = None if mention.is_birth else same.get(read[1:3])
                day = (
                    day or born.get(read[1:3]) or (None if mention.is_birth else _near(read, near))
                )
                near = near or (None if day in self._births else day)
            self._days[mention] = day or (str(read[:3]) if read else squeezed(mention.written))
        self._resolve_days_alone(
            [one for one in new if one.written.endswith(("st", "nd", "rd", "th"))]
        )
        self._label_new_days()

    def _resolve_days_alone(self, mentions: list[Mention]) -> None:
        """Take "the 21st" for the one day of the event that is a 21st."""
        by_number: dict[str, set[date]] = {}
        for day in self._days.values():
            if isinstance(day, date) and day not in self._births:
                by_number.setdefault(str(day.day), set()).add(day)
        for mention in mentions:
            if len(days := by_number.get(mention.written[:-2], set())) == 1:
                self._days[mention] = min(days)

    def _label_new_days(self) -> None:
        mentioned = dict.fromkeys(self._days.values())
        days = sorted(d for d in mentioned if isinstance(d, date) and d not in self._births)
        groups: dict[date | str, date] = {}
        for before, day in zip([None, *days], days, strict=False):
            groups[day] = groups[before] if before and (day - before).days <= _YEAR else day
        firsts: dict[date, date] = {}
        for one in mentioned:
            offset = ""
            if isinstance(one, date) and one in groups:
                first = firsts.setdefault(groups[one], self._bases.get(one, one))
                base = self._bases.setdefault(one, first)
                if distance := (one - base).days:
                    offset = f" = {self._labels[base]} {'+-'[distance < 0]} {abs(distance)}d"
            if one not in self._labels:
                self._labels[one] = self._next_label() + offset


def _day(read: Reading, year: int) -> date | None:
    with suppress(ValueError):
        return date(year, read.month, read.day)
    return None


def _near(read: Reading, near: date | None) -> date | None:
    if not near:
        return _day(read, 2025) or _day(read, 2024)
    days = filter(None, (_day(read, near.year + step) for step in (1, 0, -1)))
    return min(days, key=lambda day: abs(day - near), default=None)


def _chosen(mentions: dict[Mention, list[Reading]]) -> dict[Mention, Reading]:
    """05/06 is the day that is also written plainly, or is in the order of the other dates."""
    plain = [found[0] for found in mentions.values() if len(found) == 1]
    days = {read[1:3] for read in plain}
    orders = {read.order for read in plain if read.month != read.day} & {"dm", "md"}
    chosen = {}
    for mention, found in mentions.items():
        usual = orders or ({"dm"} if mention.is_day_first else set())
        for fitting in (
            found,
            [read for read in found if read[1:3] in days and read.order != "ym"],
            [read for read in found if read.order in usual],
            [read for read in found if read.order != "ym"],
        ):
            if len(fitting) == 1:
                chosen[mention] = fitting[0]
                break
    return chosen


def _births(dated: dict[Mention, date | None]) -> set[date]:
    """The days called birth dates. Where there are any, so is a day long before the others."""
    called = {day for mention, day in dated.items() if day and mention.is_birth}
    others = {day for day in dated.values() if day} - called
    if not (called and others):
        return called
    usual = median_high(day.year for day in others)
    return called | {day for day in others if day.year < usual - _YEARS_BEFORE_A_BIRTH}
