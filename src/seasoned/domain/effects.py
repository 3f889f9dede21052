"""What each entry of the record does to an agent's kinds and lessons. It decides nothing."""

from seasoned.domain import counting, record
from seasoned.domain.experience import Experience
from seasoned.domain.kind import Kind, kind_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import Entry

_MAX_VOTERS = 16


def write(experience: Experience, entry: Entry) -> None:
    """Add an entry to the record."""
    experience.written.append(entry)
    apply(experience, entry)


def apply(experience: Experience, entry: Entry, *, withdrawn: bool = False) -> None:
    """A withdrawn entry still opens its kind and its lesson, so that their ids stay."""
    experience.entries += 1
    match entry:
        case record.WorkGraded():
            kind = _kind_of(experience, entry) if entry.episode else None
            if not withdrawn:
                counting.count_work(experience, entry, kind)
        case record.LessonTaught():
            _teach(experience, entry, withdrawn)
        case record.EpisodeAliased() if kind := experience.get_kind(entry.episode):
            experience.edit(kind).aliases[entry.alias] = entry.lesson_id
        case record.KindArchived() if not withdrawn and (kind := experience.kind(entry.episode)):
            experience.edit(kind).archived = True
        case record.LessonEntry() if not withdrawn:
            if lesson := experience.lesson(entry.lesson_id):
                _change(experience, experience.edit(lesson), entry)
    experience.end_edits()


def _kind_of(experience: Experience, entry: record.WorkGraded | record.LessonTaught) -> Kind:
    """Work's kind is found by its name, since two agents that were joined each gave it an id."""
    named = experience.find_kind(kind_key(entry.kind)) if entry.source == "work" else None
    if kind := named or experience.kind(entry.episode):
        if entry.source == "work" and entry.episode not in experience.kinds:
            experience.edit(kind).aliases.setdefault(entry.episode, None)
        return experience.edit(kind)
    time = entry.order.time
    return experience.add(
        Kind(
            id=entry.episode, source=entry.source, name=entry.kind, first_seen=time, last_seen=time
        )
    )


def _teach(experience: Experience, entry: record.LessonTaught, withdrawn: bool) -> None:
    kind, time = _kind_of(experience, entry), entry.order.time
    if (lesson := experience.lesson(entry.lesson_id)) is None:
        lesson = Lesson(
            id=entry.lesson_id,
            source=entry.source,
            kinds=[entry.kind],
            episode=kind.id,
            first_seen=time,
            last_seen=time,
            text=entry.text,
            basis=entry.basis,
        )
        experience.add(lesson)
        kind.judged_lessons += entry.by.role == "judge" and entry.source == "work"
    if not withdrawn:
        vote = counting.vote_of(experience, entry.voter, lesson) if entry.voter else None
        experience.edit(lesson).learn(entry, vote)


def _change(experience: Experience, lesson: Lesson, entry: Entry) -> None:
    match entry:
        case record.LessonFollowed():
            vote = counting.vote_of(experience, entry.voter, lesson)
            lesson.count_vote(vote, entry.by.at, taught=False)
        case record.LessonBlamed():
            _blame(lesson, entry)
        case record.LessonChallenged() if challenger := experience.lesson(entry.challenger):
            _challenge(lesson, experience.edit(challenger), entry)
        case record.LessonReleased():
            lesson.release("challenger")
        # An import can bring a replacement that did not know of a confirmation here.
        case record.LessonReplaced() if lesson.settled != "confirmed" or entry.by.role == "person":
            lesson.replaced_by, lesson.replaced_at = entry.successor, entry.order
            lesson.stays_replaced = entry.lasting
            if (newer := experience.lesson(entry.successor)) and lesson.id in newer.challenges:
                experience.edit(newer).challenges.remove(lesson.id)
        case record.LessonReinstated():
            lesson.reinstate()
        case record.LessonConfirmed():
            _settle_disputes(experience, lesson)
            lesson.keeps = list(dict.fromkeys([*lesson.keeps, *entry.keeps]))
            if lesson.disputes:
                lesson.revision = experience.entries
            lesson.confirm()
        case record.LessonRetired():
            _settle_disputes(experience, lesson)
            lesson.retire(entry.by.role, entry.by.at)
        case record.LessonMerged() if into := experience.lesson(entry.successor):
            if into is not lesson and not lesson.settled:
                _merge(experience, lesson, experience.edit(into))
        case record.LessonArchived():
            lesson.archived, lesson.with_kind = True, entry.with_kind
        case record.LessonRestored():
            lesson.archived = lesson.with_kind = False


def _blame(lesson: Lesson, entry: record.LessonBlamed) -> None:
    if entry.effect and entry.voter:
        lesson.blamers = [*lesson.blamers, entry.voter][-_MAX_VOTERS:]
    if entry.effect == "retired":
        lesson.retire("judge", entry.by.at)
    elif entry.effect == "demoted":
        lesson.demote(entry.by.at)
    elif entry.effect == "contradicted":
        lesson.contradict("")


def _challenge(lesson: Lesson, challenger: Lesson, entry: record.LessonChallenged) -> None:
    challenger.challenges = list(dict.fromkeys([*challenger.challenges, lesson.id]))
    if entry.holds and not challenger.settled and "challenger" not in challenger.holds:
        challenger.holds.append("challenger")
    if not entry.voter:
        return
    if entry.contradicts:
        lesson.contradict(challenger.id)
    others = [(voter, id) for voter, id in lesson.challengers.items() if voter != entry.voter]
    lesson.challengers = dict([*others, (entry.voter, challenger.id)][-_MAX_VOTERS:])


def _settle_disputes(experience: Experience, challenger: Lesson) -> None:
    """A review of a challenger answers the contradictions that it raised."""
    for id in challenger.challenges:
        if (older := experience.lesson(id)) and challenger.id in older.disputes:
            experience.edit(older).disputes.remove(challenger.id)


def _merge(experience: Experience, lesson: Lesson, into: Lesson) -> None:
    into.absorb(lesson)
    counting.move_counts(experience, lesson, into)
    lesson.revision = into.revision = experience.entries
    for older in experience.replaced_by(lesson):
        experience.edit(older).replaced_by = into.id if older is not into else None
    own, other = experience.kind(lesson.episode), experience.kind(into.episode)
    if lesson.source != "work" and own and other and own is not other:
        experience.edit(other).absorb(experience.edit(own))
