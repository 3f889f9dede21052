"""Files what an event taught: decides which lessons it goes to, and which ones it replaces."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from seasoned.domain import record, standing
from seasoned.domain.archiving import enforce_caps, restore_lessons
from seasoned.domain.conflicts import contradict
from seasoned.domain.counting import item_without_kind
from seasoned.domain.effects import write
from seasoned.domain.experience import Experience, item_key
from seasoned.domain.kind import id_key, kind_key
from seasoned.domain.learning import Learning, Teaching
from seasoned.domain.lesson import Lesson, lessons_key, pattern_keys, returns_key, words_key
from seasoned.domain.record import EventOrder, Provenance, WorkGraded
from seasoned.domain.standing import about
from seasoned.domain.words import wording


def file(experience: Experience, learning: Learning) -> None:
    """Blame comes first, then the work is counted, and then its lessons are taught."""
    work, voter = learning.work, learning.voter
    blaming, teaching = (replace(work.by, part=part) for part in ("blame", "teaching"))
    blamed = (standing.apply_blame(experience, one, voter, blaming) for one in learning.blames)
    retired = [one for one in blamed if one]

    work = _resolved(experience, learning)
    returns = (kind := experience.kind(work.episode)) and kind.archived
    write(experience, work)
    if kind and returns:
        restore_lessons(experience, kind, work.by)

    taught = [_teach(experience, work, one, voter, teaching) for one in learning.teachings]
    if experience.items[work.item].outcome == work.outcome == "worked":
        for lesson in given_lessons(experience, work.followed, work.done.time):
            if lesson.live:
                write(experience, record.LessonFollowed(**about(lesson, teaching), voter=voter))
    standing.reinstate(experience, retired, blaming)
    enforce_caps(experience, teaching, {work.episode, *filter(None, taught)})


def likely_keys(learning: Learning) -> set[str]:
    """What filing will most likely look up, so that a store can load it in one go."""
    work = learning.work
    keys = {item_key(key) for key in (work.item, learning.voter, item_without_kind(work))}
    keys.add(kind_key(work.kind))
    ids = {work.episode, *(work.given or ()), *work.followed}
    ids.update(one.lesson.id for one in learning.blames)
    for one in learning.teachings:
        ids |= {one.id, *(ref.id for ref in (one.same_as, *one.replaces) if ref)}
        if one.text:
            keys.add(words_key(work.source, work.kind, wording(one.text)))
            keys.update(pattern_keys(work.kind, one.text) if work.by.role != "judge" else ())
    return keys | set(map(id_key, ids))


def given_lessons(experience: Experience, ids: Iterable[str], time: datetime) -> list[Lesson]:
    """The lessons that these ids name. An episode's stands for the one it showed at that time."""
    found = (experience.lesson(id) or _shown_at(experience, id, time) for id in ids)
    return list({one.id: one for one in found if one}.values())


def _shown_at(experience: Experience, episode: str, time: datetime) -> Lesson | None:
    if (kind := experience.kind(episode)) is None:
        return None
    if named := kind.aliases.get(episode):
        return experience.lesson(named)

    def was_live(one: Lesson) -> bool:
        ends = one.retired and one.retired[1], one.replaced_at and one.replaced_at.time
        out = one.holds or one.empty or (one.archived and not one.with_kind)
        return one.first_seen <= time and not (out or any(end and end <= time for end in ends))

    def last_taught(one: Lesson) -> EventOrder:
        return one.order if one.order and one.order.time <= time else EventOrder(one.first_seen)

    known = filter(was_live, experience.find(lessons_key(kind.id)))
    shown = max(known, key=last_taught, default=None)
    return experience.lesson(shown.id) if shown else None


def _resolved(experience: Experience, learning: Learning) -> WorkGraded:
    """The work, with the id of its episode and those of its lessons."""
    work, kind = learning.work, None
    if work.given:
        given = given_lessons(experience, work.given, work.done.time)
        work = replace(work, given=tuple(one.id for one in given))
    if work.source == "work":
        kind = experience.find_kind(kind_key(work.kind)) if work.episode else None
    elif learning.teachings and (same := _same_lesson(experience, work, learning.teachings[0])):
        kind = experience.kind(same.episode) if not _may_return(same, work) else None
    return replace(work, episode=kind.id) if kind else work


def _same_lesson(experience: Experience, work: WorkGraded, teaching: Teaching) -> Lesson | None:
    """The lesson that a teaching repeats, or the decision that it changes.

    Its own words count before what the judge says they mean.
    """
    words = teaching.text and words_key(work.source, work.kind, wording(teaching.text))
    found = [one for one in experience.find(words) if _may_say(one, teaching)] if words else []
    if all(one.empty for one in found) and teaching.same_as:
        named = standing.referred_to(experience, teaching.same_as)
        if named and not (named.settled and teaching.same_as in teaching.replaces):
            found.append(named)
    for lesson in found:
        if lesson.retired and not lesson.barred:
            found += [one for one in experience.find(returns_key(lesson.id)) if one not in found]

    def preference(one: Lesson) -> tuple[bool, ...]:
        named = _is_named(one, teaching)
        first = named and _retired_since(one, work), one.settled == "confirmed", one.barred
        return *first, not one.ended, not one.empty, one.current, named

    return max(found, key=preference, default=None)


def _is_named(lesson: Lesson, teaching: Teaching) -> bool:
    return teaching.same_as is not None and teaching.same_as.id == lesson.id


def _may_say(lesson: Lesson, teaching: Teaching) -> bool:
    """False where a judge once took these words for a lesson that they speak against."""
    own, text = lesson.text or "", teaching.text or ""
    against = contradict(own, text) or any(ref.id == lesson.id for ref in teaching.replaces)
    return wording(own) == wording(text) or not against


def _may_return(lesson: Lesson, work: WorkGraded) -> bool:
    """Whether blame retired it before this work was filed, which may then teach it anew."""
    return bool(lesson.retired and not lesson.barred and lesson.retired[1] < work.by.at)


def _retired_since(lesson: Lesson, work: WorkGraded) -> bool:
    """Whether it was retired after this work was first filed, as only a replay can find."""
    return bool(lesson.retired and lesson.retired[1] > work.by.at)


def _replaced_since(lesson: Lesson, work: WorkGraded) -> bool:
    return bool(lesson.replaced_at and lesson.replaced_at > work.order and not lesson.retired)


def _emptied(experience: Experience, work: WorkGraded, teaching: Teaching) -> Lesson | None:
    """The lesson with these words whose teachings were withdrawn, so that a replay keeps its id."""
    key = words_key("work", work.kind, wording(teaching.text or ""))
    found = experience.find(key) if work.source == "work" else []
    emptied = (one for one in found if one.empty)
    return max(emptied, key=lambda one: _is_named(one, teaching), default=None)


def _teach(
    experience: Experience,
    work: WorkGraded,
    teaching: Teaching,
    voter: str,
    by: Provenance,
) -> str | None:
    """Returns the id of the lesson that was taught."""
    lesson = _same_lesson(experience, work, teaching)
    returns = lesson.returns if lesson and "returning" in lesson.holds else None
    if lesson and _may_return(lesson, work):
        returns = lesson.id
        lesson = _emptied(experience, work, teaching)
    if not ((text := teaching.text) or lesson):
        return None
    named = (standing.referred_to(experience, ref) for ref in teaching.replaces)
    rivals = [one for one in named if one and one.source == work.source]
    decision = lesson if work.source != "work" else None
    differs = decision and wording(text or "") != wording(decision.text or "")
    changes = bool(differs and decision in rivals)
    if changes and decision and decision.order and decision.order > work.order:
        return None
    entry = record.LessonTaught(
        by=by,
        episode=work.episode,
        lesson_id=lesson.id if lesson else teaching.id,
        order=work.order,
        source=work.source,
        kind=work.kind,
        text=text,
        basis=teaching.basis,
        outcome=work.outcome,
        voter=voter,
        case=work.case,
        tools=teaching.tools,
        proposed=teaching.proposed,
        returns=returns,
        rewords=bool(decision and text and text != decision.text),
        restarts=changes,
    )
    was_live, seen = bool(lesson and lesson.live), lesson.seen if lesson else 0
    write(experience, entry)
    lesson = experience.lessons[entry.lesson_id]
    # One that has since left recall still replaces what it did, or an older rule would come back.
    if lesson.current or _retired_since(lesson, work) or _replaced_since(lesson, work):
        if text and work.source == "work" and by.role != "judge":
            alike = (one for key in pattern_keys(work.kind, text) for one in experience.find(key))
            rivals += [one for one in alike if contradict(one.text or "", text)]
        contest = _Contest(experience, lesson, teaching, entry, holds=not was_live)
        contest.run(rivals, is_new_voter=lesson.seen > seen)
    return lesson.id


class _Contest:
    """A lesson that was just taught, against those that cannot be followed together with it."""

    def __init__(
        self,
        experience: Experience,
        lesson: Lesson,
        teaching: Teaching,
        entry: record.LessonTaught,
        *,
        holds: bool,
    ) -> None:
        self._experience, self._lesson = experience, lesson
        self._teaching, self._entry, self._holds = teaching, entry, holds

    def run(self, named: list[Lesson], *, is_new_voter: bool) -> None:
        experience, lesson, by = self._experience, self._lesson, self._entry.by
        only_claimed = "claimed" in lesson.holds
        ids = [*(one.id for one in named), *(() if only_claimed else lesson.challenges)]
        rivals = [
            one
            for one in standing.rivals_in(experience, ids)
            if one is not lesson and one.id not in lesson.keeps and lesson.id not in one.keeps
        ]
        if self._teaching.basis == "claimed":
            for one in rivals if only_claimed else ():
                write(experience, record.LessonChallenged(**about(one, by), challenger=lesson.id))
            return
        newer = next(filter(self._is_newer, rivals), None)
        if newer and lesson.current and lesson.review == "unconfirmed":
            standing.replace_lesson(experience, lesson, newer, by)
            return
        # So that the lessons which a blamed one had replaced stay out of recall.
        for one in named:
            if one.retired and self._entry.voter in one.blamers[-1:] and not one.replaced_by:
                standing.replace_lesson(experience, one, lesson, by)
        waits = [self._challenge(one) for one in rivals]
        if "challenger" in lesson.holds and not any(waits) and (rivals or is_new_voter):
            write(experience, record.LessonReleased(**about(lesson, by)))

    def _is_newer(self, rival: Lesson) -> bool:
        """Whether the teaching arrived late. A lesson that a program names is older by its word."""
        by_name = self._entry.by.role != "judge" and self._teaching.replaces
        later = rival.order and rival.order.time > self._entry.order.time
        return bool(later and not (by_name or rival.holds or rival.settled))

    def _challenge(self, older: Lesson) -> bool:
        """Replace the older lesson if that is allowed. Returns whether it stays for now."""
        experience, lesson, entry = self._experience, self._lesson, self._entry
        seconded = standing.challengers_of(experience, older).keys() - {entry.voter}
        enough = older.review == "unconfirmed" or self._teaching.decisive or seconded
        if enough and older.settled != "confirmed" and not self._is_newer(older):
            standing.replace_lesson(experience, older, lesson, entry.by)
            return False
        if lesson.retired:
            return True
        is_news = entry.voter not in (*older.blamers, *older.challengers)
        challenged = record.LessonChallenged(
            **about(older, entry.by),
            challenger=lesson.id,
            voter=entry.voter,
            contradicts=older.settled == "confirmed" and is_news,
            holds=self._holds,
        )
        write(experience, challenged)
        return True
