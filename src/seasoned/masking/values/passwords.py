"""Credentials in prose: what follows a word such as "password", "PIN" or "API key"."""

import re
from collections.abc import Iterable
from itertools import groupby, islice

from seasoned.masking import dictionary
from seasoned.masking.people.name_cues import is_english
from seasoned.masking.values import public_codes
from seasoned.masking.values.codes import is_measure
from seasoned.masking.values.cues import counts_something
from seasoned.masking.view import BLANK, CASED, INLINE_TAG, UNSPACED, Span, fold, lowered
from seasoned.masking.vocabulary import is_unspaced, roles_before, words, written

_KINDS = {
    spelling: kind
    for kind in ("key", "code", "password")
    for word in written("credentials", kind)
    for spelling in (word, fold(word))
}
_REACH = {"password": 7, "code": 5, "key": 5}
_COPULAS = words("credentials", "copula")
_TOWARDS = words("credentials", "towards")
_CHANGE = re.compile("|".join(words("credentials", "change")))
_STATES = words("credentials", "state")
_ADJECTIVE = re.compile(
    "(?:ed|ing|ble|ive|[oa]ry|ial|ical|[ae]nt|ous|[^f]ly|ful|less|due|ate"
    "|ig|lich|bar|[ai][dt][ao]|oire|ori[ao])$"
)
_PREFIX = re.compile("^(?:un|re|de|pre|non|mis|auto|multi|hard|self)")
_DERIVED = re.compile("(?:[ai]ble|less|tion|tions|ised|ized|ated|[ai][dt][ao])$")
_ENDING = re.compile(f"[{CASED}]{{0,8}}")
_STOPS = "。、،।"
_PIECE = re.compile(
    r"[\"“«`'](?P<quoted>[^\n\"“”«»`'\0]{3,100})[\"”»`'](?!\w)|「(?P<cornered>[^」\n\0]{3,100})」"
    rf"|[{UNSPACED}]+|[:=\n{_STOPS}]|[0-9]{{3}}[ -][0-9]{{3}}\b(?![ -][0-9])|[0-9]{{4,}}(?=[,;])"
    rf"|(?:[^ \t\r\n\"“”«»「」{_STOPS},;{UNSPACED}]|[,;](?=[!-~]))+|[,;]"
)
_WRAPPED = re.compile(r"(?>\*\*|[(\['`<])*+(.*?)(?:\*\*|[.,)\]'`>?:\\])*")
_CLAUSE_END = re.compile(
    r"\s*(?:$|[\n.,;!)('\"]|[^\x00-\u036f]"
    r"|(?:and|but|so|for|now|if|please|until|before|und|aber|et|mais|y|pero|e|mas)\s)"
)
_WORDLIKE = re.compile(
    r"[^\W\d_]++(?>[-_./'][^\W\d_]++)*+(?:_v?[0-9])?(?:\(\)?)?!*|https?://.*|[/{].*|.*=[^=].*"
    r"|\w++\)\.[a-z_]{3,}+\(\)?"
)
_RUN_TOGETHER = re.compile("(?>[A-Z][a-z]++_?){2,}+!*")
_RATE = re.compile(r"[$€£]?[0-9][0-9.,]*+[kKM]?/(?:1[0kKM]{0,4}|[a-z]{1,8})")
_GIVEN_FIRST = re.compile(
    r"(?<!\S)(\S{4,64}+) (?:is|as|ist|als|es|como|est|comme|é|è|come)"
    r" (?i:your|my|the|[IiDdMm]e?(?:hr|in)|[tsm][ui]|votre|ton|mon|(?:[oa] )?s(?:eu|ua)|il tuo)"
    r"(?: [\w-]{1,20})? $"
)
_TAG = re.compile(
    r"""</?[A-Za-z][\w:.-]{0,63}+(?>\s++[\w:-]{1,40}+=\\*+["'][^<>"']{0,300}+["'])*+\s*+/?>"""
)
_INLINE_TAG = re.compile(INLINE_TAG)
_VERSION = re.compile(r"v[0-9]{1,3}(?:\.[0-9]{1,5}){1,3}")
_PART = re.compile("[A-Z]?[a-z]+")
_MORE_THAN_WORDS = re.compile(r"""[0-9:=!@#$%^&*+~"“«`'「]""")
_NUMBER = re.compile("[0-9]+(?:[ -][0-9]+)?")


def _alternatives(options: Iterable[str]) -> str:
    """A pattern for any of the words, as a tree, so that a miss costs few comparisons."""
    branches = [
        re.escape(first) + _alternatives(word[1:] for word in group) if first else ""
        for first, group in groupby(sorted(options), key=lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"


_LATIN_CUE = re.compile(f"[^a-z]({_alternatives(word for word in _KINDS if word[0] < 'ɐ')})")
_OTHER_CUE = re.compile(f"({_alternatives(word for word in _KINDS if word[0] > 'ɐ')})")
_MAY_BE_COMPOUND = re.compile("wo(?<=[snt]wo)o?r")
_IN_COMPOUND = re.compile("(passwor[dt]|kennwort|wachtwoord|schlüssel|lösenord)")


def find(text: str) -> list[Span]:
    if "</" in text or "/>" in text:
        text = _TAG.sub(_without_tag, text)
    padded = f" {lowered(text)}"
    cues = [*_LATIN_CUE.finditer(padded)]
    if not text.isascii():
        cues += _OTHER_CUE.finditer(padded)
    if ("w" in padded and _MAY_BE_COMPOUND.search(padded)) or "ü" in padded or "ö" in padded:
        cues += _IN_COMPOUND.finditer(padded)
    if not cues:
        return []
    spans: list[Span] = []
    for start, word in sorted({(cue.start(1) - 1, cue[1]) for cue in cues}):
        if not spans or start >= spans[-1][1]:
            spans += [(*span, "credential") for span in _announced(text, start, word)]
    return spans


def _without_tag(tag: re.Match[str]) -> str:
    """Markup is no password. A tag that is not within a line ends the sentence."""
    return (" " if _INLINE_TAG.fullmatch(tag[0]) else "\n").ljust(len(tag[0]))


def _announced(text: str, start: int, cue: str) -> list[tuple[int, int]]:
    end = start + len(cue)
    if not is_unspaced(cue[0]) and (ending := _ENDING.match(text, end)):
        end = ending.end()
        after = text[end : end + 1]
        if (len(cue) < 5 and ending[0] not in ("", "s")) or after == "_" or after.isdigit():
            return []
    changed = _KINDS[cue] == "password" and _CHANGE.search(
        fold(text[max(0, start - 30) : end + 20])
    )
    if text.startswith((f":{BLANK}", f"={BLANK}"), end):
        return []
    # A command's flag takes the next word, and a Latin word stands out in another script.
    lead = "=" if text.endswith("--", 0, start) else "is" if cue[0] > "ɐ" else ""
    before = _given_first(text, start, end, _KINDS[cue])
    return [span for span in (before, _value(text, end, cue, lead, bool(changed))) if span]


def _given_first(text: str, start: int, end: int, kind: str) -> tuple[int, int] | None:
    """The value in "482913 is your verification code", where the cue ends its clause."""
    if not _CLAUSE_END.match(text, end):
        return None
    given = _GIVEN_FIRST.search(text, max(0, start - 100), start)
    return given.span(1) if given and _is_secret(given[1], kind, close=False) else None


def _value(text: str, place: int, cue: str, lead: str, changed: bool) -> tuple[int, int] | None:
    """The first thing after the cue, within its sentence, that looks like what it announces.

    `lead` is how the last piece introduced the next: by `=`, `:`, a word such as "is", or not.
    """
    kind = _KINDS[cue]
    if kind != "password" and lead != "=" and not _MORE_THAN_WORDS.search(text, place, place + 200):
        return None
    pieces = islice(_PIECE.finditer(text, place, place + 400), _REACH[kind])
    for distance, piece in enumerate(pieces):
        close = bool(lead) or not distance
        if group := piece.lastgroup:
            if _is_secret(piece[group], kind, close) or (kind != "key" and close):
                return None if fold(piece[group]) in _STATES else piece.span(group)
            continue
        if len(piece[0]) > 30 and is_unspaced(piece[0][0]):
            lead = ""
            continue
        bare = _WRAPPED.fullmatch(piece[0]) if piece[0] != "\n" else None
        word = bare[1] if bare else ""
        start = piece.start() + (bare.start(1) if bare else 0)
        end = start + len(word)
        if _VERSION.fullmatch(word) or ((cue == "pin" or not close) and public_codes.is_host(word)):
            return None
        if _is_secret(word, kind, close):
            return None if word.isdigit() and counts_something(text, end) else (start, end)
        if lead and kind == "password" and _is_mostly_symbols(piece[0]):
            return piece.start(), piece.start() + len(piece[0].rstrip(".,"))
        if _is_plain_secret(word, kind, lead) and (lead == "=" or _CLAUSE_END.match(text, end)):
            return start, end
        is_next = kind == "password" and not distance
        is_given = lead or (is_next and (len(word) > 9 or _CLAUSE_END.match(text, end)))
        if is_given and _is_made_up(word, text[max(0, start - 60) : end + 60]):
            return start, end
        if (is_next and BLANK in word) or _ends_the_search(piece[0], word, kind, lead):
            return None
        if word.lower() == cue or (is_unspaced(cue[0]) and cue in word):
            return None  # The search goes on from that cue.
        lead = _lead(piece[0], distance, changed) or ("" if word else lead)
    return None


def _ends_the_search(piece: str, word: str, kind: str, lead: str) -> bool:
    if piece[-1] in ".?!;。।" or (piece == "\n" and lead != ":"):
        return True
    if BLANK in word:
        return (kind != "key" and bool(lead)) or f":{BLANK}" in word or f"={BLANK}" in word
    return bool(word) and not lead and roles_before(word[:30])[0] in ("amount", "standard")


def _lead(piece: str, distance: int, changed: bool) -> str:
    if piece in (":", "="):
        return piece if distance < 3 else ""
    word = fold(piece.rstrip(":"))
    labelled = piece[-1] == ":" and distance < 2
    return "is" if labelled or word in _COPULAS or (changed and word in _TOWARDS) else ""


def _is_plain_secret(word: str, kind: str, lead: str) -> bool:
    """Whether an ordinary-looking word is given as the value, and does not describe it."""
    if not lead or BLANK in word or (kind != "password" and lead == "is"):
        return False
    fewest = 12 if kind != "password" else 6 if lead == "is" else 4
    folded = fold(word.rstrip("!"))
    if len(folded) < fewest or folded in _STATES or word[0] >= "\u0530" or "_" in word:
        return False
    return word[0].isalpha() and not _ADJECTIVE.search(folded) and "://" not in word


def _is_mostly_symbols(piece: str) -> bool:
    symbols = [char for char in piece if char in "!@#$%^&?+~"]
    return len(piece) > 5 and len(symbols) * 2 >= len(piece) and len(set(symbols)) > 1


def _is_made_up(word: str, around: str) -> bool:
    """Whether it is a long word that English does not have, in an English text."""
    if not (7 < len(word) < 65 and word.isalpha() and word.islower() and around.isascii()):
        return False
    stem = _PREFIX.sub("", word)
    if word in _STATES or word in _KINDS or dictionary.kind(word) or dictionary.kind(stem):
        return False
    if _DERIVED.search(word):
        return False
    others = [
        dictionary.kind(other) for other in around.split() if other.isalpha() and other != word
    ]
    return is_english(set(around.lower().split())) and sum(map(bool, others)) * 2 > len(others)


def _is_secret(word: str, kind: str, close: bool) -> bool:
    """Whether no sentence would hold this word for another reason."""
    if len(word) < 3 or BLANK in word or is_unspaced(word[0]):
        return False
    if _NUMBER.fullmatch(word):
        if kind == "key" or (word.endswith("00") and not close):
            return False
        if len(word) == 3:
            return kind == "code" and close and word.isdigit()
        return word.isdigit() or len(word) > 6
    if kind == "password" and close and _RUN_TOGETHER.fullmatch(word):
        return True
    if len(word) < (8 if kind == "key" else 5) or " " in word or _WORDLIKE.fullmatch(word):
        return False
    if not any(map(str.isalpha, word)) or is_measure(word) or _is_standard(word):
        return False
    if _RATE.fullmatch(word) or (not close and _is_identifier(word)):
        return False
    digits = sum(map(str.isdigit, word))
    if kind == "key":
        return digits > 1 or (digits == 1 and not word.islower() and not word.isupper())
    return bool(digits) or any(char in "!@#$%^&*+~" for char in word.rstrip("!"))


def _is_identifier(word: str) -> bool:
    """`OAuth2PasswordBearer`: several English words, with digits only between them."""
    parts = _PART.findall(word)
    english = sum(bool(dictionary.kind(part) & dictionary.WORD) for part in parts if len(part) > 3)
    return word.isidentifier() and not word[-1].isdigit() and english > 2


def _is_standard(word: str) -> bool:
    stem = word.rstrip("0123456789.-")
    return 2 < len(stem) < len(word) < 10 and roles_before(stem) == ("standard",)
