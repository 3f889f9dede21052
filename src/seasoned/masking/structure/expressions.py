"""Tells code from a value, where a key or a word such as "password" stands before it."""

import re

from seasoned.masking import dictionary
from seasoned.masking.structure import keys
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import words

_KEYWORDS = words("code", "keywords")
_OBJECTS = words("code", "objects")
_QUALIFIERS = words("code", "qualifiers")

_NAME = r"[A-Za-z_][A-Za-z0-9_.]{0,60}+"
_VARIABLE = re.compile(
    rf"\$?\{{\{{ ?{_NAME}(?: ?\| ?\w{{1,20}})? ?\}}\}}|[$#]\{{{_NAME}\}}|\{{[a-z_.]{{1,60}}+\}}"
    r"|\$\([a-z]+ |\$(?:env:)?(?:[A-Z]{2,}+(?>_[A-Z0-9]++)*+|[a-z]++(?>_[a-z]++)++|[0-9]"
    rf"|(?i:pass(?:word)?|token|secret))(?!\w)|%(?:\({_NAME}\))?s\b|%[A-Z_]{{3,60}}+%"
    r"|<[A-Za-z]{2,20}+(?>[-_ ][A-Za-z]{2,20}+){1,4}+>|!(?:secret|vault|env|Ref|Sub|GetAtt) "
)
_NAME_WITH_DIGITS = re.compile(r"\{\{[A-Za-z]++[0-9]++\}\}")
_PATH = re.compile(
    r"[:@&*!]?(?P<path>\$?[A-Za-z_][A-Za-z0-9_]*+(?>(?:\??\.|->|::)[A-Za-z_][A-Za-z0-9_]*+)*+)"
    r"(?P<call>!?\((?=[^\n]{0,200}(?:\)|$)|\r?\n)|\[(?=[^\n]{0,200}\])|<(?=[A-Za-z]\w*+[>,]))?"
)
_TEMPLATE = re.compile(r"""f["'](?>\{[\w.]{1,60}+\}|[ ,_-])++["']""")
_WORD = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ASSIGNED = re.compile(r"(?: :?={1,3} |[(,] ?\w{1,64}=|[{,]\s+\w{1,64}: |\.\w{1,64}=)$")
_IN_A_URL = re.compile(r"[?&;]\w++=$")
_IN_A_LIST = re.compile(r"[,;)]| ?\}")
_CLOSING = re.compile(r"""[\s"'`),;:.}\]\\]*""")


def is_variable(text: str) -> bool:
    return bool(_VARIABLE.fullmatch(text)) and not _is_password(text)


def _is_password(variable: str) -> bool:
    """`$UPERSECRET` writes a dollar for an S, and `{{hunter2}}` names nothing."""
    if variable[0] != "$":
        return bool(_NAME_WITH_DIGITS.fullmatch(variable))
    name = variable[1:20].lower()
    starts = [name[:size] for size in range(4, len(name) + 1)]
    return any(_is_english("s" + one) for one in starts) and not any(map(_is_english, starts))


def is_code(text: str, span: Span) -> bool:
    """Whether a variable, a call, an attribute or a type stands there, and no value."""
    start, end, _ = span
    for opening in range(start, max(-1, start - 3), -1):
        variable = _VARIABLE.match(text, opening)
        if variable and variable.end() > start and not _is_password(variable[0]):
            return variable[0][-1] == " " or _reaches(text, variable, end)
    if _TEMPLATE.match(text, start):
        return True
    if text[start - 1 : start] in ('"', "'", ">") or not (code := _PATH.match(text, start)):
        return False
    parts = [word.lower() for word in _WORD.findall(code["path"][:120])]
    if not parts or not (code["call"] or _reaches(text, code, end)):
        return False
    path = code["path"].lower().lstrip("$")
    owner, *attributes = re.split(r"\??\.|->|::", path)
    if path in _KEYWORDS or ((attributes or code["call"]) and owner in _OBJECTS):
        return True
    before = text[max(0, start - 70) : start]
    is_listed = before.endswith((": ", "=")) and _IN_A_LIST.match(text, end)
    is_assigned = (is_listed or _ASSIGNED.search(before)) and not _IN_A_URL.search(before)
    if code["call"]:
        is_worded = any(map(_is_english, parts))
        if is_assigned:
            return is_worded or bool(attributes) or text.startswith("()", code.start("call"))
        return is_worded and len(parts) > 1 and not code["path"][0].isupper()
    is_constant = code["path"].isupper() and len(parts) > 1
    if not (is_assigned or is_constant) or dictionary.kind(parts[0]) & dictionary.COMMON_GIVEN_NAME:
        return False
    # A variable is named for what it holds, as `session_token` and `u.user_id` are.
    is_named = bool(keys.meaning(code["path"][-keys.LONGEST_KEY :])) and not path[-1].isdigit()
    if not attributes:
        return is_named and not code["path"].istitle() and _QUALIFIERS.issuperset(parts[:-1])
    is_argument = _IN_A_LIST.match(text, end) and _is_english(owner) and _is_english(parts[-1])
    return is_named or bool(is_argument)


def _reaches(text: str, match: re.Match[str], end: int) -> bool:
    return match.end() >= end or bool(_CLOSING.fullmatch(text, match.end(), end))


def _is_english(word: str) -> bool:
    return len(word) > 2 and bool(dictionary.kind(word) & dictionary.COMMON_WORD)
