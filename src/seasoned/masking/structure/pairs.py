"""Keys and values inside a string: JSON or a repr, escaped or cut short, and `key=value`."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from seasoned.masking.structure import keys
from seasoned.masking.view import Span

_HINT = re.compile(r"""=|:(?:(?<=["']:)| ?["'])|[_-][A-Za-z0-9]{1,20}:|[a-z][A-Z][a-z]{2,9}:""")
_QUOTE = r"""\\{0,7}["']"""
_MORE_WORDS = rf"(?:(?: \w{{1,20}}+){{1,2}}(?={_QUOTE} ?:))?"
_KEY = rf"(?<![\w-])(?P<key>[^\W\d][\w-]{{0,63}}+{_MORE_WORDS})(?P<quote>{_QUOTE})?"
_TOKEN = re.compile(rf"{_KEY} ?(?P<sign>=>|:(?!//)|=(?!=))[ \t]{{0,8}}|[\[\]{{}}]")
_SIBLING = re.compile(r"""(\w{1,64})\\{0,7}["']? ?[:=]""")
_OPENING = re.compile(r"""[buN]?(\\{0,7})(["'])""")
_SCALAR = re.compile(r"""[^ \t\r\n"'\\,;&<>(){}\[\]]++""")
_CAPITALISED = re.compile(r"""(?: [A-Z0-9][^\s"'\\,;&<>(){}\[\]=:]*+(?![=:])){0,6}""")
_BETWEEN_ITEMS = re.compile(r"[\s,]*+")
_UP_TO_SEMICOLON = re.compile(r"""[^;\n"=]{1,100}+(?=;)""")
_JOINED = re.compile("[a-z]-?[A-Z]|^[Xx]-|^api-")
_NEAR = 200


@lru_cache(maxsize=32)
def _string_body(escapes: str, quote: str) -> re.Pattern[str]:
    """Reads up to a quote that is escaped as the opening one was, or to where the text stops."""
    inner = rf"\\{{{len(escapes) + 1},}}+{quote}"
    apostrophe = r"|(?<=\w)(?<!\W[bu])'(?=\w)" if quote == "'" else ""
    return re.compile(rf"(?>[^\\{quote}]++|{inner}|\\++(?!{quote}|$){apostrophe})*+")


def value_at(text: str, place: int) -> tuple[int, int, int] | None:
    """Where a string or a bare value starts and ends, and where the text goes on."""
    if opening := _OPENING.match(text, place):
        body = _string_body(*opening.groups()).match(text, opening.end())
        assert body
        return body.start(), body.end(), body.end() + len(opening[1]) + 1
    bare = _SCALAR.match(text, place)
    if not bare:
        return None
    return place, place + len(bare[0].rstrip(".")), bare.end()


def _siblings(text: str, place: int) -> list[str]:
    before = text[max(0, place - _NEAR) : place].rpartition("{")[2]
    return _SIBLING.findall(
        before + text[place : place + _NEAR].partition("}")[0].partition("{")[0]
    )


def find(text: str) -> Iterator[Span]:
    """Also yields the amounts, labelled so, for they are to be left alone."""
    if not _HINT.search(text):
        return
    outers, place, read = [""], 0, 0
    opened_by = (-1, "")
    while token := _TOKEN.search(text, place):
        place, key = token.end(), token["key"]
        if key and text[place : place + 1] in ("{", "["):
            opened_by = (place, key)
        elif key:
            if place >= read and (keys.meaning(key) or keys.meaning(outers[-1])):
                span, read = _pair(text, token, outers[-1])
                if span:
                    place = read
                    yield span
        elif token[0] in "}]":
            del outers[max(1, len(outers) - 1) :]
        else:
            named = opened_by[0] == token.start()
            outers.append(keys.inherited(opened_by[1], outers[-1]) if named else outers[-1])
            if named and token[0] == "[" and keys.meaning(opened_by[1]):
                for span in _items(text, place, opened_by[1], outers[-2]):
                    place = span[1]
                    yield span


def _pair(text: str, token: re.Match[str], outer: str) -> tuple[Span | None, int]:
    """The value's span if the key gives it away, and how far that is settled."""
    key, place = token["key"], token.end()
    value = value_at(text, place)
    if not value:
        return None, place
    start, end, after = value
    in_prose = start == place and not token["quote"]
    if in_prose and token["sign"] == ":" and "_" not in key and not _is_secret_setting(key):
        return None, place
    if in_prose and keys.meaning(key) in ("name", "address", "name?"):
        more = _CAPITALISED.match(text, end)
        end = after = more.end() if more else end
    elif in_prose and text.endswith(";", 0, token.start()) and keys.meaning(key) == "credential":
        more = _UP_TO_SEMICOLON.match(text, start)
        end = after = max(end, more.end()) if more else end
    written = text[start:end]
    label = keys.label(key, outer, written, partial(_siblings, text, place))
    if label and not (
        in_prose and token["sign"] == ":" and label == "reference" and written.isalpha()
    ):
        return (start, end, label), after
    # What a string holds is read for pairs of its own, but a bare value is read only once.
    return None, after if start == place else place


def _is_secret_setting(key: str) -> bool:
    """Whether it is written as no word of a sentence is: `X-Auth-Token`, `clientSecret`."""
    return bool(_JOINED.search(key)) and keys.meaning(key) == "credential"


def _items(text: str, place: int, key: str, outer: str) -> Iterator[Span]:
    while (gap := _BETWEEN_ITEMS.match(text, place)) and (value := value_at(text, gap.end())):
        start, end, place = value
        is_prose = start == gap.end() and text[place : place + 1] == " " and text[start].isalpha()
        if is_prose or not (label := keys.label(key, outer, text[start:end], list)):
            return
        yield start, end, label
