"""Tables and lines for a person, JSON for a program. A user's text is never markup or an escape."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from pydantic_core import to_json
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

SHORT_ID = 8

_COLUMN = 40
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SURROGATES = range(0xD800, 0xE000)  # from an argument that is not UTF-8
_INERT = dict.fromkeys((*_CONTROLS, *_SURROGATES), "\ufffd")
_INERT |= dict.fromkeys(map(ord, "\t\n\r"), " ")
_ESCAPED = {code: f"\\u{code:04x}" for code in _CONTROLS if code >= 0x7F}  # JSON lets these through
_WRAPPED = ("lesson", "before", "after", "why", "what to do", "cause", "detail")


def say(line: str = "") -> None:
    print(line.translate(_INERT), flush=True)


def complain(line: str) -> None:
    print(f"seasoned: {line.translate(_INERT)}", file=sys.stderr)


def tell_notice(answer: Mapping[str, Any]) -> None:
    """Say why a route's answer is empty, if it says so."""
    if answer.get("notice"):
        complain(answer["notice"])


def print_json(value: object) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(to_json(value, indent=2).decode().translate(_ESCAPED).encode() + b"\n")
    sys.stdout.buffer.flush()


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In a pipe each row is one whole line. On a narrow terminal, prose goes under its row."""
    cells = [["" if one is None else str(one).translate(_INERT) for one in row] for row in rows]
    widths = [min(max(map(cell_len, one)), _COLUMN) for one in zip(headings, *cells, strict=True)]
    if not sys.stdout.isatty():
        for row in (headings, *cells):
            say(_aligned(zip(row, widths, strict=True)))
        return
    console = Console()
    prose = [heading in _WRAPPED for heading in headings]
    if any(prose) and sum(widths) + 3 * len(widths) > console.width:
        _stacked(console, headings, cells, widths)
        return
    shown = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading, wraps in zip(headings, prose, strict=True):
        shown.add_column(heading, overflow="fold", max_width=None if wraps else _COLUMN)
    for row in cells:
        shown.add_row(*map(Text, row))
    console.print(shown)


def _aligned(cells: Iterable[tuple[str, int]]) -> str:
    return "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip()


def _stacked(
    console: Console, headings: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[int]
) -> None:
    def line(row: Sequence[str]) -> str:
        columns = zip(headings, row, widths, strict=True)
        return _aligned((cell, width) for name, cell, width in columns if name not in _WRAPPED)

    console.print(Text(line(headings), "bold"))
    for row in rows:
        console.print(Text(line(row)))
        for heading, cell in zip(headings, row, strict=True):
            if heading in _WRAPPED and cell:
                console.print(Padding.indent(Text.assemble((f"{heading}: ", "dim"), cell), 4))


def whom(tenant: str, agent: str | None) -> str:
    return f"agent {agent!r} of tenant {tenant!r}" if agent else f"tenant {tenant!r}"


def minute(time: str) -> str:
    """An RFC 3339 time in UTC, as a table shows it."""
    return time[:16].replace("T", " ")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line for each tenth of the way."""
    if sys.stderr.isatty():
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(what, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    reached = 0

    def tell(done: int, total: int) -> None:
        nonlocal reached
        if total >= 100 and done * 10 // total > reached:
            reached = done * 10 // total
            print(f"{what}: {done:,} of {total:,}", file=sys.stderr)

    yield tell
