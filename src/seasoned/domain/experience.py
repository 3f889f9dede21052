"""An agent's kinds, lessons and pieces of work: all of them, or only some that were loaded."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, TypeVar

from seasoned.domain.fields import Outcome
from seasoned.domain.kind import Kind, WorkItem, id_key
from seasoned.domain.lesson import Lesson, replaced_key
from seasoned.domain.record import Entry

_T = TypeVar("_T", Kind, Lesson)


@dataclass(frozen=True, slots=True)
class Totals:
    """Of the whole agent, however little of it is loaded."""

    entries: int = 0
    live_kinds: int = 0
    live_lessons: int = 0


@dataclass(frozen=True, slots=True)
class Loaded:
    """The part of an agent's experience that a store has read, and the keys that it asked for.

    For a key of the lowest of a group, `cut_off` has the ids that were read if more exist.
    """

    totals: Totals
    keys: set[str]
    found: Iterable[Kind | Lesson] = ()
    items: Mapping[str, WorkItem] = field(default_factory=dict)
    cut_off: Mapping[str, set[str]] = field(default_factory=dict)


class _Before(NamedTuple):
    keys: set[str]
    counts: tuple[bool, ...]
    under_review: tuple[object, ...]


class Experience:
    """It notes what changed, so that a store saves only that.

    If it holds only a part, each look-up that went beyond that part is noted in `missed`. The
    store then loads those keys too, and has the work done again from the start.
    """

    def __init__(self, loaded: Loaded | None = None) -> None:
        totals = loaded.totals if loaded else Totals()
        self.entries = totals.entries
        self.live_kinds, self.live_lessons = totals.live_kinds, totals.live_lessons
        self.kinds: dict[str, Kind] = {}
        self.lessons: dict[str, Lesson] = {}
        self.items: dict[str, WorkItem] = dict(loaded.items) if loaded else {}
        self.missed: set[str] = set()

        self.written: list[Entry] = []
        self.changed: dict[str, set[str]] = {}  # an id, to the lookup keys that it had before
        self.changed_items: set[str] = set()
        self.weekly: Counter[tuple[date, str, str, Outcome]] = Counter()  # also by kind, version

        self._loaded = loaded
        self._index: defaultdict[str, set[str]] = defaultdict(set)
        self._editing: dict[str, _Before] = {}
        for one in loaded.found if loaded else ():
            self._hold(one)
            for key in one.lookup_keys() | one.group_keys():
                self._index[key].add(one.id)
        for key, item in self.items.items():
            self.link(key, item.lesson_ids)

    def lesson(self, id: str | None) -> Lesson | None:
        """The lesson, or the one that it was merged into."""
        one = self.get_lesson(id)
        while one and one.merged_into:
            one = self.get_lesson(one.merged_into)
        return one

    def get_lesson(self, id: str | None) -> Lesson | None:
        if id and id not in self.lessons and id not in self.kinds:
            self._need(id_key(id))
        return self.lessons.get(id or "")

    def kind(self, id: str | None) -> Kind | None:
        """The kind that an episode's id names, or the one that it was merged into."""
        one = self.get_kind(id)
        while one and one.merged_into:
            one = self.get_kind(one.merged_into)
        return one

    def get_kind(self, id: str | None) -> Kind | None:
        if not id or id in self.kinds or id in self.lessons:
            return self.kinds.get(id or "")
        return self.find_kind(id_key(id))

    def find_kind(self, key: str) -> Kind | None:
        self._need(key)
        return next((self.kinds[id] for id in self._index.get(key, ())), None)

    def find(self, key: str) -> list[Lesson]:
        """The lessons under a key, the one seen last first."""
        self._need(key)
        found = [self.lessons[id] for id in self._index.get(key, ())]
        return sorted(found, key=lambda one: (one.last_seen, one.id), reverse=True)

    def replaced_by(self, lesson: Lesson) -> list[Lesson]:
        return self.find(replaced_key(lesson.id))

    def lowest(self, key: str, among: Mapping[str, _T], spare: set[str]) -> _T | None:
        """The member of a group that is next to be archived."""
        self._need(key)
        read = self._loaded.cut_off.get(key) if self._loaded else None
        if read is not None and read <= self.changed.keys() | spare:
            self.missed.add(key)
        if key in self.missed:
            return None
        members = (among[id] for id in self._index.get(key, ()) if id not in spare)
        return min(members, key=lambda one: one.rank, default=None)

    def get_item(self, key: str) -> WorkItem | None:
        if key not in self.items:
            self._need(item_key(key))
        return self.items.get(key)

    def edit_item(self, key: str) -> WorkItem:
        self.changed_items.add(key)
        return self.get_item(key) or self.items.setdefault(key, WorkItem())

    def link(self, item: str, lesson_ids: Iterable[str]) -> None:
        """Note that a piece of work counts on these lessons."""
        for id in lesson_ids:
            self._index[items_key(id)].add(item)

    def items_of(self, lesson: Lesson) -> list[str]:
        self._need(key := items_key(lesson.id))
        return sorted(self._index.get(key, ()))

    def add(self, one: _T) -> _T:
        """Take in a new kind or lesson, to be edited."""
        self._hold(one)
        self.changed[one.id] = set()
        self._editing[one.id] = _Before(set(), (False,) * 3, ())
        return one

    def edit(self, one: _T) -> _T:
        """Call this before changing a kind or a lesson, and `end_edits` afterwards."""
        if one.id not in self._editing:
            keys = one.lookup_keys()
            self.changed.setdefault(one.id, keys)
            shown = one.under_review if isinstance(one, Lesson) else ()
            self._editing[one.id] = _Before(keys | one.group_keys(), _counts(one), shown)
        return one

    def end_edits(self) -> None:
        """Bring the index, the counts of live ones and the revisions up to date."""
        while self._editing:
            id, before = self._editing.popitem()
            one = self.lessons.get(id) or self.kinds[id]
            keys = one.lookup_keys() | one.group_keys()
            for key in before.keys - keys:
                self._index[key].discard(id)
            for key in keys - before.keys:
                self._index[key].add(id)
            live, confirmed, held = (
                a - b for a, b in zip(_counts(one), before.counts, strict=True)
            )
            if isinstance(one, Kind):
                self.live_kinds += live
                continue
            self.live_lessons += live
            if one.under_review != before.under_review:
                one.revision = self.entries
            if (live or confirmed or held) and (kind := self.get_kind(one.episode)):
                self.edit(kind).live_lessons += live
                kind.confirmed_lessons += confirmed
                kind.held_lessons += held

    def _hold(self, one: Kind | Lesson) -> None:
        if isinstance(one, Kind):
            self.kinds[one.id] = one
        else:
            self.lessons[one.id] = one

    def _need(self, key: str) -> None:
        if self._loaded and key not in self._loaded.keys:
            self.missed.add(key)


def _counts(one: Kind | Lesson) -> tuple[bool, ...]:
    """Whether it counts as live, as confirmed and as held."""
    if isinstance(one, Kind):
        return one.live, False, False
    live = one.live
    return live, live and one.settled == "confirmed", bool(one.holds) and one.current


def item_key(item: str) -> str:
    return f"item:{item}"


def items_key(lesson_id: str) -> str:
    return f"items-of:{lesson_id}"
