"""A document with its vectors and terms, in the compact form that the index keeps."""

import sys
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from seasoned.recall.calibration import unit
from seasoned.recall.document import Document
from seasoned.recall.lexicon import telling, terms_of
from seasoned.recall.models import Vectors
from seasoned.recall.terms import stem, words

_SKETCH_BITS = 1024
_SKETCH_LETTERS = 6
_OVERHEAD = 1300


def sketch(text_words: Sequence[str]) -> NDArray[np.uint8]:
    """A text's words and pairs of words, hashed to packed bits."""
    stems = [stem(word)[:_SKETCH_LETTERS] for word in text_words]
    features = stems + [f"{first} {second}" for first, second in pairwise(stems)]
    bits = np.zeros(_SKETCH_BITS, np.bool_)
    bits[[zlib.crc32(feature.encode()) % _SKETCH_BITS for feature in features]] = True
    return np.packbits(bits)


class Entry:
    """Row `i` of `rows` and of `sketches` belongs to `document.texts[i]`."""

    def __init__(self, document: Document, vectors: Mapping[str, Vectors]) -> None:
        self.document = document
        texts = document.texts
        self.size = len(texts)
        self.subjects = len(document.subjects)
        self.terms = terms_of(words("\n".join(texts)))
        self.kind_terms = terms_of(words("\n".join(document.kinds)))
        self.kind_length = min((len(telling(words(kind))) for kind in document.kinds), default=0)

        given = {at: vectors[text] for at, text in enumerate(texts) if text in vectors}
        rows = np.zeros((self.size, max(map(len, given.values()), default=0)), np.float32)
        for at, vector in given.items():
            rows[at] = vector
        peaks = np.abs(rows).max(axis=1, keepdims=True, initial=0)
        self.embedded: NDArray[np.bool_] = peaks[:, 0] > 0
        # A byte a number takes a quarter of the memory and moves a cosine by about 0.001.
        self._scales = peaks / 127
        self._bytes = np.rint(rows / np.maximum(self._scales, 1e-12)).astype(np.int8)

        self.nbytes = (
            _OVERHEAD
            + rows.size
            + self.size * (_SKETCH_BITS // 8 + 16)
            + 8 * len(self.terms)
            + sum(map(sys.getsizeof, texts))
        )

    @property
    def rows(self) -> Vectors:
        """A vector for each text; zeros where it has none."""
        rows: Vectors = self._bytes.astype(np.float32)
        rows *= self._scales
        return rows

    def centroids(self) -> Vectors:
        """The mean direction of the subjects, and that of all the texts."""
        rows = self.rows
        return unit(np.stack([rows[: self.subjects].sum(axis=0), rows.sum(axis=0)]))

    @cached_property
    def sketches(self) -> NDArray[np.uint8]:
        """Made when first needed, so that loading an agent is quick."""
        return np.stack([sketch(words(text)) for text in self.document.texts])
