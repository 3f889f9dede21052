"""What events were found to teach, as lists and histories show it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import partial

from seasoned.domain.experience import Experience
from seasoned.domain.kind import id_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import LessonTaught, WorkGraded
from seasoned.store import experiences
from seasoned.store.experiences import Task
from seasoned.store.queries import Reader, queries
from seasoned.store.record import read_entry

_SQL = queries("reports")


@dataclass(slots=True)
class Verdict:
    """How one event was graded for one agent, and its teachings."""

    seq: int
    work: WorkGraded
    withdrawn: bool
    teachings: list[LessonTaught] = field(default_factory=list)


class Verdicts:
    """The verdicts of some events and of the feedback on them, and the lessons that they name."""

    def __init__(self) -> None:
        self._of_event: defaultdict[tuple[int, str | None], list[Verdict]] = defaultdict(list)
        self._about: defaultdict[tuple[int, str | None], list[Verdict]] = defaultdict(list)
        self._lessons: dict[int, dict[str, Lesson | None]] = {}

    @classmethod
    async def read(
        cls,
        reader: Reader,
        events: Iterable[tuple[int, str | None]],
        lessons: Iterable[tuple[int, str | None]] = (),
    ) -> "Verdicts":
        """Each event and each further lesson comes with its agent's id."""
        found, wanted = cls(), {(agent, key) for agent, key in events if key}
        ids: defaultdict[int, set[str | None]] = defaultdict(set)
        for agent, id in lessons:
            ids[agent].add(id)
        rows = await reader.fetch(_SQL["verdicts"], *zip(*wanted, strict=True)) if wanted else ()
        for agent, seq, text, withdrawn in rows:
            entry = read_entry(text)
            own = found._of_event[agent, entry.by.event]
            if isinstance(entry, WorkGraded):
                own.append(Verdict(seq, entry, withdrawn))
                found._about[agent, entry.about].append(own[-1])
            # An undo withdraws the teachings of a verdict whose grade stands.
            elif isinstance(entry, LessonTaught) and own and withdrawn <= own[-1].withdrawn:
                own[-1].teachings.append(entry)
                ids[agent].add(entry.lesson_id)
        tasks = {
            agent: Task(partial(_lessons, own), [id_key(id) for id in own if id])
            for agent, own in ids.items()
        }
        found._lessons = await experiences.read_each(reader, tasks)
        return found

    def standing(self, agent: int, event: str | None) -> list[Verdict]:
        """A reply has two if the person asked themselves."""
        own = self._of_event.get((agent, event), [])
        return list({one.work.source: one for one in own if not one.withdrawn}.values())

    def behind(self, agent: int, event: str | None, seq: int) -> Verdict | None:
        """The event's verdict that the entry with this number came of. Blame comes just before."""
        own = self._of_event.get((agent, event), [])
        return min(own, key=lambda one: abs(one.seq - seq), default=None)

    def feedback(self, agent: int, event: str | None) -> list[Verdict]:
        """The newest first, which decides the work's outcome."""
        own = (one for one in self._about.get((agent, event), ()) if event and not one.withdrawn)
        return sorted(own, key=lambda one: (one.work.order, one.seq), reverse=True)

    def lesson(self, agent: int, id: str | None) -> Lesson | None:
        """The lesson, or the one that it was merged into."""
        return self._lessons.get(agent, {}).get(id or "")

    def is_trusted(self, agent: int, teaching: LessonTaught) -> bool:
        """Whether an agent's token may read its words."""
        lesson = self.lesson(agent, teaching.lesson_id)
        if lesson is None or lesson.holds or lesson.empty:  # An undone one may have been held.
            return False
        return lesson.text == teaching.text or teaching.basis != "claimed"


def _lessons(ids: Collection[str | None], experience: Experience) -> dict[str, Lesson | None]:
    return {id: experience.lesson(id) for id in ids if id}
