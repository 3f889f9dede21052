"""An agent's experience from its whole record."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from seasoned.domain import standing
from seasoned.domain.archiving import enforce_caps, restore_lessons
from seasoned.domain.effects import apply, write
from seasoned.domain.experience import Experience
from seasoned.domain.lesson import Lesson, words_key
from seasoned.domain.record import Entry, LessonMerged, Provenance, Withdrawn
from seasoned.domain.standing import about
from seasoned.domain.words import wording


def withdrawn_places(entries: Sequence[Entry]) -> set[int]:
    """The places of the entries that a later one withdrew."""
    standing_: defaultdict[tuple[str, str | None], list[int]] = defaultdict(list)
    places: set[int] = set()
    for place, entry in enumerate(entries):
        if isinstance(entry, Withdrawn):
            places.update(
                at for part in entry.parts for at in standing_.pop((entry.event, part), ())
            )
        elif entry.by.event:
            standing_[entry.by.event, entry.by.part].append(place)
    return places


def derive(entries: Sequence[Entry], new: Sequence[Entry] = ()) -> Experience:
    """The experience that a record gives, with `new` entries written at its end."""
    whole, experience = [*entries, *new], Experience()
    withdrawn = withdrawn_places(whole)
    for place, entry in enumerate(whole):
        apply(experience, entry, withdrawn=place in withdrawn)
    experience.written += new
    return experience


def mend(experience: Experience, at: datetime) -> Experience:
    """Write what filing would have, had the record always been as it is now.

    After entries were withdrawn, joined or masked again, lessons can have the same words, be
    replaced by one that is gone, or wait for one that is, and a cap can be exceeded.
    """
    by, lessons = Provenance(at, "system"), experience.lessons.values()
    for lesson in sorted(lessons, key=_precedence):
        if same := twin(experience, lesson):
            note = "another lesson has the same words"
            write(experience, LessonMerged(**about(lesson, by), successor=same.id, note=note))
    ended = [one for one in lessons if one.ended and not one.merged_into]
    for lesson in ended:
        standing.give_way(experience, lesson, by)
    standing.reinstate(experience, ended, by)
    for kind in experience.kinds.values():
        if not kind.archived:
            restore_lessons(experience, kind, by)
    enforce_caps(experience, by, set(), list(experience.kinds.values()))
    return experience


def _precedence(lesson: Lesson) -> tuple[object, ...]:
    """Of lessons with the same words, the greatest stays."""
    standing_ = lesson.settled == "confirmed", lesson.barred, lesson.live, lesson.current
    return *standing_, -lesson.first_seen.timestamp(), lesson.id


def twin(experience: Experience, lesson: Lesson) -> Lesson | None:
    """The lesson with the same words that this one is to be merged into."""
    if lesson.settled or lesson.merged_into or lesson.empty or lesson.apart:
        return None
    keys = (words_key(lesson.source, kind, wording(lesson.text or "")) for kind in lesson.kinds)
    same = (one for key in keys for one in experience.find(key) if one.barred or not one.ended)
    best = max(same, key=_precedence)
    return best if best is not lesson else None


def lacking(held: Iterable[Entry], offered: Iterable[Entry]) -> list[Entry]:
    """Those of the offered entries that a record does not hold, even in other words."""
    copies = Counter(map(_identity, held))
    new = []
    for entry in offered:
        copies[identity := _identity(entry)] -= 1
        if copies[identity] < 0:
            new.append(entry)
    return new


def _identity(entry: Entry) -> tuple[object, ...]:
    if entry.what == "taught" and entry.by.event:  # whichever lesson it went to
        return entry.what, entry.by.event, entry.by.part, entry.source
    named = (getattr(entry, name, None) for name in ("lesson_id", "source", "event", "alias"))
    when = entry.by.event or (None if entry.what == "aliased" else entry.by.at)
    return entry.what, when, *named
