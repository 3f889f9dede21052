"""What the words around a possible name say about it, in points for or against a person."""

import re

from seasoned.masking import dictionary
from seasoned.masking.structure import keys
from seasoned.masking.view import fold
from seasoned.masking.vocabulary import words

CERTAIN = 6.0
TITLES = words("name_cues", "title")
THING_NOUNS = words("name_cues", "thing_noun")

_BEFORE = (
    dict.fromkeys(words("name_cues", "maybe_person"), 0.5)
    | dict.fromkeys(words("name_cues", "thing"), -2.0)
    | dict.fromkeys(words("name_cues", "no_person"), -CERTAIN)
    | dict.fromkeys(words("name_cues", "person"), 1.5)
    | dict.fromkeys(words("name_cues", "introduction") | TITLES, CERTAIN)
)
_NAMED_THINGS = words("name_cues", "named_thing")
_NAMESAKES = words("name_cues", "namesakes")
_TECHNICAL = words("name_cues", "technical")
_DIRECTIONS = words("name_cues", "direction")
_ACTS = dict.fromkeys(words("name_cues", "acts"), 1.5)
_ACTS |= dict.fromkeys(words("name_cues", "only_people"), 2.5)
_ENGLISH, _FOREIGN = words("name_cues", "english"), words("name_cues", "foreign")
# In the plural, these few could be a verb.
_COUNTABLE = THING_NOUNS - {"plan", "store", "shop", "release", "act", "phone", "bank", "bag"}
_AUXILIARIES = words("name_cues", "auxiliaries")
_REACH = 40
_LAST_WORDS = re.compile(r"(?<![\w'])(?:([\w']++) )?([\w']++)([.,:?]?)\s{1,3}[\"'*]{0,2}$")
_NEXT_WORDS = re.compile(r"(?:,| &)? ([\w']++)(?: (\w++))?")
_QUOTED_KEY = re.compile(r"""(?<!\w)(\w++)\\*+["']: ?\\*+["']$""")
_MAILBOX = re.compile(r"""["']? ?[<(](?:\0|\S{1,64}@)""")
_SENTENCE_START = re.compile(r"""(?:^|[.!?:\n"'*>(\[|-])\s*+$""")
_SPOKEN_TO = re.compile(r", (?:can|could|would|will|please|you|I|do|are|thank)\b|: ")
_NOUN_AFTER = re.compile(r"(?:'s?)? (\w++)")
_PRONOUN = re.compile(r"\b(?:[Hh](?:e|is|im|er)|[Ss]he)\b")
_VERSION = re.compile(r" v?[0-9]{1,3}(?:\.[0-9]|\b(?! ?[-:/0-9]))")


def is_english(distinct_words: set[str]) -> bool:
    """By its grammar words. With none, by how many of its lower-case words English has."""
    folded = set(fold(" ".join(distinct_words)).split())
    english, foreign = len(_ENGLISH & folded), len(_FOREIGN & folded)
    if english or foreign:
        return foreign <= english
    sample = sorted(word for word in distinct_words if word.isalpha() and word.islower())[:60]
    kinds = [dictionary.kind(word) for word in sample if len(word) > 3]
    return sum(bool(kind & (dictionary.WORD | dictionary.NAME)) for kind in kinds) * 2 >= len(kinds)


def opens_sentence(text: str, start: int) -> bool:
    return bool(_SENTENCE_START.search(text, max(0, start - 4), start))


def before(text: str, start: int, is_place: bool = False) -> float:
    near = text[max(0, start - _REACH) : start]
    if key := _QUOTED_KEY.search(near):
        return -CERTAIN if keys.names_a_thing(key[1]) else 0
    last = _LAST_WORDS.search(near)
    if not last:
        return 0
    earlier, word, mark = fold(last[1] or ""), fold(last[2]), last[3]
    if (mark == "." and word not in TITLES) or (mark == "?" and word != "name"):
        return 0
    if word.isdigit() and not mark and last[0].endswith(f"{word} ") and len(word) < 4:
        return -1.5  # It is counted: 20 Tage.
    if word in ("miss", "ms", "dr", "sig") and last[2].islower() and mark != ".":
        return 0
    forms = (f"{earlier} {word}", word + mark, word, word.removesuffix("s"))
    points = next((_BEFORE[form] for form in forms if form in _BEFORE), 0.0)
    if points > 1 and "name" in f"{earlier} {word}" and _is_a_things_name(near):
        return -2
    if is_place and word in _DIRECTIONS and points < 1:
        return -2
    return max(points, 0) if mark else points


def _is_a_things_name(near: str) -> bool:
    owner = fold(near).rpartition("name")[0].split()[-1:]
    return bool(owner) and keys.names_a_thing(owner[0].removesuffix("'s"))


def is_a_tool(text: str, start: int, end: int) -> bool:
    """Whether it is a tool's name too, and a technical word stands near it: parse with Jackson."""
    if fold(text[start:end]) not in _NAMESAKES:
        return False
    near = f"{text[max(0, start - 2 * _REACH) : start]} {text[end : end + 2 * _REACH]}"
    return not _TECHNICAL.isdisjoint(re.findall("[a-z]+", near.lower()))


def _is_given(name: str) -> bool:
    kind = dictionary.kind(name)
    return bool(kind & dictionary.COMMON_GIVEN_NAME) and not kind & dictionary.COMMON_SURNAME


def after(text: str, start: int, end: int) -> float:
    if _MAILBOX.match(text, end):
        return 3
    if _VERSION.match(text, end):
        return -1
    points = 0.5 if _PRONOUN.search(text, end, end + 2 * _REACH) else 0.0
    if (noun := _NOUN_AFTER.match(text, end)) and (
        noun[1] == "Day" or (noun[1].lower() in _NAMED_THINGS and not _is_given(text[start:end]))
    ):
        return -2 if noun[1].islower() else -CERTAIN
    if text.startswith("'s", end):
        return points + 1
    if _SPOKEN_TO.match(text, end) and opens_sentence(text, start):
        return points + (1.5 if text[end] == "," else 1)
    if text.endswith(", ", 0, start) and text[end : end + 1] in ("?", "!"):
        return points + 1
    if following := _NEXT_WORDS.match(text, end):
        word = fold(following[1])
        if act := _ACTS.get(word) or _ACTS.get(f"{word} {fold(following[2] or '')}"):
            return points + act
        is_verb = word.endswith("ed") or word in _AUXILIARIES
        if is_verb and text[end] == " " and following[1].islower() and opens_sentence(text, start):
            return points + 0.5
        is_thing = word in THING_NOUNS or (word[-1] == "s" and word[:-1] in _COUNTABLE)
        if is_thing and (text[end] == " " or word in ("inc", "ltd", "llc")):
            return -2 if following[1].islower() else -CERTAIN
    return points
