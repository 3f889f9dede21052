"""From the evidence on each document to whether it is relevant, and how strongly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seasoned.domain.recall import DEFAULT_MAX_LESSONS
from seasoned.recall.document import IndexedDocument, Vectors, rows_of

# The more texts a query is compared with, the closer the best of them comes by chance. So the
# floor rises with the logarithm of the number of documents, up to a limit, and a match with one
# of many cases is discounted likewise. Documents on one subject offer chance fewer directions,
# so the floor for meaning rises less for them.
_FLOOR = 0.24
_RISE_FOR_TERMS = 0.2
_RISE_FOR_MEANING = 0.26
_MANY = 150
_CASE_DISCOUNT = 0.045
_LEXICAL_BONUS = 0.1
# A misspelt or rare word embeds badly, so a query whose terms are nearly all there passes anyway.
_DOUBT_OF_TERMS_ALONE = 0.3
# In a language that the model does not know, similarity counts less, and a kind's name is enough.
_TRUST_IF_NOT_UNDERSTOOD = 0.8
# A query with more terms than this tells a story, and no document will hold most of it.
_SHORT_QUERY = 3.0
# However long, a query that holds a whole kind counts as matched this far.
_KIND_NAMED = 0.5

_KIND_WEIGHT = 0.25
_SHARE_WEIGHT = 0.5
_WEIGHT_OF_A_LESSONS_KIND = 0.2

# A lesson is given if it comes near the best one, both by difference and as a share. A best one
# that is better than a good match raises the bar no further.
_DROP_OFF = 0.18
_SHARE_OF_THE_BEST = 0.66
_GOOD_MATCH = 0.7
_LEAD_OF_AN_EXACT_KIND = 0.15

# A text is small talk if it resembles that by this much more than it points to a lesson.
_LEAD_OF_SMALL_TALK = 0.08
_WEIGHT_OF_A_LESSONS_WORDS = 0.5
_CROWD = 6

_RIVAL_TEXTS = 72
_SHARPNESS = 1.5
_RIDGE = 0.05


class Blend(NamedTuple):
    """What the nearest text counts in similarity, and what terms count beside similarity."""

    nearest: float
    lexical: float


FOR_EPISODES = Blend(nearest=0.5, lexical=0.35)
# Most lessons have a case or two, so whether they share a word with a query is largely chance.
FOR_LESSONS = Blend(nearest=0.3, lexical=0.15)


@dataclass
class Evidence:
    """An array has a number for each slot of an index.

    It begins with all that needs no vector, which is worked out while the query is embedded.
    """

    blend: Blend
    spread: float
    """How far the documents lie from their mean: 0 if all say the same, 1 if unrelated."""
    asked: float
    """The summed weight of the query's terms."""
    matched: Vectors
    """The part of that weight which the document holds."""
    kind_coverage: Vectors
    """The share of the kind's terms that the query holds."""
    embedded: Vectors
    """The share of the texts whose vectors can be compared."""
    sizes: Vectors
    """The number of texts."""
    understood: bool = True
    """Whether the model knows the query's language. If not, similarity needs a shared term."""
    subject: Vectors = field(init=False)
    """Similarity to the kind and the lesson. Each similarity is 0 without a vector."""
    centroid: Vectors = field(init=False)
    """Similarity to all texts together."""
    nearest: Vectors = field(init=False)
    """Similarity to the closest text."""

    def __post_init__(self) -> None:
        coverage = self.matched / max(self.asked, 1e-6)
        lexical = (1 - _KIND_WEIGHT) * coverage + _KIND_WEIGHT * self.kind_coverage
        self._from_terms = self.blend.lexical * lexical
        # For the texts with no vector: what similarity tends to be, given how well the terms match.
        self._expected = (1 - self.embedded) * np.sqrt(lexical) * 0.85

        rise = math.log(min(len(self.sizes), _MANY), _MANY)
        self._discount = _CASE_DISCOUNT * np.log(np.maximum(self.sizes / 2, 1))
        self._floor = _FLOOR + _RISE_FOR_MEANING * rise * self.spread - _LEXICAL_BONUS * lexical

        enough = max(min(self.asked, math.sqrt(self.asked * _SHORT_QUERY)), 1e-6)
        floors = _FLOOR + _RISE_FOR_TERMS * rise + _DOUBT_OF_TERMS_ALONE * self.embedded
        named = _KIND_NAMED * (self.kind_coverage == 1)
        self._by_terms = np.maximum(np.maximum(lexical, named), self.matched / enough) > floors

    def relevant(self) -> NDArray[np.bool_]:
        """Whether each document is closer to the query than chance would bring it."""
        dense = np.maximum(self.subject, np.maximum(self.centroid, self.nearest) - self._discount)
        if not self.understood:
            dense = np.where(self.matched > 0, _TRUST_IF_NOT_UNDERSTOOD * dense, 0)
            dense[self.kind_coverage == 1] = 1
        return np.asarray((dense > self._floor) | self._by_terms)

    def is_small_talk(self, resemblance: float) -> bool:
        """A text points to a lesson by that lesson's own words, or by making it stand out.

        Closeness alone says little: the cases of conversations all open with small talk.
        """
        best = np.sort(self.closeness())[::-1]
        lead = best[0] - (best[_CROWD - 1] if len(best) >= _CROWD else 0)
        pointing = max(_WEIGHT_OF_A_LESSONS_WORDS * self.subject.max(), lead)
        return bool(self.embedded.any() and resemblance > pointing + _LEAD_OF_SMALL_TALK)

    def closeness(self) -> Vectors:
        """From 0 to 1, on one scale for documents with vectors and without."""
        whole = np.maximum(self.centroid, self.subject)
        dense = (1 - self.blend.nearest) * whole + self.blend.nearest * self.nearest
        dense = np.maximum(dense, self.embedded * dense + self._expected)
        return np.asarray((1 - self.blend.lexical) * dense + self._from_terms)


def episode_scores(closeness: Vectors, share: Vectors, embedded: Vectors) -> NDArray[np.float64]:
    """Closeness, and the share that a document won against its rivals."""
    return _rounded(closeness + _SHARE_WEIGHT * embedded * (share - closeness))


def lesson_scores(own: Vectors, of_kind: Vectors, exact: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A lesson's own closeness, with its kind's. An exact kind takes the scale's upper half."""
    own = own.clip(0, 1)
    scores = (1 - _WEIGHT_OF_A_LESSONS_KIND) * own + _WEIGHT_OF_A_LESSONS_KIND * of_kind
    if exact.any():
        scores = np.where(exact, 0.501 + own / 2, scores / 2)
    return _rounded(scores)


def leading(
    close: Vectors, relevant: NDArray[np.bool_], exact: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which lessons come before relevance drops off. The exact kind's closest always does.

    `close` and `relevant` have a row for each text of the query, and a column for each lesson.
    A text that is relevant to nothing brings no lessons of its own. The first is the whole query,
    which brings only its closest lesson if one of its parts is relevant.
    """
    lead = np.full(len(exact), -np.inf)
    if exact.any():
        lead[np.where(exact, close.max(axis=0), -np.inf).argmax()] = np.inf
        close = np.where(exact, close, np.where(relevant, close - _LEAD_OF_AN_EXACT_KIND, -1))
    if relevant[1:].any():
        if relevant[0, closest := close[0].argmax()]:
            lead[closest] = max(lead[closest], 0)
        close, relevant = close[1:], relevant[1:]
    for row, hits in zip(close, relevant, strict=True):
        best = min(row.max(), _GOOD_MATCH)
        bar = max(best - _DROP_OFF, _SHARE_OF_THE_BEST * best if hits.any() else -1)
        if hits.any() or row.max() == close.max():
            lead = np.maximum(lead, np.where(row > bar, row - row.max(), -np.inf))
    # Each text's closest comes before any text's second.
    return lead >= max(np.sort(lead)[-DEFAULT_MAX_LESSONS:][0], -1)


def _rounded(scores: NDArray[np.floating]) -> NDArray[np.float64]:
    """Between 0 and 1, both left out, and coarse enough that a tiny difference is a tie."""
    return scores.astype(np.float64).clip(0.001, 0.999).round(3)


def shares(entries: Sequence[IndexedDocument], vector: Vectors) -> Vectors:
    """How far the query belongs to each of the first few entries rather than the others, 0 to 1.

    Similarity alone rewards what neighbouring episodes have in common. A kernel ridge classifier,
    fitted to just their texts, weighs what sets each apart. It is fitted anew for each query, so
    there is no model to keep in step with the episodes.
    """
    starts = accumulate((entry.embedded for entry in entries[:-1]), initial=0)
    firsts = [start for start in starts if start < _RIVAL_TEXTS]
    rivals = entries[: len(firsts)]
    rows = rows_of(rivals)
    kernel = np.exp(_SHARPNESS * (rows @ rows.T - 1))
    kernel.flat[:: len(rows) + 1] += _RIDGE
    weights = np.linalg.solve(kernel, np.exp(_SHARPNESS * (rows @ vector - 1)))
    # Episodes of one kind, such as work and a refusal beside it, must not split their credit.
    kinds = [set(entry.document.kinds) for entry in rivals]
    akin = np.array([[a is b or not a.isdisjoint(b) for b in kinds] for a in kinds])
    return np.asarray(np.clip(akin @ np.add.reduceat(weights, firsts), 0, 1), np.float32)
