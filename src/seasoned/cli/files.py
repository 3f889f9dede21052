"""Lines of a file, or of standard input, as people save them."""

import sys
from collections.abc import Iterator
from pathlib import Path

from seasoned.domain.errors import SeasonedError

STDIN = Path("-")


def cause(error: SeasonedError) -> str:
    """The JSON parser is given one line, so its own count of lines would mislead."""
    return str(error).replace(" at line 1 column ", " at column ")


def lines(path: Path, limit: int = -1) -> Iterator[bytes]:
    """Each line without its ending. One longer than `limit` is cut there, and never held whole."""
    source = sys.stdin.fileno() if path == STDIN else path
    try:
        # Bytes that are not UTF-8 pass through, for the reader of the line to refuse.
        # Standard input stays open: uvloop aborts the process if it is handed descriptor 0.
        with open(
            source, encoding="utf-8-sig", errors="surrogateescape", closefd=path != STDIN
        ) as file:
            while line := file.readline(limit):
                yield line.rstrip("\n").encode(errors="surrogateescape")
                while line and not line.endswith("\n"):
                    line = file.readline(limit)
    except OSError as error:
        raise SeasonedError(f"cannot read {path}: {error.strerror}") from None
