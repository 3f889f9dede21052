"""One agent's episodes, or its lessons, searchable by meaning and by terms.

A search scores every document by its centroids and terms, and then compares the best few text by
text. `ranking` turns that evidence into relevance and scores.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from seasoned.domain.words import normal_kind
from seasoned.recall.document import Document, IndexedDocument, Search, Vectors, rows_of
from seasoned.recall.lexicon import Lexicon, term_weights
from seasoned.recall.ranking import (
    FOR_EPISODES,
    FOR_LESSONS,
    Blend,
    Evidence,
    episode_scores,
    leading,
    lesson_scores,
    shares,
)
from seasoned.recall.terms import words

_SPARE_LESSONS = 16
_FEW_LESSONS = 3  # Choosing among so few of the exact kind is no guess, whatever was said.
_SHORTLIST = 10
_LESSON_SHORTLIST = 16
# Another kind's lesson must come this close, as a share of the exact kind's closest.
_BESIDE_AN_EXACT_KIND = 0.5
# What was said last in a conversation counts for more than the whole of it.
_WEIGHT_OF_THE_WHOLE = 0.9
_SCORE_OF_WORDS_BEGUN = 0.5
_OVERHEAD = 1200

_FACTS = np.dtype([("size", "f4"), ("kind_length", "f4"), ("embedded", "f4"), ("seen", "f8")])
_Slots = NDArray[np.intp]


class Index:
    """The documents of one agent. All vectors must come from one embedder. Not thread-safe."""

    def __init__(self) -> None:
        # Slots are dense: the last document moves into the place of one that is removed.
        self._entries: list[IndexedDocument] = []
        self._ids: list[str] = []
        self._slots: dict[str, int] = {}
        self._facts = np.zeros(0, _FACTS)
        self._centroids = np.zeros((0, 2, 0), np.float32)
        self._centroid_sum = np.zeros(0)
        self._terms = Lexicon()
        self._kind_terms = Lexicon()
        self._kinds: dict[str, set[int]] = {}
        self._entry_bytes = 0
        self._anticipated: dict[int, Evidence] = {}  # by a hash, as no query is kept

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def nbytes(self) -> int:
        """About how much memory the index holds, the documents' text included."""
        lexicons = self._terms.nbytes(len(self)) + self._kind_terms.nbytes(len(self))
        arrays = self._facts.nbytes + self._centroids.nbytes + self._centroid_sum.nbytes
        return _OVERHEAD + self._entry_bytes + lexicons + arrays

    def put(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        """Add a document or replace it. `vectors` may lack any of its texts."""
        entry = IndexedDocument(document, vectors)
        centroids = entry.centroids()
        self._make_room(centroids.shape[1])
        slot = self._slots.setdefault(document.id, len(self))
        if slot == len(self):
            self._entries.append(entry)
            self._ids.append(document.id)
            self._reindex(slot, None, entry)
        else:
            self._reindex(slot, self._entries[slot], entry)
            self._centroid_sum -= self._centroids[slot, 1]
            self._entries[slot] = entry
        embedded = entry.embedded / max(entry.size, 1)
        seen = document.last_seen.timestamp()
        self._facts[slot] = (entry.size, max(entry.kind_length, 1), embedded, seen)
        self._centroids[slot] = centroids if centroids.size else 0
        self._centroid_sum += self._centroids[slot, 1]

    def remove(self, id: str) -> None:
        """Forget a document, if it is there."""
        if (slot := self._slots.pop(id, None)) is None:
            return
        self._centroid_sum -= self._centroids[slot, 1]
        last, last_id = self._entries.pop(), self._ids.pop()
        end = len(self)
        self._reindex(end, last, None)
        if slot != end:
            self._reindex(slot, self._entries[slot], last)
            self._entries[slot], self._ids[slot], self._slots[last_id] = last, last_id, slot
            self._facts[slot], self._centroids[slot] = self._facts[end], self._centroids[end]

    def anticipate(self, query: str, blend: Blend) -> None:
        """Do now the part of the next search that needs no vector."""
        if self._entries:
            self._anticipated = {hash((query, blend)): self._match_terms(query, blend)}

    def search(
        self,
        search: Search,
        among: Collection[str] | None = None,
        limit: int | None = None,
    ) -> list[tuple[str, float]]:
        """The relevant documents' ids and scores, best first. An exact kind scores 1."""
        if not self._entries:
            return []
        vector, allowed = self._usable(search.vector), self._allowed(among)
        evidence = self._survey(search, FOR_EPISODES)
        shortlist = self._compare_texts(evidence, vector, allowed, _SHORTLIST)

        relevant = evidence.relevant() & allowed
        closeness, share = evidence.closeness(), np.zeros(len(self), np.float32)
        if relevant[shortlist].any():
            ranked = self._best(closeness, shortlist)
            won = shares([self._entries[slot] for slot in ranked.tolist()], vector)
            share[ranked[: len(won)]] = won
        scores = episode_scores(closeness, share, evidence.embedded)
        if (kind := normal_kind(search.text)) in self._kinds:
            exact = self._of_kind(kind)
            scores[exact], relevant[exact] = 1.0, allowed[exact]
        return self._named(scores, self._best(scores, np.flatnonzero(relevant), limit))

    def search_any(
        self, searches: Sequence[Search], among: Collection[str] | None, limit: int | None
    ) -> dict[str, float]:
        """The documents that any of the searches finds, each with its best score, best first."""
        best: dict[str, float] = {}
        found = [one for search in searches for one in self.search(search, among, limit)]
        for id, score in sorted(found, key=lambda one: -one[1]):
            best.setdefault(id, score)
        return best

    def look_up(self, search: Search, among: Collection[str]) -> list[tuple[str, float]]:
        """For a search box: what is relevant, and each kind or lesson with words that so begin."""
        found = dict(self.search(search, among))
        if starts := [f" {word}" for word in words(search.text)]:
            for document in (entry.document for entry in self._entries):
                if document.id in among and document.id not in found:
                    held = " ".join(["", *words(" ".join((*document.kinds, *document.subjects)))])
                    if all(start in held for start in starts):
                        found[document.id] = _SCORE_OF_WORDS_BEGUN
        return sorted(found.items(), key=lambda one: -one[1])

    def search_by_kind(
        self,
        searches: Sequence[Search],
        among: Collection[str] | None,
        limit: int | None,
        exact_kind: str,
        kind_scores: Mapping[str, float],
        *,
        leading_only: bool,
        chat: bool = False,
    ) -> dict[str, float]:
        """For lessons: those of the exact kind, then those of each kind that is relevant.

        The first search is the whole query, and any others are parts of it. A kind is relevant if
        `kind_scores` names it, or if one of its own documents is. With `leading_only`, the lessons
        stop where relevance drops off. Without it, some more than `limit` come back, to take the
        place of duplicates. In a `chat`, which recalls again at each turn, small talk finds none.
        """
        if not self._entries:
            return {}
        allowed = self._allowed(among)
        if exact_kind not in self._kinds:
            exact_kind = normal_kind(searches[0].text)
        exact = np.zeros_like(allowed)
        exact[self._of_kind(exact_kind)] = True
        exact &= allowed
        weighed = [self._weigh(search, exact, allowed & ~exact) for search in searches]
        close = np.stack([evidence.closeness() for evidence in weighed])
        close[0] *= _WEIGHT_OF_THE_WHOLE if len(searches) > 1 else 1
        relevant = np.stack([evidence.relevant() for evidence in weighed]) & allowed
        if chat and leading_only and not 0 < exact.sum() <= _FEW_LESSONS:
            pairs = zip(weighed, searches, strict=True)
            telling = ~np.array([on.is_small_talk(one.small_talk) for on, one in pairs])
            if not telling.any():
                return {}
            close[~telling], relevant[~telling] = -1, False
        closeness = close.max(axis=0)

        kinds, of_kind = dict(kind_scores), np.zeros_like(closeness)
        for slot in self._best(closeness, np.flatnonzero(relevant.any(axis=0)), limit).tolist():
            for kind in self._entries[slot].document.kinds:
                kinds[kind] = max(kinds.get(kind, 0), float(closeness[slot]))
        for kind in sorted(kinds, key=kinds.__getitem__):
            of_kind[self._of_kind(kind)] = kinds[kind]
        if exact.any():
            of_kind[closeness < _BESIDE_AN_EXACT_KIND * max(closeness[exact].max(), 0)] = 0
        found = allowed & (exact | (of_kind > 0))
        if leading_only and found.any():
            found = leading(np.where(found, close, -1), relevant, exact)
        scores = lesson_scores(closeness, of_kind, exact)
        best = self._best(scores, np.flatnonzero(found), limit and limit + _SPARE_LESSONS)
        return dict(self._named(scores, best))

    def _weigh(self, search: Search, *groups: NDArray[np.bool_]) -> Evidence:
        """The evidence on each lesson, with the closest of each group compared text by text."""
        vector = self._usable(search.vector)
        evidence = self._survey(search, FOR_LESSONS)
        for group in filter(np.any, groups):
            self._compare_texts(evidence, vector, group, _LESSON_SHORTLIST)
        return evidence

    def _usable(self, vector: Vectors | None) -> Vectors:
        """Zeros for a vector that cannot be compared, so that terms alone decide."""
        width = self._centroids.shape[2]
        return np.zeros(width, np.float32) if vector is None or len(vector) != width else vector

    def _allowed(self, among: Collection[str] | None) -> NDArray[np.bool_]:
        allowed: NDArray[np.bool_] = self._facts["size"][: len(self)] > 0
        if among is not None:
            allowed &= [id in among for id in self._ids]
        return allowed

    def _of_kind(self, kind: str) -> _Slots:
        return np.fromiter(self._kinds.get(kind, ()), np.intp)

    def _named(self, scores: NDArray[np.float64], slots: _Slots) -> list[tuple[str, float]]:
        ids = [self._ids[slot] for slot in slots.tolist()]
        return list(zip(ids, scores[slots].tolist(), strict=True))

    def _compare_texts(
        self, evidence: Evidence, vector: Vectors, allowed: NDArray[np.bool_], most: int
    ) -> _Slots:
        """Add the nearest text of each of the closest documents to the evidence; return those."""
        comparable = np.flatnonzero(allowed & (evidence.embedded > 0))
        shortlist = self._best(evidence.closeness(), comparable, most)
        if entries := [self._entries[slot] for slot in shortlist.tolist()]:
            similar, start = (rows_of(entries) @ vector).tolist(), 0
            nearest, subject = [], []
            for entry in entries:
                nearest.append(max(similar[start : start + entry.embedded]))
                subject.append(max(similar[start : start + entry.subjects], default=-1))
                start += entry.embedded
            evidence.nearest[shortlist] = nearest
            evidence.subject[shortlist] = np.maximum(evidence.subject[shortlist], subject)
        return shortlist

    def _survey(self, search: Search, blend: Blend) -> Evidence:
        """What can be said of every document without reading its texts one by one."""
        query, vector = search.text, self._usable(search.vector)
        anticipated = self._anticipated.pop(hash((query, blend)), None)
        evidence = anticipated or self._match_terms(query, blend)
        if not vector.any():
            evidence = replace(evidence, embedded=np.zeros_like(evidence.embedded))
        evidence.understood = search.understood
        count = len(self)
        centroids = self._centroids[:count].reshape(2 * count, len(vector))
        evidence.subject, evidence.centroid = (centroids @ vector).reshape(count, 2).T.copy()
        evidence.nearest = np.maximum(evidence.subject, evidence.centroid)
        return evidence

    def _match_terms(self, query: str, blend: Blend) -> Evidence:
        count = len(self)
        facts = self._facts[:count]
        meant = self._terms.interpret(query)
        held = self._terms.held(meant, count)
        weights = term_weights(meant, held)
        in_kind = self._kind_terms.held(meant, count).sum(axis=0)
        mean = self._centroid_sum / (np.count_nonzero(facts["embedded"]) or 1)
        return Evidence(
            blend=blend,
            spread=math.sqrt(max(1 - float(mean @ mean), 0)),
            asked=float(weights.sum()),
            matched=weights @ held,
            kind_coverage=np.minimum(in_kind / facts["kind_length"], 1),
            embedded=facts["embedded"].copy(),
            sizes=facts["size"],
        )

    def _best(self, scores: NDArray[np.floating], slots: _Slots, most: int | None = None) -> _Slots:
        """The slots by falling score, then by recency."""
        order = -scores[slots].round(5)
        if most and most < len(slots):
            leading = order <= np.partition(order, most - 1)[most - 1]
            slots, order = slots[leading], order[leading]
        return slots[np.lexsort((-self._facts["seen"][slots], order))[:most]]

    def _reindex(self, slot: int, old: IndexedDocument | None, new: IndexedDocument | None) -> None:
        self._anticipated.clear()
        terms: set[str] = set()
        kind_terms: set[str] = set()
        for entry, sign in ((old, -1), (new, 1)):
            if entry is None:
                continue
            terms.symmetric_difference_update(entry.terms)
            kind_terms.symmetric_difference_update(entry.kind_terms)
            self._entry_bytes += sign * entry.nbytes
            for kind in set(entry.document.kinds):
                self._kinds.setdefault(kind, set()).symmetric_difference_update([slot])
                if not self._kinds[kind]:
                    del self._kinds[kind]
        self._terms.toggle(slot, terms)
        self._kind_terms.toggle(slot, kind_terms)

    def _make_room(self, width: int) -> None:
        """Leave a free slot, and learn the vectors' width from the first that arrives."""
        capacity, _, known = self._centroids.shape
        if width and known and width != known:
            raise ValueError(f"vectors of length {width} in an index of length {known}")
        if len(self) < capacity and width <= known:
            return
        count = len(self)
        capacity = max(capacity, count + count // 4 + 1)
        facts = np.zeros(capacity, _FACTS)
        centroids = np.zeros((capacity, 2, known or width), np.float32)
        facts[:count] = self._facts[:count]
        centroids[:count, :, :known] = self._centroids[:count]
        self._facts, self._centroids = facts, centroids
        self._centroid_sum = centroids[:count, 1].sum(axis=0, dtype=np.float64)
