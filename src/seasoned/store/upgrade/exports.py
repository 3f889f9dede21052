"""Reads the lines of an export in format 1 or 2."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from seasoned.domain.errors import SeasonedError
from seasoned.domain.rebuilding import lacking
from seasoned.domain.record import Entry
from seasoned.store.upgrade.old_record import Filing, OldEntry, first_lesson_id
from seasoned.store.upgrade.translation import translate


class _Placed(BaseModel):
    place: int
    entry: OldEntry


class _Lesson(BaseModel):
    id: str
    text: str


class OldLine(BaseModel):
    format: Literal[1, 2]
    id: str = ""
    lesson: str | None = None
    lessons: list[_Lesson] = []
    salts: list[Annotated[str, Field(pattern="^([0-9a-f]{2}){1,64}$")]] = []
    history: list[_Placed]


def read_old_line(value: object) -> OldLine | None:
    """None for a line that claims neither format."""
    is_old = isinstance(value, dict) and value.get("format") in (1, 2)
    return OldLine.model_validate(value) if is_old else None


def record_of(lines: Sequence[tuple[int, OldLine]]) -> list[Entry]:
    """The record that these numbered lines hold, in today's entries."""
    words = {first_lesson_id(line.id): line.lesson for _, line in lines if line.format == 1}
    words |= {one.id: one.text for _, line in lines for one in line.lessons}
    placed = [(one.place, number, one.entry) for number, line in lines for one in line.history]
    placed.sort(key=lambda one: one[0])
    opened: set[str | None] = {None, ""}
    for _, number, entry in placed:
        if not _has_sound_ids(entry):
            raise SeasonedError(f"line {number}: its history holds an id that no export would")
        if isinstance(entry, Filing):
            opened.add(entry.episode)
        elif not {entry.episode, entry.into} <= opened:
            raise SeasonedError(f"line {number}: its history names an episode that the file lacks")
    opened.remove("")
    if number := next((number for _, number, one in placed if one.target in opened), 0):
        raise SeasonedError(f"line {number}: its history gives a lesson an episode's id")
    return translate([entry for _, _, entry in placed], words)


def lacking_of_old(held: Iterable[Entry], offered: Iterable[Entry]) -> list[Entry]:
    """Nothing, unless the export brings work or a review.

    The rest of a translation depends on what came later, so an older export's may differ from
    that of the database which it came from.
    """
    new = lacking(held, offered)
    is_news = any(one.what == "graded" or one.by.role in ("person", "regrade") for one in new)
    return new if is_news else []


def _has_sound_ids(entry: OldEntry) -> bool:
    hashes = [entry.event]
    if isinstance(entry, Filing):
        if bool(entry.episode) != (entry.what == "filed"):
            return False
        hashes += [entry.piece, entry.about, *entry.subjects]
    try:
        sound = all(str(UUID(id)) == id for id in (entry.episode, entry.lesson_id) if id)
        return sound and all(one is None or UUID(one).hex == one for one in hashes)
    except ValueError:
        return False
