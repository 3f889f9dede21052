"""What a key, a column's heading or a field's label says about its value."""

import re
from collections.abc import Callable, Container, Iterable
from functools import lru_cache

from seasoned.masking import dictionary
from seasoned.masking.view import LABELS, fold
from seasoned.masking.vocabulary import PARTICLES, roles, roles_before, words

AMOUNT = "amount"
PUBLIC = "public"
KEPT = (AMOUNT, PUBLIC)
"""The labels of values that are to be left alone. A public one also stays where it is repeated."""
THING = "thing"
BIRTH = "birth"
"""Shown as `[date]`, but never placed beside other dates."""
EPOCH = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")
LONGEST_KEY = 64

_LABELS = roles("keys")
_PERSON = words("key_parts", "person")
_PERSONAL = words("key_parts", "personal")
_THING = words("key_parts", "thing")
_BARE_NAME = words("key_parts", "bare_name")
_PUBLIC = words("key_parts", "public")
_CATALOGUE = words("key_parts", "catalogue")
_CATALOGUE_CODE = words("key_parts", "catalogue_code")
_TRANSACTION = words("key_parts", "transaction")
_AMOUNT = words("key_parts", "amount")
_NOTHING = words("key_parts", "nothing")
_IMPERSONAL = words("labels", "impersonal")
_FILLER = words("labels", "filler")
_SENTENCE = words("labels", "sentence")
_DATE_PARTS = words("labels", "date_parts")
_SECRET_ENDINGS = ("password", "passwd", "secret", "apikey", "storepass", "keypass", "requirepass")
_ASIDE = re.compile(r" \([^()]*\)")
_SELECTED = re.compile(r"""\[@?[\w-]+[*^$]?=\W*([\w -]+)""")
_DATA = re.compile(r"^[\W\d]*$|[0-9]{3}|[@\0!{}<>]|^[0-9]")
_MARKERS = frozenset({"number", "no", "num", "nr", "code"})
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|(?<=last)4")
# A masked key says nothing about its value, but `user[password]` does.
_PLACEHOLDER = re.compile(rf"(?<![^\W_])(?<!\])\[(?:{LABELS})(?: [^\[\]]*)?\]")
_NUMBER = re.compile(r"-?[0-9]{1,14}(?:[.,][0-9]+)*|-?[0-9]+0000")
_PRICE = re.compile(r"[-+]?[$€£¥₹] ?[0-9][0-9.,]{0,14}")
_PUBLIC_CODE = re.compile(
    r"(?![0-9]{15}|[0-9]{3}-[0-9]{2,3}-[0-9]{4}$)[A-Za-z0-9][\w./-]{0,22}|[0-9a-f]{40}"
)
_CODELIKE = re.compile(r"\S*[0-9]\S*|[A-Z]{5,}")
_UNSPACED_SENTENCE = re.compile("[一-鿿]{6}|[ぁ-ん]{4}|[가-힣]{5}|[。？！?!؟।]")
_SCHEME = re.compile(r"(?:Bearer|Basic|[Tt]oken) [a-z]{8,}")
_SLUG = re.compile(r"[a-z0-9]++(?>-[a-z0-9]++)++")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]{1,11}(?:[ _,.-]+|$))+")
_NOT_ALWAYS_SECRET = frozenset({"session", "auth", "authorization", "signature", "cookie"})
_DESCRIPTIVE = frozenset({"type", "kind", "status", "source", "brand", "role", "method", "scope"})


@lru_cache(maxsize=16384)
def _parts(key: str) -> tuple[str, ...]:
    return tuple(fold(part) for part in _PART.findall(_PLACEHOLDER.sub("", key)))


def _among(word: str, known: Container[str]) -> str:
    """The word as the list has it, in the singular, or nothing."""
    if word in known:
        return word
    singular = word[:-1] if word[:-1] in known else word.removesuffix("es")
    return singular if word[-1:] == "s" and singular in known else ""


def _mentions(key: str, known: frozenset[str]) -> bool:
    return any(_among(part, known) for part in _parts(key[:LONGEST_KEY]))


def from_label(text: str) -> str:
    """A label such as `Order #` or `input[name=pin]` as a key; nothing if it reads as no label."""
    return _from_label(str(text)) if len(text) <= LONGEST_KEY else ""


@lru_cache(maxsize=4096)
def _from_label(text: str) -> str:
    text = selected[1] if (selected := _SELECTED.search(text)) else _ASIDE.sub("", text)
    if _DATA.search(text):
        return ""
    parts = [*_parts(text), *(["number"] if text.rstrip(" :").endswith("#") else [])]
    parts = [part for part in parts if part not in _FILLER] or parts
    if text.count(" ") > 4 or (" " in text and not _SENTENCE.isdisjoint(parts)):
        return ""
    return "_".join(parts)


@lru_cache(maxsize=16384)
def names_a_thing(key: str) -> bool:
    """Whether a value under the key is no person's name, where `label` gives it no label."""
    parts = _parts(key[:LONGEST_KEY])
    is_name = len(parts) > 1 and parts[-1] == "name"
    return bool(parts) and bool(_among(parts[-1 - is_name], _IMPERSONAL))


def is_plain_wording(value: str) -> bool:
    """Whether it is made of everyday words, and does not start with a given name."""
    kinds = [dictionary.kind(word) for word in re.findall(r"[^\W_]+", value)]
    is_everyday = all(
        kind & dictionary.COMMON_WORD or kind == dictionary.RARE_WORD for kind in kinds
    )
    return bool(kinds) and is_everyday and not kinds[0] & dictionary.COMMON_GIVEN_NAME


@lru_cache(maxsize=16384)
def meaning(key: str) -> str:
    """A label, `amount`, or a doubt that the value settles, such as `name?` or `code?`."""
    return _meaning(_parts(key))


@lru_cache(maxsize=4096)
def _meaning(parts: tuple[str, ...]) -> str:
    if len(parts) > 1 and parts[-1] in ("line", "value", "list", "text") and parts[-2] in _LABELS:
        parts = parts[:-1]
    if parts and _is_catalogued(parts):
        return PUBLIC
    if parts and parts[-1] in ("password", "passwd", "pwd", "pw"):
        return "credential"
    if not parts or (len(parts) > 1 and parts[-2] in _PUBLIC and parts[-1] not in _AMOUNT):
        return ""
    last, pair = parts[-1], "".join(parts[-2:])
    if word := _among(pair, _LABELS) or (last != "tokens" and _among(last, _LABELS)):
        return _LABELS[word]
    if last.endswith(_SECRET_ENDINGS):
        return "credential"
    if pair in ("displayname", "realname"):
        return "name" if pair == "realname" or _mentions("_".join(parts[:-2]), _PERSON) else "name?"
    if len(parts) > 1 and parts[-2] in ("birth", "dob") and last in _DATE_PARTS:
        return "birth part"
    if _among(last, _BARE_NAME):
        return "name?" if len(parts) == 1 else "name" if _among(parts[-2], _PERSON) else ""
    if _among(last, _MARKERS) and len(parts) > 1:
        noun = roles_before(parts[-2])[0]
        return noun if noun in ("reference", "phone", "card", "id", "address") else ""
    if parts == ("login",):
        return "handle?"
    if _among(last, _PERSON) or pair in ("assignedto", "createdby", "approvedby", "billto"):
        return "person?"
    if any(_among(part, _AMOUNT) for part in parts):
        return AMOUNT
    return "code?" if last == "key" or roles_before(last) in (("reference",), ("card",)) else ""


def _is_catalogued(parts: tuple[str, ...]) -> bool:
    """`product_id` and `sku`, but not `order_item_id`."""
    is_marked = len(parts) > 1 and parts[-2] in _CATALOGUE and _among(parts[-1], _MARKERS | {"id"})
    return bool(is_marked or _among(parts[-1], _CATALOGUE_CODE)) and _TRANSACTION.isdisjoint(parts)


def inherited(key: str, outer: str) -> str:
    """The key that speaks for what an object or a list holds."""
    return outer if meaning(outer) in ("address", "name") else key[:LONGEST_KEY]


def label(key: str, outer: str, value: str, siblings: Callable[[], Iterable[str]]) -> str:
    """The label of a value under `key`, in an object under `outer`; or `amount`, or nothing."""
    meant = meaning(key) if len(key) <= LONGEST_KEY else ""
    around = meaning(outer)
    if around in ("date", BIRTH) and key.lower() in _DATE_PARTS:
        meant = f"{around} part"
    if not meant and around in ("address", "name", "name?", AMOUNT) and key not in _DESCRIPTIVE:
        meant = around if around != "name?" or key in ("first", "last", "given", "family") else ""
        meant = meant.rstrip("?")
    if key in ("id", "code") and _among(outer.lower(), ("product", "variant", "error")):
        meant = PUBLIC
    is_symbols = meant == "credential" and len(set(value)) > 3 and " " not in value
    if not meant or not (is_symbols or any(map(str.isalnum, value))) or value.lower() in _NOTHING:
        return ""
    if meant != "credential" and _PRICE.fullmatch(value):
        return AMOUNT
    return _settled(meant, key, outer, value, siblings)


def _settled(
    meant: str, key: str, outer: str, value: str, siblings: Callable[[], Iterable[str]]
) -> str:
    match meant:
        case "amount":
            return AMOUNT if _NUMBER.fullmatch(value) else ""
        case "public":
            return PUBLIC if _PUBLIC_CODE.fullmatch(value) and any(map(str.isdigit, value)) else ""
        case "name?":
            return (
                "name" if meaning(outer) == "address" or _is_person(outer, value, siblings) else ""
            )
        case "handle?":
            return "name" if dictionary.is_handle(value) else ""
        case "person?":
            if _is_written_as_name(value, fewest=1) or dictionary.is_handle(value):
                return "name"
            if value.isdigit() and len(value) < 5 and key.lower().endswith("s"):
                return ""  # A count of them.
            if value.isalnum() and not value.isalpha() and len(value) > 3:
                return "reference"
            return _settled("code?", key, outer, value, siblings)
        case "code?":
            code = 3 < len(value) < 65 and _CODELIKE.fullmatch(value) and "@" not in value
            if not code or "." in value or (value.islower() and sum(map(str.isdigit, value)) < 3):
                return ""
            if value.isalpha() and len(value) != 6:
                return ""
            return "credential" if key.lower().endswith("key") else "reference"
        case "credential" if _parts(key)[-1] in _NOT_ALWAYS_SECRET and _WORDS.fullmatch(value):
            return meant if _SCHEME.fullmatch(value) else ""
        case "date part" | "birth part":
            return meant.removesuffix(" part")
        case "moment":
            return "date" if EPOCH.fullmatch(value) else ""
        case "email":
            return meant if "@" in value and " " not in value else ""
        case "id" if value.isalnum() and value.isupper() and not dictionary.kind(value):
            return meant if len(value) > 5 else ""
        case "date" | "birth" | "phone" | "card" | "iban" | "id":
            return meant if len(value) < 65 and sum(map(str.isdigit, value)) > 2 else ""
        case "reference":
            return meant if value.count(" ") < 2 or value.isupper() or not _is_prose(value) else ""
        case "address" | "name" if "@" in value and " " not in value:
            return "email"
    return meant


def _is_prose(value: str) -> bool:
    return any(word.isalpha() for word in value.split())


def _is_written_as_name(value: str, fewest: int) -> bool:
    names = [word for word in value.replace(",", " ").split() if word not in PARTICLES]
    if len(value) > 80 or any(char.isdigit() or char in "_@/:(" for char in value):
        return False
    if value[0] > "\u0590" and not value[0].isupper():
        return 0 < len(names) < 4 and not _UNSPACED_SENTENCE.search(value)
    return fewest <= len(names) < 5 and all(word[0].isupper() for word in names)


def _is_person(outer: str, value: str, siblings: Callable[[], Iterable[str]]) -> bool:
    """A bare `name` is a person's by the keys around it, or else by how it is written."""
    if "_" in value or _mentions(outer, _THING) or (outer != "name" and names_a_thing(outer)):
        return False
    if _mentions(outer, _PERSON):
        return True
    if (
        _SLUG.fullmatch(value)
        and not dictionary.kind(value.partition("-")[0]) & dictionary.GIVEN_NAME
    ):
        return False
    others = list(siblings())
    if any(_mentions(key, _PERSONAL) for key in others):
        return True
    if any(_mentions(key, _THING) for key in others) or is_plain_wording(value):
        return False
    if _ends_as_a_thing(value):
        return False
    if value.istitle() and dictionary.is_only_a_name(value):
        return True
    return _is_written_as_name(value, 1 if any(_mentions(key, _PERSON) for key in others) else 2)


def _ends_as_a_thing(value: str) -> bool:
    """`EMEA Support` or `Salesforce Sandbox`, but not `Ana Support`."""
    first, last = (dictionary.kind(word) for word in (value.split()[0], value.split()[-1]))
    is_word = last & dictionary.WORD and not last & (
        dictionary.COMMON_SURNAME | dictionary.GIVEN_NAME
    )
    return bool(is_word) and not first & dictionary.GIVEN_NAME
