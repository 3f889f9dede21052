"""Which of an agent's lessons the judge is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import nlargest

from cachetools import LRUCache

from seasoned.domain.events import Feedback, Reply, Work, request_of
from seasoned.domain.experience import Experience
from seasoned.domain.filing import given_lessons
from seasoned.domain.kind import id_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.teaching import Citation, Cited, EarlierWork, MaskedEvent, excerpt
from seasoned.domain.views import newness
from seasoned.ingest.similar_lessons import SimilarLessons, terms
from seasoned.store import agents, experiences, lessons, record
from seasoned.store.experiences import Task
from seasoned.store.queries import Reader

MAX_SHOWN = 12
MAX_RETIRED = 3
_LEAST_ALIKE = 2
_RETIRED_KEPT = 100
_KINDS = 30
_LESSONS_KEPT = 5000


@dataclass(slots=True)
class KindLessons:
    """Those of one kind's lessons that a judge may be shown, as of a version of the agent."""

    current: SimilarLessons = field(default_factory=SimilarLessons)
    retired: SimilarLessons = field(default_factory=SimilarLessons)
    version: int = -1
    known: bool = False

    @property
    def size(self) -> int:
        return 1 + len(self.current.lessons) + len(self.retired.lessons)

    def update(self, changed: Iterable[Lesson]) -> None:
        for lesson in sorted(changed, key=newness):
            # What was archived with its kind comes back with the work that is being judged.
            comes_back = lesson.with_kind and not (lesson.ended or lesson.replaced_by)
            retired = lesson.retired and not lesson.empty
            for held, fits in (self.current, lesson.current or comes_back), (self.retired, retired):
                if fits and not lesson.merged_into:
                    held.put(lesson)
                else:
                    held.remove(lesson.id)
        while len(self.retired.lessons) > _RETIRED_KEPT:
            self.retired.remove(next(iter(self.retired.lessons)))


class ShownLessons:
    """Keeps the kinds that were judged last in memory, and reads only what changed in them."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._kinds = LRUCache[tuple[int, str], KindLessons](_LESSONS_KEPT, lambda one: one.size)

    async def cite(self, asked: Sequence[tuple[MaskedEvent, int | None]]) -> list[Citation]:
        """A citation for each event, which comes with its agent's id if that is known.

        Feedback whose work is not stored gets one with no `work`. Calls must not overlap.
        """
        reader, ids = self._reader, await self._agent_ids(asked)
        events = [
            (id, masked, await work_of(reader, masked, id))
            for id, (masked, _) in zip(ids, asked, strict=True)
        ]
        of_work = [one for one in events if not isinstance(one[1].event, Reply)]
        kinds = await self._refresh({(id, k) for id, m, w in of_work if (k := kind_of(m, w))})
        given = await self._given(of_work, kinds)
        return [
            for_reply(masked, await lessons.decisions(reader, id))
            if isinstance(masked.event, Reply)
            else for_work(masked, work, kinds.get((id, kind_of(masked, work))), given[masked.key])
            for id, masked, work in events
        ]

    async def _agent_ids(self, asked: Sequence[tuple[MaskedEvent, int | None]]) -> list[int]:
        """An agent that has no id yet has no lessons either, and neither has the id 0."""
        ids: dict[tuple[str, str], int] = {}
        for masked, known in asked:
            if not ids.get(name := (masked.event.tenant, masked.event.agent)):
                ids[name] = known or (await agents.find(self._reader, *name)).id or 0
        return [ids[masked.event.tenant, masked.event.agent] for masked, _ in asked]

    async def _refresh(self, keys: set[tuple[int, str]]) -> dict[tuple[int, str], KindLessons]:
        kinds = {key: self._kinds.get(key) or KindLessons() for key in keys}
        asked = [(*key, kind.version) for key, kind in kinds.items()]
        for key, changes in zip(kinds, await lessons.of_kinds(self._reader, asked), strict=True):
            kind = KindLessons() if changes.whole else kinds[key]
            kind.update(changes.lessons)
            kind.version, kind.known = changes.version, changes.known
            kinds[key] = self._kinds[key] = kind
        return kinds

    async def _given(
        self,
        events: Sequence[tuple[int, MaskedEvent, EarlierWork | None]],
        kinds: dict[tuple[int, str], KindLessons],
    ) -> dict[str, list[Lesson]]:
        """By its key, the lessons that each run was given. Mostly they are in memory already."""
        given: dict[str, list[Lesson]] = {}
        to_read: defaultdict[int, list[tuple[MaskedEvent, EarlierWork | None]]] = defaultdict(list)
        for id, masked, work in events:
            held = kinds.get((id, kind_of(masked, work)), KindLessons()).current.lessons
            ids = _recalled(masked, work)
            given[masked.key] = [held[one] for one in ids if one in held]
            if len(given[masked.key]) < len(ids):
                to_read[id].append((masked, work))

        def read(own: list[tuple[MaskedEvent, EarlierWork | None]], experience: Experience) -> None:
            given.update((m.key, given_to(experience, m, work)) for m, work in own)

        tasks = {
            id: Task(partial(read, own), {id_key(one) for each in own for one in _recalled(*each)})
            for id, own in to_read.items()
        }
        await experiences.read_each(self._reader, tasks)
        return given


def kind_of(masked: MaskedEvent, work: EarlierWork | None) -> str:
    return (work.graded.kind if work else "") or masked.kind or ""


async def work_of(reader: Reader, masked: MaskedEvent, agent_id: int) -> EarlierWork | None:
    if not isinstance(masked.event, Feedback):
        return None
    return await record.work(reader, agent_id, masked.run, masked.ticket, masked.kind)


def given_to(experience: Experience, masked: MaskedEvent, work: EarlierWork | None) -> list[Lesson]:
    return given_lessons(experience, _recalled(masked, work), masked.order.time)


def _recalled(masked: MaskedEvent, work: EarlierWork | None) -> Sequence[str]:
    own = masked.event.recalled if isinstance(masked.event, Work) else None
    return (work.graded.given if work else own) or ()


def for_work(
    masked: MaskedEvent,
    work: EarlierWork | None,
    kind: KindLessons | None,
    given: list[Lesson],
    fits: Callable[[Lesson], bool] = lambda _: True,
) -> Citation:
    """The episode's own lesson, those that the run was given, the most alike, and retired ones."""
    live = (one for one in kind.current.lessons.values() if not one.holds) if kind else ()
    newest = max(filter(fits, live), key=newness, default=None)
    subject, shown = _subject(masked, work), {newest.id: newest} if newest else {}
    rest = [one for one in given if not (one.empty or one.id in shown)]
    shown |= {one.id: one for one in _most_alike(rest, subject, MAX_SHOWN - len(shown))}
    if kind:
        room = MAX_SHOWN - len(shown)
        others = len(kind.current.lessons.keys() - shown.keys())

        def is_other(one: Lesson) -> bool:
            return one.id not in shown and fits(one)

        places = min(MAX_RETIRED, max(min(room, 1), room - min(others, _LEAST_ALIKE)))
        retired = kind.retired.most_like(subject, places, is_other)
        alike = kind.current.most_like(subject, room - len(retired), is_other)
        shown |= {one.id: one for one in [*alike, *retired]}
    ids, name = tuple(one.id for one in given), kind_of(masked, work)
    cited = [Cited.of(one, name, recalled=one.id in ids) for one in shown.values()]
    return Citation(cited, new_kind=bool(kind and not kind.known), given=ids, work=work)


def _most_alike(given: list[Lesson], subject: str, count: int) -> list[Lesson]:
    """A run that recalls at each turn can have more than fit, and its last may matter most."""
    if len(given) <= count:
        return given
    similar = SimilarLessons()
    for lesson in reversed(given):
        similar.put(lesson)
    return similar.most_like(subject, count, lambda _: True)


def _subject(masked: MaskedEvent, work: EarlierWork | None) -> str:
    """The parts of an event that say what it is about, and what went wrong."""
    event = masked.event
    parts: list[object] = [work.graded.case if work else None]
    if isinstance(event, Feedback):
        parts += [event.correction, event.comment]
    elif isinstance(event, Work):
        reason = event.failure.reason if event.failure else None
        request = request_of(event.input, event.steps) or event.title
        parts += [reason, request, event.expected, event.output]
    return " ".join(filter(None, map(excerpt, parts)))


def for_reply(masked: MaskedEvent, decisions: Iterable[Lesson]) -> Citation:
    """The earlier decisions that are most like this question, and the person's kinds."""
    asked = terms(masked.event.question[:1000] if isinstance(masked.event, Reply) else "")

    def closest(some: list[Lesson], limit: int) -> list[Lesson]:
        def likeness(one: Lesson) -> float:
            own = terms(one.text or "")
            return len(asked & own) / (len(own) or 1)

        return some if len(some) <= limit else nlargest(limit, some, key=likeness)

    earlier = sorted(decisions, key=newness, reverse=True)
    fitting = [one for one in earlier if masked.kind is None or masked.kind in one.kinds]
    retired = closest([one for one in fitting if one.retired], MAX_RETIRED)
    shown = closest([one for one in fitting if not one.retired], MAX_SHOWN - len(retired)) + retired
    kinds = dict.fromkeys(one.kind for one in [*shown, *earlier])
    return Citation([Cited.of(one, masked.kind) for one in shown], list(kinds)[:_KINDS])
