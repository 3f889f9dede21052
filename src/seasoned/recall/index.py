"""One agent's episodes, searchable by meaning and by terms.

A search scores every document by its centroids and terms, compares the best few text by text,
drops those under the relevance floor, and lets the readout order the closest.
"""

from collections.abc import Container, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from seasoned.domain.words import normal_kind
from seasoned.recall.document import Document
from seasoned.recall.entry import Entry
from seasoned.recall.lexicon import Lexicon
from seasoned.recall.models import Vectors
from seasoned.recall.ranking import Evidence
from seasoned.recall.readout import shares
from seasoned.recall.terms import words

__all__ = ["Document", "Index"]

_MAX_QUERY_CHARACTERS = 2000
_SHORTLIST = 16
_READOUT_TEXTS = 128
_READOUT_WEIGHT = 0.5
# Scores that differ by less are ties, which the newer document wins.
_DECIMALS = 3
_OVERHEAD = 1200

_FACTS = np.dtype([("size", "f4"), ("kind_length", "f4"), ("embedded", "f4"), ("seen", "f8")])
_Slots = NDArray[np.intp]


class Index:
    """The documents of one agent. All vectors must come from one embedder. Not thread-safe."""

    def __init__(self) -> None:
        # Slots are dense: the last document moves into the place of one that is removed.
        self._entries: list[Entry] = []
        self._slots: dict[str, int] = {}
        self._facts = np.zeros(0, _FACTS)
        self._centroids = np.zeros((0, 2, 0), np.float32)
        self._terms = Lexicon()
        self._kind_terms = Lexicon()
        self._kinds: dict[str, set[str]] = {}
        self._entry_bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def nbytes(self) -> int:
        """About how much memory the index holds, the documents' text included."""
        lexicons = self._terms.nbytes(len(self)) + self._kind_terms.nbytes(len(self))
        arrays = self._facts.nbytes + self._centroids.nbytes
        return _OVERHEAD + self._entry_bytes + lexicons + arrays

    def put(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        """Add a document or replace it. `vectors` may lack any of its texts."""
        entry = Entry(document, vectors)
        centroids = entry.centroids()
        self._make_room(centroids.shape[1])
        slot = self._slots.setdefault(document.id, len(self))
        if slot == len(self):
            self._entries.append(entry)
            self._reindex(slot, None, entry)
        else:
            self._reindex(slot, self._entries[slot], entry)
            self._entries[slot] = entry
        embedded = entry.embedded.sum() / max(entry.size, 1)
        seen = document.last_seen.timestamp()
        self._facts[slot] = (entry.size, max(entry.kind_length, 1), embedded, seen)
        self._centroids[slot] = centroids if centroids.size else 0

    def remove(self, id: str) -> None:
        """Forget a document, if it is there."""
        if (slot := self._slots.pop(id, None)) is None:
            return
        last = self._entries.pop()
        end = len(self)
        self._reindex(end, last, None)
        if slot != end:
            self._reindex(slot, self._entries[slot], last)
            self._entries[slot] = last
            self._slots[last.document.id] = slot
            self._facts[slot], self._centroids[slot] = self._facts[end], self._centroids[end]

    def search(
        self, query: str, vector: Vectors | None, among: Container[str] | None = None
    ) -> list[tuple[str, float]]:
        """The relevant documents' ids and scores, best first. An exact kind scores 1."""
        if not self._entries:
            return []
        if vector is not None and not (vector.any() and len(vector) == self._centroids.shape[2]):
            vector = None
        query = query[:_MAX_QUERY_CHARACTERS]
        asked = words(query)
        corrections = self._terms.corrections(asked)
        allowed = self._facts["size"][: len(self)] > 0
        if among is not None:
            allowed &= [entry.document.id in among for entry in self._entries]

        evidence = self._survey(asked, corrections, vector)
        shortlist = self._best(evidence.closeness(), np.flatnonzero(allowed))[:_SHORTLIST]
        if vector is not None:
            self._compare_texts(shortlist, vector, evidence)
        relevant = evidence.relevant(len(self)) & allowed
        closeness = evidence.closeness()

        scores = (1 - _READOUT_WEIGHT) * closeness.astype(np.float64)
        if relevant[shortlist].any():
            rivals, vector = self._rivals(self._best(closeness, shortlist), relevant, vector)
            entries = [self._entries[slot] for slot in rivals]
            meant = [corrections.get(word, word) for word in asked]
            scores[rivals] += _READOUT_WEIGHT * shares(entries, meant, vector)
        step = 10.0**-_DECIMALS
        scores = scores.clip(step, 1 - step).round(_DECIMALS)
        exact = [self._slots[id] for id in self._kinds.get(normal_kind(query), ())]
        scores[exact], relevant[exact] = 1.0, allowed[exact]

        found = self._best(scores, np.flatnonzero(relevant))
        ids = [self._entries[slot].document.id for slot in found.tolist()]
        return list(zip(ids, scores[found].tolist(), strict=True))

    def _survey(
        self, asked: Sequence[str], corrections: Mapping[str, str], vector: Vectors | None
    ) -> Evidence:
        """What can be said of every document without reading its texts one by one."""
        count = len(self)
        facts = self._facts[:count]
        held, weights = self._terms.match(asked, corrections, count)
        in_kind, _ = self._kind_terms.match(asked, corrections, count)
        similar = np.zeros((count, 2), np.float32)
        if vector is not None:
            similar = (self._centroids[:count].reshape(2 * count, -1) @ vector).reshape(count, 2)
        return Evidence(
            coverage=weights @ held / max(weights.sum(), 1e-6),
            kind_coverage=np.minimum(in_kind.sum(axis=0) / facts["kind_length"], 1),
            subject=similar[:, 0],
            centroid=similar[:, 1],
            nearest=similar.max(axis=1),
            embedded=facts["embedded"] * (vector is not None),
            sizes=facts["size"],
        )

    def _compare_texts(self, slots: _Slots, vector: Vectors, evidence: Evidence) -> None:
        for slot in slots[evidence.embedded[slots] > 0].tolist():
            entry = self._entries[slot]
            similar = (entry.rows @ vector).tolist()
            evidence.nearest[slot] = max(similar)
            evidence.subject[slot] = max([evidence.subject[slot], *similar[: entry.subjects]])

    def _rivals(
        self, slots: _Slots, relevant: NDArray[np.bool_], vector: Vectors | None
    ) -> tuple[_Slots, Vectors | None]:
        """The first slots that the readout has time for, and the vector if it is fair to use."""
        sizes = self._facts["size"][slots]
        slots = slots[sizes.cumsum() - sizes / 2 <= _READOUT_TEXTS]
        lacking = self._facts["embedded"][slots] < 0.5
        if vector is None or lacking.all() or (lacking & relevant[slots]).any():
            return slots, None
        return slots[~lacking], vector

    def _best(self, scores: NDArray[np.floating], slots: _Slots) -> _Slots:
        """The slots by falling score, then by recency."""
        return slots[np.lexsort((-self._facts["seen"][slots], -scores[slots].round(_DECIMALS + 2)))]

    def _reindex(self, slot: int, old: Entry | None, new: Entry | None) -> None:
        terms: set[str] = set()
        kind_terms: set[str] = set()
        for entry, sign in ((old, -1), (new, 1)):
            if entry is None:
                continue
            terms.symmetric_difference_update(entry.terms)
            kind_terms.symmetric_difference_update(entry.kind_terms)
            self._entry_bytes += sign * entry.nbytes
            for kind in set(entry.document.kinds):
                self._kinds[kind] = self._kinds.get(kind, set()) ^ {entry.document.id}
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
