"""A document with its vectors and terms, in the compact form that the index keeps."""

import sys
from collections.abc import Mapping

import numpy as np

from seasoned.recall.document import Document
from seasoned.recall.terms import telling, terms_of, words
from seasoned.recall.vectors import Vectors, unit

_OVERHEAD = 1200


class Entry:
    """Keeps a row for each text that has a vector: the subjects first, then the cases."""

    def __init__(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        self.document = document
        texts = document.texts
        self.size = len(texts)
        self.terms = terms_of(words("\n".join(texts)))
        self.kind_terms = terms_of(words("\n".join(document.kinds)))
        self.kind_length = min((len(telling(words(kind))) for kind in document.kinds), default=0)

        embedded = [text for text in texts if text in vectors and vectors[text].any()]
        self.embedded = len(embedded)
        self.subjects = len(set(document.subjects).intersection(embedded))
        rows = np.array([vectors[text] for text in embedded] or np.empty((0, 0)), np.float32)
        # A byte a number takes a quarter of the memory and moves a cosine by about 0.001.
        self._scale = np.abs(rows).max(initial=0) / np.float32(127)
        self._bytes = np.rint(rows / self._scale).astype(np.int8)
        self.nbytes = _OVERHEAD + rows.size + 8 * len(self.terms) + sum(map(sys.getsizeof, texts))

    def rows(self) -> Vectors:
        rows: Vectors = self._bytes.astype(np.float32)
        rows *= self._scale
        return rows

    def centroids(self) -> Vectors:
        """The mean direction of the subjects, and that of all the texts."""
        rows = self.rows()
        return unit(np.stack([rows[: self.subjects].sum(axis=0), rows.sum(axis=0)]))
