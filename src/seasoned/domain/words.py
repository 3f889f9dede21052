"""When two kinds, or two lessons, are the same text."""

import re
import unicodedata
from functools import lru_cache
from hashlib import blake2b

MAX_KIND_CHARS = 200

_SEPARATORS = re.compile(r"[\s_-]+")
_NUMBERED = re.compile(r"(?:[^\W\d_]+_)*[^\W\d_]{4,}_\d{1,4}")
_CLOSING = re.compile(r"(?<![\s.])\.{1,3}$| ?[!?。！？]{1,3}$")  # but not the dot of `git add .`
_LABEL = re.compile(r"\[[a-z_]+(?: \d+)?\]")


def normal_kind(text: str) -> str:
    """Lower case, with words joined by `_`. Empty if the text names nothing."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _SEPARATORS.sub("_", folded).strip("_")[:MAX_KIND_CHARS].rstrip("_")


def kind_to_mask(written: str) -> str:
    """Words and a short number, as in `FLOW-0042`, are masked as prose and not as one code.

    So all spellings of such a kind meet, and it stays apart from `FLOW-0043`.
    """
    kind = normal_kind(written)
    return kind.replace("_", " ") if _NUMBERED.fullmatch(kind) else written


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def plain_words(lesson: str) -> str:
    """A lesson's words without what may differ: spacing, the first letter's case, and the close."""
    text = _CLOSING.sub("", " ".join(unicodedata.normalize("NFC", lesson).split()))
    return text[:1].lower() + text[1:]


@lru_cache(maxsize=4096)
def wording(lesson: str) -> str:
    """Equal for lessons that have the same words."""
    return digest(plain_words(lesson))


def has_label(text: str) -> bool:
    return bool(_LABEL.search(text))


def says_something(lesson: str) -> bool:
    """Whether any word is left beside masking's labels."""
    return any(char.isalnum() for char in _LABEL.sub("", lesson))
