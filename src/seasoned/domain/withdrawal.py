"""Taking back what events taught: for good in an undo, or for new verdicts in a replay."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from seasoned.domain.experience import Experience
from seasoned.domain.filing import file
from seasoned.domain.learning import Learning, Teaching
from seasoned.domain.rebuilding import derive, withdrawn_places
from seasoned.domain.record import Entry, LessonTaught, Part, Provenance, Withdrawn, WorkGraded
from seasoned.domain.words import wording

Verdicts = dict[str, list[Entry]]
"""By an event's key, the entries that came of it and still stand."""


def standing_verdicts(entries: Sequence[Entry]) -> Verdicts:
    withdrawn, verdicts = withdrawn_places(entries), defaultdict(list)
    for place, entry in enumerate(entries):
        if entry.by.event and place not in withdrawn:
            verdicts[entry.by.event].append(entry)
    return dict(verdicts)


def withdraw(
    entries: Sequence[Entry], verdicts: Verdicts, parts: tuple[Part, ...], by: Provenance
) -> Experience:
    """The experience without these parts of these verdicts."""
    return derive(
        entries,
        [
            Withdrawn(by=by, episode=made[-1].episode, event=event, parts=parts)
            for event, made in verdicts.items()
        ],
    )


def undo(
    entries: Sequence[Entry], chosen: Callable[[Provenance], bool], by: Provenance
) -> Experience:
    """Withdraw all that the chosen events taught and blamed. Their work stays counted."""
    undone = _undone(entries)
    verdicts = {
        event: made
        for event, made in standing_verdicts(entries).items()
        if event not in undone and any(chosen(one.by) for one in made)
    }
    return withdraw(entries, verdicts, ("teaching", "blame"), by)


def _undone(entries: Iterable[Entry]) -> set[str]:
    return {one.event for one in entries if isinstance(one, Withdrawn) and one.by.role == "person"}


class Replay:
    """One agent's experience while a replay's verdicts take the place of the old ones.

    Events that were undone, or that taught a lesson that a person reviewed, stay as they are.
    """

    def __init__(self, entries: Sequence[Entry], *, undo_blame: bool) -> None:
        self.before = self.experience = derive(entries)
        self._entries, self._undo_blame = entries, undo_blame
        self._old = standing_verdicts(entries)
        self.exempt = _undone(entries) | {
            event
            for event in self._old
            for one in self._teachings(event)
            if (lesson := self.before.lesson(one.lesson_id)) and lesson.reviewed
        }

    def withdraw(self, events: Iterable[str], at: datetime) -> None:
        """Call this once, before any verdict is filed."""
        old = {key: self._old[key] for key in events if key in self._old and key not in self.exempt}
        parts: tuple[Part, ...] = ("work", "teaching")
        parts += ("blame",) if self._undo_blame else ()
        self.experience = withdraw(self._entries, old, parts, Provenance(at, "replay"))

    def changes_nothing(self, learning: Learning) -> bool:
        """Whether it is an agent's own word, which today's masking leaves as it was."""
        new, old = learning.work, self._work(learning)
        told = ("item", "kind", "outcome", "steps", "case", "subjects")
        texts = [one.text for one in self._teachings(new.by.event)]
        return bool(
            old
            and "judge" not in (old.by.role, new.by.role)
            and bool(old.episode) == bool(new.episode)
            and all(getattr(old, name) == getattr(new, name) for name in told)
            and texts == [one.text for one in learning.teachings]
        )

    def file_all(self, learnings: Iterable[Learning]) -> None:
        """By event time, with feedback last, whichever of them the judge answered first."""
        for one in sorted(learnings, key=lambda one: (one.work.type == "feedback", one.work.order)):
            self.file(one)

    def file(self, learning: Learning) -> None:
        work = learning.work
        if work.by.event in self.exempt:
            return
        if old := self._work(learning):
            # The blame of a verdict that stands is not made a second time.
            stands = old.by.role == "judge" and not self._undo_blame
            earlier = [one for one in self._teachings(work.by.event) if one.source == work.source]
            by = replace(work.by, at=old.by.at, token=work.by.token or old.by.token)
            learning = replace(
                learning,
                work=replace(work, by=by),
                blames=() if stands else learning.blames,
                teachings=(
                    *map(self._kept_on, learning.teachings, earlier),
                    *learning.teachings[len(earlier) :],
                ),
            )
        file(self.experience, learning)

    def _kept_on(self, teaching: Teaching, old: LessonTaught) -> Teaching:
        """In whatever words it is told now, work stays on a lesson that was retired or merged.

        So does a reply on its decision, which keeps the episode's id. In the same words, any does.
        """
        lesson = self.experience.lesson(old.lesson_id)
        if teaching.same_as or lesson is None:
            return teaching
        stays = lesson.retired or lesson.has_absorbed or (lesson.source != "work" and lesson.empty)
        stays = stays or wording(teaching.text or "") == wording(lesson.text or "")
        return replace(teaching, same_as=lesson.ref()) if stays else teaching

    def _work(self, learning: Learning) -> WorkGraded | None:
        made = reversed(self._old.get(learning.work.by.event or "", ()))
        graded = (one for one in made if isinstance(one, WorkGraded))
        return next((one for one in graded if one.source == learning.work.source), None)

    def _teachings(self, event: str | None) -> list[LessonTaught]:
        return [one for one in self._old.get(event or "", ()) if isinstance(one, LessonTaught)]
