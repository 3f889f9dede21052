"""The arguments of the commands that read files of events."""

from pathlib import Path
from typing import Annotated

import typer

EventFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        exists=True,
        dir_okay=False,
        allow_dash=True,
        help="JSON Lines, or one JSON array.",
    ),
]
SourceNames = Annotated[
    list[str] | None,
    typer.Option("--source", metavar="NAME", help="Read records by this source of the roster."),
]
