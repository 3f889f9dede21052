"""The records of a file: JSON Lines, one JSON array, or objects written over several lines."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TextIO

import ijson  # type: ignore[import-untyped]

from seasoned.domain.errors import Unreadable
from seasoned.domain.strict_json import MAX_EVENT_BYTES, read_json

# A record up to these limits is passed over. The end of a larger one is never looked for.
_MAX_PASSED_CHARS = 8 * MAX_EVENT_BYTES
_MAX_PASSED_DEPTH = 200
_PIECE_CHARS = 256 * 1024
_REST = "; the rest of the file is not read"
_INVALID = f"invalid JSON, such as NaN or a comma too many{_REST}"
_PARSER_ERRORS = ijson.JSONError, ValueError, ArithmeticError
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=float)


class Record(NamedTuple):
    """What starts on this line: a JSON value, or why it cannot be read."""

    line: int
    value: Any = None
    fault: str | None = None


def read_records(file: TextIO) -> Iterator[Record]:
    """A file of any size is read piece by piece."""
    number, line = 1, file.readline(MAX_EVENT_BYTES + 1)
    while _is_blank(line):
        number, line = number + 1, file.readline(MAX_EVENT_BYTES + 1)
    if line.lstrip().startswith("[") or line.strip() == "{":
        yield from _values(file, line, number)
        return
    while line:
        if line.lstrip().startswith("["):
            yield Record(number, fault="should be one event a line, or the whole file one array")
        elif not _is_blank(line):
            yield _record(number, line.removesuffix("\n"))
        while line and not line.endswith("\n"):
            line = file.readline(MAX_EVENT_BYTES)
        number, line = number + 1, file.readline(MAX_EVENT_BYTES + 1)


def _is_blank(line: str) -> bool:
    return line.isspace() and len(line) <= MAX_EVENT_BYTES


def _values(file: TextIO, text: str, number: int) -> Iterator[Record]:
    """Each item of an array, and each object outside one."""
    events = ijson.sendable_list()
    # The compiled backend crashes the process on a number of thousands of digits.
    parser = ijson.get_backend("python").basic_parse_coro(events, multiple_values=True)
    try:
        yield from _parsed(file, text, number, parser, events)
    finally:
        with suppress(*_PARSER_ERRORS):  # It complains of whatever was left unread.
            parser.close()


def _parsed(
    file: TextIO, text: str, number: int, parser: Any, events: list[tuple[str, Any]]
) -> Iterator[Record]:
    depth = outer = start = size = 0
    while True:
        fault = None
        try:
            parser.send(text.encode(errors="backslashreplace")) if text else parser.close()
        except _PARSER_ERRORS:  # Their words quote the text.
            fault = _INVALID if text else "the file ends before its JSON does"
        for event, value in events:
            if depth == outer:
                builder, start, size = ijson.ObjectBuilder(), number, 0
            depth += event.startswith("start_") - event.startswith("end_")
            if depth > _MAX_PASSED_DEPTH:
                fault = f"JSON is nested too deeply{_REST}"
                break
            if depth < outer or (event == "start_array" and depth == 1):
                outer = depth
                continue
            builder.event(event, value)
            if depth == outer:
                yield _record(start, _ENCODER.encode(builder.value))
        events.clear()
        if (size := size + len(text)) > _MAX_PASSED_CHARS:
            fault = f"over the limit of {MAX_EVENT_BYTES:,} bytes{_REST}"
        if fault:
            yield Record(number, fault=fault)
        if fault or not text:
            return
        number, text = number + text.endswith("\n"), file.readline(_PIECE_CHARS)


def _record(number: int, text: str) -> Record:
    raw = text.encode(errors="surrogatepass")
    if len(raw) > MAX_EVENT_BYTES:
        return Record(number, fault=f"over the limit of {MAX_EVENT_BYTES:,} bytes")
    try:
        return Record(number, read_json(raw))
    except Unreadable as error:
        return Record(number, fault=str(error))
