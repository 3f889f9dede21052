"""Codes that name no person and no transaction: of products, errors, versions, hosts and lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from seasoned.masking import dictionary
from seasoned.masking.values.cues import NOUNS, Strength, cue_before
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import listed, roles_before, words

_INFRASTRUCTURE = words("codes", "infrastructure")
_GOODS = words("codes", "goods")
_REPORTING = words("codes", "reporting")
_CARRIERS = words("codes", "carriers")
_GRAMMAR = words("name_cues", "english") | words("labels", "sentence")
_PRIVATE = ("reference", "card", "id", "credential")
_CUES = ("host ", "pod ", "pod/", "node ", "server ", "cluster ", "release ", "image ", "branch ")
_HOST = re.compile(r"(?<![\w.@-])[a-z][a-z0-9]{0,30}+(?>[-.][a-z0-9]{1,30}+){1,9}+(?![\w@-])")
_LETTERS = re.compile("[a-z]+")
_LONG_NUMBER = re.compile(r"(?<![0-9])(?!20[123][0-9][01][0-9][0-3][0-9](?![0-9]))[0-9]{6}")

_MARKER = r"(?: ?(?i:ids?|numbers?|no\.?|nr\.?|codes?|#))"
_THEN = r"""(?: is| was)?[ :=#*"'`\[(\\]{1,8}+"""
_END = r"(?![\w@]|[-./][A-Za-z0-9]| [0-9]{3})"
_DAY = "20[0-9]{2}-[01][0-9]-[0-3][0-9]"
_ANNOUNCED = re.compile(
    r"(?<![A-Za-z])(?:"
    rf"(?<!(?i:order|.line|.cart) )(?i:(?:{'|'.join(listed('codes', 'products'))})s?{_MARKER}?"
    rf"|(?:part|article|catalog(?:ue)?|style){_MARKER}){_THEN}"
    r"(?![0-9]{3}-[0-9]{3}-[0-9]{4}|[0-9]{4}-[0-9]{2}-[0-9]{2}\b|[0-9]{1,2}[-/.][0-9]{1,2}[-/.])"
    r"(?P<product>(?=[\w-]{0,20}[0-9])[A-Z0-9]{1,14}+(?>-[A-Z0-9]{1,8}+){0,4}+)"
    rf"|(?i:flights?{_MARKER}?){_THEN}(?P<flight>[A-Z][A-Z0-9][A-Z]? ?[0-9]{{1,4}})"
    rf"|(?i:(?:{'|'.join(listed('codes', 'errors'))})!?(?: ?codes?| number)?){_THEN}"
    r"(?P<error>(?>[A-Z]{1,10}+[-_]?){0,3}+[0-9]{1,6}+(?:[A-Z][0-9]{0,2})?(?: \([0-9A-Z]{5}\))?)"
    rf"|(?i:commit|revision|rev|sha|index|revert(?:ed)?|cherry-pick|checkout|HEAD is now at){_THEN}"
    r"(?P<commit>(?=[0-9]*+[a-f])[0-9a-f]{7,40}+(?:\.\.[0-9a-f]{7,40}+(?: 100[0-9]{3})?)?)"
    r"|(?:PR|MR|[Pp]ull [Rr]equest) [#!]?(?P<change>[0-9]{1,6})|code:? -(?P<negative>[0-9]{1,6})"
    r"|[Ll]ines (?=(?P<first>[0-9]{2})[0-9]++-(?P=first)|[0-9-]++(?: of | in |[,:)]))"
    r"(?P<lines>[0-9]{1,5}-[0-9]{1,5})"
    rf"){_END}"
    rf"|(?:(?i:version|revision|compatibility.date|\bapi|\bschema){_THEN}|\bapi\.[\w.-]{{1,60}}+/)"
    rf"(?P<version>{_DAY})(?![0-9T])"
)
# How each form above starts. Trying them at these places alone takes a fifth of the time.
_ANNOUNCEMENT = re.compile(
    "|".join([*listed("codes", "products"), *listed("codes", "errors")]).encode()
    + b"|part|article|catalog|style|flight|commit|rev|sha|index|cherry|checkout|head is|pr |mr "
    + b"|pull r|code|lines |version|compatibility|api|schema"
)
_BY_FORM = re.compile(
    rf"#L[0-9]{{1,6}}(?:C[0-9]+)?(?:-L?[0-9]{{1,6}})?\b|@@ -[0-9,]++ \+[0-9,]++ @@"
    r"|==20[0-9]{2}\.[0-9]{1,2}\.[0-9]{1,2}\b"
    rf"|(?<![\w-])(?:0x[0-9a-fA-F]{{1,16}}|GHSA(?>-[a-z0-9]{{4}}){{3}}"
    rf"|{_DAY}(?:-preview|-beta|(?= (?:API|version|revision|schema|spec)\b))"
    r"|[0-9]{3,4}(?>_[a-z]{2,20}+){2,8}+|test(?>_[a-z]{1,20}+){1,8}+_?[0-9]{1,5})(?![\w-])"
)
_CODE = re.compile(
    r"(?<![\w#/-])(?=i[0-9]|[A-Z-]{0,12}[0-9])[A-Zi][A-Z0-9]{0,11}+"
    r"(?>-[A-Z0-9]{1,8}+){0,3}+(?:/[0-9A-Z]{1,3})?(?![\w@/-])"
)
_RULE = re.compile(
    rf"(?:{'|'.join(listed('codes', 'rule_prefixes'))})[-_]?[0-9]{{3,7}}(?:[NWE]|-[0-9]{{1,4}})?"
    r"|(?:SKU|MPN|ITEM|PART)-?[0-9A-Z-]++"
)
_MODEL = re.compile(
    r"[A-Z]{1,2}[0-9]{4}|(?:[A-Z]{1,3}|i[3579])-[A-Z]{0,2}[0-9]{3,5}[A-Z]{1,3}[0-9]?"
)
_SHORT_MODEL = re.compile("[A-Z]{1,2}[0-9]{3,4}[A-Z]")
_NAMED_AN_ERROR = re.compile(r"(?: [a-z]{1,20}){0,2} (?:error|exception|warning|fault)s?\b")
_TICKET = re.compile("[A-Z]++-?[0-9-]++")
_NEXT_WORDS = re.compile("(?: [A-Za-z]{1,20}){1,2}")
_MOST_DIGITS = 6

_CATALOGUE_TOOL = re.compile("product|catalog|inventory", re.IGNORECASE)
_LISTED = re.compile(r'"[A-Z][\w -]{1,40}+": ?"([1-9][0-9]{5,13})"|"([1-9][0-9]{5,13})": ?\{')

_ACCOUNTS = "|".join(listed("codes", "accounts"))
_AT_SIGN = re.compile(
    r"(?<![\w.+-])(?:(?:git|hg)@(?:git(?:hub|lab)\.com|bitbucket\.org|[\w.-]{1,100}+(?=[:/]\S))"
    r"|[\w.-]{1,64}+@[0-9]++\.[0-9]++\.[0-9]++-[a-z][\w.]*+"
    rf"|(?:(?<=ssh )|(?<=ssh://)|(?=[\w-]++@[\w.-]{{1,100}}+:[~/]))(?:{_ACCOUNTS})@[\w.-]{{1,100}}+"
    rf"|[\w.-]{{1,64}}+@(?>[\w-]{{1,64}}+\.){{1,3}}(?:{'|'.join(listed('codes', 'no_domain'))})"
    r"(?![\w-]|\.\w)"
    rf"|[\w.-]{{1,64}}+/[\w./-]{{1,99}}+@(?:v[0-9][0-9.]*+|{_DAY})(?![\w-])"
    r"|[\w.:-]{1,99}+@sha(?:256|512)(?=:)"
    # With no dot after it: `acme/lib.git@main`, `journalctl -u openvpn@office`.
    r"|(?:(?<=/)|(?<= -u )|(?<=start )|(?<=stop )|(?<=status )|(?<=able ))"
    r"[\w.-]{1,64}+@[a-z][a-z0-9-]{0,30}+(?![\w.:-]\w|[^\s.,]))"
)


def find(text: str) -> Iterator[Span]:
    """Those with a digit in them."""
    for match in (*_announced(text), *_BY_FORM.finditer(text)):
        yield (*match.span(match.lastgroup or 0), "")
    for code in _CODE.finditer(text):
        if len(code[0]) > 4 and _is_rule_or_model(text, code):
            yield (*code.span(), "")
    if "-" in text:
        yield from _hosts(text)


def _announced(text: str) -> Iterator[re.Match[str]]:
    lower, place = text.encode("ascii", "replace").lower(), 0
    while cue := _ANNOUNCEMENT.search(lower, place):
        if match := _ANNOUNCED.match(text, cue.start()):
            yield match
        place = match.end() if match else cue.start() + 1


def in_catalogue(step: Any) -> list[str]:
    """The bare numbers in the answer of a tool such as `list_products`, as keys or under a name."""
    action = step.get("action") if isinstance(step, dict) else None
    if not isinstance(action, str) or not _CATALOGUE_TOOL.search(action):
        return []
    if any(roles_before(word)[0] in NOUNS for word in _LETTERS.findall(action[:100].lower())):
        return []
    result = step.get("result")
    text = result if isinstance(result, str) else json.dumps(result, default=str)
    return [one or other for one, other in _LISTED.findall(text)]


def find_with_at_sign(text: str) -> list[Span]:
    """`git@github.com`, `getty@tty1.service` and `logo@2x.png`, which are no email addresses."""
    return [(*match.span(), "") for match in _AT_SIGN.finditer(text)]


def _is_rule_or_model(text: str, code: re.Match[str]) -> bool:
    """`SC2086` by its form, `the TN-2420 toner` and `shows CE-34878` by the words beside them."""
    is_rule, is_goods = _RULE.fullmatch(code[0]), _is_before_goods(text, code.end())
    if not is_rule:
        if sum(map(str.isdigit, code[0])) > _MOST_DIGITS:
            return False
        if not (is_goods or _MODEL.fullmatch(code[0]) or _is_introduced(text, code)):
            return False
        if roles_before(_LETTERS.findall(code[0].lower())[0])[0] in {*NOUNS, "marker"}:
            return False
    return cue_before(text, code.start()).strength <= (Strength.LOOSE if is_goods else 0)


def _is_before_goods(text: str, end: int) -> bool:
    following = _NEXT_WORDS.match(text, end)
    nouns = following[0].lower().split() if following else []
    is_goods = any(noun in _GOODS or noun.removesuffix("s") in _GOODS for noun in nouns)
    return is_goods and nouns[0] not in _GRAMMAR


def _is_introduced(text: str, code: re.Match[str]) -> bool:
    """Whether it follows goods, a brand, a verb that reports errors, or an article."""
    *_, word, rest = ["", *text[max(0, code.start() - 20) : code.start()].lower().split(" ")]
    if not rest and word.removesuffix("s") in _GOODS and not code[0].startswith("SN"):
        return True
    if code[0][0] in "EW" and code[0][1:].isdigit() and _NAMED_AN_ERROR.match(text, code.end()):
        return True
    may_be_a_booking = len(code[0]) == 6 and "-" not in code[0]
    if rest or (may_be_a_booking and not _SHORT_MODEL.fullmatch(code[0])):
        return False
    if word in ("the", "a", "an"):
        following = _NEXT_WORDS.match(text, code.end())
        is_private = following and roles_before(following[0].split()[0])[0] in {*NOUNS, "marker"}
        return not is_private and (word != "the" or not _TICKET.fullmatch(code[0]))
    is_brand = dictionary.kind(word) & dictionary.PROPER_NOUN and word not in _CARRIERS
    return bool(is_brand and not may_be_a_booking) or word.rstrip(":") in _REPORTING


def _hosts(text: str) -> Iterator[Span]:
    """`web-prod-0142` and `gpt-5.5-2026-04-23`, but not `web-order-0142` or `order web-0142`."""
    for name in _HOST.finditer(text):
        parts = _LETTERS.findall(name[0])
        is_announced = text.endswith(_CUES, 0, name.start())
        if (_INFRASTRUCTURE.isdisjoint(parts) and not is_announced) or _LONG_NUMBER.search(name[0]):
            continue
        has_noun = any(len(part) > 2 and roles_before(part)[0] in _PRIVATE for part in parts)
        if not has_noun and not cue_before(text, name.start()).strength:
            yield (*name.span(), "")


def is_host(word: str) -> bool:
    return next(_hosts(word), None) == (0, len(word), "")
