"""`dev`, `worker` and `serve`."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer

from seasoned.settings import Settings, load

app = typer.Typer()


@app.command(rich_help_panel="Run")
def dev(
    dir: Annotated[Path, typer.Option(help="Where the data is kept.")] = Path(".seasoned"),
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Start no worker.")] = False,
) -> None:
    """Run a private Postgres, Kafka, worker and query service on this machine."""
    from seasoned.config import read_roster
    from seasoned.local import dev

    read_roster(load(Settings).config)
    dev.run(dir, worker=not no_worker)


@app.command(rich_help_panel="Run")
def worker() -> None:
    """Learn from the mesh's events. Run any number."""
    from seasoned.worker import process

    _run("seasoned-worker", process.run)


@app.command(rich_help_panel="Run")
def serve() -> None:
    """Answer HTTP and the recall topic, and serve the console. Run any number."""
    from seasoned.service import process

    _run("seasoned-serve", process.run)


def _run(name: str, process: Callable[[Settings], Coroutine[Any, Any, None]]) -> None:
    import gc

    import uvloop

    from seasoned.telemetry import logs, tracing

    settings = load(Settings)
    logs.configure(settings)
    gc.freeze()  # The libraries' many objects would lengthen every full collection.
    with tracing.exporting(name):
        uvloop.run(process(settings))
