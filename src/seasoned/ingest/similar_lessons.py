"""A kind's lessons in memory, searchable by the words of their text and their cases.

Workers never embed, so this is what picks the lessons that a judge is shown.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from heapq import nlargest

from seasoned.domain.lesson import Lesson

_TERM = re.compile(r"(?=([\u3040-\u9fff\uac00-\ud7af]{2}))|(?<![^\W_])([^\W_]{3,5})")
_CASES = 4
_MAX_QUERY_CHARS = 1000
# A word that this many lessons hold tells them little apart, and takes long to count.
_COMMON = 40


@lru_cache(maxsize=256)
def terms(text: str) -> frozenset[str]:
    """The first letters of each word, or pairs of letters in a script that has no spaces."""
    return frozenset(pair or start for pair, start in _TERM.findall(text.casefold()))


class SimilarLessons:
    def __init__(self) -> None:
        self.lessons: dict[str, Lesson] = {}
        self._holders: defaultdict[str, set[str]] = defaultdict(set)
        self._texts: dict[str, tuple[str, ...]] = {}
        self._terms: dict[str, tuple[str, ...]] = {}
        self._unindexed: set[str] = set()

    def put(self, lesson: Lesson) -> None:
        if self._texts.get(lesson.id) != (texts := (lesson.text or "", *lesson.cases[-_CASES:])):
            self.remove(lesson.id)
            self._texts[lesson.id] = texts
            self._unindexed.add(lesson.id)
        self.lessons.pop(lesson.id, None)
        self.lessons[lesson.id] = lesson

    def remove(self, id: str) -> None:
        self.lessons.pop(id, None)
        self._texts.pop(id, None)
        self._unindexed.discard(id)
        for term in self._terms.pop(id, ()):
            self._holders[term].discard(id)
            if not self._holders[term]:
                del self._holders[term]

    def most_like(self, text: str, count: int, fits: Callable[[Lesson], bool]) -> list[Lesson]:
        """The best matches, filled up with those that changed last."""
        scores = self._scores(text) if len(self.lessons) > count else {}
        best = nlargest(2 * count, scores, key=lambda id: (scores[id], id))
        found: dict[str, Lesson] = {}
        for ids in (best, reversed(self.lessons)):
            for id in ids:
                if len(found) >= count:
                    break
                if fits(self.lessons[id]):
                    found[id] = self.lessons[id]
        return list(found.values())

    def _scores(self, text: str) -> dict[str, float]:
        while self._unindexed:
            id = self._unindexed.pop()
            self._terms[id] = tuple(terms("\n".join(self._texts[id])))
            for term in self._terms[id]:
                self._holders[term].add(id)
        shared: defaultdict[str, float] = defaultdict(float)
        for term in terms(text[:_MAX_QUERY_CHARS]):
            if 0 < len(holders := self._holders.get(term, ())) <= _COMMON:
                weight = math.log(1 + len(self.lessons) / len(holders))
                for id in holders:
                    shared[id] += weight
        return {id: weight / len(self._terms[id]) ** 0.25 for id, weight in shared.items()}
