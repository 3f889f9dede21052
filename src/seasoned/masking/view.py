"""A text as the detectors read it, and the way back to the text as it was written."""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable

Span = tuple[int, int, str]
"""Start, end and label."""

LABELS = "email|phone|date|reference|credential|card|iban|id|name|address|redacted"
LABEL = re.compile(r"\[[a-z_]{2,30}(?: [0-9]{1,6}(?: = date [0-9]{1,6} [+-] [0-9]{1,6}d)?)?\]")
"""Anything that is written as a label is, whatever the roster's own labels are."""

BLANK = "\0"
"""Stands for each character that is dealt with already."""

# Character classes. Letters of other scripts end a code, as in `订单A12345已取消`.
CASED = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f\u1e00-\u1eff"
SPACED = CASED + "\u0531-\u0586\u05d0-\u05ea\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0970-\u0dff"
UNSPACED = "\u0e01-\u0eff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3"

_ZEROS = (0x660, 0x6F0, *range(0x966, 0xDE7, 0x80), 0xE50, 0xED0, 0xF20, 0x1040, 0x17E0, 0x1810)
_DIGITS = "".join(f"{chr(zero)}-{chr(zero + 9)}" for zero in _ZEROS)
# The Japanese long-vowel mark is typed for a hyphen between digits.
_ODD = re.compile(
    rf"[{_DIGITS}\xa0\u066a-\u066c\u2000-\u2019\u202f\u2212\u3000\u30fc\uff01-\uff5e](?<!\Dー)"
)
_INVISIBLE = "\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_ESCAPE = re.compile(
    rf"[\\%&^␛\x1b{_INVISIBLE}](?:"
    r"(?:(?<=[␛\x1b])|(?<=\^)\[|(?<=\\)\\{0,7}(?:u001[bB]|x1[bB]|033|e))"
    r"(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)"
    r"|(?<=\\)\\{0,7}(?:u([0-9a-fA-F]{4})|([nrt]))|(?<=%)(2[03BCFbcf]|3[ADad]|40)"
    r"|(?<=&)(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]{2,8};)|(?<![\\%&^]))"
)
_ESCAPE_OR_ACCENT = re.compile(rf"{_ESCAPE.pattern}|[^\W\d_][\u0300-\u036f]{{1,3}}+")
# Tags within a line, and the line breaks of quoted, continued or wrapped text.
INLINE_TAG = r"</?(?:a|b|i|u|em|strong|span|font|code|mark|small|wbr)(?:\s[^<>]{0,300}+)?/?>"
_BREAK = re.compile(
    rf"(?=[<=\r\n]| [\\\r\n])(?:(?P<join>(?>{INLINE_TAG})++|=\r?\n|(?<=[\w.]@)\r?\n(?>> ?)*+)"
    r"| ?\r?\n(?>> ?)++(?=[^\s>])| \\\r?\n *+"
    r"|(?:(?<= is)|(?<= was)|(?<=number)|(?<=[ -][0-9]{4})|(?<=[ (-][0-9]{3}[ )-])|(?<= [0-9]{3}))"
    r"(?P<wrap>\r?\n)(?=\w))"
)
_WRAPPED_LINE = re.compile(r"[^\W\d]{2} \S.{8,}$")
_THOUSAND = re.compile(r"(?<=\d)，\d{3}(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u093c]")
_LOOKALIKES = dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\u30fc", "-") | {
    "\u066a": "%",
    "\u066b": ".",
    "\u066c": ",",
    "\u2018": "'",
    "\u2019": "'",
}


def _plain(match: re.Match[str]) -> str:
    char = match[0]
    if char.isdecimal():
        return str(int(char))
    if char == "，" and not _THOUSAND.match(match.string, match.start()):
        return "、"
    return _LOOKALIKES.get(char) or unicodedata.normalize("NFKC", char)[0]


def _unescaped(match: re.Match[str]) -> str:
    code, control, percent, entity = match.groups()
    if match[0][0].isalpha():  # A letter with its accents apart, as macOS writes it.
        letter = unicodedata.normalize("NFC", match[0])
        return letter if len(letter) == 1 else match[0]
    if entity:
        char = html.unescape(f"&{entity}")
        return char if len(char) == 1 else match[0]
    if control and match.string.endswith(("\\Users", "\\home"), 0, match.start()):
        return match[0]  # C:\Users\nina
    if control:
        return "\t" if control == "t" else "\n"
    if percent == "20":
        return "\u2028"  # A space that does not end a value in a URL.
    return chr(int(code or percent, 16)) if code or percent else ""


def _joined(match: re.Match[str]) -> str:
    start = match.start()
    if match["wrap"] and not _WRAPPED_LINE.search(match.string, max(0, start - 80), start):
        return match[0]
    return "" if match["join"] or match.string[start - 1] in " -" else " "


def _is_plain_ascii(text: str) -> bool:
    return text.isascii() and "\x1b" not in text and "^[" not in text


class View:
    """Has ASCII digits and punctuation, and no escapes, colours or invisible characters."""

    __slots__ = ("_places", "_shifts", "is_shifted", "text")

    def __init__(self, text: str, reflow: bool = False) -> None:
        self._places: list[int] = []
        self._shifts = [0]
        if reflow:
            text = self._replace(_BREAK, _joined, text)
        elif "\\" in text or "%" in text or "&" in text or not _is_plain_ascii(text):
            is_composed = unicodedata.is_normalized("NFC", text)
            text = self._replace(_ESCAPE if is_composed else _ESCAPE_OR_ACCENT, _unescaped, text)
        self.text = text if text.isascii() else _ODD.sub(_plain, text)
        self.is_shifted = bool(self._places)

    def _replace(
        self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str], text: str
    ) -> str:
        def replace(match: re.Match[str]) -> str:
            new = replacement(match)
            if new != match[0]:
                # What is removed outright stays outside a span that starts or ends at it.
                self._places.append(2 * (match.start() - self._shifts[-1]) + bool(new))
                self._shifts.append(self._shifts[-1] + len(match[0]) - len(new))
            return new

        return pattern.sub(replace, text)

    def as_written(self, spans: list[Span]) -> list[Span]:
        """The same spans, as places in the text that this is a view of."""
        if not self._places:
            return spans
        places, shifts = self._places, self._shifts
        return [
            (a + shifts[bisect_right(places, 2 * a)], b + shifts[bisect_left(places, 2 * b)], label)
            for a, b, label in spans
        ]


def reflowed(text: str) -> View | None:
    """The text without the tags and line breaks that may stand inside a sentence, if it has any."""
    if "\n" not in text and "</" not in text:
        return None
    view = View(text, reflow=True)
    return view if view.is_shifted else None


def lowered(text: str) -> str:
    """Lower case, with every character in its place."""
    return text.lower() if text.isascii() else text.replace("İ", "i").lower()


def merged(spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap. The first to start, then the longest, gives the label."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not result or span[0] >= result[-1][1]:
            result.append(span)
        elif span[1] > result[-1][1]:
            result[-1] = (result[-1][0], span[1], result[-1][2])
    return result


def outside(spans: list[Span], kept: list[Span]) -> list[Span]:
    """The spans that none of the kept ones, which are in order and apart, covers whole."""
    if not kept:
        return spans
    nearest = (bisect_right(kept, span[0], key=lambda keep: keep[0]) - 1 for span in spans)
    return [s for s, at in zip(spans, nearest, strict=True) if at < 0 or kept[at][1] < s[1]]


def labelled(text: str, spans: list[Span]) -> str:
    """Put each span's label in its place."""
    return _replaced(text, spans, blank=False)


def blanked(text: str, spans: list[Span]) -> str:
    """Put blanks in each span's place, so that every other place stays where it was."""
    return _replaced(text, spans, blank=True)


def _replaced(text: str, spans: list[Span], blank: bool) -> str:
    if not spans:
        return text
    if len(spans) == 1:
        start, end, label = spans[0]
        return text[:start] + (BLANK * (end - start) if blank else f"[{label}]") + text[end:]
    parts: list[str] = []
    done = 0
    for start, end, label in merged(spans):
        parts += text[done:start], BLANK * (end - start) if blank else f"[{label}]"
        done = end
    return "".join(parts) + text[done:]


def fold(word: str) -> str:
    """A word without its case, its accents or Arabic's optional marks."""
    if word.isascii():
        return word.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).replace("ı", "i")
