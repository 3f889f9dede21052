"""When two lessons give the same advice in nearly the same words.

Vectors cannot tell "over 500" from "over 300", or "Visa" from "Amex", and to hide a different rule
is worse than to show one twice. So only differences that cannot change the advice are forgiven.
"""

import unicodedata
from functools import lru_cache

import regex

# A word, a number, a flag or a code, less the quotes and the punctuation around it.
_TOKENS = regex.compile(r"\p{QMark}*(\S+?)[\p{Term}\p{QMark}]*(?!\S)")
_LEADING_CLAUSE = regex.compile(
    r"((?:after|before|for|if|on|when|whenever)\b.+?),\s+(.+)", regex.IGNORECASE | regex.DOTALL
)
_SAME_AS = {
    "": ("a", "an", "the", "always", "please", "be sure to", "make sure to", "remember to"),
    "not": ("do not", "don't", "does not", "doesn't", "never", "must not", "should not"),
    "request": ("ask for", "ask them for"),
    "check": ("verify", "double check", "double-check"),
    "need": ("require", "requires"),
    "photo": ("picture", "photograph"),
    "photos": ("pictures", "photographs"),
    "if": ("when", "whenever"),
    "over": ("above", "more than"),
    "under": ("below", "less than"),
    "before": ("prior to",),
}
_PLAIN = {phrase: plain for plain, phrases in _SAME_AS.items() for phrase in phrases}
_PHRASES = regex.compile(r"(?<!\S)\L<phrases>(?!\S)", phrases=list(_PLAIN))
_PLURAL = regex.compile(r"(?<=(?<!\S)\p{Ll}{2,}[^s\W])s(?!\S)")
_CAPITALISED = regex.compile(r"(?<!\S)\p{Lu}\p{Ll}+(?!\S)")


@lru_cache(maxsize=4096)
def gist(lesson: str) -> str:
    """Equal for lessons that differ only in capitals, punctuation, articles, "a parcel" for
    "parcels", a few common synonyms, or whether a condition comes first or last."""
    text = unicodedata.normalize("NFKC", lesson).replace("\u2019", "'").strip()
    if text.isupper():
        text = text.lower()
    # Past the first letter, a capital marks a name, such as "plan A", which is kept whole.
    text = text[:1].lower() + text[1:]
    if clauses := _LEADING_CLAUSE.fullmatch(text):
        text = f"{clauses[2]} {clauses[1]}"
    tokens = _TOKENS.findall(text)
    words = _PHRASES.sub(lambda found: _PLAIN[found[0]], " ".join(tokens))
    # A final "s" is forgiven only in exchange for an "a": "https" is no plural of "http".
    words, plurals = _PLURAL.subn("", words)
    words = " ".join(_CAPITALISED.sub(lambda found: found[0].lower(), words).split())
    return f"{plurals + tokens.count('a') + tokens.count('an')} {words}" if words else lesson
