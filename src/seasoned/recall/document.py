"""An episode or a lesson as the index sees it: its texts, and their vectors and terms."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from seasoned.domain.kind import Kind
from seasoned.domain.lesson import Lesson
from seasoned.recall.terms import telling, terms_of, words

Vectors = NDArray[np.float32]

_TO_SPACES = str.maketrans("_+", "  ")
_OVERHEAD = 1200


def unit(rows: Vectors) -> Vectors:
    """The rows at length 1. One with no length to speak of becomes zeros."""
    lengths = np.sqrt(np.einsum("...i,...i", rows, rows))[..., None]
    return np.asarray(rows / np.where(lengths > 1e-4, lengths, np.inf), np.float32)


class Search(NamedTuple):
    """A masked text to search for, and its vector if it has one."""

    text: str
    vector: Vectors | None = None
    understood: bool = True
    """False in a language that the model does not know, where all texts look alike to it."""
    small_talk: float = 0
    """How much more it resembles greetings, thanks and the like than an ordinary text does."""


@dataclass(frozen=True, slots=True)
class Episode:
    """A kind with the lesson that it shows."""

    kind: Kind
    lesson: Lesson | None

    @property
    def id(self) -> str:
        return self.kind.id

    @property
    def kinds(self) -> list[str]:
        """A decision or a refusal serves the kinds that its lesson does."""
        return self.lesson.kinds if self.lesson and self.kind.source != "work" else [self.kind.name]

    @property
    def last_seen(self) -> datetime:
        return self.kind.last_seen


@dataclass(frozen=True, slots=True)
class Document:
    """The masked texts that a query is compared with."""

    id: str
    kinds: tuple[str, ...]
    lesson: str | None
    cases: tuple[str, ...]
    last_seen: datetime
    embeds_kinds: bool = True
    """False for a lesson, as the same vector in all of a kind's lessons would blur them."""

    @classmethod
    def of(cls, one: Episode | Lesson) -> Self:
        kinds = tuple(one.kinds)
        if isinstance(one, Lesson):
            return cls(one.id, kinds, one.text, (*one.cases,), one.last_seen, embeds_kinds=False)
        text = one.lesson.text if one.lesson else None
        return cls(one.id, kinds, text, (*one.kind.cases,), one.last_seen)

    @property
    def subjects(self) -> tuple[str, ...]:
        """The texts that say what it is about: its kinds as words, and its lesson."""
        kinds = [kind.translate(_TO_SPACES) for kind in self.kinds if self.embeds_kinds]
        return tuple(dict.fromkeys(filter(None, (*kinds, self.lesson))))

    @property
    def texts(self) -> tuple[str, ...]:
        """The distinct texts that need a vector: the subjects, then the cases."""
        return tuple(dict.fromkeys(filter(None, (*self.subjects, *self.cases))))


class IndexedDocument:
    """A document with its terms, and a compact row for each of its texts that has a vector."""

    def __init__(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        self.document = document
        texts = document.texts
        self.size = len(texts)
        self.terms = terms_of(words("\n".join((*document.kinds, *texts))))
        self.kind_terms = terms_of(words("\n".join(document.kinds)))
        self.kind_length = min((len(telling(words(kind))) for kind in document.kinds), default=0)

        embedded = [text for text in texts if text in vectors and vectors[text].any()]
        self.embedded = len(embedded)
        self.subjects = len(set(document.subjects).intersection(embedded))
        rows = np.array([vectors[text] for text in embedded] or np.empty((0, 0)), np.float32)
        # A byte a number takes a quarter of the memory and moves a cosine by about 0.001.
        self.scale = float(np.abs(rows).max(initial=0)) / 127
        self.packed = np.rint(rows / self.scale).astype(np.int8)
        self.nbytes = _OVERHEAD + rows.size + 8 * len(self.terms) + sum(map(sys.getsizeof, texts))

    def centroids(self) -> Vectors:
        """The mean direction of the subjects, and that of all the texts."""
        rows = rows_of([self])
        return unit(np.stack([rows[: self.subjects].sum(axis=0), rows.sum(axis=0)]))


def rows_of(entries: Sequence[IndexedDocument]) -> Vectors:
    """The vectors of these documents in turn: each one's subjects, and then its cases."""
    rows: Vectors = np.concatenate([entry.packed for entry in entries], dtype=np.float32)
    scales = [scale for entry in entries for scale in (entry.scale,) * entry.embedded]
    rows *= np.array(scales, np.float32)[:, None]
    return rows
