"""Finds the values that a dropped part of a huge event labels, and that its kept part repeats.

Reading all that was dropped would take too long. So only the blocks that share a word with the
kept part are read, rare words first, up to a limit.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from seasoned.masking import dictionary
from seasoned.masking.cutting import Find
from seasoned.masking.structure import keys
from seasoned.masking.view import UNSPACED
from seasoned.masking.vocabulary import is_unspaced

_BLOCK, _OVERLAP = 300, 40
_MARGIN = 150
_HEADER = 250
_MOST_READ = 70_000
_FREQUENT = 30
_WORD = re.compile(rf"[^\W_{UNSPACED}]{{3,{_OVERLAP}}}")
_NUMBER = re.compile("[0-9]{4,}")
_UNSPACED_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")
_ESCAPE = re.compile(r"\\[nrt]")


class Dropped(NamedTuple):
    """A range of a text that stood under a key."""

    key: str
    text: str
    start: int
    end: int


def _words(text: str) -> set[str]:
    text = _ESCAPE.sub(" ", text.lower())
    words = {*_WORD.findall(text), *_NUMBER.findall(text)}
    return words if text.isascii() else words.union(_UNSPACED_PAIR.findall(text))


def unchecked_words(kept: str, dropped: list[Dropped], find: Find) -> Iterator[str]:
    """Has `find` read the blocks. Yields the rare words whose blocks were not all read."""
    blocks = _blocks_by_word(_words(kept), dropped)
    read: set[Dropped] = set()
    seen: set[str] = set()
    left = _MOST_READ
    for word in sorted(blocks, key=lambda word: (_is_plain(word), len(blocks[word]), word)):
        is_frequent = len(blocks[word]) > _FREQUENT
        step = len(blocks[word]) // 3 if is_frequent else 1
        for block in blocks[word][::step]:
            if left < 0 or block in read:
                continue
            read.add(block)
            if (text := _in_context(block)) not in seen:
                seen.add(text)
                left -= len(text)
                find(text)
        is_vocabulary = _is_plain(word) or (is_frequent and not _NUMBER.search(word))
        if not is_vocabulary and not read.issuperset(blocks[word]):
            yield word


def _is_plain(word: str) -> bool:
    is_round = word.isdigit() and word.endswith("00")
    return is_round or is_unspaced(word[0]) or bool(dictionary.kind(word) & dictionary.WORD)


def _blocks_by_word(words: set[str], dropped: list[Dropped]) -> dict[str, list[Dropped]]:
    blocks: dict[str, list[Dropped]] = defaultdict(list)
    for key, text, start, end in dropped:
        for at in range(start, end, _BLOCK):
            block = Dropped(key, text, at, min(end, at + _BLOCK + _OVERLAP))
            for word in words & _words(text[at : block.end]):
                blocks[word].append(block)
    return blocks


def _in_context(block: Dropped) -> str:
    """The block with its neighbourhood, after the key or the table header that stands above it."""
    key, text, start, end = block
    first = max(0, start - _MARGIN)
    around = text[first : end + _MARGIN]
    top = max(0, text.rfind('": ', 0, first) - _HEADER // 2)
    if top + _HEADER >= first:
        around = text[top : end + _MARGIN]
    elif line_break := re.search(r"\n|\\n", around[:_MARGIN]):
        around = f"{text[top : top + _HEADER]}\n{around[line_break.end() :]}"
    else:
        header = text[top : top + _HEADER].rpartition(", ")[0]
        around = f"{header}, {around[:_MARGIN].partition(', ')[2]}{around[_MARGIN:]}"
    return f'"{key}": {around}' if keys.meaning(key[: keys.LONGEST_KEY]) else around
