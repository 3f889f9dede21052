"""What a person does with lessons: confirms one, retires one, or teaches one."""

from collections.abc import Sequence
from typing import Literal

from seasoned.domain import record, standing
from seasoned.domain.archiving import enforce_caps
from seasoned.domain.effects import write
from seasoned.domain.errors import Conflict, Unreadable
from seasoned.domain.experience import Experience
from seasoned.domain.kind import kind_key
from seasoned.domain.learning import new_id
from seasoned.domain.lesson import Lesson, words_key
from seasoned.domain.record import EventOrder, Provenance
from seasoned.domain.standing import about
from seasoned.domain.words import wording


def review(
    experience: Experience,
    lesson: Lesson,
    action: Literal["confirm", "retire"],
    by: Provenance,
    *,
    note: str | None = None,
    revision: int | None = None,
    keep_both: bool = False,
) -> None:
    """Confirming again answers the contradictions recorded since."""
    if lesson.merged_into:
        raise Conflict(f"this lesson was merged into {lesson.merged_into}; review that one")
    if revision is not None and revision != lesson.revision:
        raise Conflict(f"this lesson is now at revision {lesson.revision}; read it again")
    if lesson.empty:
        raise Conflict("all that taught this lesson was withdrawn or forgotten")
    if action == "retire":
        if note or not (lesson.reviewed and lesson.retired):
            retire(experience, lesson, by, note)
    elif lesson.retired:
        raise Conflict("a retired lesson is never confirmed again; teach its advice anew")
    elif note or lesson.disputes or lesson.unreviewed_runs or not (lesson.settled and lesson.live):
        _confirm(experience, lesson, by, note, keep_both=keep_both)


def retire(experience: Experience, lesson: Lesson, by: Provenance, note: str | None) -> None:
    write(experience, record.LessonRetired(**about(lesson, by), note=note))
    standing.give_way(experience, lesson, by)
    standing.reinstate(experience, [lesson], by)
    enforce_caps(experience, by, {lesson.id})


def conflicts_of(experience: Experience, lesson: Lesson) -> list[Lesson]:
    """The lessons that confirming this one would replace."""
    chain = (one.id for one in standing.successors(experience, lesson) if one)
    return standing.rivals_in(experience, [*lesson.challenges, *chain])


def _confirm(
    experience: Experience,
    lesson: Lesson,
    by: Provenance,
    note: str | None = None,
    *,
    keep_both: bool = False,
    named: Sequence[Lesson] = (),
) -> None:
    rivals = {one.id: one for one in (*conflicts_of(experience, lesson), *named)}
    rivals.pop(lesson.id, None)
    keeps = tuple(rivals) if keep_both else ()
    write(experience, record.LessonConfirmed(**about(lesson, by), note=note, keeps=keeps))
    for rival in () if keep_both else rivals.values():
        standing.replace_lesson(experience, rival, lesson, by)
    enforce_caps(experience, by, {lesson.id})


def new_ids() -> tuple[str, str]:
    """For a lesson and for its kind, should they be new."""
    return new_id(), new_id()


def named_lessons(experience: Experience, ids: Sequence[str]) -> list[Lesson]:
    """The lessons that `replaces` names. An id that names none is refused."""
    named = [one for one in map(experience.lesson, ids) if one and not one.empty]
    if len(named) < len(ids):
        raise Unreadable("replaces: this agent has no such lesson")
    return named


def teach(
    experience: Experience,
    text: str,
    kind: str,
    by: Provenance,
    ids: tuple[str, str],
    tools: Sequence[str] = (),
    always: bool = False,
    replaces: Sequence[str] = (),
) -> Lesson:
    """File a confirmed lesson that counts no work."""
    lesson_id, episode = ids
    named_lessons(experience, replaces)
    same = [one for one in experience.find(words_key("work", kind, wording(text))) if not one.ended]
    known = experience.find_kind(kind_key(kind))
    entry = record.LessonTaught(
        by=by,
        episode=known.id if known else episode,
        lesson_id=same[0].id if same else lesson_id,
        order=EventOrder(by.at),
        kind=kind,
        text=text,
        basis="staff",
        tools=tuple(tools),
        always=always,
    )
    rivals = standing.rivals_in(experience, replaces)
    rivals += conflicts_of(experience, same[0]) if same else []
    write(experience, entry)
    _confirm(experience, lesson := experience.lessons[entry.lesson_id], by, named=rivals)
    return lesson
