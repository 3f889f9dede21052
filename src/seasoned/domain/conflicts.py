"""Whether two lessons contradict each other on their face, which needs no model to see."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from seasoned.domain.words import digest, has_label, plain_words


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Each negation, with the word that stands in its place in the plain statement.
_NEGATIONS = dict.fromkeys(
    _set(
        """not never no don't dont doesn't nicht nie niemals kein keine keinen pas jamais nunca não
        non mai niet nooit geen не нельзя 不 别 勿"""
    ),
    "",
) | {
    **{f"{verb}n't": verb for verb in ("should", "must", "is", "are", "need")},
    "cannot": "can",
    "can't": "can",
    "won't": "will",
}
# What comes and goes with a negation, as "always" does with "never".
_HELPERS = _set(
    """always do does a an immer ein eine einen ne toujours siempre sempre altijd een всегда
    никогда 要"""
)
_LIMITERS = _set(
    "only unless except until if nur außer seulement sauf solo sólo salvo só apenas alleen только"
)
_UNITS = _set(
    """% percent prozent second sec ms minute min hour h day night week month year business working
    calendar attempt time try tries retry retries mg g kg lb km mile cm mm kb mb gb tb kib mib gib
    sekunden minuten stunde stunden tag tage tagen woche wochen monat monate monaten jahr jahre
    jahren heure jour semaine mois an hora día dia semana meses año ano ore giorni uur dagen weken
    минут часов час дней дня 天 日 分 時 小 周 月 年 元 円"""
)
_CURRENCIES = _set(
    """$ € £ ¥ ₹ ₩ ₽ usd eur gbp jpy chf cad aud inr cny brl mxn sek nok dkk pln idr dollar euro
    pound yen cent руб рублей"""
)
# With no unit, a number is an amount only in a comparison. Otherwise it may name a thing, as in
# "tier 2" or "retry 503", and then both lessons hold.
_COMPARISON = re.compile(
    r"""(?:^|\s)(?:over|under|above|below|than|at\sleast|at\smost|up\sto|within|beyond
    |exceed(?:s|ing)?|(?:limit|max|maximum|minimum|cap|threshold)(?:\s(?:of|is))?|[<>≥≤](?:\s=)?
    |über|unter|ab|bis(?:\szu)?|mehr\sals|weniger\sals|(?:plus|moins|más|menos|mais|acima)\sde
    |hasta|até|oltre|sopra|sotto|boven|onder|tot|dan|более|больше|менее|меньше|свыше|до|过|于)$""",
    re.VERBOSE,
)
_COMPARISON_AFTER = re.compile(r"or (?:more|less|fewer|above|below)\b|以 [上下]")
_NUMBER_WORDS = _set("one two three four five six seven eight nine ten twelve twenty thirty sixty")
_TOKEN = re.compile(
    r"\d+(?:[.,' ]\d{3}(?!\d))*(?:[.,]\d+)?"
    r"|[\u3040-\u9fff]|-*[^\W\d\u3040-\u9fff][^\W\u3040-\u9fff]*(?:'t|(?:-\w+)+)?|\S"
)
_MAX_AMOUNTS = 8


class _Shape(NamedTuple):
    words: str  # a digest of all but the negations and the amounts
    negations: int
    amounts: tuple[str, ...]


def patterns(lesson: str) -> list[str]:
    """Two lessons that contradict each other share one of these, and few others do."""
    if (shape := _shape(lesson)) is None:
        return []
    words, negations, amounts = shape
    return [digest(words, *amounts)] + [
        digest(words, str(negations), *amounts[:at], "#", *amounts[at + 1 :])
        for at in range(min(len(amounts), _MAX_AMOUNTS))
    ]


def contradict(one: str, other: str) -> bool:
    """The same to the letter but for a negation, or for one amount."""
    a, b = _shape(one), _shape(other)
    if not (a and b and a.words == b.words):
        return False
    changed = sum(x != y for x, y in zip(a.amounts, b.amounts, strict=True))
    return changed + abs(a.negations - b.negations) == 1


def terms_differ(one: str, other: str) -> bool:
    """Whether two decisions name other numbers, or only one of them sets a condition."""
    a, b = _tokens(one.lower()), _tokens(other.lower())
    numbers = [{_digits(word) for word in words if word[0].isdigit()} for words in (a, b)]
    if all(numbers) and numbers[0] != numbers[1]:
        return True
    return _LIMITERS.isdisjoint(a) != _LIMITERS.isdisjoint(b)


@lru_cache(maxsize=4096)
def _shape(lesson: str) -> _Shape | None:
    """None for a lesson with a label, which may stand for another value in each lesson."""
    if has_label(lesson):
        return None
    tokens = _tokens(plain_words(lesson))
    folded = [word.lower() for word in tokens]
    rest: list[str] = []
    amounts, negations, skip, third_person = [], 0, -1, False
    for at, word in enumerate(tokens):
        if at == skip:
            continue
        if folded[at] in _NEGATIONS:
            negations += 1
            rest += filter(None, [_NEGATIONS[folded[at]]])
            third_person = word == "doesn't" or folded[at - 1] == "does"
        elif _is_amount(folded, at):
            unit = _unit(folded, at + 1)
            skip = at + 1 if unit else -1
            amounts.append(_digits(word) + unit)
            rest.append("\0")
        elif word not in _HELPERS:
            rest.append(word + "s" * third_person)  # "does not need" answers "needs"
            third_person = False
    text = " ".join(rest)
    return _Shape(digest(text[:1].lower() + text[1:]), negations, tuple(amounts))


def _unit(words: list[str], at: int, units: frozenset[str] = _UNITS) -> str:
    word = words[at] if 0 <= at < len(words) else ""
    return next((form for form in (word.removesuffix("s"), word) if form in units), "")


def _is_amount(words: list[str], at: int) -> bool:
    if not words[at][0].isdigit():
        return words[at] in _NUMBER_WORDS and bool(_unit(words, at + 1))
    return bool(
        _unit(words, at + 1, _UNITS | _CURRENCIES)
        or _unit(words, at - 1, _CURRENCIES)
        or _COMPARISON.search(" ".join(words[max(0, at - 2) : at]))
        or _COMPARISON_AFTER.match(" ".join(words[at + 1 : at + 3]))
    )


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).replace("’", "'"))


def _digits(number: str) -> str:
    return re.sub(r"[.,' ](?=\d{3}(?!\d))|[.,]0+$", "", number)
