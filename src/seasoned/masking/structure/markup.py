"""XML and HTML: an element's name, its attributes, a table or the text before it labels a value."""

import re
from collections.abc import Iterator

from seasoned.masking.structure import keys, stand_ins, tables
from seasoned.masking.view import Span

_TAG = (
    r"<(?P<closing>/?)(?:\w{1,20}:)?(?P<tag>[A-Za-z][\w.-]{0,63}+)"
    r"(?P<attributes>(?:\s[^<>]*+)?/?)>"
)
_TOKEN = re.compile(rf"{_TAG}|<!\[CDATA\[(?P<data>(?>[^\]<]|\](?!\]>))*+)\]\]>|(?P<text>[^<]++)")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]{1,40}+)=\\*+(["'])((?>(?!\\*+\2).){0,300}+)""")
_NAMING = (
    *sorted(stand_ins.NAMING),
    "class",
    "itemprop",
    "autocomplete",
    "placeholder",
    "aria-label",
)
_LABELLING_TAGS = frozenset({"dt", "th", "label", "key", "name", "b", "strong", "span", "div"})
_HOLDING_TAGS = stand_ins.VALUE - {"from", "to"} | {"attributevalue", "string", "text"}
_EMPTY_TAGS = frozenset({"br", "hr", "img", "input", "meta", "link"})
_NO_VALUE_TAGS = frozenset({"label", "th", "button", "a", "option", "h1", "h2", "h3", "form"})


def find(text: str) -> Iterator[Span]:
    opened: list[tuple[str, str]] = [("", ""), ("", "")]  # Each element's tag and its key.
    rows: list[list[tables.Cell]] = []
    previous = ""  # The key that the last text gives the next one.
    for token in _TOKEN.finditer(text):
        if not token["tag"]:
            group = token.lastgroup or 0
            if value := token[group].strip():
                cell = tables.Cell(token.start(group) + token[group].index(value), value)
                if rows and rows[-1] and not rows[-1][-1].text:
                    rows[-1][-1] = cell
                (tag, key), outer = opened[-1], opened[-2][1]
                if label := _label(value, key, outer, previous):
                    yield cell.start, cell.start + len(value), label
                labels = value.endswith(":") or tag in _LABELLING_TAGS
                previous = keys.from_label(value) if labels and not label else ""
            continue
        tag = token["tag"].lower()
        if tag == "table" and rows:
            yield from _table(rows)
            rows = []
        if token["closing"]:
            if any(tag == name for name, _ in opened[-4:]):
                while opened.pop()[0] != tag:
                    pass
            continue
        if tag == "tr" or (tag in ("td", "th") and not rows):
            rows.append([])
        if tag in ("td", "th"):
            rows[-1].append(tables.Cell(token.end(), ""))
        key, spans = _attributes(token, previous if tag == "input" else "")
        yield from spans
        previous = "" if tag in ("input", "tr") else previous
        if tag not in _EMPTY_TAGS and not token[0].endswith("/>"):
            own = "" if tag in _NO_VALUE_TAGS else key or token["tag"]
            opened.append((tag, opened[-1][1] if tag in _HOLDING_TAGS and not key else own))
    yield from _table(rows)


def _label(value: str, key: str, outer: str, previous: str) -> str:
    if value.endswith(":") or (keys.meaning(key) and keys.meaning(keys.from_label(value))):
        is_wording = keys.is_plain_wording(value) and "-" not in value
        if is_wording or value.isupper():
            return ""
    label = keys.label(key, outer, value, list) if key else ""
    if label or not previous or keys.meaning(keys.from_label(value)):
        return label
    label = keys.label(previous, "", value, list)
    return "" if label != "address" and value.count(" ") > 4 else label


def _attributes(token: re.Match[str], previous: str) -> tuple[str, list[Span]]:
    """The key that an element's attributes give it, and the value that they hold."""
    found = {a[1].lower(): a for a in _ATTRIBUTE.finditer(token.string, *token.span("attributes"))}
    named = (keys.from_label(found[name][3]) for name in _NAMING if name in found)
    key = next(filter(keys.meaning, named), "")
    held = (found[name] for name in ("value", "content") if name in found)
    under = key or previous or token["tag"]
    if "type" in found and found["type"][3] in ("submit", "button", "checkbox"):
        return "", []
    return key, [(*a.span(3), label) for a in held if (label := keys.label(under, "", a[3], list))]


def _table(rows: list[list[tables.Cell]]) -> Iterator[Span]:
    # A caption may stand in a row of its own, above the header.
    if rows := [row for row in rows if len(row) > 1] or [row for row in rows if row]:
        yield from tables.labelled_cells(rows)
