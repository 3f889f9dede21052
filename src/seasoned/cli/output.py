"""Tables and lines for a person, JSON for a program. A user's text is never markup or an escape."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_WIDTH_OF_A_PIPE = 160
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


def print_json(value: object) -> None:
    print(to_json(value, indent=2).decode().translate(_ESCAPED))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    shown = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        shown.add_column(heading, overflow="fold", max_width=None if heading in _WRAPPED else 40)
    for row in rows:
        shown.add_row(*(Text("" if one is None else str(one).translate(_INERT)) for one in row))
    Console(width=None if sys.stdout.isatty() else _WIDTH_OF_A_PIPE).print(shown)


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
