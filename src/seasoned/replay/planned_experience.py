"""An agent's experience as a plan would leave it so far. A replay's judge is shown its lessons."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from seasoned.domain.events import Feedback, Reply
from seasoned.domain.learning import Learning
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import Entry
from seasoned.domain.teaching import Citation, EarlierWork, MaskedEvent
from seasoned.domain.withdrawal import Replay
from seasoned.ingest.shown_lessons import KindLessons, for_reply, for_work, given_to, kind_of


class PlannedExperience:
    """The record without the verdicts of `events`, into which their new ones are filed."""

    def __init__(self, entries: Sequence[Entry], events: Collection[str], undo_blame: bool) -> None:
        self._replay = Replay(entries, undo_blame=undo_blame)
        self._replay.withdraw(events, datetime.now(UTC))
        self._kinds: defaultdict[str, KindLessons] = defaultdict(KindLessons)
        self._work: dict[str, EarlierWork] = {}  # as judged anew, by its event and its ticket
        self._index()

    def file(self, learning: Learning) -> None:
        if not self._replay.changes_nothing(learning):
            self._replay.file(learning)
        work = learning.work
        self._kinds[work.kind].known |= work.by.role == "judge"
        if work.type in ("run-result", "ticket-closed"):
            kept = EarlierWork(work, tuple(one.text for one in learning.teachings if one.text))
            self._work |= dict.fromkeys(filter(None, (work.by.event, work.ticket)), kept)
        self._index()

    def cite(self, masked: MaskedEvent, work: EarlierWork | None) -> Citation:
        """Only lessons that were known at the event's time. `work` is feedback's, as stored."""
        experience = self._replay.experience

        def was_known(lesson: Lesson) -> bool:
            return bool(lesson.settled) or lesson.first_seen <= masked.order.time

        if isinstance(masked.event, Reply):
            own = (one for one in experience.lessons.values() if one.source == "decision")
            shown = (one for one in own if one.current or (one.retired and not one.empty))
            return for_reply(masked, filter(was_known, shown))
        if isinstance(masked.event, Feedback):
            key = work.graded.by.event if work else masked.run or masked.ticket
            work = self._work.get(key or "") or work
        kind = self._kinds[name] if (name := kind_of(masked, work)) else None
        return for_work(masked, work, kind, given_to(experience, masked, work), was_known)

    def _index(self) -> None:
        """Nothing here is saved, so the experience's note of what changed serves the index."""
        experience = self._replay.experience
        changed: defaultdict[str, list[Lesson]] = defaultdict(list)
        for id in experience.changed:
            if (lesson := experience.lessons.get(id)) and lesson.source == "work":
                for name in lesson.kinds:
                    changed[name].append(lesson)
        for name, lessons in changed.items():
            self._kinds[name].update(lessons)
        experience.changed.clear()
        experience.written.clear()
