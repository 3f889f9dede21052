"""How a lesson's standing changes by blame, and by a newer lesson that cannot hold beside it."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypedDict

from seasoned.domain import record
from seasoned.domain.effects import write
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Review
from seasoned.domain.learning import Blame, Overturn
from seasoned.domain.lesson import Lesson, LessonRef, words_key
from seasoned.domain.record import EventOrder, Provenance

_EFFECT_OF_BLAME: dict[Review, Literal["retired", "demoted", "contradicted"]] = {
    "unconfirmed": "retired",
    "repeated": "demoted",
    "confirmed": "contradicted",
}


class _About(TypedDict):
    by: Provenance
    episode: str
    lesson_id: str


def about(lesson: Lesson, by: Provenance) -> _About:
    """The fields that every entry about a lesson has."""
    return {"by": by, "episode": lesson.episode, "lesson_id": lesson.id}


def referred_to(experience: Experience, ref: LessonRef) -> Lesson | None:
    if lesson := experience.lesson(ref.id):
        return lesson
    same = experience.find(words_key(ref.source, ref.kind, ref.wording)) if ref.wording else []
    return next(iter(same), None)


def apply_blame(experience: Experience, blame: Blame, voter: str, by: Provenance) -> Lesson | None:
    """Demote a lesson that still is what the judge saw, once for each piece of work.

    Returns the lesson if the blame retired it.
    """
    ref = blame.lesson
    if (lesson := referred_to(experience, ref)) is None:
        return None
    as_shown = (ref.review, ref.epoch) == (lesson.review, lesson.epoch)
    counts = blame.counts and as_shown and voter not in lesson.blamers and not lesson.replaced_by
    effect = _EFFECT_OF_BLAME.get(lesson.review) if counts and not lesson.holds else None
    if effect and blame.for_review:
        effect = "contradicted"
    write(experience, record.LessonBlamed(**about(lesson, by), effect=effect, voter=voter))
    if effect in ("demoted", "retired"):
        give_way(experience, lesson, by)
    return lesson if effect == "retired" else None


def challengers_of(experience: Experience, lesson: Lesson) -> dict[str, Lesson]:
    """By the piece of work that said so, the lessons that still wait to replace this one."""
    found = {voter: experience.lesson(id) for voter, id in lesson.challengers.items()}
    return {voter: one for voter, one in found.items() if one and one.current}


def give_way(experience: Experience, lesson: Lesson, by: Provenance) -> None:
    """The lesson was blamed or retired, so its challengers wait for it no longer."""
    waiting = {one.id: one for one in challengers_of(experience, lesson).values()}
    for challenger in reversed(waiting.values()):
        if lesson.current and lesson.id in challenger.challenges:
            replace_lesson(experience, lesson, challenger, by)
        if "challenger" in challenger.holds and not rivals_in(experience, challenger.challenges):
            write(experience, record.LessonReleased(**about(challenger, by)))


def rivals_in(experience: Experience, ids: Iterable[str]) -> list[Lesson]:
    """Those of these lessons that are left to be replaced."""
    found = {one.id: one for id in ids if (one := experience.lesson(id))}
    return [one for one in found.values() if not (one.ended or one.replaced_by)]


def replace_lesson(
    experience: Experience, older: Lesson, newer: Lesson, by: Provenance, note: str | None = None
) -> None:
    order = max(one.order or EventOrder(one.last_seen) for one in (older, newer))
    entry = record.LessonReplaced(**about(older, by), successor=newer.id, order=order, note=note)
    write(experience, entry)


def successors(experience: Experience, lesson: Lesson) -> Iterator[Lesson | None]:
    """Its chain of `replaced_by`. None stands for a person's decision, which another agent has."""
    met = {lesson.id}
    while lesson.replaced_by:
        successor = experience.lesson(lesson.replaced_by)
        if successor and successor.id in met:
            return
        yield successor
        if successor is None:
            return
        met.add((lesson := successor).id)


def reinstate(experience: Experience, ended: Iterable[Lesson], by: Provenance) -> None:
    """Bring back the lessons that only these, and others that have ended, kept replaced."""
    waiting, met = [one for one in ended if one.ended], set[str]()
    for lesson in waiting:
        for older in experience.replaced_by(lesson):
            if older.id in met:
                continue
            met.add(older.id)
            if older.ended:
                waiting.append(older)
            elif not older.stays_replaced and all(
                one and one.ended for one in successors(experience, older)
            ):
                write(experience, record.LessonReinstated(**about(older, by)))


def overturn(experience: Experience, one: Overturn) -> None:
    for lesson in rivals_in(experience, [one.refusal]):
        refused_again = lesson.order and lesson.order >= one.order
        if refused_again or not lesson.known_wordings().isdisjoint(one.unless):
            return
        named, note = about(lesson, one.by), "the person who refused has since decided otherwise"
        if lesson.settled != "confirmed":
            entry = record.LessonReplaced(
                **named, successor=one.decision, order=one.order, note=note
            )
            write(experience, entry)
        elif (voter := one.by.event) not in lesson.blamers:
            blamed = record.LessonBlamed(**named, effect="contradicted", voter=voter, note=note)
            write(experience, blamed)


def outdated_replies(teachings: Iterable[record.LessonTaught], order: EventOrder) -> list[str]:
    """The events that taught a decision what it said until the reply at `order` changed it."""
    earlier = sorted((one for one in teachings if one.order < order), key=lambda one: one.order)
    start = max((at for at, one in enumerate(earlier) if one.restarts), default=0)
    return [one.by.event for one in earlier[start:] if one.by.event]
