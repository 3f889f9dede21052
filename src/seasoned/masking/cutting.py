"""Cuts the middle out of a long text, so that what is left can be masked without it."""

import re
from collections.abc import Callable

from seasoned.masking.structure import keys
from seasoned.masking.view import Span, labelled

GAP = "\n… cut …\n"
ERROR = re.compile(
    r"erro|exception|traceback|fail|fatal|denied|refus|reject|declin|invalid|forbidden|cannot"
    r"|not (?:found|allowed)|timed? ?out|fehl|ошибк|错误|失败|エラー|失敗|오류"
)

_MARGIN = 160
_ERROR_CHARS = 300
ERROR_LINES = ("Error: ", "Exception: ", "error: ", "ERROR", "FATAL", "FAILED")
_TOKEN = re.compile(r"[!#-+\--;=?-~]*")
_WORD = re.compile(r"\S{0,80}")
_BRACKET = re.compile(r"[\[\]{}]|</?(?:table|tr)\b")
_LINE = re.compile(r"(?>[^\n\\]|\\(?!n))*+(?:\n|\\n)?")
_TAG = re.compile(r"<(/?)(?:\w{1,20}:)?([\w.-]{1,64}+)")
_DELIMITERS = ",;|\t"
_COLUMN_GAP = re.compile(r"\S  +(?=\S)")

Find = Callable[[str], list[Span]]


def cut(text: str, size: int, find: Find) -> tuple[str, list[tuple[int, int]]]:
    """About `size` characters of the text's start, first error and end; and where the rest was.

    `find` reads a little past each cut, and a value near the cut is masked here, while its other
    half and its label are still there.
    """
    end = size // 2
    end -= _token_length(text[:end][::-1])
    kept, dropped = [_part(text, 0, end, find)], []
    tail = len(text) - size // 2
    wanted = [(tail, len(text))]
    errors = [at for mark in (*ERROR_LINES, '"error":') if (at := text.find(mark, end, tail)) >= 0]
    if errors and min(errors) + _ERROR_CHARS < tail:
        wanted.insert(0, (max(end, min(errors) - 40), min(errors) + _ERROR_CHARS))
    for start, stop in wanted:
        if stop < len(text):
            stop -= _token_length(text[start:stop][::-1])
        if (start := _safe_start(text, start, stop)) < stop:
            kept.append(_part(text, start, stop, find))
            dropped.append((end, start))
            end = stop
    if end < len(text):
        kept.append("")
        dropped.append((end, len(text)))
    return GAP.join(kept), dropped


def _token_length(text: str) -> int:
    token = _TOKEN.match(text)
    return token.end() if token else 0


def word_end(text: str, place: int) -> int:
    """The end of the word at a place. Half of `token = lexer.next()` would read as a secret."""
    word = _WORD.match(text, place)
    return word.end() if word else place


def _part(text: str, start: int, end: int, find: Find) -> str:
    """A range of the text, with the values near its cut ends masked."""
    spans: list[Span] = []
    for place, low, high in ((start, start, start + _MARGIN), (end, end - _MARGIN, end)):
        if 0 < place < len(text):
            first = max(0, place - _MARGIN)
            spans += [
                (max(a + first, start) - start, min(b + first, end) - start, label)
                for a, b, label in find(text[first : word_end(text, place + _MARGIN)])
                if a + first < min(high, end) and b + first > max(low, start)
            ]
    return labelled(text[start:end], spans)


def _safe_start(text: str, start: int, end: int) -> int:
    """The first place past the word, key block, table and brackets that are open at `start`.

    What labels their content stands before `start`, and is dropped.
    """
    start += _token_length(text[start:end])
    if text.rfind("-----BEGIN", 0, start) > text.rfind("-----END", 0, start):
        closed = text.find("-----END ", start, end)
        start = end if closed < 0 else closed
    depth = 0
    for bracket in _BRACKET.finditer(text, start, end):
        depth += -1 if bracket[0] in "]}" or "/" in bracket[0] else 1
        if depth < 0:
            start, depth = bracket.end(), 0
    tag = _TAG.search(text, start, end)
    if tag and tag[1] and keys.meaning(tag[2]):
        start = tag.start()
    if text.rfind("<table", 0, start) > text.rfind("</table", 0, start):
        return end
    return _past_rows(text, start, end)


def _past_rows(text: str, start: int, end: int) -> int:
    """Skip the lines that have the same delimiters as the whole line before `start`."""
    before = re.split(r"\n|\\n", text[max(0, start - 4000) : start])[1:-1][-3:]
    delimiters = [mark for mark in _DELIMITERS if before and all(mark in line for line in before)]
    aligned = bool(before) and all(_COLUMN_GAP.search(line) for line in before)
    if not delimiters and not aligned:
        return start
    for number, line in enumerate(_LINE.finditer(text, start, end)):
        is_row = any(mark in line[0] for mark in delimiters)
        if number and not is_row and not (aligned and _COLUMN_GAP.search(line[0])):
            return line.start()
    return end
