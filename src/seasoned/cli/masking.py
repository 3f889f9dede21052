"""`mask`."""

import sys
from typing import Annotated

import typer
from pydantic_core import to_json

from seasoned.config import read_roster
from seasoned.domain.decoding import read_json
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.formats import files
from seasoned.settings import Settings, load

app = typer.Typer()

_MAX_BYTES = 16 * 1024 * 1024


@app.command(rich_help_panel="Privacy")
def mask(
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Mask the `text` of each line.")] = False,
) -> None:
    """Mask standard input as events are masked, with the roster's own patterns too."""
    from seasoned.masking import Masker

    roster = read_roster(load(Settings).config)
    masker, out = Masker(roster.masking, agents=roster.agents), sys.stdout.buffer
    if not jsonl:
        raw = sys.stdin.buffer.read(_MAX_BYTES + 1)
        if len(raw) > _MAX_BYTES:
            raise SeasonedError(f"the input is over the limit of {_MAX_BYTES:,} bytes")
        try:
            out.write(masker.mask(raw.decode("utf-8-sig")).encode())
        except UnicodeDecodeError as error:
            raise SeasonedError(f"the input is not UTF-8, at byte {error.start}") from None
        return
    for number, line in enumerate(files.lines(files.STDIN, _MAX_BYTES + 1), 1):
        if not line.strip():
            continue
        try:
            fields = read_json(line, _MAX_BYTES)
            if not (isinstance(fields, dict) and isinstance(fields.get("text"), str)):
                raise Unreadable("should be a JSON object whose `text` is a string")
        except Unreadable as error:
            raise SeasonedError(f"line {number}: {error}") from None
        out.write(to_json(fields | {"text": masker.mask(fields["text"])}) + b"\n")
