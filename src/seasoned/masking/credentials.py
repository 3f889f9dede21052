"""Credentials: known by their form, or by a word such as "password" before them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from seasoned.masking.codes import is_measure
from seasoned.masking.context import unit_after
from seasoned.masking.view import CASED, UNSPACED, Span, fold, lowered
from seasoned.masking.vocabulary import is_unspaced, roles_before, words, written

_FORM_HINT = re.compile(
    r"[-_:.](?:(?<=-)---|//|(?<=_)|(?<=k-)|(?<=t-)|(?<=xox.-)|(?<=SG\.)|(?<=-)u )|eyJ|A[KSI][Iz]|B[ea][as][ri]"
)
_FORMS = re.compile(
    r"(?P<pem>-----BEGIN [A-Z0-9 ]{0,40}(?:KEY|CERTIFICATE|MESSAGE)[A-Z ]{0,10}-----"
    r"(?:[^-\"']++|-(?!----))*+(?:-----END [A-Z0-9 ]{1,60}-----)?)"
    r"|://[^\s:/@\"']{0,128}:(?P<in_url>[^\s/\"']{1,256}|[^\s@\"']{1,64})@(?=[\w\[])"
    r"|\b(?:(?P<jwt>eyJ[\w-]{8,}+(?:\.[\w-]++){0,4})"
    r"|(?P<key>(?:[sprw]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|whsec_|shpat_|SG\.)"
    r"(?=[\w-]{0,40}[0-9A-Z])[\w-]{12,}+(?:\.[\w-]{16,}+)?|A[KS]IA[0-9A-Z]{12,}|AIza[\w-]{20,})"
    r"|(?:Bearer|Basic) (?=[\w.~+/-]{1,40}[0-9A-Z=])(?P<header>[\w.~+/-]{8,}+=*))"
    r"| -u [^\s:]{1,64}:(?P<in_curl>[^\s\"']+)",
    re.ASCII,
)

_KINDS = {
    spelling: kind
    for kind in ("key", "code", "password")
    for word in written("credentials", kind)
    for spelling in (word, fold(word))
}
_COPULAS = words("credentials", "copula")
_TOWARDS = words("credentials", "towards")
_CHANGE = re.compile("|".join(words("credentials", "change")))
_STATES = words("credentials", "state")
_ADJECTIVE = re.compile(
    r"(?:ed|ing|ble|ive|ory|ary|ial|ical|[ae]nt|ous|ly|ful|less|ig|lich|bar|[ai]d[ao]|oire|ori[ao])$"
)
_ENDING = re.compile(f"[{CASED}]{{0,8}}")
_PIECE = re.compile(
    rf"[\"“«「`'](?P<quoted>[^\n\"“”«»「」`'\0]{{3,100}})[\"”»」`'](?!\w)|[「](?P<cornered>[^」\n]{{3,100}})」"
    rf"|[{UNSPACED}]+|[:=\n。、،।]|[0-9]{{3}}[ -][0-9]{{3}}\b(?![ -][0-9])"
    rf"|(?:[^ \t\r\n\"“”«»「」。、،।,;{UNSPACED}]|[,;](?=[!-~]))+|[,;]"
)
_CLAUSE_END = re.compile(r"\s*(?:$|[\n.,;!)(。]|(?:and|but|und|et|y|e|है)\s|[^\x00-\u0dff])")
_WORDLIKE = re.compile(rf"[{CASED}]+(?:[-_./'][{CASED}]+)*(?:_v?[0-9])?(?:\(\)?)?|https?://.*")
_REACH = {"password": 7, "code": 5, "key": 5}


def _alternatives(options: Iterable[str]) -> str:
    """A pattern for any of the words, as a tree, so that a miss costs one comparison."""
    branches = [
        re.escape(first) + _alternatives(word[1:] for word in group) if first else ""
        for first, group in groupby(sorted(options), key=lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"


_CUE = re.compile(_alternatives(_KINDS))


def find_by_form(text: str) -> Iterator[Span]:
    if _FORM_HINT.search(text):
        for match in _FORMS.finditer(text):
            yield (*match.span(match.lastgroup or 0), "credential")


def find_in_prose(text: str) -> Iterator[Span]:
    lower, done = lowered(text), 0
    for cue in _CUE.finditer(lower):
        start, end = cue.span()
        if start < done:
            continue
        if not is_unspaced(cue[0][0]):
            ending = _ENDING.match(lower, end)
            end = ending.end() if ending else end
            inside = start and "a" <= lower[start - 1] <= "z"
            if len(cue[0]) < 5 and (inside or lower[cue.end() : end] not in ("", "s")):
                continue
            if text[end : end + 1] in ("_", "(") or text[end : end + 1].isdigit():
                continue
        changed = bool(_CHANGE.search(fold(lower[max(0, start - 30) : end + 20])))
        if span := _value(text, end, _KINDS[cue[0]], changed):
            done = span[1]
            yield (*span, "credential")


def _value(text: str, place: int, kind: str, changed: bool) -> tuple[int, int] | None:
    """The first thing after the cue, within its sentence, that looks like what it announces."""
    introduced = ""
    for distance, piece in enumerate(
        islice(_PIECE.finditer(text, place, place + 400), _REACH[kind])
    ):
        if group := piece.lastgroup:
            if _is_secret(piece[group], kind) or (kind != "key" and (introduced or not distance)):
                return None if fold(piece[group]) in _STATES else piece.span(group)
            continue
        start, word = piece.start(), piece[0]
        if word.startswith("**") or word[0] in "(['`<":
            start += len(word) - len(word := word.lstrip("*(['`<"))
        word = word.removesuffix("**").rstrip(".,)]'`>?:\\").removesuffix("**")
        end = start + len(word)
        if _is_secret(word, kind):
            counted = word[-1].isdigit() and word[0].isdigit() and unit_after(text, end)
            return None if counted in ("unit", "currency") else (start, end)
        if kind == "password" and introduced and _is_plain_password(word, introduced):
            if introduced == "=" or _CLAUSE_END.match(text, end):
                return start, end
        if "\0" in word and kind != "key":
            introduced = ""
            if distance < 2:
                return None
        if piece[0][-1] in ".?!;。।" or (piece[0] == "\n" and introduced != ":"):
            return None
        if word and roles_before(word[:30])[0] in ("amount", "standard", "reference"):
            if not introduced and roles_before(word[:30])[0] != "reference":
                return None
        introduced = _introduces(piece[0], distance, changed) or (introduced if not word else "")
    return None


def _introduces(word: str, distance: int, changed: bool) -> str:
    if word in (":", "="):
        return word if distance < 3 else ""
    word = fold(word.rstrip(":"))
    return "is" if word in _COPULAS or (changed and word in _TOWARDS) else ""


def _is_plain_password(word: str, introduced: str) -> bool:
    folded = fold(word.rstrip("!"))
    if len(folded) < (6 if introduced == "is" else 4) or folded in _STATES or "\0" in word:
        return False
    return word[0] < "\u0530" and not _ADJECTIVE.search(folded) and not is_measure(word)


def _is_secret(word: str, kind: str) -> bool:
    """Whether no sentence would hold this word for another reason."""
    if len(word) < 3 or "\0" in word or is_unspaced(word[0]):
        return False
    if word.replace(" ", "").replace("-", "").isdigit():
        if kind == "key":
            return False
        return kind == "code" or len(word) > 3
    if (
        len(word) < (8 if kind == "key" else 5)
        or " " in word
        or _WORDLIKE.fullmatch(word.rstrip("!"))
    ):
        return False
    if (
        not any(map(str.isalpha, word))
        or is_measure(word)
        or word[0] in "/{"
        or "=" in word.rstrip("=")
    ):
        return False
    first = re.split("[^A-Za-z]", word)[0]
    if len(first) > 2 and len(word) < 10 and roles_before(first) == ("standard",):
        return False
    digits = sum(map(str.isdigit, word))
    if kind == "key":
        return digits > 1 or (digits == 1 and not word.islower() and not word.isupper())
    return bool(digits) or any(char in "!@#$%^&*+~" for char in word.rstrip("!"))
