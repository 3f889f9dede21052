"""A file, or standard input, as people save it: its lines, or its events."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from seasoned.domain.decoding import parse_event
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.events import Event
from seasoned.domain.roster import Roster
from seasoned.domain.sources import EventSource
from seasoned.formats.mapping import mapped_event
from seasoned.formats.records import read_records

STDIN = Path("-")


class FileEvent(NamedTuple):
    """With neither an event nor a fault, the source's `when` turned the record down."""

    line: int
    source: str | None = None
    event: Event | None = None
    fault: str | None = None
    traceparent: object = None


def chosen_sources(roster: Roster, names: Sequence[str]) -> dict[str, EventSource]:
    for name in names:
        if name not in roster.sources:
            known = ", ".join(roster.sources) or "none; SEASONED_CONFIG names its file"
            raise SeasonedError(f"the roster has no source {name!r}; it has {known}")
    return {name: roster.sources[name] for name in names}


def events(
    path: Path, sources: Mapping[str, EventSource], limit: int | None = None
) -> Iterator[FileEvent]:
    """One for each record and source. With no source, a record is an event that names its type."""
    with _opened(path) as file:
        for line, value, fault in islice(read_records(file), limit):
            if fault:
                yield FileEvent(line, fault=fault)
                continue
            for name in list(sources) or [""]:
                try:
                    event = mapped_event(name, sources[name], value) if name else parse_event(value)
                except Unreadable as error:
                    yield FileEvent(line, name or None, fault=str(error))
                else:
                    parent = None if name else value.get("traceparent")
                    yield FileEvent(line, name or None, event, traceparent=parent)


def lines(path: Path, limit: int = -1) -> Iterator[bytes]:
    """Each line without its ending. One longer than `limit` is cut there, and never held whole."""
    with _opened(path) as file:
        while line := file.readline(limit):
            yield line.rstrip("\n").encode(errors="surrogateescape")
            while line and not line.endswith("\n"):
                line = file.readline(limit)


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    source = sys.stdin.fileno() if path == STDIN else path
    try:
        # Bytes that are not UTF-8 pass through, for the reader of the line to refuse.
        # Standard input stays open: uvloop aborts the process if it is handed descriptor 0.
        with open(
            source, encoding="utf-8-sig", errors="surrogateescape", closefd=path != STDIN
        ) as file:
            yield file
    except OSError as error:
        raise SeasonedError(f"cannot read {path}: {error.strerror}") from None
