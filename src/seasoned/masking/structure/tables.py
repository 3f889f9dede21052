"""Tables: a header labels its column, or in a table of pairs each row labels its own value."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seasoned.masking import dictionary
from seasoned.masking.structure import keys
from seasoned.masking.view import Span

_LINE = re.compile(r"[^\r\n]+")
_RULE = re.compile(r"[\s>]*+[-=+|:─-╿][-=+|:─-╿ \t]{2,}+")
_QUOTED = r'\\*"(?>[^"]|"")*+"'
_CELLS = {
    delimiter: re.compile(
        rf"(?:^|(?<=[{marks}])) *+(?:{_QUOTED}(?= *+(?:[{marks}]|$))|[^{marks}]*)"
    )
    for delimiter, marks in {"|": "|", "│": "│┃", "┃": "│┃", "\t": "\t", ";": ";", ",": ","}.items()
} | {"  ": re.compile(r"\S++(?> \S++)*+")}
_STRING_EDGE = re.compile(r'\\{0,7}"(?:: ?\\{0,7}"|[}\]]|, ?\\{0,7}"(?=\w{1,64}+\\{0,7}":))')
_PADDING = " \"'`*\\>"
_MOST_STRAY_LINES = 2


class Cell(NamedTuple):
    start: int
    text: str


def is_header(row: Sequence[str]) -> bool:
    fields = [keys.from_label(cell) for cell in row]
    labels = sum(bool(field) or not cell for field, cell in zip(fields, row, strict=True))
    return labels >= len(row) - len(row) // 4 and any(map(keys.meaning, fields))


def _is_label(text: str) -> bool:
    """Whether a first cell reads as a label, and not as a value such as `quiet-secret`."""
    key = keys.from_label(text)
    return bool(keys.meaning(key)) and not (text.islower() and "-" in text)


def cell_keys(rows: Sequence[Sequence[str]], ruled: bool = False) -> list[list[str]]:
    """The key that each cell stands under. With `ruled`, a line sets the first row apart."""
    first, result = rows[0], [[""] * len(row) for row in rows]
    pairs = [at for at, row in enumerate(rows) if len(row) == 2 and _is_label(row[0])]
    has_header = len(rows) > 1 and is_header(first)
    if has_header and len(first) == 2 and pairs[:1] == [0]:
        second = keys.from_label(first[1])
        is_column = ruled or keys.meaning(second) or keys.is_plain_wording(second)
        has_header = bool(is_column) and len(pairs) * 2 <= len(rows) + 1
        if keys.meaning(second) or (has_header and (ruled or dictionary.kind(second))):
            pairs = pairs[1:]
    if has_header:
        header = [keys.from_label(cell) for cell in first]
        for at, row in enumerate(rows[1:], 1):
            # A data frame's rows start with an index that has no heading.
            result[at] = ([""] * (len(row) - len(header)) + header)[: len(row)]
    for at in pairs:
        result[at][1] = result[at][1] or keys.from_label(rows[at][0])
    return result


def labelled_cells(rows: Sequence[Sequence[Cell]], ruled: bool = False) -> Iterator[Span]:
    texts = [[cell.text for cell in row] for row in rows]
    for row, names in zip(rows, cell_keys(texts, ruled), strict=True):
        siblings = names[:50].copy
        for (start, text), key in zip(row, names, strict=True):
            if key and (label := keys.label(key, "", text, siblings)):
                yield start, start + len(text), label


def find(text: str) -> Iterator[Span]:
    """The labelled cells of CSV, TSV, Markdown, psql and space-aligned tables."""
    among_strings = "\n" in text and _STRING_EDGE.search(text)
    if among_strings:  # A table may be one of the strings on a line of JSON.
        yield from _in_lines(_STRING_EDGE.sub(lambda edge: "\n" * len(edge[0]), text))
    if not among_strings or not text.startswith(("{", "[")):
        yield from _in_lines(text)


def _in_lines(text: str) -> Iterator[Span]:
    lines = [*_LINE.finditer(text)]
    for delimiter in _CELLS:
        if delimiter in text and (len(lines) > 1 or delimiter in "|\t"):
            for rows, ruled in _tables(lines, delimiter):
                yield from labelled_cells(rows, ruled)
    if "\n--" in text or "\n| --" in text or "\n|--" in text:
        yield from _single_columns(lines)


def _cells(line: re.Match[str], delimiter: str) -> list[Cell]:
    cells = []
    for match in _CELLS[delimiter].finditer(line[0]):
        start = match.end() - len(match[0].lstrip(_PADDING))
        cells.append(Cell(line.start() + start, match[0].strip(_PADDING)))
    if delimiter in "|│┃" and len(cells) > 2 and not cells[0].text and not cells[-1].text:
        return cells[1:-1]
    return cells


def _tables(lines: list[re.Match[str]], delimiter: str) -> Iterator[tuple[list[list[Cell]], bool]]:
    """Each run of rows that starts with a label, and whether a rule stands under its first row."""
    rows: list[list[Cell]] = []
    ruled, stray = False, 0
    for at, line in enumerate(lines):
        if _RULE.fullmatch(line[0]):
            ruled = ruled or len(rows) == 1
            continue
        is_row = delimiter in line[0] and not (delimiter == "  " and " | " in line[0])
        cells = _cells(line, delimiter) if is_row else []
        is_ruled = at + 1 < len(lines) and _RULE.fullmatch(lines[at + 1][0])
        after_a_gap = line.string.count("\n", lines[at - 1].end(), line.start()) > 1
        fits = bool(rows) and len(cells) > 1 and abs(len(cells) - len(rows[0])) <= 1
        if fits and not (after_a_gap or stray or (is_ruled and len(rows) > 1 and not ruled)):
            rows.append(cells)
        elif len(cells) > 1 and (first := _first_row(cells, delimiter)):
            if rows:
                yield rows, ruled
            rows, ruled, stray = [first], False, 0
        elif fits and stray <= _MOST_STRAY_LINES and not (after_a_gap and ", " in line[0]):
            rows.append(cells)
            stray = 0
        else:
            stray += 1
    if rows:
        yield rows, ruled


def _first_row(cells: list[Cell], delimiter: str) -> list[Cell] | None:
    # What introduces a table may stand on its first line: `Result: id,name`, `"csv": "id,name`.
    start, text = cells[0]
    lead = max(text.rfind(": "), text.rfind('"'))
    if lead >= 0 and (rest := text[lead + 1 :].lstrip(_PADDING)):
        cells = [Cell(start + len(text) - len(rest), rest), *cells[1:]]
    is_pair = len(cells) == 2 and delimiter not in ",;" and _is_label(cells[0].text)
    return cells if is_pair or is_header([cell.text for cell in cells]) else None


def _single_columns(lines: list[re.Match[str]]) -> Iterator[Span]:
    key = ""
    for at, line in enumerate(lines):
        text = line[0].strip(" |")
        if _RULE.fullmatch(line[0]):
            above = lines[at - 1][0] if at else ""
            key = keys.from_label(above.strip(" |")) if above[:1] in " |" else ""
        elif line[0][0] not in " |" or "|" in text:
            key = ""
        elif key and (label := keys.label(key, "", text, list)):
            start = line.start() + line[0].index(text)
            yield start, start + len(text), label
