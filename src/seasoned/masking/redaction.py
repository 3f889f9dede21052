"""Finds a text again from salted hashes of it, whatever its case and spacing."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from seasoned.domain.errors import SeasonedError

SHORTEST = 4
_HEAD = 16


@dataclass(frozen=True, slots=True)
class Redaction:
    """What is stored of a text that must never be kept again."""

    length: int
    head: str
    digest: str


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFKD", text).casefold().split())


def _hash(text: str, salt: bytes) -> str:
    return sha256(salt + text.encode(errors="surrogatepass")).hexdigest()


def fingerprint(text: str, salt: bytes) -> Redaction:
    folded = _fold(text)
    if len(folded) < SHORTEST:
        raise SeasonedError(f"the text to redact needs at least {SHORTEST} characters")
    return Redaction(len(folded), _hash(folded[:_HEAD], salt), _hash(folded, salt))


def redact(text: str, redactions: Sequence[Redaction], salt: bytes) -> str:
    for r in redactions:
        at = [i for i, c in enumerate(text) for _ in _fold(c)]
        folded = "".join(map(_fold, text))
        for i in reversed(range(len(folded) - r.length + 1)):
            if _hash(folded[i : i + r.length], salt) == r.digest:
                text = text[: at[i]] + "[redacted]" + text[at[i + r.length - 1] + 1 :]
    return text
