"""From the evidence on each document to whether it is relevant, and how strongly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seasoned.recall.models import Vectors

# The more texts a query is compared with, the closer the best of them comes by chance. So the
# floor rises with the logarithm of the number of documents, up to a limit, and a match with one
# of many cases is discounted likewise.
_FLOOR_FOR_ONE = 0.24
_FLOOR_FOR_MANY = 0.44
_MANY = 150
_CASE_DISCOUNT = 0.03

_LEXICAL_BONUS = 0.1
_KIND_WEIGHT = 0.25
# A misspelt or rare word embeds badly, so a query whose terms are nearly all there passes anyway.
_DOUBT_OF_TERMS_ALONE = 0.3


@dataclass
class Evidence:
    """One number for each slot of an index. Similarities are 0 where there is no vector."""

    coverage: Vectors
    """The share of the query's terms that the document holds, weighted by rarity."""
    kind_coverage: Vectors
    """The share of the kind's terms that the query holds."""
    subject: Vectors
    """Similarity to the kind and the lesson."""
    centroid: Vectors
    """Similarity to all texts together."""
    nearest: Vectors
    """Similarity to the closest text."""
    embedded: Vectors
    """The share of the texts whose vectors could be compared."""
    sizes: Vectors
    """The number of texts."""

    def relevant(self, documents: int) -> NDArray[np.bool_]:
        """Whether each document is closer to the query than chance would bring it."""
        rise = np.log(min(documents, _MANY)) / np.log(_MANY)
        floor = _FLOOR_FOR_ONE + rise * (_FLOOR_FOR_MANY - _FLOOR_FOR_ONE)
        discount = _CASE_DISCOUNT * np.log(np.maximum(self.sizes / 2, 1))
        lexical = self._lexical()
        dense = np.maximum(self.subject, np.maximum(self.centroid, self.nearest) - discount)
        by_meaning = dense + _LEXICAL_BONUS * lexical
        by_terms = np.maximum(lexical, self.coverage) - _DOUBT_OF_TERMS_ALONE * self.embedded
        return np.asarray(np.maximum(by_meaning, by_terms) > floor)

    def closeness(self) -> Vectors:
        """From 0 to 1, on one scale for documents with vectors and without."""
        lexical = self._lexical()
        dense = (np.maximum(self.centroid, self.subject) + self.nearest) / 2
        # What similarity tends to be, given how well the terms match.
        expected = np.sqrt(lexical) * 0.85
        dense = np.maximum(dense, self.embedded * dense + (1 - self.embedded) * expected)
        return np.asarray(np.clip(0.8 * dense + 0.2 * lexical, 0, 1), np.float32)

    def _lexical(self) -> Vectors:
        return (1 - _KIND_WEIGHT) * self.coverage + _KIND_WEIGHT * self.kind_coverage
