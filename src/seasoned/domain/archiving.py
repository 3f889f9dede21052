"""The caps on an agent's live kinds and lessons. What is past them is archived."""

from collections.abc import Iterable

from seasoned.domain import record
from seasoned.domain.effects import write
from seasoned.domain.experience import Experience
from seasoned.domain.kind import LIVE_KINDS, Kind
from seasoned.domain.lesson import LIVE_LESSONS, capped_key, lessons_key
from seasoned.domain.record import Provenance
from seasoned.domain.standing import about

MAX_KINDS = 500
MAX_LESSONS = 2000
MAX_LESSONS_A_KIND = 200
MAX_HELD_A_KIND = 20


def enforce_caps(
    experience: Experience, by: Provenance, spare: set[str], kinds: Iterable[Kind] | None = None
) -> None:
    """`spare` are the kinds and lessons just filed. By default only their kinds can have grown."""
    if kinds is None:
        ids = spare | {one.episode for id in spare if (one := experience.lessons.get(id))}
        kinds = [experience.kinds[id] for id in sorted(ids) if id in experience.kinds]
    for _ in range(experience.live_kinds - MAX_KINDS):
        if oldest := experience.lowest(LIVE_KINDS, experience.kinds, spare):
            _archive_kind(experience, oldest, by)

    def archive(key: str, excess: int, note: str) -> None:
        for _ in range(excess):
            if lesson := experience.lowest(key, experience.lessons, spare):
                write(experience, record.LessonArchived(**about(lesson, by), note=note))

    for kind in kinds:
        if (excess := kind.held_lessons - MAX_HELD_A_KIND) > 0:
            note = f"the oldest of more than {MAX_HELD_A_KIND} held lessons of its kind"
            archive(capped_key(kind.id, held=True), excess, note)
        if (excess := kind.live_lessons - MAX_LESSONS_A_KIND) > 0:
            note = f"the least established of more than {MAX_LESSONS_A_KIND} of its kind"
            archive(capped_key(kind.id, held=False), excess, note)
    if (excess := experience.live_lessons - MAX_LESSONS) > 0:
        archive(LIVE_LESSONS, excess, f"the least established of more than {MAX_LESSONS:,}")


def _archive_kind(experience: Experience, kind: Kind, by: Provenance) -> None:
    write(experience, record.KindArchived(by=by, episode=kind.id))
    for lesson in experience.find(lessons_key(kind.id)):
        if lesson.current:
            named = about(lesson, by)
            write(
                experience, record.LessonArchived(**named, with_kind=True, note="with its episode")
            )


def restore_lessons(experience: Experience, kind: Kind, by: Provenance) -> None:
    """A kind that is live again brings back the lessons that it took along."""
    for lesson in experience.find(lessons_key(kind.id)):
        if lesson.with_kind and not lesson.merged_into:
            write(experience, record.LessonRestored(**about(lesson, by)))
