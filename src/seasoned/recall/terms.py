"""Splits text into the terms that lexical matching compares."""

import sys
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

import regex
from stop_words import AVAILABLE_LANGUAGES, get_stop_words  # type: ignore[import-untyped]

_PLACEHOLDER = regex.compile(r"\[[a-z][a-z0-9_]{0,39}\]")
_UNSPACED = r"\p{Han}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_RUNS = regex.compile(
    rf"([{_UNSPACED}]+|[\p{{Katakana}}ー]+|\p{{Hiragana}}+)"
    rf"|([[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}\p{{Katakana}}\p{{Hiragana}}]]+)",
    regex.V1,
)
_ASCII_WORDS = regex.compile(r"[a-z0-9]{1,40}")
_ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_ENDING = regex.compile(r"(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_DOUBLED = regex.compile(r"(?<=..([a-z]))\1$")

# An agent with three episodes has too little text to learn which words say nothing.
_FILLER_WORDS = """
a about after again all also am an and any anything are aren as at be because been before being
but by can cannot could couldn d did didn do does doesn doing don for from get gets getting give
go going got had has hasn have haven having he hello help her here hey hi him his how i if im in
into is isn it its just know let like ll m many may me might more much must my need needs no not
now of off ok on one or our out over please re s say she should so some someone something t tell
than thank thanks that the their them then there these they this those to too up us ve very want
wants was wasn way we were what whats when where which while who why will with won would you your
today tomorrow yesterday
"""
# The commonest words of other languages, and polite ones that their lists of stop words lack.
_FOREIGN_FILLER_WORDS = """
al como con cual de del donde el en es esta este la las lo los mi para por puedo que quiero se su
un una y  au avec ce comment dans des du est et il je le les ma mes mon ne ou pas pour quel quelle
qui sur une vous  auf bitte das dem den der die ein eine einen fur ich ist kann mein meine mit
nicht sie und von wie wo zu  com da e em eu meu minha nao o um uma  che di il mio non per
een het ik mijn niet voor  в где и как мне мой на не по с что это я
aimerais bonjour merci peux plait pourriez pouvez souhaite veux voudrais  danke gern gerne hallo
konnten mochte mochten  favor gracias gustaria hola necesito quisiera  favore grazie posso potete
voglio vorrei  gostaria obrigado preciso quero  alstublieft graag  можете пожалуйста хочу
"""
# The lists of stop words hold these too, but they name what a request is about.
_SUBJECT_WORDS = """
mot nom passe personne piece valeur  cuenta empleo estado total trabajo valor  comprare lavoro nome
trabalho
"""
_ENGLISH_FILLER = frozenset(_FILLER_WORDS.split())
_FILLER = _ENGLISH_FILLER.union(_FOREIGN_FILLER_WORDS.split())
_CHINESE_FILLER = regex.compile(
    "请问|請問|怎么样|怎么|怎麼|如何|为什么|什么|什麼|可以|需要|一下|一个|这个|没有|"
    "[今明昨][天日]|现在|[我你您][们們想要]?|[的了吗嗎呢吧是]"
)


def without_placeholders(text: str) -> str:
    """The text less `[email]` and its like, which say nothing of its subject."""
    return _PLACEHOLDER.sub(" ", text)


def words(text: str) -> list[str]:
    """Folded words in order. A script with no spaces gives each pair of neighbouring letters."""
    text = without_placeholders(text)
    if text.isascii():
        return _ASCII_WORDS.findall(text.lower())
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = _CHINESE_FILLER.sub(" ", unicodedata.normalize("NFC", text))
    found: list[str] = []
    for run, word in _RUNS.findall(text):
        found += [word[:40]] if word else [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
    return found


def telling(words: Collection[str]) -> dict[str, str]:
    """The stems that say what a text is about, each with a word that has it."""
    grammar = foreign_stop_words(words)
    kept = [word for word in words if not (word in grammar or _is_filler(word))]
    # Hiragana is mostly grammar, but some words are written in nothing else.
    return {stem(word): word for word in kept or filter(is_unspaced, words)}


def foreign_stop_words(words: Collection[str]) -> set[str]:
    """The stop words among these, if they show the text to be in a language other than English."""
    languages = _languages_of_stop_words()
    held = {word: languages[word] for word in words if word in languages}
    counts = Counter(language for own in held.values() for language in sorted(own))
    english = len(_ENGLISH_FILLER.intersection(words))
    for language, count in counts.most_common(1):
        found = {word for word, own in held.items() if language in own} - _ENGLISH_FILLER
        if count > english and len(found) > 1:
            return found
    return set()


@cache
def _languages_of_stop_words() -> dict[str, set[str]]:
    languages: dict[str, set[str]] = {}
    for language in set(AVAILABLE_LANGUAGES) - {"english"}:
        for entry in map(words, get_stop_words(language)):
            if len(entry) == 1 and not is_unspaced(entry[0]):
                languages.setdefault(entry[0], set()).add(language)
    for word in _SUBJECT_WORDS.split():
        languages.pop(word, None)
    return languages


def terms_of(words: Iterable[str]) -> tuple[str, ...]:
    """The distinct terms under which a document with these words is found."""
    terms: set[str] = set()
    for word in set(words):
        if is_unspaced(word):
            terms.update((word, *word))
        elif not _is_filler(word):
            terms.update((word, stem(word)))
    return tuple(map(sys.intern, terms))


def is_unspaced(word: str) -> bool:
    """Whether this is a piece of a script that has no spaces."""
    return len(word) <= 2 and not word.isascii() and bool(_RUNS.findall(word)[0][0])


def _is_filler(word: str) -> bool:
    """Whether a word belongs to grammar or politeness, and so to any subject."""
    return word in _FILLER or (not word.isascii() and bool(_HIRAGANA.match(word)))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The word less a common ending. Other forms still match by their first letters."""
    return _DOUBLED.sub("", _ENDING.sub("", word))
