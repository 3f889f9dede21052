"""The forms in which a text that is to be redacted may have been stored."""

import re
from contextlib import suppress

from seasoned.domain.errors import SeasonedError
from seasoned.domain.words import MAX_KIND_CHARS, normal_kind
from seasoned.masking import dictionary
from seasoned.masking.masker import Masker
from seasoned.masking.people.name_cues import TITLES
from seasoned.masking.redaction import Redaction, fingerprint, loose_fingerprints
from seasoned.masking.view import LABEL, fold
from seasoned.masking.vocabulary import roles_before, words

_GRAMMAR = words("name_cues", "english") | words("labels", "sentence") | TITLES
_WORD = re.compile(rf"{LABEL.pattern}|(\w+(?:[-.]\w+)*)")
_MOST_GUESSES = 6


def fingerprints(text: str, salt: bytes, masker: Masker) -> list[Redaction]:
    """What finds the text as it is written, masked, escaped or cut short, and as a kind."""
    found = [fingerprint(text, salt)]
    masked = masker.plain(masker.mask(text))
    for form in (text, masked) if _says_something(masked) else (text,):
        with suppress(SeasonedError):  # Too short to be told from other text.
            found += loose_fingerprints(form, salt)
            # In a kind, or in the name of a tool, the words are joined by underscores.
            if "_" in (joined := normal_kind(form)) and len(form) <= MAX_KIND_CHARS:
                found.append(fingerprint(joined, salt))
    # The rest of its event may have given away a name or a number that the text alone does not.
    guesses = [word for word in _WORD.finditer(masked) if word[1] and _may_be_private(word[1])]
    for word in guesses[:_MOST_GUESSES]:
        if _says_something(form := f"{masked[: word.start()]}[name]{masked[word.end() :]}", 2):
            found += loose_fingerprints(form, salt)[:1]
    return list(dict.fromkeys(found))


def _says_something(masked: str, fewest: int = 1) -> bool:
    """Whether it has words of its own. `order [reference]` would be found in every order."""
    own = [
        word
        for word in map(fold, _WORD.findall(masked))
        if len(word.encode()) > 2 and word not in _GRAMMAR and not roles_before(word[:30])[0]
    ]
    return len(own) >= fewest


def _may_be_private(word: str) -> bool:
    if any(map(str.isdigit, word)):
        return len(word) > 3
    kind = dictionary.kind(word)
    is_name = kind & dictionary.COMMON_GIVEN_NAME or not kind & dictionary.COMMON_WORD
    return bool(is_name) and (word[0].isupper() or not kind & dictionary.WORD)
