"""Which documents hold which terms, and how much of a query each of them accounts for."""

import sys
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from seasoned.recall.models import Vectors
from seasoned.recall.terms import is_filler, is_unspaced, stem

_MAX_QUERY_TERMS = 64
_SHARED_START = 6
# A word this short may only have two letters swapped: any other edit makes another word.
_SWAP_FROM = 4
_TWO_TYPOS_FROM = 9
_INEXACT = 0.8
# Pairs of letters often straddle two words, so an unknown one says little against a match.
_UNKNOWN_PAIR = 0.4
# How many documents it takes before a term that all of them hold counts half.
_PRIOR_DOCUMENTS = 5
_BYTES_A_TERM = 130


def telling(words: Collection[str]) -> dict[str, str]:
    """The stems that say what a text is about, each with a word that has it."""
    kept = [word for word in words if not is_filler(word)]
    # Hiragana is mostly grammar, but some words are written in nothing else.
    return {stem(word): word for word in kept or filter(is_unspaced, words)}


def terms_of(words: Iterable[str]) -> tuple[str, ...]:
    """The distinct terms under which a document with these words is found."""
    terms: set[str] = set()
    for word in set(words):
        if is_unspaced(word):
            terms.update((word, *word))
        elif not is_filler(word):
            terms.update((word, stem(word)))
    return tuple(map(sys.intern, terms))


class Lexicon:
    """An inverted index over numbered slots. A term's slots are the bits of one integer."""

    def __init__(self) -> None:
        # Shelved by first letter, so that looking for a near spelling reads only one shelf.
        self._shelves: dict[str, dict[str, int]] = {}

    def nbytes(self, slots: int) -> int:
        """About how much memory the lexicon holds."""
        terms = sum(map(len, self._shelves.values()))
        return 200 * len(self._shelves) + terms * (_BYTES_A_TERM + slots // 10)

    def toggle(self, slot: int, terms: Iterable[str]) -> None:
        """Give a slot those of these terms that it lacks, and take away those that it has."""
        bit = 1 << slot
        for term in terms:
            shelf = self._shelves.setdefault(_shelf_of(term), {})
            if holders := shelf.get(term, 0) ^ bit:
                shelf[term] = holders
            else:
                del shelf[term]

    def corrections(self, words: Collection[str]) -> dict[str, str]:
        """For each word that no document holds, the known one that it is probably a slip for."""
        found = {}
        for term, word in islice(telling(words).items(), _MAX_QUERY_TERMS):
            shelf = self._shelves.get(_shelf_of(word), {})
            if term in shelf or len(word) < _SWAP_FROM or any(map(str.isdigit, word)):
                continue
            typos = 1 if len(word) < _TWO_TYPOS_FROM else 2
            near = process.extract_iter(word, shelf.keys(), scorer=OSA.distance, score_cutoff=typos)
            options = [
                (distance, -shelf[other].bit_count(), other)
                for other, distance, _ in near
                if len(word) > _SWAP_FROM or sorted(other) == sorted(word)
            ]
            if options:
                found[word] = min(options)[2]
        return found

    def match(
        self, words: Collection[str], corrections: Mapping[str, str], slots: int
    ) -> tuple[Vectors, Vectors]:
        """How well each slot holds each term of a query (terms by slots), and their weights."""
        terms = list(telling(words).items())[:_MAX_QUERY_TERMS]
        size = slots // 8 + 1
        packed = b"".join(
            holders.to_bytes(size, "little")
            for term, word in terms
            for holders in self._holders(term, stem(corrections.get(word, word)))
        )
        bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
        bits = bits.reshape(len(terms), 2, size * 8)[:, :, :slots]
        held = np.maximum(bits[:, 0], np.float32(_INEXACT) * bits[:, 1])

        counts = held.sum(axis=1)
        rarity = np.log1p((slots + _PRIOR_DOCUMENTS) / np.maximum(counts, 1))
        weights = rarity / np.log1p(slots + _PRIOR_DOCUMENTS)
        weights[(counts == 0) & np.array([is_unspaced(t) for t, _ in terms], bool)] = _UNKNOWN_PAIR
        return held, weights.astype(np.float32)

    def _holders(self, term: str, meant: str) -> tuple[int, int]:
        """The slots that hold the term itself, and those that hold something like it."""
        shelf = self._shelves.get(_shelf_of(term), {})
        near = shelf.get(meant, 0)
        if len(meant) >= _SHARED_START:
            for other, _, _ in process.extract_iter(
                meant, shelf.keys(), scorer=Prefix.similarity, score_cutoff=_SHARED_START
            ):
                near |= shelf[other]
        return shelf.get(term, 0), near


def _shelf_of(term: str) -> str:
    return "" if is_unspaced(term) else term[0]
