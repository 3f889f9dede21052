"""Agents' episodes and lessons in memory, kept level with Postgres by the agent's version."""

import asyncio
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, islice
from typing import Generic, TypeVar

from cachetools import LRUCache

from seasoned.domain.kind import Kind
from seasoned.domain.lesson import Lesson
from seasoned.domain.views import newest
from seasoned.recall.document import Document, Episode
from seasoned.recall.embedding import Embedding
from seasoned.recall.index import Index
from seasoned.recall.prompt import KindSummary
from seasoned.store import vectors
from seasoned.store.agents import Identity
from seasoned.store.database import Pool

MAX_SEARCHED = 5000
# A small agent is read again in a millisecond or two, so few are kept, and they evict no large one.
_SMALL_AGENT = 256 * 1024
_MEMORY_FOR_SMALL = 24 * 1024 * 1024
_MEMORY_FOR_LARGE = 200 * 1024 * 1024
_AGENT_BYTES = 2000
_ITEM_BYTES = 2500
_EMBEDDED_IN_A_RECALL = 64
_EMBED_TIMEOUT = 2
_PUTS_A_STEP = 50
_LOOK_FOR_VECTORS_EVERY = 0.25

Item = TypeVar("Item", Episode, Lesson)


class Searchable(Generic[Item]):
    """An agent's episodes, or its lessons. They are indexed only when a query needs it."""

    def __init__(self) -> None:
        self.by_id: dict[str, Item] = {}
        self.by_kind: dict[str, dict[str, Item]] = {}
        self.unindexed: dict[str, None] = {}  # the one changed last comes last
        self.lacking: dict[str, int] = {}  # id to how many of its texts have no vector
        self._item_bytes = 0

    @cached_property
    def index(self) -> Index:
        return Index()

    @property
    def nbytes(self) -> int:
        return self._item_bytes + (self.index.nbytes if "index" in vars(self) else 0)

    def update(self, item: Item, *, keep: bool) -> None:
        if old := self.by_id.pop(item.id, None):
            self._item_bytes -= _bytes_of(old)
            for kind in set(old.kinds):
                del self.by_kind[kind][old.id]
                if not self.by_kind[kind]:
                    del self.by_kind[kind]
        if keep:
            self.by_id[item.id] = item
            self._item_bytes += _bytes_of(item)
            for kind in item.kinds:
                self.by_kind.setdefault(kind, {})[item.id] = item
            if not old or Document.of(old) != Document.of(item):
                self.unindexed.pop(item.id, None)
                self.unindexed[item.id] = None
        elif old:
            self.index.remove(item.id)
            self.unindexed.pop(item.id, None)
            self.lacking.pop(item.id, None)


def _bytes_of(item: Episode | Lesson) -> int:
    texts = [item.text or "", *item.cases] if isinstance(item, Lesson) else item.kind.cases
    steps = () if isinstance(item, Lesson) else item.kind.steps
    return _ITEM_BYTES + sum(len(text) + 60 for text in (*texts, *steps))


class AgentIndex:
    """One agent's live episodes and lessons, or if `listed` all that a reviewer's list shows."""

    def __init__(self, pool: Pool, embedding: Embedding, agent_id: int, listed: bool) -> None:
        self._pool = pool
        self._embedding = embedding
        self._agent_id = agent_id
        self._listed = listed
        self._lock = asyncio.Lock()
        self._version = -1
        self._embedder: str | None = None
        self._looked = 0.0
        self._clear()

    def _clear(self) -> None:
        self.episodes: Searchable[Episode] = Searchable()
        self.lessons: Searchable[Lesson] = Searchable()
        self._work: dict[str, Kind] = {}  # by name

    @property
    def nbytes(self) -> int:
        return _AGENT_BYTES + self.episodes.nbytes + self.lessons.nbytes

    def has_kind(self, kind: str) -> bool:
        return kind in self.episodes.by_kind or kind in self.lessons.by_kind

    def shown_by(self, kind: Kind, fits: Callable[[Lesson], bool] = bool) -> Lesson | None:
        """The newest of the kind's lessons that fit."""
        work = kind.source == "work"
        named = self.lessons.by_kind.get(kind.name, {}).values()
        own = (one for one in named if (one.source == "work" if work else one.episode == kind.id))
        return newest(filter(fits, own))

    def summary(self, name: str, admitted: Collection[str] | None) -> KindSummary:
        """How a kind's work went, and its steps that worked unless its episode is not admitted."""
        if (kind := self._work.get(name)) is None:
            return KindSummary({}, ())
        trusted = kind.steps_worked and (admitted is None or kind.id in admitted)
        return KindSummary(kind.outcomes, kind.steps if trusted else ())

    async def refresh(self, version: int) -> None:
        """Hold everything that was committed up to this version of the agent.

        A lower version than the one held is looked into too: the database may have been restored.
        """
        if self._version == version:
            return
        async with self._lock:
            if self._version == version:
                return
            changes = await vectors.changes(
                self._pool, self._agent_id, self._version, listed=self._listed, limit=MAX_SEARCHED
            )
            if changes.whole:
                self._clear()
            kinds = {one.id: one for one in changes.kinds}
            for lesson in changes.lessons:
                listed = self._listed and not (lesson.merged_into or lesson.empty)
                self.lessons.update(lesson, keep=lesson.live or listed)
                shown = (self.episodes.by_kind.get(name, {}).values() for name in lesson.kinds)
                for one in chain.from_iterable(shown):
                    if one.kind.source == "work" or one.id == lesson.episode:
                        kinds.setdefault(one.id, one.kind)
            for kind in kinds.values():
                self._update(kind)
            self._version = changes.version

    def _update(self, kind: Kind) -> None:
        """A kind with no work, or an archived one, is still held while it has a lesson to find."""
        lesson = self.shown_by(kind)
        keep = bool(
            lesson or (kind.outcomes if self._listed else kind.live and kind.source == "work")
        )
        self.episodes.update(Episode(kind, lesson), keep=keep and not kind.merged_into)
        if kind.source == "work" and keep:
            self._work[kind.name] = kind
        elif kind.source == "work":
            self._work.pop(kind.name, None)

    async def build_indexes(self) -> None:
        """Index what has changed, and what has gained vectors since it was indexed."""
        async with self._lock:
            embedder = self._embedding.embedder
            if embedder and embedder.name != self._embedder:
                self._embedder = embedder.name
                self.episodes.unindexed = dict.fromkeys(self.episodes.by_id)
                self.lessons.unindexed = dict.fromkeys(self.lessons.by_id)
            # What was filed a moment ago is found by meaning too, so the newest are embedded now.
            budget = _EMBEDDED_IN_A_RECALL
            while self.lessons.unindexed or self.episodes.unindexed:
                lessons = list(islice(reversed(self.lessons.unindexed), _PUTS_A_STEP))
                episodes = list(islice(reversed(self.episodes.unindexed), _PUTS_A_STEP))
                budget = max(budget - await self._put(lessons, episodes, budget), 0)
            if time.monotonic() - self._looked > _LOOK_FOR_VECTORS_EVERY:
                by_id, episodes = self.lessons.by_id, list(self.episodes.lacking)
                lessons = [id for id in self.lessons.lacking if by_id[id].needs_vectors]
                for at in range(0, max(len(lessons), len(episodes)), _PUTS_A_STEP):
                    step = slice(at, at + _PUTS_A_STEP)
                    await self._put(lessons[step], episodes[step], 0)
                    self._looked = time.monotonic()

    async def _put(self, lessons: list[str], episodes: list[str], budget: int) -> int:
        """Index these, embedding at most `budget` texts. Returns how many had no stored vector."""
        documents: list[tuple[Searchable[Lesson] | Searchable[Episode], Document]] = [
            *((self.lessons, Document.of(self.lessons.by_id[id])) for id in lessons),
            *((self.episodes, Document.of(self.episodes.by_id[id])) for id in episodes),
        ]
        texts = [text for _, document in documents for text in document.texts]
        rows, new = await self._embedding.vectors_of(self._agent_id, texts, budget, _EMBED_TIMEOUT)
        for holder, document in documents:
            lacking = sum(text not in rows for text in document.texts)
            if document.id in holder.unindexed or lacking < holder.lacking[document.id]:
                holder.index.put(document, rows)
                holder.unindexed.pop(document.id, None)
                holder.lacking[document.id] = lacking
            if not (lacking and self._embedder):
                del holder.lacking[document.id]
        return new


class IndexCache:
    """The agents that were used last, within a fixed amount of memory."""

    def __init__(self, pool: Pool, embedding: Embedding) -> None:
        self._pool = pool
        self._embedding = embedding
        self._small = _recently_used(_MEMORY_FOR_SMALL)
        self._large = _recently_used(_MEMORY_FOR_LARGE)

    @contextmanager
    def using(self, agent: Identity, *, listed: bool = False) -> Iterator[AgentIndex]:
        """The agent's index, which is weighed again after its use."""
        # A database that was restored from a backup may give an id to another agent.
        key = agent.id, agent.tenant, agent.name, listed
        index = self._small.get(key) or self._large.get(key)
        if index is None:
            index = AgentIndex(self._pool, self._embedding, agent.id or 0, listed)
            self._small[key] = index  # Recalls that overlap share it.
        try:
            yield index
        finally:
            self._small.pop(key, None)
            self._large.pop(key, None)
            (self._small if index.nbytes < _SMALL_AGENT else self._large)[key] = index


def _recently_used(memory: int) -> LRUCache[Hashable, AgentIndex]:
    """An agent that needs more than all of `memory` is kept alone."""
    return LRUCache(memory, lambda index: min(index.nbytes, memory))
