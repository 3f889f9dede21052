"""The only changes that entries ever undergo: their text is masked again, or forgotten."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from seasoned.domain.experience import Experience
from seasoned.domain.learning import Learning
from seasoned.domain.lesson import Lesson
from seasoned.domain.rebuilding import derive
from seasoned.domain.record import Entry, LessonEntry, LessonTaught, Provenance, WorkGraded
from seasoned.domain.standing import give_way, reinstate
from seasoned.domain.words import normal_kind, wording

Mask = Callable[[str], str]
_T = TypeVar("_T")
_TEXTS = ("text", "case", "cause", "note", "steps", "tools")


def texts_of(entry: Entry) -> list[str]:
    values = (getattr(entry, name, None) for name in _TEXTS)
    return [text for one in values if one for text in ([one] if isinstance(one, str) else one)]


def masked(one: _T, mask: Mask) -> _T:
    """An entry or a teaching, with each of its texts masked."""
    new: dict[str, Any] = {
        name: mask(value) if isinstance(value, str) else tuple(map(mask, value))
        for name in _TEXTS
        if (value := getattr(one, name, None))
    }
    if kind := getattr(one, "kind", None):
        new["kind"] = normal_kind(mask(kind))
    changed = any(value != getattr(one, name) for name, value in new.items())
    return replace(one, **new) if changed else one  # type: ignore[type-var]


def masked_learning(learning: Learning, mask: Mask) -> Learning:
    teachings = tuple(masked(one, mask) for one in learning.teachings)
    return replace(learning, work=masked(learning.work, mask), teachings=teachings)


def without_cases(entry: Entry) -> Entry:
    if isinstance(entry, WorkGraded):
        return replace(entry, case=None, cause=None)
    return replace(entry, case=None) if isinstance(entry, LessonTaught) else entry


def without_text(entry: _T) -> _T:
    """An entry of a forgotten person's event. Its counts stay."""
    if isinstance(entry, WorkGraded):
        return replace(entry, case=None, cause=None, steps=(), forgotten=True)
    if isinstance(entry, LessonTaught):
        return replace(entry, case=None, text=None, tools=(), note=None)
    return replace(entry, note=None) if isinstance(entry, LessonEntry) else entry


def without_note(entry: Entry, lesson: Lesson) -> Entry:
    """A note may quote the words that a lesson has lost. A person's stays while the lesson does."""
    if isinstance(entry, LessonEntry) and (lesson.empty or entry.by.role != "person"):
        return replace(entry, note=None)
    return entry


def related_keys(work: Iterable[WorkGraded], keys: Collection[str]) -> set[str]:
    """These subjects, tickets and events, with the tickets, events and feedback linked to them."""
    found, rest = set(keys), list(work)
    while theirs := [one for one in rest if not found.isdisjoint(keys_of(one))]:
        found.update(key for one in theirs for key in (one.by.event, one.ticket, one.item) if key)
        met = set(map(id, theirs))
        rest = [one for one in rest if id(one) not in met]
    return found


def keys_of(work: WorkGraded) -> set[str]:
    """An order to forget any of these covers the work."""
    return {*work.subjects, *filter(None, (work.by.event, work.ticket, work.item, work.about))}


def forgotten_record(entries: Sequence[Entry], events: Collection[str]) -> list[Entry]:
    """A whole record without the text of these events."""
    clean = [without_text(one) if one.by.event in events else one for one in entries]
    before, after = derive(entries).lessons, derive(clean).lessons
    lost = {id: lesson for id, lesson in after.items() if lesson.text != before[id].text}
    for name in ("lesson_id", "successor"):
        named = [(one, lost.get(getattr(one, name, None) or "")) for one in clean]
        clean = [without_note(one, lesson) if lesson else one for one, lesson in named]
    return clean


def forget(
    experience: Experience, theirs: Sequence[Entry], rest: Experience, by: Provenance
) -> list[Lesson]:
    """Take the text of a person's entries out of kinds and lessons, and leave the counts.

    `rest` is derived from the record without that text: from all of it, or from the first entries
    of their lessons and the latest of their kinds. Returns the lessons that lost their words.
    """
    cases = {one.case for one in theirs if isinstance(one, WorkGraded | LessonTaught)}
    for work in (one for one in theirs if isinstance(one, WorkGraded)):
        for lesson in _with_survivors(experience, work.followed):
            experience.edit(lesson).cases = [one for one in lesson.cases if one not in cases]
        for kind in filter(
            None, (experience.get_kind(work.episode), experience.kind(work.episode))
        ):
            experience.edit(kind).cases = [one for one in kind.cases if one not in cases]
            if kind.steps_of and kind.steps_of[1] == work.item:
                other = rest.get_kind(kind.id)
                kind.steps, kind.steps_worked, kind.steps_of = (), False, None
                if other and other.steps_of:
                    kind.offer_steps(other.steps, other.steps_worked, other.steps_of)

    teachings = [one for one in theirs if isinstance(one, LessonTaught)]
    wordings = {wording(one.text) for one in teachings if one.text}
    lessons, reworded = lessons_taught(experience, teachings), []
    for lesson in lessons:
        heir = rest.get_lesson(lesson.id)
        text = heir.text if heir else None
        experience.edit(lesson).cases = [one for one in lesson.cases if one not in cases]
        lesson.wordings = [one for one in lesson.wordings if one not in wordings]
        lesson.taught = bool(heir and heir.taught)
        if text != lesson.text:
            lesson.text, lesson.tools = text, heir.tools if heir else ()
            reworded.append(lesson)
    experience.end_edits()
    for lesson in lessons:
        if lesson.ended:
            give_way(experience, lesson, by)
    reinstate(experience, lessons, by)
    return reworded


def lessons_taught(experience: Experience, teachings: Iterable[LessonTaught]) -> list[Lesson]:
    """The lessons that these teachings went to, and those that they were merged into."""
    return _with_survivors(experience, (one.lesson_id for one in teachings))


def _with_survivors(experience: Experience, ids: Iterable[str]) -> list[Lesson]:
    found: dict[str, Lesson] = {}
    for id in ids:
        lesson = experience.get_lesson(id)
        while lesson and lesson.id not in found:
            found[lesson.id] = lesson
            lesson = experience.get_lesson(lesson.merged_into)
    return list(found.values())
