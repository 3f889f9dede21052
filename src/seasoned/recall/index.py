"""One agent's episodes, searchable by meaning and by spelling."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from seasoned.recall.models import Vectors


@dataclass(frozen=True)
class Document:
    """What recall knows of an episode. All of its text is masked."""

    id: str
    kinds: tuple[str, ...]
    lesson: str | None
    cases: tuple[str, ...]
    last_seen: datetime

    @property
    def texts(self) -> tuple[str, ...]:
        """The distinct texts that need a vector."""
        kinds = (re.sub(r"[_+]", " ", kind) for kind in self.kinds)
        return tuple(dict.fromkeys(filter(None, (*kinds, self.lesson, *self.cases))))


def _grams(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"\[[a-z]+\]", " ", text.casefold()))
    size = 4 if text.isascii() else 2
    return {f" {word} "[at : at + size] for word in words for at in range(len(word) + 3 - size)}


class Index:
    """The documents of one agent."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Document, set[str], list[Vectors]]] = {}

    @property
    def nbytes(self) -> int:
        """About how much memory the index holds."""
        return sum(90 * len(grams) + 1650 * len(rows) for _, grams, rows in self._entries.values())

    def put(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        """Add a document or replace it. `vectors` may lack any of its texts."""
        rows = [vectors[text] for text in document.texts if text in vectors]
        self._entries[document.id] = (document, _grams(" ".join(document.texts)), rows)

    def remove(self, id: str) -> None:
        """Forget a document, if it is there."""
        self._entries.pop(id, None)

    def search(
        self, query: str, vector: Vectors | None, among: Container[str] | None = None
    ) -> list[tuple[str, float]]:
        """The relevant documents' ids and scores, best first."""
        asked, kind = _grams(query), re.sub(r"[\s_-]+", "_", query.strip().lower())
        found = []
        for document, grams, rows in self._entries.values():
            score = 0.6 * len(asked & grams) / max(len(asked), 1)
            if rows and vector is not None:
                score = (score + max(score, float(np.max(np.stack(rows) @ vector)))) / 2
            score = 1.0 if kind in document.kinds else score
            if score > 0.3 and (among is None or document.id in among):
                found.append((score, document.last_seen, document.id))
        return [(id, score) for score, _, id in sorted(found, reverse=True)]
