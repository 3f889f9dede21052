"""Finds the values that a dropped part of a huge event labels, and that its kept part repeats.

Reading all that was dropped would take too long. So only the blocks that share a word with the
kept part are read, up to a limit: first where the word follows a label, then rare words.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from seasoned.masking import dictionary
from seasoned.masking.cutting import Find, word_end
from seasoned.masking.structure import keys
from seasoned.masking.view import UNSPACED, lowered
from seasoned.masking.vocabulary import is_unspaced

_BLOCK, _OVERLAP = 300, 40
_MARGIN = 150
_HEADER = 250
_MOST_READ = 25_000
_SAMPLE = 3
_SECRETS = ("password", "passwd", "passphrase", "pwd", "secret", "api_key", "apikey", "pin")
_PAIR = re.compile(
    rf"({'|'.join(_SECRETS)}|token|name|user|customer|id|number|phone|address)"
    r"""(?:\\*+["'])?(?: ?[:=] ?| is )\\*+["']?[^\w\s]{0,4}+([^\W_]{3,40})"""
)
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


def unchecked_secrets(kept: str, dropped: list[Dropped], find: Find) -> Iterator[str]:
    """Has `find` read the blocks. Yields the words after "password" or the like that it did not."""
    words = _words(kept)
    blocks = _blocks_by_word(words, dropped)
    labelled = _labelled(words, dropped)
    rare = sorted(blocks, key=lambda word: (_is_plain(word), len(blocks[word]), word))
    sampled = (b for word in rare for b in blocks[word][:: max(1, len(blocks[word]) // _SAMPLE)])
    read: set[Dropped] = set()
    seen: set[str] = set()
    left = _MOST_READ
    for block in chain((block for block, _ in labelled.values()), sampled):
        if left < 0:
            break
        if block not in read and (text := _in_context(block)) not in seen:
            seen.add(text)
            left -= len(text)
            find(text)
        read.add(block)
    for word, (block, label) in labelled.items():
        if block not in read and label in _SECRETS and not _is_plain(word):
            yield word


def _labelled(words: set[str], dropped: list[Dropped]) -> dict[str, tuple[Dropped, str]]:
    """Each word that follows a label, with one such place and the label. Secrets come first."""
    found: dict[str, tuple[Dropped, str]] = {}
    for key, text, start, end in dropped:
        for pair in _PAIR.finditer(lowered(text[start:end])):
            if (word := pair[2]) in words and (word not in found or pair[1] in _SECRETS):
                found[word] = Dropped(key, text, start + pair.start(), start + pair.end()), pair[1]
    return dict(
        sorted(found.items(), key=lambda item: (_is_plain(item[0]), item[1][1] not in _SECRETS))
    )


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
    last = word_end(text, end + _MARGIN)
    around = text[first:last]
    top = max(0, text.rfind('": ', 0, first) - _HEADER // 2)
    if top + _HEADER >= first:
        around = text[top:last]
    elif line_break := re.search(r"\n|\\n", around[:_MARGIN]):
        around = f"{text[top : word_end(text, top + _HEADER)]}\n{around[line_break.end() :]}"
    else:
        header = text[top : top + _HEADER].rpartition(", ")[0]
        around = f"{header}, {around[:_MARGIN].partition(', ')[2]}{around[_MARGIN:]}"
    return f'"{key}": {around}' if keys.meaning(key[: keys.LONGEST_KEY]) else around
