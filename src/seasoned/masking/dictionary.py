"""What kind of word a word is: a given name, a surname, a place, a company or everyday English.

`scripts/build_dictionary.py` writes the data from public lists, which NOTICE.md credits.
"""

import gzip
import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from seasoned.masking.view import fold

COMMON_WORD = 1
RARE_WORD = 2
GIVEN_NAME = 4
COMMON_GIVEN_NAME = 8
SURNAME = 16
COMMON_SURNAME = 32
PLACE = 64
MAJOR_PLACE = 128
PROPER_NOUN = 256
"""A company, a product, a nationality or the like, which is no person by itself."""

WORD = COMMON_WORD | RARE_WORD
NAME = GIVEN_NAME | SURNAME


class Dictionary(NamedTuple):
    kinds: dict[str, int]
    trigrams: dict[str, float]  # How much likelier each is in a name than in a word, as log odds.
    lower_case_names: frozenset[str]  # The given names that are no English word.


@cache
def load() -> Dictionary:
    data = json.loads(
        gzip.decompress(files(__package__).joinpath("dictionary.json.gz").read_bytes())
    )
    kinds: dict[str, int] = {}
    names: list[str] = []
    for bits, listed in data["words"].items():
        kind, words = int(bits), listed.split("|")
        kinds |= dict.fromkeys(words, kind)
        if kind & GIVEN_NAME and not kind & (WORD | PROPER_NOUN):
            names += words
    return Dictionary(kinds, data["trigrams"], frozenset(name for name in names if len(name) > 2))


def kind(word: str) -> int:
    """The flags of a word or a phrase, whatever its case and accents. 0 if it is unknown."""
    return load().kinds.get(fold(word), 0)


def trigrams(word: str) -> list[str]:
    padded = f"^{word}$"
    return [padded[at : at + 3] for at in range(len(word))]


@lru_cache(maxsize=4096)
def name_likeness(word: str) -> float:
    """From 0, for a word that is spelt as English words and products are, to 1 for a name."""
    folded, dictionary = fold(word), load()
    halves = ((folded[:at], folded[at:]) for at in range(4, len(folded) - 2))
    if any(all(dictionary.kinds.get(half, 0) & COMMON_WORD for half in pair) for pair in halves):
        return 0.0
    odds = sum(dictionary.trigrams.get(trigram, 0.5) for trigram in trigrams(folded))
    return min(1.0, max(0.0, 0.5 + odds / 8))


def is_only_a_name(word: str) -> bool:
    """Whether it is listed as a person's name, and as no word, place or company."""
    return bool(kind(word) & NAME) and not kind(word) & (WORD | MAJOR_PLACE | PROPER_NOUN)


def is_handle(word: str) -> bool:
    """Whether it is a name in lower case, or an initial and a surname, as `mlopez` is."""
    if len(word) < 5 or not (word.isalpha() and word.islower()):
        return False
    if kind(word):
        return is_only_a_name(word)
    rest = kind(word[1:])
    return bool(rest & (SURNAME if len(word) > 6 else COMMON_SURNAME)) and not rest & WORD
